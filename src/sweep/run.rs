//! One run of a sweep: planned within its memory, and resumed from its checkpoints.

use std::{ops::Range, path::PathBuf, time::Duration};

use super::{
    Folder, Grid, Outputs, Share, SweepError,
    checkpoints::{Checkpoints, Unused},
    estimate::Overhead,
    merge::share_name,
    part::{Part, StoredRun, Values, all_solved},
};
use crate::{
    limits::{Progress, SolveError},
    solver::{Job, Measure, Openings, Plan, Solver},
    table::Table,
};

/// A grid with more probes than this takes a noticeable time to list.
const MANY_PROBES: u64 = 1 << 20;
/// More than this is not spent on listing the probes of a sweep that will be refused.
const REFUSAL_BYTES: u64 = 256 << 20;

pub(crate) struct Run {
    grid: Grid,
    share: Option<Share>,
    outputs: Outputs,
    /// With the memory that is left for it.
    solver: Solver,
    overhead: Overhead,
    openings: Openings,
    /// The probes that this run is to solve.
    probes: Range<usize>,
    values: Values,
    stretches: Vec<Stretch>,
    checkpoints: Checkpoints,
}

/// Unsolved probes that lie together, in one measure.
struct Stretch {
    /// The measure's place among the grid's.
    measure_index: usize,
    probes: Range<usize>,
    plan: Plan,
}

impl Grid {
    /// Solves the whole grid in memory, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If it cannot fit in the solver's memory, is cancelled, or fails its self-check.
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
        share: Option<Share>,
        outputs: Outputs,
        solver: &Solver,
    ) -> Result<Self, SweepError> {
        let overhead = Overhead::of(&grid, share.is_none().then_some(&outputs));
        let Overhead { solving_bytes, writing_bytes, .. } = overhead;
        let (allowed, solver) = (solver.memory(), solver.reserving(solving_bytes));
        let refusal = |solver_bytes: u64| SweepError::OutOfMemory {
            needed: solver_bytes.saturating_add(solving_bytes).max(writing_bytes),
            allowed,
        };

        // Listing every probe of a hopeless grid would take a while, so its hardest game goes first.
        let cannot_list = solving_bytes > allowed.max(REFUSAL_BYTES);
        if cannot_list || (grid.probe_count() > MANY_PROBES && share.is_none()) {
            let hardest = grid.hardest_opening();
            let needed =
                lacking_memory(grid.measures().iter().map(|&it| solver.plan(&hardest.job(it))));
            if cannot_list || needed.is_some() {
                return Err(refusal(needed.unwrap_or(0)));
            }
        }

        let openings = grid.openings();
        let everything = openings.job(Measure::Outcome);
        let mut run = Self {
            probes: share.map_or(0..everything.probes.len(), |share| share.probes(&everything)),
            values: vec![vec![None; everything.probes.len()]; grid.measures().len()],
            stretches: Vec::new(),
            checkpoints: Checkpoints::new(&grid),
            grid,
            share,
            outputs,
            solver,
            overhead,
            openings,
        };
        if run.plan_the_rest().is_err() || writing_bytes > allowed {
            let plan = |&measure| run.solver.plan(&job(&run.openings, measure, &run.probes));
            return Err(refusal(lacking_memory(run.grid.measures().iter().map(plan)).unwrap_or(0)));
        }
        Ok(run)
    }

    /// Takes over the slacks that an earlier run of the same grid saved.
    pub fn resume(&mut self, folder: &Folder) -> Result<Unused, SweepError> {
        let unused = self.checkpoints.load(folder, &mut self.values)?;
        if !self.checkpoints.paths.is_empty() {
            self.plan_the_rest()?;
        }
        Ok(unused)
    }

    /// Solves what is left, and saves it to `folder` as it goes. Returns the sweep's checkpoints.
    pub fn solve(
        &mut self,
        folder: Option<&Folder>,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<PathBuf>, SweepError> {
        let total = self.stretches.iter().fold(0, |sum, it| it.plan.cost().saturating_add(sum));
        let mut before = 0;
        for Stretch { measure_index, probes, plan } in std::mem::take(&mut self.stretches) {
            let job = job(&self.openings, self.grid.measures()[measure_index], &probes);
            let report =
                |progress: Progress| report(Progress { done: before + progress.done, total });
            let solved = self.solver.run((&job, &plan), &report, &mut |piece| {
                let (first, values) = (probes.start + piece.probes.start, piece.values.into_iter());
                let places = self.values[measure_index][first..].iter_mut();
                places.zip(values.clone()).for_each(|(place, value)| *place = Some(value));
                let (slack, run) = (
                    job.probes[piece.probes.start].slack,
                    StoredRun::new(job.measure, first, values),
                );
                folder.map_or(Ok(()), |folder| self.checkpoints.add(folder, slack, run))
            });
            // What was delivered before a failure is sound.
            solved.and(folder.map_or(Ok(()), |folder| self.checkpoints.save(folder)))?;
            before += plan.cost();
        }
        Ok(std::mem::take(&mut self.checkpoints.paths))
    }

    /// The table of a run that was not a share, once solved.
    pub fn into_table(self) -> Table {
        self.grid.assemble(&self.openings, &all_solved(&self.values).expect("the run is solved"))
    }

    /// The name and bytes of the file that holds this share, once solved.
    pub fn share_file(&self) -> Option<(String, Vec<u8>)> {
        let share = self.share?;
        let runs = self.grid.measures().iter().zip(&self.values).map(|(&measure, values)| {
            let values = values[self.probes.clone()].iter().flatten().copied();
            StoredRun::new(measure, self.probes.start, values)
        });
        let (grid, runs) = (self.grid.clone(), runs.collect());
        let part = Part { grid, share: Some((share, self.outputs.clone())), runs };
        Some((share_name(share), part.to_bytes()))
    }

    /// About how long the rest takes, writing included.
    pub fn time(&self) -> Duration {
        self.overhead.time
            + self.stretches.iter().map(|stretch| stretch.plan.time()).sum::<Duration>()
    }

    /// An upper bound on the process's resident memory.
    pub fn peak_bytes(&self) -> u64 {
        let solver = self.stretches.iter().map(|stretch| stretch.plan.bytes()).max().unwrap_or(0);
        self.overhead.writing_bytes.max(self.overhead.solving_bytes + solver)
    }

    /// Each measure counts its own.
    pub fn slacks_left(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.plan.slacks()).sum()
    }

    fn plan_the_rest(&mut self) -> Result<(), SolveError> {
        self.stretches.clear();
        for (measure_index, &measure) in self.grid.measures().iter().enumerate() {
            let (values, mut end) =
                (&self.values[measure_index][self.probes.clone()], self.probes.start);
            for alike in values.chunk_by(|a, b| a.is_some() == b.is_some()) {
                let probes = end..end + alike.len();
                end = probes.end;
                if alike[0].is_none() {
                    let plan = self.solver.plan(&job(&self.openings, measure, &probes))?;
                    self.stretches.push(Stretch { measure_index, probes, plan });
                }
            }
        }
        Ok(())
    }
}

fn job<'a>(openings: &'a Openings, measure: Measure, probes: &Range<usize>) -> Job<'a> {
    let job = openings.job(measure);
    Job { probes: &job.probes[probes.clone()], ..job }
}

/// The most memory that any of the plans was refused for.
fn lacking_memory(plans: impl Iterator<Item = Result<Plan, SolveError>>) -> Option<u64> {
    let needed = |plan| match plan {
        Err(SolveError::OutOfMemory { needed, .. }) => Some(needed),
        _ => None,
    };
    plans.filter_map(needed).max()
}
