//! A sweep's output folder, held by one process at a time.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{Shard, SweepError};
use crate::files::{self, FileError, STAGED_EXTENSION, Staged};

const CHECKPOINT_EXTENSION: &str = "checkpoint";

/// All that is unfinished lies in one subfolder: the lock, the checkpoints and half-written files.
pub(crate) struct Folder {
    out: PathBuf,
    work: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    /// Creates and locks the folder, which also shows that it can be written.
    pub fn claim(out: &Path, shard: Option<Shard>) -> Result<Self, SweepError> {
        let work = work_folder(out, shard);
        let lock = lock(&work).map_err(FileError::at("write to the --out folder", out))?;
        let lock = lock.ok_or_else(|| SweepError::FolderInUse(out.to_owned()))?;
        let folder = Self { out: out.to_owned(), work, _lock: lock };
        folder.remove(&[STAGED_EXTENSION])?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.out
    }

    /// Refuses a name that a file could not take, before any time is spent on its contents.
    pub fn check_free(&self, name: &str) -> Result<(), FileError> {
        let path = self.out.join(name);
        if path.is_dir() {
            Err(FileError::at("replace", &path)(ErrorKind::IsADirectory.into()))
        } else {
            Ok(())
        }
    }

    pub(super) fn checkpoints(&self) -> Result<Vec<PathBuf>, FileError> {
        files::list(&self.work, &[CHECKPOINT_EXTENSION])
    }

    pub(super) fn save_checkpoint(&self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        // Not staged or synced: its hash shows a torn write, and the band is then solved again.
        let path = self.work.join(name).with_extension(CHECKPOINT_EXTENSION);
        fs::write(&path, bytes).map_err(FileError::at("save the checkpoint", &path))
    }

    /// Puts the files in place, none before all are on disk, and then clears the checkpoints.
    pub fn finish(self, files: &[(String, Vec<u8>)]) -> Result<(), FileError> {
        let stage = |(name, bytes): &(String, Vec<u8>)| {
            Staged::new(&self.work, &self.out.join(name), bytes)
        };
        let staged: Vec<Staged> = files.par_iter().map(stage).collect::<Result<_, _>>()?;
        staged.into_iter().try_for_each(Staged::commit)?;
        self.remove(&[CHECKPOINT_EXTENSION])
    }

    fn remove(&self, extensions: &[&str]) -> Result<(), FileError> {
        let remove = |path: &PathBuf| fs::remove_file(path).map_err(FileError::at("remove", path));
        files::list(&self.work, extensions)?.iter().try_for_each(remove)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // The second fails while checkpoints remain, as it should.
        let _ = fs::remove_file(self.work.join("lock"));
        let _ = fs::remove_dir(&self.work);
    }
}

/// Each share has its own, so that shares can run side by side in one folder.
fn work_folder(out: &Path, shard: Option<Shard>) -> PathBuf {
    out.join(shard.map_or("unfinished-sweep".to_owned(), |shard| {
        format!("unfinished-share-{}", shard.label())
    }))
}

/// `None` while another process holds the lock.
fn lock(work: &Path) -> io::Result<Option<File>> {
    let path = work.join("lock");
    // A sweep that is just ending removes the file and its folder, at any point in this loop.
    for _attempt in 0..10 {
        fs::create_dir_all(work)?;
        let file = match File::options().append(true).create(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened?,
        };
        match file.try_lock() {
            Ok(()) if is_still_linked(&file)? => return Ok(Some(file)),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => break,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(None)
}

#[cfg(unix)]
fn is_still_linked(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 0)
}

#[cfg(not(unix))]
fn is_still_linked(_: &File) -> io::Result<bool> {
    Ok(true)
}
