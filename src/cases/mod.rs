//! Questions as people write them. `docs/case-files.md` lists the shapes.
//!
//! The kind of a file is decided first, and each kind has its own reader, which turns its shapes
//! into drafts: named fields with their lines. Only `draft` knows what the names and values mean.
//! Whatever looks like a claim becomes a case, or is listed as not read.

mod case;
mod code;
mod draft;
mod evidence;
mod json;
mod markup;
mod sheet;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod words;
mod yaml;

use std::{borrow::Cow, path::Path};

pub(crate) use case::{Case, Claim, Details, Found, Reading};
pub(crate) use evidence::path_names_the_game;

use self::{case::Cases, markup::Block, tree::Failure};
use crate::text::{self, LineError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FileKind {
    /// Rows under a header, or bare rows
    #[value(aliases = ["csv", "tsv"])]
    Sheet,
    /// JSON, JSON Lines or YAML
    #[value(aliases = ["json", "jsonl", "yaml"])]
    Tree,
    /// Inputs and outputs in prose, Markdown, HTML or LaTeX
    Statement,
    /// Calls and test tables in source code
    #[value(aliases = ["code", "source-code"])]
    Source,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CaseError {
    #[error("{0}")]
    NotText(&'static str),
    #[error(transparent)]
    At(#[from] LineError),
    #[error(
        "no case was found; write one on each line, such as `4,6,true` or `m = 4, t = 6, expected = true`"
    )]
    NoCases,
}

impl FileKind {
    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "csv" | "tsv" => Self::Sheet,
            "json" | "jsonl" | "ndjson" | "yaml" | "yml" => Self::Tree,
            "md" | "markdown" | "html" | "htm" | "tex" | "rst" => Self::Statement,
            "py" | "rs" | "go" | "java" | "kt" | "js" | "mjs" | "cjs" | "jsx" | "ts" | "tsx"
            | "c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "cs" => Self::Source,
            _ => return None,
        })
    }

    /// The kinds that the contents suggest, the likeliest first.
    fn of_contents(text: &str) -> impl Iterator<Item = Self> {
        let flat = std::iter::once_with(|| match () {
            () if sheet::has_header(text) => Self::Sheet,
            () if statement::has_examples(text) => Self::Statement,
            () if code::looks_like(text) => Self::Source,
            () if statement::has_fields(text) => Self::Statement,
            () => Self::Sheet,
        });
        (json::looks_like(text) || yaml::looks_like(text))
            .then_some(Self::Tree)
            .into_iter()
            .chain(flat)
    }
}

/// Whether a file in a folder is worth looking into.
pub(crate) fn may_hold_cases(path: &Path) -> bool {
    let extension = extension(path);
    FileKind::of_extension(&extension).is_some() || extension == "txt"
}

/// Whether a file in a folder counts by its text: that names the game, or the file is directly in
/// the folder and is a sheet or a tree that holds nothing but cases.
pub(crate) fn is_about_the_game(
    bytes: &[u8],
    name: &Path,
    is_at_the_top: bool,
    reading: Reading,
) -> bool {
    let Ok(text) = text::decode(bytes) else { return false };
    let is_all_cases = || {
        let kind = FileKind::of_extension(&extension(name))
            .or_else(|| FileKind::of_contents(&text).next());
        let holds_numbers = |found: Found| {
            // Among named fields a header or a key is the evidence. Bare rows must be the whole text.
            let has_names = kind == Some(FileKind::Tree) || sheet::has_header(&text);
            let is_bare = || {
                text.split(|c: char| !c.is_alphabetic())
                    .all(|it| it.is_empty() || draft::is_claim_word(it))
            };
            !found.cases.is_empty() && (has_names || found.unread.is_empty() && is_bare())
        };
        matches!(kind, Some(FileKind::Sheet | FileKind::Tree))
            && read(bytes, name, kind, reading).is_ok_and(holds_numbers)
    };
    evidence::text_names_the_game(&text) || is_at_the_top && is_all_cases()
}

