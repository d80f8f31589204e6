//! The walk: it solves the sets of a pool's numbers from the smallest up, once for each slack.
//!
//! `docs/method.md` explains it and defines its terms. A [`Job`] gets a [`WalkPlan`], and running that
//! gives a [`Piece`] for each slack. `passes` holds the loops where the time goes.

mod arena;
mod census;
mod codes;
mod job;
mod order;
mod passes;
mod plan;
mod reduction;
mod run;
mod seeds;
mod self_check;
mod sets;
mod subsets;
#[cfg(test)]
mod tests;
mod tile;
mod walker;

use fearless_simd::Level;
pub(crate) use {
    job::{Job, Probe},
    plan::WalkPlan,
    sets::{first_numbers, members},
    subsets::Subsets,
};

use self::job::Piece;
use crate::{
    game::{Board, EndRule, Measure, Value},
    limits::{self, Cancel, Cost, Limits, MAX_GRUNDY_NUMBERS, MAX_NUMBERS, Progress, SolveError},
};

/// The resources that solving may use. Threads are those of the current rayon pool.
#[derive(Debug, Clone)]
pub struct Solver {
    memory: u64,
    /// The part of `memory` that other things take.
    reserved: u64,
    level: Level,
    cancel: Cancel,
    /// How many numbers make a column. Tests fix this, and otherwise the planner chooses it.
    column_numbers: Option<usize>,
}

impl Default for Solver {
    /// May use nine tenths of the memory that is free now, container limits included.
    fn default() -> Self {
        Self::with_memory(limits::spare_memory())
    }
}

impl Solver {
    /// A solver that stays within `bytes`, and refuses what cannot fit.
    pub fn with_memory(bytes: u64) -> Self {
        let (level, cancel) = (Level::new(), Cancel::default());
        Self { memory: bytes, reserved: 0, level, cancel, column_numbers: None }
    }

    /// Uses only the vector instructions that every processor of this architecture has.
    #[must_use]
    #[doc(hidden)]
    pub fn portable(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// The memory limit, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// A solver for one call. It asks the system for its free memory only if it must.
    pub(crate) fn for_call(limits: &Limits) -> Self {
        limits.memory.map_or_else(Self::default, Self::with_memory).within(&limits.started(), 0)
    }

    /// The same solver under the limits of one call. Unless those have a memory of their own,
    /// `in_use` more bytes are set aside.
    pub(crate) fn within(&self, limits: &Limits, in_use: u64) -> Self {
        let cancel = limits.cancel.as_ref().unwrap_or(&self.cancel).clone();
        let (memory, reserved) =
            limits.memory.map_or((self.memory, self.reserved + in_use), |memory| (memory, 0));
        Self { memory, reserved, cancel, ..*self }
    }

    /// The same solver with `bytes` set aside for other things.
    pub(crate) fn reserving(&self, bytes: u64) -> Self {
        Self { reserved: self.reserved.saturating_add(bytes), ..self.clone() }
    }

    /// The memory that is left for solving.
    pub(crate) fn free_bytes(&self) -> u64 {
        self.memory.saturating_sub(self.reserved)
    }

    /// Refuses `bytes` that do not fit. The error also counts what is set aside, so a limit of the
    /// size that it names is enough.
    pub(crate) fn check_fits(&self, bytes: u64) -> Result<(), SolveError> {
        match bytes.saturating_add(self.reserved) {
            needed if needed > self.memory => {
                Err(SolveError::OutOfMemory { needed, allowed: self.memory })
            }
            _ => Ok(()),
        }
    }

    /// Refuses a pool that the walk cannot take in any memory. A number's copies lie side by side.
    pub(crate) fn check_pool(pool: &[u32], measure: Measure) -> Result<(), SolveError> {
        let distinct = || pool.chunk_by(PartialEq::eq).count();
        let is_too_large = pool.len() > MAX_NUMBERS
            || measure == Measure::Grundy && distinct() > MAX_GRUNDY_NUMBERS;
        if is_too_large { Err(SolveError::TooLarge) } else { Ok(()) }
    }

    /// Roughly what the walk of one board takes on one core. It is the same on every machine and
    /// under any limits, and takes about a microsecond to find.
    pub(crate) fn rough_cost(board: &Board, measure: Measure) -> Result<Cost, SolveError> {
        Self::check_pool(&board.numbers, measure)?;
        Ok(plan::rough_cost(&board.merged(), measure))
    }

    /// Works out a job's time and memory, and refuses it if it cannot fit.
    pub(crate) fn plan(&self, job: &Job) -> Result<WalkPlan, SolveError> {
        Self::check_pool(job.pool, job.measure)?;
        let plan = WalkPlan::new(job, self);
        self.check_fits(plan.cost().bytes).map(|()| plan)
    }

    /// Solves a job by its plan, and delivers each slack once it has passed the self-check.
    pub(crate) fn run<E: From<SolveError>>(
        &self,
        (job, plan): (&Job, &WalkPlan),
        report: &dyn Fn(Progress),
        deliver: &mut dyn FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        run::Walkers { job, plan, cancel: &self.cancel, on_tier: |_| () }.finish(report, deliver)
    }

    /// Solves a job by its plan, and gives the value of each probe.
    pub(crate) fn values(
        &self,
        (job, plan): (&Job, &WalkPlan),
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Value>, SolveError> {
        let mut values = vec![job.measure.value(0); job.probes.len()];
        self.run((job, plan), report, &mut |piece| {
            values[piece.probes].copy_from_slice(&piece.values);
            Ok::<_, SolveError>(())
        })?;
        Ok(values)
    }

    /// Solves every subset of a pool on the calling thread. That takes under a millisecond for 20
    /// numbers.
    pub(crate) fn subsets(
        &self,
        sorted_pool: &[u32],
        end: EndRule,
        slack: u32,
        report: &dyn Fn(Progress),
    ) -> Result<Subsets, SolveError> {
        Subsets::solve(
            walker::Walker::new(self.level, 1, self.cancel.clone()),
            sorted_pool,
            end,
            slack,
            report,
        )
    }
}
