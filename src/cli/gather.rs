//! Finds and reads the files that `batch` and `check` are given.

use std::{
    collections::BTreeSet,
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

use super::console::{counted, note};
use crate::{
    cases::{self, CaseError, FileKind, Found, Reading},
    files::{self, shown},
    text::LineError,
};

/// A file is in memory twice while its encoding or line endings are changed, and a page once more.
const TEXT_COPIES: u64 = 3;

/// One file, by its name as given.
pub(super) struct CaseFile {
    pub name: String,
    pub found: Found,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub files: Vec<CaseFile>,
    /// In folders: the files that are not about this game, and those that are but hold no case.
    others: Vec<PathBuf>,
    barren: Vec<PathBuf>,
}

impl Gathered {
    pub fn read(
        given: &[PathBuf],
        kind: Option<FileKind>,
        reading: Reading,
    ) -> anyhow::Result<Self> {
        let mut all = Self::default();
        let mut room = reading.bytes;
        for given in given {
            let is_folder = given.is_dir();
            let paths = if is_folder {
                files::walk(given, cases::may_hold_cases)?
            } else {
                vec![given.clone()]
            };
            // The folders above the given one say nothing about a file.
            let folder = PathBuf::from(
                given.canonicalize().unwrap_or_default().file_name().unwrap_or_default(),
            );
            for path in paths {
                let below = path.strip_prefix(given).unwrap_or(&path);
                let counts = !is_folder || cases::path_names_the_game(&folder.join(below));
                let bytes = contents(&path, room / TEXT_COPIES)?;
                let reading = Reading { bytes: room - TEXT_COPIES * bytes.len() as u64, ..reading };
                if !counts
                    && !cases::is_about_the_game(&bytes, &path, below.iter().count() == 1, reading)
                {
                    all.others.push(path);
                    continue;
                }
                let name = if path == Path::new("-") {
                    "standard input".to_owned()
                } else {
                    path.display().to_string()
                };
                let mut found = match cases::read(&bytes, &path, kind, reading) {
                    Err(CaseError::NoCases) if is_folder => Found::default(),
                    Err(CaseError::At(error)) => Found { unread: vec![error], ..Found::default() },
                    Err(error) if is_folder => {
                        Found { unread: vec![LineError::new(1, error)], ..Found::default() }
                    }
                    found => found.with_context(|| shown(&name))?,
                };
                let has_claims = found.cases.iter().any(|case| case.claim.is_some());
                if found.unread.is_empty()
                    && (found.cases.is_empty() || is_folder && reading.needs_claims && !has_claims)
                {
                    all.barren.push(path);
                    continue;
                }
                if reading.needs_claims {
                    let problem = "this case has no expected value to check; add one, or use `batch` to get the answers";
                    let questions = found.cases.extract_if(.., |case| case.claim.is_none());
                    found
                        .unread
                        .extend(questions.map(|case| LineError::new(case.line as usize, problem)));
                }
                room = room.saturating_sub(found.bytes);
                all.files.push(CaseFile { name, found });
            }
        }
        Ok(all)
    }

    /// Says what was passed over or guessed. It is an error if nothing was found at all.
    pub fn report(&self, names_every_file: bool) -> anyhow::Result<()> {
        for (paths, what) in [(&self.others, "not about this game"), (&self.barren, "with no case")]
        {
            if names_every_file {
                paths.iter().for_each(|path| note(format!("{}: passed over, {what}", shown(path))));
            }
            if !paths.is_empty() {
                note(format!("note: passed over {} {what}", counted(paths.len(), "file")));
            }
        }
        for CaseFile { name, found } in &self.files {
            if let Some(function) = &found.guessed_function {
                note(format!(
                    "note: {}: the function {function} was read as the game",
                    shown(name)
                ));
            }
        }
        let ignored = BTreeSet::from_iter(self.files.iter().flat_map(|file| &file.found.ignored));
        if !ignored.is_empty() {
            let names = Vec::from_iter(ignored.into_iter().map(String::as_str));
            note(format!("note: ignored the columns or keys {}", names.join(", ")));
        }
        if self.files.is_empty() {
            bail!(
                "no case was found in any of the {}; name a file to see why",
                counted(self.others.len() + self.barren.len(), "file")
            );
        }
        Ok(())
    }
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
