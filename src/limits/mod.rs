//! What bounds a long computation: memory, cancellation, and the errors of running into them.

mod memory;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bytesize::ByteSize;
pub(crate) use memory::{PROGRAM_BYTES, machine_could_spare, spare_memory};

/// In the solver, a set is one machine word.
pub(crate) const MAX_NUMBERS: usize = 64;
/// A Grundy value is at most the count of different picks, and must be a bit of a 32-bit code.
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
    #[error("it {}", shortfall(*needed, *allowed))]
    OutOfMemory { needed: u64, allowed: u64 },
    #[error("the system refused {} of memory", ByteSize(*bytes))]
    Allocation { bytes: u64, source: std::io::Error },
    #[error("it is too large for the solver, and the search gave up after {positions} positions")]
    SearchGaveUp { positions: u64 },
    #[error("the solve was cancelled")]
    Cancelled,
    #[error(
        "the self-check failed at slack {slack}: a position's value does not follow from its moves, which points to faulty memory or to a bug"
    )]
    SelfCheck { slack: u32 },
}

/// Says that `needed` is more than `allowed`. A limit of the first size as printed is enough.
pub(crate) fn shortfall(needed: u64, allowed: u64) -> String {
    format!(
        "needs {} of memory, and the limit is {}",
        rounded(needed, f64::ceil),
        rounded(allowed, f64::floor)
    )
}

fn rounded(bytes: u64, round: fn(f64) -> f64) -> String {
    let power = bytes.max(1).ilog2() / 10;
    let tenths = round(10.0 * bytes as f64 / (1u64 << (10 * power)) as f64);
    format!(
        "{:.1} {}",
        tenths / 10.0,
        ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize]
    )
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

/// Stops a solve from another thread, or from a progress report. Clones share one switch.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every solve that was given this switch.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), SolveError> {
        if self.0.load(Ordering::Relaxed) { Err(SolveError::Cancelled) } else { Ok(()) }
    }
}
