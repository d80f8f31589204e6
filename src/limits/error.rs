use std::time::Duration;

use bytesize::ByteSize;

/// Why a valid question cannot be solved here.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SolveError {
    #[error("it has too many numbers to solve every position, and lasts too long for a search")]
    TooLarge,
    #[error("it {}", shortfall(*needed, *allowed))]
    OutOfMemory { needed: u64, allowed: u64 },
    #[error("the system refused {} of memory", ByteSize(*bytes))]
    Allocation { bytes: u64 },
    #[error("it takes longer than the limit of {limit:?}")]
    TooSlow { limit: Duration },
    #[error("the solve was cancelled")]
    Cancelled,
    #[error(
        "the self-check failed at slack {slack}: a position's value does not follow from its moves, which points to faulty memory or to a bug. That slack was not saved"
    )]
    SelfCheck { slack: u32 },
}

impl SolveError {
    /// Whether the work was too large or too slow, so that less work may still succeed.
    pub fn is_too_costly(&self) -> bool {
        !matches!(self, Self::Cancelled | Self::SelfCheck { .. })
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
