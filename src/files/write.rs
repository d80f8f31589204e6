//! The one way in which a file is written: whole or not at all, and never over a command's input.

use std::{
    fs::{self, File},
    io::{self, Read},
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
    /// Writes `contents` under a temporary name in `folder`, which is on the destination's disk.
    /// It gets the permissions of the file that it will replace.
    pub fn new(
        folder: &Path,
        destination: &Path,
        mut contents: impl Read,
    ) -> Result<Self, FileError> {
        let mut write = || {
            let suffix = format!(".{STAGED_EXTENSION}");
            let mut file = tempfile::Builder::new()
                .suffix(&suffix)
                .make_in(folder, |path| File::create_new(path))?;
            io::copy(&mut contents, file.as_file_mut())?;
            if let Ok(old) = destination.metadata()
                && old.is_file()
            {
                // Some file systems have no permissions to set.
                let _ = file.as_file().set_permissions(old.permissions());
            }
            unless_unsupported(file.as_file().sync_data())?;
            Ok(file)
        };
        let file = write().map_err(FileError::at("write", destination))?;
        Ok(Self { file, destination: destination.to_owned() })
    }

    pub fn commit(self) -> Result<(), FileError> {
        let placed = self.file.persist(&self.destination);
        placed.map(drop).map_err(|error| FileError::at("replace", &self.destination)(error.error))
    }
}

/// Many network and FUSE file systems refuse to sync, each in its own words. Only an error that
/// tells of lost data counts.
pub(super) fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    const EIO: i32 = 5;
    synced.or_else(|error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Err(error),
        _ if cfg!(unix) && error.raw_os_error() == Some(EIO) => Err(error),
        _ => Ok(()),
    })
}

/// Writes the file that a user has named as the output, and any folders above it. A kill or a full
/// disk leaves the old file as it was.
///
/// # Errors
///
/// If it is the same file as `input`, under any name, or may not or cannot be written.
pub fn write_output(path: &Path, bytes: &[u8], input: Option<&Path>) -> Result<(), FileError> {
    let refuse = |reason| Err(FileError::at("replace", path)(io::Error::other(reason)));
    if path.is_file() {
        if input.is_some_and(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
            return refuse(
                "it is the table that is being read; choose another name for the output",
            );
        }
        if !is_writable(path) {
            return refuse(
                "it is read-only; choose another name for the output, or make it writable",
            );
        }
    }
    // A pipe or a device has no old contents to keep safe. A circle of links fails here.
    if path.try_exists().unwrap_or(true) && !path.is_file() {
        return fs::write(path, bytes).map_err(FileError::at("write", path));
    }
    // A link stays, and the file that it leads to is replaced, or made if there is none.
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let path = &std::iter::successors(Some(path.to_owned()), follow).last().unwrap_or_default();
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(FileError::at("create", folder))?;
    Staged::new(folder, path, bytes)?.commit()
}

/// Whether the file itself may be written. A rename would not ask, since it needs only the folder
/// to be writable.
pub(super) fn is_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.permissions().readonly())
        && File::options().write(true).open(path).is_ok()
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
