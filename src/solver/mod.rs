//! The tuned solver: one bottom-up walk over the sets of a pool's numbers, for each slack.
//!
//! `docs/method.md` explains it and defines its terms. A [`Job`] gets a [`WalkPlan`], and running that
//! gives a [`Piece`] for each slack. `passes` holds the loops where the time goes.

mod arena;
mod census;
mod job;
mod lanes;
mod openings;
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
mod walk;

use fearless_simd::Level;
pub(crate) use {
    job::{Job, Piece, Probe},
    openings::Openings,
    plan::WalkPlan,
    sets::{first_numbers, members},
    subsets::Subsets,
};

use crate::{
    game::{EndRule, Measure, Value},
    limits::{self, Cancel, Limits, MAX_GRUNDY_NUMBERS, MAX_NUMBERS, Progress, SolveError},
};

/// The resources that solving may use. Threads are those of the current rayon pool.
#[derive(Debug, Clone)]
pub struct Solver {
    memory: u64,
    level: Level,
    cancel: Cancel,
    /// Tests fix the split of the pool, which the planner otherwise chooses.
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
        Self { memory: bytes, level: Level::new(), cancel: Cancel::default(), column_numbers: None }
    }

    /// Uses only the vector instructions that every processor of this architecture has.
    #[must_use]
    pub fn portable(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// Stops with [`SolveError::Cancelled`] soon after `cancel` is called.
    #[must_use]
    pub fn cancelled_by(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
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
        limits.memory.map_or_else(Self::default, Self::with_memory).within(limits)
    }

    /// The same solver under the limits of one call, whose time starts now.
    pub(crate) fn within(&self, limits: &Limits) -> Self {
        let cancel = limits.cancel.as_ref().unwrap_or(&self.cancel).or_after(limits.time);
        Self { memory: limits.memory.unwrap_or(self.memory), cancel, ..*self }
    }

    /// The same solver with `bytes` set aside for other things.
    pub(crate) fn reserving(&self, bytes: u64) -> Self {
        Self { memory: self.memory.saturating_sub(bytes), ..self.clone() }
    }

    pub(crate) fn check_pool(pool: &[u32], measure: Measure) -> Result<(), SolveError> {
        let distinct = || pool.iter().collect::<std::collections::HashSet<_>>().len();
        match measure {
            _ if pool.len() > MAX_NUMBERS => Err(SolveError::TooManyNumbers(pool.len())),
            Measure::Grundy if distinct() > MAX_GRUNDY_NUMBERS => {
                Err(SolveError::TooManyForGrundy(distinct()))
            }
            Measure::Outcome | Measure::Plies | Measure::Grundy => Ok(()),
        }
    }

    /// Works out a job's time and memory, and refuses it if it cannot fit.
    pub(crate) fn plan(&self, job: &Job) -> Result<WalkPlan, SolveError> {
        Self::check_pool(job.pool, job.measure)?;
        let plan = WalkPlan::new(job, self);
        match plan.bytes() {
            needed if needed > self.memory => {
                Err(SolveError::OutOfMemory { needed, allowed: self.memory })
            }
            _ => Ok(plan),
        }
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

    /// Like [`Solver::run`], with the value of each probe at the end.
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

    /// Runs on the calling thread, and takes under a millisecond for 20 numbers.
    pub(crate) fn subsets(
        &self,
        sorted_pool: &[u32],
        end: EndRule,
        slack: u32,
        report: &dyn Fn(Progress),
    ) -> Result<Subsets, SolveError> {
        Subsets::solve(
            walk::Walker::new(self.level, 1, self.cancel.clone()),
            sorted_pool,
            end,
            slack,
            report,
        )
    }
}
