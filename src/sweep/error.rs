#[cfg(feature = "full")]
use std::path::PathBuf;

use crate::{
    game::{GameError, MAX_T},
    limits::SolveError,
};

/// Why a sweep could not start or finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SweepError {
    #[error("{0}")]
    Size(GameError),
    #[error("the largest target must be from 0 to {MAX_T}, but it is {0}")]
    TargetTooLarge(u32),
    #[error("a table takes a count of copies, and not unlimited ones")]
    UnlimitedCopies,
    #[error("cannot solve this grid: {0}")]
    Solve(SolveError),
    #[cfg(feature = "full")]
    #[error(transparent)]
    File(#[from] crate::files::FileError),
    #[cfg(feature = "full")]
    #[error(transparent)]
    UnwritableFolder(crate::files::FileError),
    #[cfg(feature = "full")]
    #[error("another sweep is writing to {}", .0.display())]
    FolderInUse(PathBuf),
    #[cfg(feature = "full")]
    #[error("{} is a share of another sweep, `{grid}`", path.display())]
    OtherShare { path: PathBuf, grid: Box<super::Grid> },
    #[cfg(feature = "full")]
    #[error("{} has format version {found}, which is newer than this program reads; upgrade can-i-win", path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[cfg(feature = "full")]
    #[error("cannot merge:\n  {}", .0.join("\n  "))]
    Shares(Vec<String>),
    #[cfg(feature = "full")]
    #[error("cannot merge:\n  {}", .0.problems.join("\n  "))]
    MissingShares(Box<super::disk::MissingShares>),
    #[error("{0}")]
    Encoding(String),
}

impl From<SolveError> for SweepError {
    fn from(error: SolveError) -> Self {
        Self::Solve(error)
    }
}
