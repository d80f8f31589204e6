use std::path::{Path, PathBuf};

use crate::files::FileError;

const REMEDY: &str = "restore it from a copy, or make it again with `can-i-win sweep`";

/// Why a table could not be opened or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TableError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is damaged or is not a table: {problem}; {REMEDY}", path.display())]
    Unreadable { path: PathBuf, problem: String },
    #[error(
        "{} does not match its content hash. If it is damaged, {REMEDY}. If it was changed on purpose, it must drop its hash: in pyarrow, write `table.replace_schema_metadata()`",
        path.display()
    )]
    HashMismatch { path: PathBuf },
    #[error("{} contradicts itself: {problem}; {REMEDY}", path.display())]
    Contradiction { path: PathBuf, problem: String },
    #[error(
        "{} has format version {found}, which is newer than this program's {supported}; upgrade can-i-win",
        path.display()
    )]
    NewerFormat { path: PathBuf, found: u32, supported: u32 },
    #[error("cannot encode the table as Parquet: {0}")]
    Encoding(String),
    #[error("{} is {what}, but a table is one CSV or Parquet file on this machine, such as output/grid.parquet", path.display())]
    NotAFile { path: PathBuf, what: &'static str },
    #[error("a table's file must end in .csv or .parquet, but it is {}", .0.display())]
    UnknownExtension(PathBuf),
}

impl TableError {
    /// For `map_err`.
    pub(super) fn unreadable(path: &Path) -> impl FnOnce(String) -> Self {
        move |problem| Self::Unreadable { path: path.to_owned(), problem }
    }
}
