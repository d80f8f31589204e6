//! The tuned solver: one bottom-up walk over sets of numbers, with slacks as vector lanes.
//!
//! `docs/method.md` explains it. A [`Job`] is cut into bands by `plan`; `walk` takes each band
//! through the tiers of `order`; and `passes` holds the loops where the time goes.

#![allow(unsafe_code)]

mod band;
mod census;
mod chunk;
mod cutoff;
mod kernels;
mod lanes;
mod openings;
mod order;
mod passes;
mod plan;
mod resources;
mod shape;
#[cfg(test)]
mod tests;
mod walk;
mod whole;

pub(crate) use band::first_numbers;
use bytesize::ByteSize;
use fearless_simd::Level;
pub use lanes::Measure;
pub(crate) use openings::Openings;
pub(crate) use plan::Plan;
#[cfg(feature = "full")]
pub(crate) use plan::work_by_slack;
pub(crate) use whole::{WholeTable, WholeTables};

use crate::game::EndRule;

/// A set is one machine word.
pub(crate) const MAX_NUMBERS: usize = 64;
/// A Grundy value is at most the count of different picks, and must be a bit of a 32-bit lane.
pub(crate) const MAX_GRUNDY_NUMBERS: usize = 31;

/// Why a valid question cannot be solved here.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SolveError {
    #[error("the pool has {0} numbers, and the solver takes at most {MAX_NUMBERS}")]
    TooManyNumbers(usize),
    #[error(
        "Grundy values take at most {MAX_GRUNDY_NUMBERS} different numbers, and the pool has {0}"
    )]
    TooManyForGrundy(usize),
    #[error("it needs {} of memory, and the limit is {}", ByteSize(*needed), ByteSize(*allowed))]
    OutOfMemory { needed: u64, allowed: u64 },
    #[error("the system refused {} of memory", ByteSize(*bytes))]
    Allocation { bytes: u64, source: std::io::Error },
}

/// How far a solve has come. Both counts are in one unit of work, so their ratio tracks the time.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The work done so far.
    pub done: u64,
    /// All the work.
    pub total: u64,
}

/// A position whose value is wanted: the numbers still available, and the game's slack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Probe {
    pub slack: u32,
    /// Bit `i` stands for `pool[i]`.
    pub set: u64,
}

/// Positions of one pool, to be solved together.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub pool: &'a [u32],
    pub end: EndRule,
    pub measure: Measure,
    /// Sorted by slack.
    pub probes: &'a [Probe],
}

impl Job<'_> {
    fn cutoff(&self) -> cutoff::Cutoff {
        cutoff::Cutoff::new(self.end, self.measure)
    }

    /// The least number of `set` above `slack`. Any number above the slack keeps the game going,
    /// so up to that slack all larger numbers can count as copies of this one.
    fn ceiling(&self, set: u64, slack: u32) -> u32 {
        let above = band::members(set).map(|index| self.pool[index]).filter(|&it| it > slack);
        above.min().unwrap_or(u32::MAX)
    }

    /// The numbers of `set`, ascending, with none above `ceiling`.
    fn sorted_numbers(&self, set: u64, ceiling: u32) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            band::members(set).map(|index| self.pool[index].min(ceiling)).collect();
        numbers.sort_unstable();
        numbers
    }
}

/// The resources that solving may use. Threads are those of the current rayon pool.
#[derive(Debug, Clone)]
pub struct Solver {
    memory: u64,
    level: Level,
    /// Tests fix the block size and the band width, which the planner otherwise chooses.
    column_numbers: Option<usize>,
    band_width: Option<u32>,
}

impl Default for Solver {
    /// May use nine tenths of the memory that is free now, container limits included.
    fn default() -> Self {
        Self::with_memory(resources::spare_memory())
    }
}

impl Solver {
    /// A solver that narrows its bands to stay within `bytes`, and refuses what cannot fit.
    pub fn with_memory(bytes: u64) -> Self {
        Self { memory: bytes, level: Level::new(), column_numbers: None, band_width: None }
    }

    /// Uses only the vector instructions that every processor of this architecture has.
    #[must_use]
    pub fn portable(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// The memory limit, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The same solver with `bytes` set aside for other things.
    #[cfg(feature = "full")]
    pub(crate) fn reserving(&self, bytes: u64) -> Self {
        Self { memory: self.memory.saturating_sub(bytes), ..self.clone() }
    }

    pub(crate) fn check_pool(pool: &[u32], measure: Measure) -> Result<(), SolveError> {
        let distinct = || pool.iter().collect::<std::collections::HashSet<_>>().len();
        if pool.len() > MAX_NUMBERS {
            return Err(SolveError::TooManyNumbers(pool.len()));
        }
        if measure == Measure::Grundy && distinct() > MAX_GRUNDY_NUMBERS {
            return Err(SolveError::TooManyForGrundy(distinct()));
        }
        Ok(())
    }

    pub(crate) fn plan(&self, job: &Job) -> Result<Plan, SolveError> {
        Self::check_pool(job.pool, job.measure)?;
        plan::plan(self, job)
    }

    /// The least memory in which a job can be planned.
    #[cfg(feature = "full")]
    pub(crate) fn least_memory(job: &Job) -> u64 {
        plan::least_bytes(job)
    }

    pub(crate) fn walker(&self) -> walk::Walker {
        walk::Walker::new(self.level)
    }

    /// The value of each probe: 1 or 0 for the outcome, the plies, or the Grundy value.
    pub(crate) fn solve(
        &self,
        job: &Job,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<u8>, SolveError> {
        let plan = self.plan(job)?;
        let mut progress = Progress { done: 0, total: plan.cost() };
        let mut walker = self.walker();
        let mut values = Vec::with_capacity(job.probes.len());
        for step in &plan.steps {
            values.extend(walker.run(job, step, &mut |work| {
                progress.done += work;
                report(progress);
            })?);
        }
        Ok(values)
    }

    fn may_use(&self, kernel: &kernels::Kernel) -> bool {
        self.band_width.is_none_or(|width| width == kernel.slacks())
    }
}
