use std::path::PathBuf;

use crate::{
    files::FileError,
    game::GameError,
    limits::{self, SolveError, shortfall},
    table::MAX_T,
};

/// Why a sweep could not start or finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SweepError {
    #[error("{0}; change --max-m")]
    Size(GameError),
    #[error("--max-t must be from 0 to {MAX_T}, but it is {0}")]
    TargetTooLarge(u32),
    #[error("{0}; {remedy}", remedy = remedy(.0))]
    Solve(SolveError),
    #[error("this sweep {}; lower --max-m or --max-t{}", shortfall(*needed, *allowed), more_memory(*needed))]
    OutOfMemory { needed: u64, allowed: u64 },
    #[error(transparent)]
    File(#[from] FileError),
    #[error("another sweep is writing to {}; wait for it, or choose another --out", .0.display())]
    FolderInUse(PathBuf),
    #[error("{} has format version {found}, which is newer than this program reads; upgrade can-i-win", path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("cannot merge:\n  {}", .0.join("\n  "))]
    Shares(Vec<String>),
    #[error("a table takes a count of --copies; with unlimited ones, ask `query` or `batch`")]
    UnlimitedCopies,
}

impl From<SolveError> for SweepError {
    fn from(error: SolveError) -> Self {
        Self::Solve(error)
    }
}

fn remedy(error: &SolveError) -> &'static str {
    match error {
        SolveError::SelfCheck { .. } => {
            "that slack was not saved, so run the sweep again, and report it if it fails again"
        }
        SolveError::Cancelled => "run it again",
        _ => "lower --max-m",
    }
}

fn more_memory(needed: u64) -> &'static str {
    if limits::machine_could_spare(needed) { ", or raise --memory" } else { "" }
}
