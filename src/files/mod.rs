//! Files: read within a limit, and replaced whole or not at all.

mod write;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

pub use self::write::write_output;
pub(crate) use self::write::{
    STAGED_EXTENSION, Staged, is_plain_and_writable, keep_aside, sync_folder,
};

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

/// The files in `folder` with one of these extensions, by name.
pub(crate) fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    let entries =
        std::fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(FileError::at("read", folder))?;
    paths.sort();
    // On foreign disks and in archives, macOS puts `._NAME` beside each file.
    paths
        .retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"._"));
    paths.retain(|path| {
        path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
    });
    Ok(paths)
}

/// A whole file, within the limit on input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_within(path, MAX_INPUT_BYTES)
}

/// Like [`read`], where memory may set a lower limit.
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
