//! Finds and reads the files that `batch` and `check` are given.

use std::{
    collections::BTreeSet,
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use walkdir::{DirEntry, WalkDir};

use super::console::{counted, note};
use crate::{
    files::{self, shown},
    input::{
        cases::{FileKind, Found, NOT_READ, Reader, Reading},
        text::{LineError, quote},
    },
};

/// How many times a file is in memory: as read, with its line endings changed, and without its
/// markup.
pub(super) const TEXT_COPIES: u64 = 3;
const TOOL_FOLDERS: [&str; 3] = ["node_modules", "target", "__pycache__"];

/// One file, by its name as given.
pub(super) struct CaseFile {
    pub name: String,
    pub found: Found,
    /// The file's contents, if `keeps_bytes` asked for them.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gathering {
    /// Whether the files that are passed over are named, and not only counted.
    pub names_every_file: bool,
    pub keeps_bytes: bool,
}

/// Reads each file, and in each folder those with a case or with a header that names M and T.
pub(super) fn gather(
    given: &[PathBuf],
    kind: Option<FileKind>,
    mut reading: Reading,
    Gathering { names_every_file, keeps_bytes }: Gathering,
) -> anyhow::Result<Vec<CaseFile>> {
    let (mut files, mut passed_over) = (Vec::new(), 0);
    for given in given {
        let is_named = !given.is_dir();
        for path in if is_named { vec![given.clone()] } else { files_below(given)? } {
            let (bytes, found) = match Reader::of(&path, kind) {
                Some(reader) => {
                    let bytes = contents(&path, reading.bytes / TEXT_COPIES)?;
                    let free = reading.bytes - TEXT_COPIES * bytes.len() as u64;
                    let found = reader.read(&bytes, Reading { bytes: free, is_named, ..reading });
                    (bytes, found.with_context(|| format!("cannot read {}", shown(&path)))?)
                }
                None => {
                    let unread = vec![LineError::new(1, NOT_READ)];
                    (Vec::new(), Found { unread, ..Found::default() })
                }
            };
            if is_named || found.names_a_game {
                reading.bytes = reading.bytes.saturating_sub(found.bytes);
                let name = if path == Path::new("-") {
                    "standard input".into()
                } else {
                    path.display().to_string()
                };
                files.push(CaseFile {
                    name,
                    found,
                    bytes: if keeps_bytes { bytes } else { Vec::new() },
                });
            } else {
                passed_over += 1;
                if names_every_file {
                    note(format!("{}: passed over", shown(&path)));
                }
            }
        }
    }
    // A misspelt name for the picks would otherwise leave them out in silence.
    for (field, name) in reading.columns.iter().flat_map(|columns| &columns.0) {
        ensure!(
            files.iter().any(|file| file.found.has_field[*field as usize]),
            "--columns: no file has the column or key {} with M and T; check the names",
            quote(name)
        );
    }
    let others = format!("{} with no case of this game", counted(passed_over, "file"));
    ensure!(!files.is_empty(), "there are only {others}; name a file to see why");
    if passed_over > 0 {
        note(format!("note: passed over {others}"));
    }
    let ignored = BTreeSet::from_iter(files.iter().flat_map(|file| &file.found.ignored));
    if !ignored.is_empty() {
        let names = Vec::from_iter(ignored.into_iter().map(|name| quote(name)));
        note(format!("note: ignored the columns or keys {}", names.join(", ")));
    }
    Ok(files)
}

/// The files in a folder, at any depth and through links, sorted by name. Hidden files and the
/// folders of tools are left out.
fn files_below(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let is_visited = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !TOOL_FOLDERS.contains(&&*name)
    };
    let mut paths = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_visited) {
        match entry {
            Ok(entry) => paths.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link in a circle, or to nothing, hides no file.
            Err(error)
                if error.loop_ancestor().is_some()
                    || error.path().is_some_and(|it| !it.exists()) => {}
            Err(error) => return Err(error).context("cannot read a folder"),
        }
    }
    Ok(paths)
}

fn contents(path: &Path, max_bytes: u64) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return Ok(files::read_within(path, max_bytes)?);
    }
    if std::io::stdin().is_terminal() {
        note("Type the cases, such as `4 6 true`, one on each line, and end with Ctrl-D.");
    }
    files::read_limited(std::io::stdin().lock(), 0, max_bytes).context("cannot read standard input")
}
