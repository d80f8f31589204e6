use std::{io, time::Duration};

use bytesize::ByteSize;

use super::{MAX_GRUNDY_NUMBERS, MAX_NUMBERS};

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
    Allocation { bytes: u64, source: io::Error },
    #[error("it is too large for the solver, and the search gave up after {positions} positions")]
    SearchGaveUp { positions: u64 },
    #[error("the solve was cancelled")]
    Cancelled,
    #[error(
        "the self-check failed at slack {slack}: a position's value does not follow from its moves, which points to faulty memory or to a bug"
    )]
    SelfCheck { slack: u32 },
    #[error("it takes longer than the limit of {limit:?}")]
    TooSlow { limit: Duration },
}

/// What sort of failure an error is, and so what may help.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The question is wrong.
    BadInput,
    /// It needs more memory than there is, or is beyond every source.
    TooLarge,
    /// It needs more time than was allowed.
    TooSlow,
    /// The caller stopped it.
    Cancelled,
    /// The machine failed, or this library has a bug.
    Internal,
}

impl SolveError {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TooManyNumbers(_)
            | Self::TooManyForGrundy(_)
            | Self::OutOfMemory { .. }
            | Self::Allocation { .. }
            | Self::SearchGaveUp { .. } => ErrorKind::TooLarge,
            Self::TooSlow { .. } => ErrorKind::TooSlow,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::SelfCheck { .. } => ErrorKind::Internal,
        }
    }

    /// For an allocation that failed.
    pub(crate) fn refused(bytes: u64) -> Self {
        Self::Allocation { bytes, source: io::ErrorKind::OutOfMemory.into() }
    }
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
