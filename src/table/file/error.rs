use std::path::{Path, PathBuf};

use crate::files::{FileError, shown};

/// Why a table could not be opened or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// It is no table that can be trusted, or has no table's name.
    #[error("{}: {problem}", shown(path))]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The cause and the remedy, in words.
        problem: String,
    },
}

impl TableError {
    /// A function for `map_err`, which adds the path to an error.
    pub(super) fn at(path: &Path) -> impl FnOnce(String) -> Self {
        move |problem| Self::Invalid { path: path.to_owned(), problem }
    }
}

pub(super) const RESTORE: &str = "restore it from a copy, or make it again with `can-i-win sweep`";

pub(super) fn damaged(problem: impl std::fmt::Display) -> String {
    format!("it is damaged or is not a table: {problem}; {RESTORE}")
}
