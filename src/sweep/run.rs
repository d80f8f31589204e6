//! One run of a sweep: planned within its memory, and resumed from its checkpoints.

use std::{ops::Range, path::PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Folder, Format, Grid, Outputs, Shard, SweepError,
    merge::share_name,
    part::{Part, Piece, UNSOLVED},
};
use crate::{
    solver::{Job, Measure, Openings, Plan, Progress, SolveError, Solver},
    table::Table,
};

// Resident memory outside the solver's tables: upper bounds on what was measured.
const PROGRAM_BYTES: u64 = 24 << 20;
const THREAD_BYTES: u64 = 256 << 10;
const PROBE_BYTES: u64 = 48;
const CELL_BYTES: u64 = 400;
const PARQUET_BYTES: u64 = 36 << 20;
const PLOT_BYTES: u64 = 24 << 20;

pub(crate) struct Run {
    grid: Grid,
    shard: Option<Shard>,
    outputs: Outputs,
    /// With the memory that is left for its tables.
    solver: Solver,
    reserved_bytes: u64,
    output_bytes: u64,
    openings: Openings,
    /// The probes that this run is to solve.
    share: Range<usize>,
    /// For each of the grid's measures, a value for every probe.
    values: Vec<Vec<u8>>,
    stretches: Vec<Stretch>,
}

/// Unsolved probes that lie together, in one measure.
struct Stretch {
    walk: usize,
    probes: Range<usize>,
    plan: Plan,
}

/// What was made of the checkpoints in a folder.
#[derive(Default)]
pub(crate) struct Resumed {
    pub bands: usize,
    pub damaged: Vec<PathBuf>,
    pub foreign: usize,
}

impl Grid {
    /// Solves the whole grid in memory, on the current rayon pool.
    pub fn solve(&self, solver: &Solver) -> Result<Table, SweepError> {
        let mut run = Run::plan(self.clone(), None, Outputs::default(), solver)?;
        run.solve(None, &|_| ())?;
        Ok(run.into_table())
    }
}

impl Run {
    /// Refuses at once what cannot fit in the solver's memory.
    pub fn plan(
        grid: Grid,
        shard: Option<Shard>,
        outputs: Outputs,
        solver: &Solver,
    ) -> Result<Self, SweepError> {
        let allowed = solver.memory();
        let reserved_bytes = PROGRAM_BYTES
            + THREAD_BYTES * rayon::current_num_threads() as u64
            + PROBE_BYTES * grid.probe_count();
        let table_bytes = CELL_BYTES * grid.cells()
            + if outputs.formats.contains(&Format::Parquet) { PARQUET_BYTES } else { 0 }
            + if outputs.plots { PLOT_BYTES } else { 0 };
        let output_bytes = reserved_bytes + if shard.is_some() { 0 } else { table_bytes };
        let solver = solver.reserving(reserved_bytes);

        // Listing every probe of a hopeless grid would take a while, so its hardest game goes first.
        let hardest = grid.hardest_opening();
        let least = |&measure: &Measure| Solver::least_memory(&hardest.job(measure));
        let hardest_bytes =
            grid.measures().iter().map(least).max().unwrap_or(0).saturating_add(reserved_bytes);
        let hopeless = grid.probe_count() > 1 << 20 && shard.is_none() && hardest_bytes > allowed;
        if hopeless || reserved_bytes > allowed.max(256 << 20) {
            return Err(SweepError::OutOfMemory {
                needed: hardest_bytes.max(output_bytes),
                allowed,
            });
        }

        let openings = grid.openings();
        let everything = openings.job(Measure::Outcome);
        let share = shard.map_or(0..everything.probes.len(), |shard| shard.probes(&everything));
        let values = vec![vec![UNSOLVED; everything.probes.len()]; grid.measures().len()];
        let stretches = Vec::new();
        let mut run = Self {
            grid,
            shard,
            outputs,
            solver,
            reserved_bytes,
            output_bytes,
            openings,
            share,
            values,
            stretches,
        };
        if run.plan_the_rest().is_err() || output_bytes > allowed {
            let least = |walk| Solver::least_memory(&run.job(walk, run.share.clone()));
            let solver_bytes = (0..run.values.len()).map(least).max().unwrap_or(0);
            let needed = solver_bytes.saturating_add(reserved_bytes).max(output_bytes);
            return Err(SweepError::OutOfMemory { needed, allowed });
        }
        Ok(run)
    }

