//! Questions and claims as people write them. `docs/case-files.md` lists the shapes.
//!
//! A case is read only by its names, which `text::Field` lists. Nothing is guessed. The readers
//! note which parts of a file they have read, and `scan` lists what looks like a claim in the rest.

mod case;
mod found;
mod json;
mod scan;
mod sheet;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::{borrow::Cow, path::Path, sync::LazyLock};

use regex::Regex;

pub(crate) use self::{
    case::{Case, Claim, Details, Reading},
    found::Found,
    sheet::with_header,
};
use self::{
    found::{Collector, STRAY_CLAIM},
    scan::Scope,
    tree::Tree,
};
use crate::text::{self, LineError};

const NOT_READ: &str = "source code and other kinds of file are not read; run a solution with `can-i-win judge`, or list the cases in a sheet";
const NO_CASE: &str = "no case has the names of M and T; write them under the header m,t,expected, or as in `m = 4, t = 6 -> true`";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FileKind {
    /// Rows under a header, or bare rows
    Sheet,
    /// JSON, JSON Lines or YAML
    Tree,
    /// Inputs and outputs in prose, Markdown, HTML or LaTeX
    Statement,
}

/// All that a file holds. If that is nothing, the file itself is listed as not read.
pub(crate) fn read(bytes: &[u8], path: &Path, kind: Option<FileKind>, reading: Reading) -> Found {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut cases = Collector { reading, found: Found::default(), read: Vec::new() };
    let (text, problem) = match text::decode(bytes) {
        Ok(text) => (half_width(text), None),
        Err(problem) => (ascii_in(bytes).into(), Some(problem)),
    };
    let (scope, read) = match (problem, kind, &*extension) {
        (Some(problem), ..) => (Scope::Prose, Err(LineError::new(1, problem))),
        (_, None, "md" | "markdown" | "html" | "htm" | "tex" | "rst")
        | (_, Some(FileKind::Statement), _) => (Scope::Prose, statement::read(&text, &mut cases)),
        (_, None, "json" | "jsonl" | "ndjson") => {
            (Scope::Data, json::read(&text, &mut Tree::new(&mut cases)))
        }
        (_, None, "yaml" | "yml") | (_, Some(FileKind::Tree), _) => read_tree(&text, &mut cases),
        (_, None, "csv" | "tsv") | (_, Some(FileKind::Sheet), _) => read_rows(&text, &mut cases),
        (_, None, "" | "txt" | "text" | "dat" | "in" | "out") => {
            (if is_tree(&text) { read_tree } else { read_rows })(&text, &mut cases)
        }
        (_, None, _) => (Scope::Code, Err(LineError::new(1, NOT_READ))),
    };
    let strays = scan::lines(&text, std::mem::take(&mut cases.read), scope);
    cases.found.has_stray_claims |= !strays.is_empty();
    let read = read
        .and_then(|()| strays.iter().try_for_each(|at| cases.leave_unread(at + 1, STRAY_CLAIM)));
    let mut found = cases.found;
    found.unread.extend(read.err());
    if found.cases.is_empty() && found.unread.is_empty() && !found.names_a_game {
        found.unread.push(LineError::new(1, NO_CASE));
    }
    found.cases.sort_by_key(|case| case.line);
    found.unread.sort_by_key(|error| error.line);
    found.unread.dedup_by(|later, first| later.line == first.line && later.problem == STRAY_CLAIM);
    found
}

/// What can be made out in a file that is not text, such as UTF-16 without its byte order mark.
fn ascii_in(bytes: &[u8]) -> String {
    bytes.iter().filter(|byte| matches!(byte, 1..128)).map(|&byte| char::from(byte)).collect()
}

fn is_tree(text: &str) -> bool {
    static YAML_ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ *- +(?:[\[{]|[a-z<][\w<]*:)").expect("it is valid"));
    json::is_valid(text) || text.contains("- ") && YAML_ITEM.is_match(text) && yaml::is_valid(text)
}

fn read_tree(text: &str, cases: &mut Collector) -> (Scope, Result<(), LineError>) {
    let read = if json::is_valid(text) { json::read } else { yaml::read };
    (Scope::Data, read(text, &mut Tree::new(cases)))
}

/// Reads a sheet. Text that has neither a header nor bare rows is read as a statement.
fn read_rows(text: &str, cases: &mut Collector) -> (Scope, Result<(), LineError>) {
    if let Some(sheet) = sheet::with_header(text) {
        cases.read.push(sheet.title.len()..text.len());
        return (Scope::Data, sheet::read_named_rows(&sheet, cases));
    }
    let first_bare = sheet::first_bare_line(text).filter(|_| cases.reading.takes_bare_values);
    match first_bare.filter(|_| !(text.contains(['=', ':']) && statement::names_a_game(text))) {
        Some(first) => (Scope::Data, sheet::read_bare_rows(text, first, cases)),
        None => (Scope::Prose, statement::read(text, cases)),
    }
}

/// Replaces the wide digits and signs of Chinese and Japanese text with the plain ones.
pub(crate) fn half_width(text: Cow<'_, str>) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    };
    if text.is_ascii() { text } else { text.chars().map(narrow).collect() }
}

/// Whether a file in a folder has this game's name or number in its path, or one of its names in
/// its text.
pub(crate) fn is_about_the_game(path: &Path, bytes: &[u8]) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let names = "can[ _-]?i[ _-]?win|max[ _-]?choosable|desired[ _-]?total|winning_moves|leetcode[ #_-]*0*464";
        Regex::new(&format!("(?i-u){names}")).expect("it is valid")
    });
    let path = path.to_string_lossy();
    let mut numbers = path.split(|c: char| !c.is_ascii_digit());
    numbers.any(|number| number.trim_start_matches('0') == "464")
        || NAME.is_match(&path)
        || NAME.is_match(&ascii_in(bytes))
}
