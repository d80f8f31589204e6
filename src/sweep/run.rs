//! One run of a sweep, planned within its memory.

use std::ops::Range;

use super::{Grid, SweepError};
#[cfg(feature = "full")]
use crate::limits::Cost;
use crate::{
    game::{Measure, Value},
    limits::{Limits, Progress, SolveError},
    solver::{Job, Openings, Piece, Solver, WalkPlan},
    table::Table,
};

/// A grid with more probes than this takes a noticeable time to list.
const MANY_PROBES: u64 = 1 << 20;

/// For each of a grid's measures, the value of every probe that is solved.
pub(super) type Values = Vec<Vec<Option<Value>>>;

/// Chooses a run of a job's probes.
type Selection<'a> = &'a dyn Fn(&Job) -> Range<usize>;

pub(super) struct Schedule {
    pub grid: Grid,
    /// With the memory that is left for it.
    solver: Solver,
    openings: Openings,
    /// The probes that this run is to solve.
    pub probes: Range<usize>,
    pub values: Values,
    stretches: Vec<Stretch>,
}

/// Unsolved probes that lie together, in one measure.
struct Stretch {
    /// The measure's place among the grid's.
    measure_index: usize,
    probes: Range<usize>,
    plan: WalkPlan,
}

impl Grid {
    /// Solves the whole grid in memory, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If it cannot fit in the solver's memory, is cancelled, or fails its self-check.
    pub fn solve(&self, solver: &Solver) -> Result<Table, SweepError> {
        self.solve_on(solver, &|_| ())
    }

    /// Like [`Grid::solve`], within the limits of one call.
    ///
    /// # Errors
    ///
    /// As [`Grid::solve`], and if it runs out of time.
    pub fn solve_within(&self, limits: &Limits) -> Result<Table, SweepError> {
        self.solve_on(&Solver::for_call(limits), limits.report())
    }

    fn solve_on(&self, solver: &Solver, report: &dyn Fn(Progress)) -> Result<Table, SweepError> {
        let mut run = Schedule::plan(self.clone(), None, self.table_bytes(), solver)?;
        run.solve(report, &mut |_, _| Ok(()))?;
        Ok(run.table().expect("the run is solved"))
    }
}

impl Schedule {
    /// Refuses at once what cannot fit in the solver's memory. `part` selects some of the probes,
    /// and `final_bytes` is for what is made of them.
    pub fn plan(
        grid: Grid,
        part: Option<Selection>,
        final_bytes: u64,
        solver: &Solver,
    ) -> Result<Self, SweepError> {
        let solver = solver.reserving(grid.listing_cost().bytes);
        let fits = solver.check_fits(final_bytes);
        // Listing every probe of a hopeless grid would take a while, so its hardest game goes first.
        if fits.is_err() || (grid.probe_count() > MANY_PROBES && part.is_none()) {
            for &measure in grid.measures().iter().rev() {
                solver.plan(&grid.hardest_opening().job(measure))?;
            }
        }
        fits?;

        let openings = grid.openings();
        let everything = openings.job(Measure::Outcome);
        let mut run = Self {
            probes: part.map_or(0..everything.probes.len(), |part| part(&everything)),
            values: vec![vec![None; everything.probes.len()]; grid.measures().len()],
            stretches: Vec::new(),
            grid,
            solver,
            openings,
        };
        run.plan_the_rest()?;
        Ok(run)
    }

    /// Solves what is left. `save` gets each slack, with its place among all the grid's probes.
    pub fn solve(
        &mut self,
        report: &dyn Fn(Progress),
        save: &mut dyn FnMut(&Job, Piece) -> Result<(), SweepError>,
    ) -> Result<(), SweepError> {
        let total = self.stretches.iter().fold(0, |sum, it| it.plan.work().saturating_add(sum));
        let mut before = 0;
        for Stretch { measure_index, probes, plan } in std::mem::take(&mut self.stretches) {
            let measure = self.grid.measures()[measure_index];
            let report =
                |progress: Progress| report(Progress { done: before + progress.done, total });
            let job = job(&self.openings, measure, &probes);
            self.solver.run((&job, &plan), &report, &mut |piece| {
                let probes = probes.start + piece.probes.start..probes.start + piece.probes.end;
                let places = self.values[measure_index][probes.clone()].iter_mut();
                places.zip(&piece.values).for_each(|(place, &value)| *place = Some(value));
                save(&self.openings.job(measure), Piece { probes, ..piece })
            })?;
            before += plan.work();
        }
        Ok(())
    }

    /// `None` while any probe is unsolved.
    pub fn table(&self) -> Option<Table> {
        self.grid.assemble(&self.openings, &self.values)
    }

    /// What is left to do, with `last` for what is made of it.
    #[cfg(feature = "full")]
    pub fn cost(&self, last: Cost) -> Cost {
        let solves = self.stretches.iter().map(|it| it.plan.cost());
        let work = solves.fold(last, Cost::then);
        let listing = self.grid.listing_cost();
        Cost { time: listing.time + work.time, bytes: listing.bytes + work.bytes }
    }

    /// Each measure counts its own.
    #[cfg(feature = "full")]
    pub fn slacks_left(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.plan.slacks()).sum()
    }

    pub fn plan_the_rest(&mut self) -> Result<(), SolveError> {
        self.stretches.clear();
        for (measure_index, &measure) in self.grid.measures().iter().enumerate().rev() {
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
