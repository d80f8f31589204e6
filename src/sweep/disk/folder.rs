//! A sweep's output folder, held by one process at a time.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{Notice, Notify, Shard};
use crate::{
    files::{self, FileError, STAGED_EXTENSION, Staged},
    sweep::SweepError,
};

const CHECKPOINT_EXTENSION: &str = "checkpoint";

/// A sweep's output folder. All that is unfinished lies in one subfolder: the lock, the checkpoints
/// and half-written files.
pub(super) struct Folder {
    out: PathBuf,
    work: PathBuf,
    /// The lock on the subfolder, which the system lets go of however the process ends.
    lock: Option<File>,
}

impl Folder {
    /// Creates and locks the folder, which also shows that it can be written.
    pub fn claim(out: &Path, shard: Option<Shard>, notify: Notify) -> Result<Self, SweepError> {
        let work = work_folder(out, shard);
        let refusal = |problem| SweepError::Folder(format!("{problem}; choose another --out"));
        let name = files::shown(out);
        let lock = lock(&work)
            .map_err(|it| refusal(format!("cannot write to the folder {name}: {it}")))?;
        let (lock, lock_failure) =
            lock.ok_or_else(|| refusal(format!("another sweep is writing to {name}")))?;
        if let Some(failure) = lock_failure {
            notify(Notice::NotLocked(out.to_owned(), failure));
        }
        let folder = Self { out: out.to_owned(), work, lock: Some(lock) };
        remove(&files::list(&folder.work, &[STAGED_EXTENSION])?)?;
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

    pub(super) fn save_checkpoint(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, FileError> {
        // Not staged or synced: its hash shows a torn write, and its slacks are then solved again.
        let path = self.work.join(name).with_extension(CHECKPOINT_EXTENSION);
        fs::write(&path, bytes).map_err(FileError::at("save the checkpoint", &path))?;
        Ok(path)
    }

    /// Puts the files in place, none before all are on disk, and then removes `checkpoints`.
    ///
    /// The files named in `keep` first move to a new subfolder.
    pub fn finish(
        self,
        files: &[(String, Vec<u8>)],
        keep: Vec<String>,
        checkpoints: &[PathBuf],
        notify: Notify,
    ) -> Result<(), FileError> {
        let stage = |(name, bytes): &(String, Vec<u8>)| {
            Staged::new(&self.work, &self.out.join(name), &bytes[..])
        };
        let staged: Vec<Staged> = files.par_iter().map(stage).collect::<Result<_, _>>()?;
        if !keep.is_empty() {
            notify(Notice::SetAside { folder: files::keep_aside(&self.out, &keep)?, names: keep });
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        files::sync_folder(&self.out)?;
        remove(checkpoints)
    }
}

/// The checkpoints in the folder `out`, which need not exist.
pub(super) fn checkpoints(out: &Path, shard: Option<Shard>) -> Result<Vec<PathBuf>, FileError> {
    let work = work_folder(out, shard);
    if work.is_dir() { files::list(&work, &[CHECKPOINT_EXTENSION]) } else { Ok(Vec::new()) }
}

fn remove(paths: &[PathBuf]) -> Result<(), FileError> {
    paths.iter().try_for_each(|path| match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(FileError::at("remove", path)),
    })
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.work.join("lock"));
        // NFS and Windows keep a removed file in its folder until it is closed.
        drop(self.lock.take());
        // This fails while checkpoints remain, as it should.
        let _ = fs::remove_dir(&self.work);
    }
}

/// The subfolder for unfinished work. Each shard has its own, so that shards can run side by side
/// in one folder.
fn work_folder(out: &Path, shard: Option<Shard>) -> PathBuf {
    out.join(shard.map_or("unfinished-sweep".to_owned(), |shard| {
        format!("unfinished-share-{}", shard.label())
    }))
}

/// The lock file, and why it could not be locked, if so. `None` while another process holds it.
fn lock(work: &Path) -> io::Result<Option<(File, Option<io::Error>)>> {
    let path = work.join("lock");
    // A sweep that is just ending removes the file and its folder, at any point in this loop.
    for _attempt in 0..10 {
        fs::create_dir_all(work)?;
        // Windows cannot lock a file that is open only for appending.
        let file = match File::options().write(true).create(true).truncate(false).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened?,
        };
        match file.try_lock() {
            Ok(()) if is_still_linked(&file)? => return Ok(Some((file, None))),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => break,
            // Lustre and NFS may have no locks at all.
            Err(TryLockError::Error(error)) => return Ok(Some((file, Some(error)))),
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
