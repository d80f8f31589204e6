//! Questions as people write them. `docs/case-files.md` lists the shapes.
//!
//! The kind of a file is decided first, and each kind has its own reader, which turns its shapes
//! into drafts: named fields with their lines. Only `draft` knows what the names and values mean.
//! Whatever looks like a claim becomes a case or is an error.

mod case;
mod code;
mod draft;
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

pub(crate) use case::{Case, Claim, Reading};

use self::{case::Cases, tree::Failure};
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

/// Every case in a file, in order.
pub(crate) fn read(
    bytes: &[u8],
    name: &Path,
    kind: Option<FileKind>,
    reading: Reading,
) -> Result<Vec<Case>, CaseError> {
    let text = text::decode(bytes).map_err(CaseError::NotText)?;
    let (text, extension) = (without_fences(half_width(text)), extension(name));
    let named = FileKind::of_extension(&extension);
    // An extension can mislead, so the contents get their turn if it leads to nothing.
    let guesses =
        named.into_iter().chain(FileKind::of_contents(&text).filter(|&it| Some(it) != named));
    let mut first_error = None;
    for attempt in kind.into_iter().chain(guesses.take_while(|_| kind.is_none())) {
        let mut cases = Cases::new(reading);
        let result = match attempt {
            FileKind::Sheet
                if kind.is_none() && FileKind::of_contents(&text).last() != Some(attempt) =>
            {
                continue;
            }
            FileKind::Sheet => sheet::read(&text, &mut cases).map_err(Failure::Content),
            FileKind::Tree => read_tree(&text, &extension, &mut cases),
            FileKind::Statement => read_page(&text, &mut cases).map_err(Failure::Content),
            FileKind::Source => {
                read_source(&text, &extension, &mut cases).map_err(Failure::Content)
            }
        };
        match result {
            Ok(()) if cases.list.is_empty() => {}
            Ok(()) => return Ok(cases.list),
            Err(Failure::Syntax(error))
                if attempt != named.unwrap_or(attempt)
                    || named.is_none() && !json::looks_like(&text) =>
            {
                first_error = first_error.or(kind.map(|_| error));
            }
            Err(Failure::Syntax(error))
                if extension.starts_with('j') && !json::looks_like(&text) =>
            {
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
            yaml::read(text, cases).map_err(|failure| {
                if extension.starts_with('y') { failure } else { Failure::Syntax(error) }
            })
        }
        result => result,
    }
}

/// A statement, with the tables and the code that stand in it.
fn read_page(text: &str, cases: &mut Cases) -> Result<(), LineError> {
    let parts = markup::split(text, code::looks_like, sheet::has_header);
    statement::read(&parts.prose, cases)?;
    parts.tables.iter().try_for_each(|table| sheet::read(table, cases))?;
    parts
        .code
        .iter()
        .try_for_each(|(code, extension)| code::read(code, extension, cases).map(drop))?;
    drop_what_is_only_shown(cases);
    cases.list.sort_by_key(|case| case.line);
    Ok(())
}

fn read_source(text: &str, extension: &str, cases: &mut Cases) -> Result<(), LineError> {
    let comments = code::read(text, extension, cases)?;
    if cases.list.iter().all(|case| case.claim.is_none()) && statement::has_examples(&comments) {
        let asked = std::mem::take(&mut cases.list);
        statement::read(&comments, cases)?;
        if cases.list.is_empty() || !asked.is_empty() && !cases.reading.needs_claims {
            cases.list = asked;
        } else {
            cases.list.extend(asked.into_iter().filter(|case| !case.is_only_shown));
        }
    }
    drop_what_is_only_shown(cases);
    Ok(())
}

/// A printed result is a question, but no claim.
fn drop_what_is_only_shown(cases: &mut Cases) {
    if cases.reading.needs_claims && cases.list.iter().any(|case| case.claim.is_some()) {
        cases.list.retain(|case| !case.is_only_shown);
    }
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
