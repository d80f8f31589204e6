use crate::limits::SolveError;

/// Why a sweep could not start or finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// No table can hold these games.
    #[error("{0}")]
    Grid(String),
    /// They are too large, or the solver stopped.
    #[error("cannot solve this grid: {0}")]
    Solve(SolveError),
    /// A file could not be read or written.
    #[cfg(feature = "full")]
    #[error(transparent)]
    File(#[from] crate::files::FileError),
    /// What is in the folder stands in the way, or is not enough for a merge.
    #[error("{0}")]
    Folder(String),
}

impl From<SolveError> for SweepError {
    fn from(error: SolveError) -> Self {
        Self::Solve(error)
    }
}
