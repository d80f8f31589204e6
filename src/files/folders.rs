//! What a sweep does with the files in its folder.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

pub(crate) use super::write::{STAGED_EXTENSION, Staged};
use super::{
    FileError,
    write::{is_writable, unless_unsupported},
};

/// The files in `folder` with one of these extensions, by name.
pub(crate) fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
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

/// Makes the renames in a folder last through a power cut, where the system can.
pub(crate) fn sync_folder(folder: &Path) -> Result<(), FileError> {
    // Windows cannot open a folder.
    let synced = File::open(folder).map_or(Ok(()), |folder| folder.sync_all());
    unless_unsupported(synced).map_err(FileError::at("write to", folder))
}

/// Whether a file may be replaced, and is no link to a file that is someone else's business.
pub(crate) fn is_plain_and_writable(path: &Path) -> bool {
    !path.is_symlink() && is_writable(path)
}

/// Moves some files of a folder into a new subfolder, and gives its path.
pub(crate) fn keep_aside(folder: &Path, names: &[String]) -> Result<PathBuf, FileError> {
    let mut choices = (1..).map(|number| folder.join(format!("kept-{number}")));
    let kept = choices.find(|it| it.symlink_metadata().is_err()).expect("the names never end");
    fs::create_dir(&kept).map_err(FileError::at("create", &kept))?;
    for name in names {
        let (from, to) = (folder.join(name), kept.join(name));
        // A link that is moved may lead nowhere, so what it leads to is copied.
        let moved = if from.is_symlink() && from.is_file() {
            let contents = File::open(&from).map_err(FileError::at("read", &from));
            let copied = contents.and_then(|it| Staged::new(&kept, &to, it)?.commit());
            // This removes the subfolder only if it is still empty.
            copied.inspect_err(|_| _ = fs::remove_dir(&kept))?;
            fs::remove_file(&from)
        } else {
            fs::rename(&from, to)
        };
        moved.map_err(FileError::at("set aside", &from))?;
    }
    Ok(kept)
}
