use std::path::PathBuf;

use bytesize::ByteSize;

use crate::{files::FileError, game::GameError, solver::SolveError, table::MAX_T};

/// Why a sweep could not start or finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SweepError {
    #[error("{0}; change --max-m")]
    Size(GameError),
    #[error("--max-t must be from 0 to {MAX_T}, but it is {0}")]
    TargetTooLarge(u32),
    #[error("{0}; lower --max-m")]
    Solve(SolveError),
    #[error(
        "this sweep needs {} of memory, and the limit is {}; lower --max-m or --max-t, or raise --memory",
        ByteSize(*needed), ByteSize(*allowed)
    )]
    OutOfMemory { needed: u64, allowed: u64 },
    #[error(transparent)]
    File(#[from] FileError),
    #[error("another sweep is writing to {}; wait for it, or choose another --out", .0.display())]
    FolderInUse(PathBuf),
    #[error("{} has format version {found}, which is newer than this program reads; upgrade can-i-win", path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("cannot merge:\n  {}", .0.join("\n  "))]
    Shares(Vec<String>),
}
