//! Files: read within a limit, and replaced whole or not at all.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

const MAX_INPUT_BYTES: u64 = 256 << 20;
pub(crate) const STAGED_EXTENSION: &str = "tmp";

/// A file or folder that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}", shown(path))]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl FileError {
    /// For `map_err`.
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

/// A file that is complete on disk, but not yet in its place. Dropping it removes it.
pub(crate) struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    /// Writes `bytes` under a temporary name in `folder`, which is on the destination's disk.
    ///
    /// A link stays, and the file that it leads to is replaced. So do that file's permissions.
    pub fn new(folder: &Path, destination: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let linked = destination.is_symlink().then(|| destination.canonicalize().ok()).flatten();
        let folder = linked.as_deref().and_then(Path::parent).unwrap_or(folder);
        let write = || {
            let suffix = format!(".{STAGED_EXTENSION}");
            let mut file = tempfile::Builder::new()
                .suffix(&suffix)
                .make_in(folder, |path| File::create_new(path))?;
            file.as_file_mut().write_all(bytes)?;
            if let Ok(old) = destination.metadata() {
                // Some file systems have no permissions to set.
                let _ = file.as_file().set_permissions(old.permissions());
            }
            unless_unsupported(file.as_file().sync_data())?;
            Ok(file)
        };
        let file = write().map_err(FileError::at("write", destination))?;
        Ok(Self { file, destination: linked.unwrap_or(destination.to_owned()) })
    }

    pub fn commit(self) -> Result<(), FileError> {
        let placed = self.file.persist(&self.destination);
        placed.map(drop).map_err(|error| FileError::at("replace", &self.destination)(error.error))
    }
}

/// Makes the renames in a folder last through a power cut, where the system can.
pub(crate) fn sync_folder(folder: &Path) -> Result<(), FileError> {
    // Windows cannot open a folder.
    let synced = File::open(folder).map_or(Ok(()), |folder| folder.sync_all());
    unless_unsupported(synced).map_err(FileError::at("write to", folder))
}

/// Many network and FUSE file systems refuse to sync, each in its own words. Only an error that
/// tells of lost data counts.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    const EIO: i32 = 5;
    synced.or_else(|error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Err(error),
        _ if cfg!(unix) && error.raw_os_error() == Some(EIO) => Err(error),
        _ => Ok(()),
    })
}

/// Writes a file, and any folders above it. A kill or a full disk leaves the old file as it was.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // A pipe, a device or a link to nothing has no old contents to keep safe.
    if path.symlink_metadata().is_ok() && !path.is_file() {
        return std::fs::write(path, bytes).map_err(FileError::at("write", path));
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(FileError::at("create", folder))?;
    Staged::new(folder, path, bytes)?.commit()
}

/// The files in `folder` with one of these extensions, by name.
pub(crate) fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = entries(folder)?;
    // On foreign disks and in archives, macOS puts `._NAME` beside each file.
    paths
        .retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"._"));
    paths.retain(|path| {
        path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
    });
    Ok(paths)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(FileError::at("read", folder))?;
    paths.sort();
    Ok(paths)
}

/// A whole file, within the limit on input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_within(path, MAX_INPUT_BYTES)
}

/// Like [`read`], where memory may set a lower limit.
pub(crate) fn read_within(path: &Path, room: u64) -> Result<Vec<u8>, FileError> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_limited(file, size, room)
    };
    read().map_err(FileError::at("read", path))
}

/// Reads everything, or refuses as soon as there is too much.
pub(crate) fn read_limited(
    source: impl Read,
    size_if_known: u64,
    room: u64,
) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (room.min(MAX_INPUT_BYTES), Vec::new());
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

#[cfg(all(test, unix))]
#[test]
fn a_refusal_to_sync_is_no_failure_but_lost_data_is() {
    let survives = |error: io::Error| unless_unsupported(Err(error)).is_ok();
    assert!(
        survives(io::ErrorKind::Unsupported.into()) && survives(io::ErrorKind::InvalidInput.into())
    );
    assert!(
        !survives(io::ErrorKind::StorageFull.into()) && !survives(io::Error::from_raw_os_error(5))
    );
}
