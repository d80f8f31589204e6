//! The one way in which a file is written: whole or not at all.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::FileError;

pub(crate) const STAGED_EXTENSION: &str = "tmp";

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