/// Every case in a file, and every place that could not be read, in order.
pub(crate) fn read(
    bytes: &[u8],
    name: &Path,
    kind: Option<FileKind>,
    reading: Reading,
) -> Result<Found, CaseError> {
    let text = without_fences(half_width(text::decode(bytes).map_err(CaseError::NotText)?));
    let extension = extension(name);
    let named = FileKind::of_extension(&extension);
    // An extension can mislead, so the contents get their turn if it leads to nothing.
    let guesses =
        named.into_iter().chain(FileKind::of_contents(&text).filter(|&it| Some(it) != named));
    let mut first_error = None;
    for attempt in kind.into_iter().chain(guesses.take_while(|_| kind.is_none())) {
        let mut cases = Cases::new(reading);
        let mut is_settled = false;
        let result = match attempt {
            FileKind::Sheet
                if kind.is_none() && FileKind::of_contents(&text).last() != Some(attempt) =>
            {
                continue;
            }
            FileKind::Sheet => sheet::read(&text, &mut cases).map_err(Failure::Content),
            FileKind::Tree => read_tree(&text, &extension, &mut cases),
            FileKind::Statement => read_page(&text, &mut cases).map_err(Failure::Content),
            // A solution's own lines are never read as anything else.
            FileKind::Source => read_source(&text, &extension, &mut cases)
                .map(|has_functions| is_settled = has_functions)
                .map_err(Failure::Content),
        };
        let is_json = || json::looks_like(&text);
        match result {
            Ok(()) if cases.count() > 0 => {
                let mut found = cases.found;
                if found.unread.iter().any(|error| error.problem.starts_with(draft::APART)) {
                    found.cases.clear();
                }
                // A tree has its own order, since an alias brings its lines along.
                if attempt != FileKind::Tree && !found.cases.is_sorted_by_key(|case| case.line) {
                    found.cases.sort_by_key(|case| case.line);
                }
                found.unread.sort_by_key(|error| error.line);
                found.unread.dedup();
                return Ok(found);
            }
            Ok(()) if is_settled => break,
            Ok(()) => {}
            Err(Failure::Syntax(error)) if named.map_or(!is_json(), |named| named != attempt) => {
                first_error = first_error.or(kind.map(|_| error));
            }
            Err(Failure::Syntax(error)) if extension.starts_with('j') && !is_json() => {
                first_error = Some(error)
            }
            Err(Failure::Syntax(error) | Failure::Content(error)) => return Err(error.into()),
        }
    }
    Err(first_error.map_or(CaseError::NoCases, CaseError::At))
}

fn read_tree(text: &str, extension: &str, cases: &mut Cases) -> Result<(), Failure> {
    if !json::looks_like(text) && !extension.contains("json") {
        return yaml::read(text, cases);
    }
    match json::read(text, cases) {
        // Python's dictionaries are not JSON, but they are YAML.
        Err(Failure::Syntax(error))
            if extension.starts_with('y') || !text.contains('"') || !json::looks_like(text) =>
        {
            match yaml::read(text, cases) {
                read if extension.starts_with('y') => read,
                Ok(()) if !cases.found.cases.is_empty() => Ok(()),
                _ => Err(Failure::Syntax(error)),
            }
        }
        result => result,
    }
}

/// A statement, with the tables and the code that stand in it.
fn read_page(text: &str, cases: &mut Cases) -> Result<(), LineError> {
    let [prose, loose_code] =
        markup::split(text, code::looks_like, sheet::has_header, |block, above| {
            cases.lines_above = above;
            match block {
                Block::Table(table) => sheet::read(table, cases),
                Block::Fenced(code, extension) => read_snippet(code, extension, cases),
            }
        })?;
    cases.lines_above = 0;
    statement::read(&prose, cases)?;
    read_snippet(&loose_code, "", cases)
}

/// Code in a page is often cut short, which matters only if it could hold a claim.
fn read_snippet(text: &str, extension: &str, cases: &mut Cases) -> Result<(), LineError> {
    let read = code::read(text, extension, cases).map(drop);
    let may_claim =
        || text.contains("assert") || text.contains("expect") || !text.contains("return");
    cases.go_on(read.or_else(|error| if may_claim() { Err(error) } else { Ok(()) }))
}

/// Tells whether it defines functions. A statement in a comment counts where the code has no case.
fn read_source(text: &str, extension: &str, cases: &mut Cases) -> Result<bool, LineError> {
    let rest = code::read(text, extension, cases)?;
    if cases.found.cases.is_empty() && statement::has_examples(&rest.comments) {
        statement::read(&rest.comments, cases)?;
    }
    Ok(rest.has_functions)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Digits, letters and signs as a Chinese keyboard types them.
fn half_width(text: Cow<str>) -> Cow<str> {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{3000}' => ' ',
        other => other,
    };
    if text.is_ascii() || text.chars().all(|c| narrow(c) == c) {
        text
    } else {
        text.chars().map(narrow).collect()
    }
}

/// Blanks the lines that Markdown puts around code, which come along when it is pasted.
fn without_fences(text: Cow<str>) -> Cow<str> {
    if !text.starts_with("```") || text.matches("```").count() > 2 {
        return text;
    }
    text.split_inclusive('\n')
        .map(|line| if line.starts_with("```") { "\n" } else { line })
        .collect()
}