    /// Takes over the bands that an earlier run of the same grid saved.
    pub fn resume(&mut self, folder: &Folder) -> Result<Resumed, SweepError> {
        let mut resumed = Resumed::default();
        for path in folder.checkpoints()? {
            match Part::read(&path)? {
                Some(part) if part.grid != self.grid => resumed.foreign += 1,
                Some(part) if part.fill(&mut self.values) => resumed.bands += 1,
                _ => resumed.damaged.push(path),
            }
        }
        if resumed.bands > 0 {
            self.plan_the_rest().map_err(SweepError::Solve)?;
        }
        Ok(resumed)
    }

    /// Solves what is left, and saves each band to `folder` as it is finished.
    pub fn solve(
        &mut self,
        folder: Option<&Folder>,
        report: &dyn Fn(Progress),
    ) -> Result<(), SweepError> {
        let mut progress = Progress { done: 0, total: self.cost() };
        let mut walker = self.solver.walker();
        let grid_id = xxh3_64(self.grid.to_string().as_bytes());
        for Stretch { walk, probes, plan } in std::mem::take(&mut self.stretches) {
            for step in &plan.steps {
                let job = self.job(walk, probes.clone());
                let mut advance = |work| {
                    progress.done += work;
                    report(progress);
                };
                let values = walker.run(&job, step, &mut advance).map_err(SweepError::Solve)?;
                let name = format!(
                    "{}-slack-{}-{grid_id:016x}",
                    job.measure, job.probes[step.probes.start].slack
                );
                let piece =
                    Piece { measure: job.measure, first: probes.start + step.probes.start, values };
                let part = Part { grid: self.grid.clone(), share: None, pieces: vec![piece] };
                part.fill(&mut self.values);
                if let Some(folder) = folder {
                    folder.save_checkpoint(&name, &part.to_bytes())?;
                }
            }
        }
        Ok(())
    }

    /// The table of a run that was not a share, once solved.
    pub fn into_table(self) -> Table {
        self.grid.assemble(&self.openings, &self.values)
    }

    /// The name and bytes of the file that holds this share, once solved.
    pub fn share_file(&self) -> Option<(String, Vec<u8>)> {
        let shard = self.shard?;
        let piece = |(&measure, values): (&Measure, &Vec<u8>)| Piece {
            measure,
            first: self.share.start,
            values: values[self.share.clone()].to_vec(),
        };
        let pieces = self.grid.measures().iter().zip(&self.values).map(piece).collect();
        let part =
            Part { grid: self.grid.clone(), share: Some((shard, self.outputs.clone())), pieces };
        Some((share_name(shard), part.to_bytes()))
    }

    /// The work that is left, in nanoseconds of one recent core.
    pub fn cost(&self) -> u64 {
        self.stretches.iter().fold(0, |cost, stretch| cost.saturating_add(stretch.plan.cost()))
    }

    /// An upper bound on the process's resident memory.
    pub fn peak_bytes(&self) -> u64 {
        let solving = self.stretches.iter().map(|stretch| stretch.plan.bytes()).max().unwrap_or(0);
        self.output_bytes.max(self.reserved_bytes + solving)
    }

    /// The measure and the width of each band that is left.
    pub fn bands(&self) -> Vec<(Measure, u32)> {
        let mut bands = Vec::new();
        for Stretch { walk, plan, .. } in &self.stretches {
            bands
                .extend(plan.steps.iter().map(|step| (self.grid.measures()[*walk], step.slacks())));
        }
        bands
    }

    fn job(&self, walk: usize, probes: Range<usize>) -> Job<'_> {
        let job = self.openings.job(self.grid.measures()[walk]);
        Job { probes: &job.probes[probes], ..job }
    }

    fn plan_the_rest(&mut self) -> Result<(), SolveError> {
        self.stretches.clear();
        for (walk, values) in self.values.iter().enumerate() {
            let mut end = self.share.start;
            for alike in
                values[self.share.clone()].chunk_by(|&a, &b| (a == UNSOLVED) == (b == UNSOLVED))
            {
                let probes = end..end + alike.len();
                end = probes.end;
                if alike[0] == UNSOLVED {
                    let plan = self.solver.plan(&self.job(walk, probes.clone()))?;
                    self.stretches.push(Stretch { walk, probes, plan });
                }
            }
        }
        Ok(())
    }
}
