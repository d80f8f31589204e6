//! Reading a file within a limit, and replacing one whole or not at all. New contents go to a
//! temporary file, which is renamed once it is on disk. This module imports no other.

#[cfg(feature = "full")]
mod folders;
mod write;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

#[cfg(feature = "full")]
pub(crate) use self::folders::*;
pub use self::write::write_output;

const MAX_INPUT_BYTES: u64 = 256 << 20;

/// A file or folder that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}", shown(path))]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl FileError {
    /// A function for `map_err`, which adds the path to an error.
    pub(crate) fn at(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self { action, path: path.to_owned(), source }
    }
}

/// A path for a message. A newline or an escape in it could otherwise forge a line.
pub(crate) fn shown(path: impl AsRef<Path>) -> String {
    let escaped =
        |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    path.as_ref().to_string_lossy().chars().map(escaped).collect()
}

/// A whole file, within the limit on input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_within(path, MAX_INPUT_BYTES)
}

/// Reads a whole file, unless it is larger than `free_bytes` or the limit on input.
pub(crate) fn read_within(path: &Path, free_bytes: u64) -> Result<Vec<u8>, FileError> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_limited(file, size, free_bytes)
    };
    read().map_err(FileError::at("read", path))
}

/// Reads everything, or refuses as soon as there is too much.
pub(crate) fn read_limited(
    source: impl Read,
    size_if_known: u64,
    free_bytes: u64,
) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (free_bytes.min(MAX_INPUT_BYTES), Vec::new());
    if size_if_known <= limit {
        bytes.try_reserve_exact(size_if_known as usize)?;
        source.take(limit + 1).read_to_end(&mut bytes)?;
    }
    match size_if_known.max(bytes.len() as u64) {
        size if size > MAX_INPUT_BYTES => {
            let limit = MAX_INPUT_BYTES >> 20;
            Err(io::Error::other(format!("it is larger than the limit of {limit} MiB; split it")))
        }
        size if size > limit => {
            Err(io::Error::other("it does not fit in memory; split it, or raise --memory"))
        }
        _ => Ok(bytes),
    }
}
