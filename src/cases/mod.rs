//! Questions and claims as people write them. `docs/case-files.md` lists the shapes.
//!
//! A case is read only by its names, which `text::Field` lists. Nothing is guessed: whatever else
//! may hold a claim is listed as not read.

mod case;
mod found;
mod json;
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
};
use self::{found::Collector, tree::Tree};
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

/// All that a file holds. If that is nothing, the file itself is listed as not read, unless it has
/// no number and was not named by the user.
pub(crate) fn read(bytes: &[u8], path: &Path, kind: Option<FileKind>, reading: Reading) -> Found {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut cases = Collector { reading, found: Found::default() };
    let text = text::decode(bytes).map(half_width);
    let read = match (&text, kind, &*extension) {
        (Err(problem), ..) => Err(LineError::new(1, problem)),
        (Ok(text), None, "md" | "markdown" | "html" | "htm" | "tex" | "rst")
        | (Ok(text), Some(FileKind::Statement), _) => statement::read(text, &mut cases),
        (Ok(text), None, "json" | "jsonl" | "ndjson") => {
            json::read(text, &mut Tree::new(&mut cases))
        }
        (Ok(text), None, "yaml" | "yml") | (Ok(text), Some(FileKind::Tree), _) => {
            read_tree(text, &mut cases)
        }
        (Ok(text), None, "csv" | "tsv") | (Ok(text), Some(FileKind::Sheet), _) => {
            read_rows(text, &mut cases)
        }
        (Ok(text), None, "" | "txt" | "text" | "dat" | "in" | "out") => {
            if is_tree(text) {
                read_tree(text, &mut cases)
            } else {
                read_rows(text, &mut cases)
            }
        }
        (Ok(_), None, _) => Err(LineError::new(1, NOT_READ)),
    };
    let mut found = cases.found;
    found.unread.extend(read.err());
    if found.cases.is_empty() && found.unread.is_empty() && !found.names_a_game {
        let has_values = text.is_ok_and(|text| text.contains(|c: char| c.is_ascii_digit()));
        found
            .unread
            .extend((reading.takes_bare_values || has_values).then(|| LineError::new(1, NO_CASE)));
    }
    found.cases.sort_by_key(|case| case.line);
    found.unread.sort_by_key(|error| error.line);
    found
}

fn is_tree(text: &str) -> bool {
    static YAML_ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ *- +(?:[\[{]|[a-z<][\w<]*:)").expect("it is valid"));
    json::is_valid(text) || text.contains("- ") && YAML_ITEM.is_match(text) && yaml::is_valid(text)
}

fn read_tree(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    let read = if json::is_valid(text) { json::read } else { yaml::read };
    read(text, &mut Tree::new(cases))
}

/// Text that has neither a header nor bare rows is a statement.
fn read_rows(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    if let Some(sheet) = sheet::with_header(text) {
        return sheet::read_named_rows(&sheet, cases);
    }
    let first_bare = sheet::first_bare_line(text).filter(|_| cases.reading.takes_bare_values);
    match first_bare.filter(|_| !(text.contains(['=', ':']) && statement::names_a_game(text))) {
        Some(first) => sheet::read_bare_rows(text, first, cases),
        None => statement::read(text, cases),
    }
}

/// Chinese and Japanese text has wide forms of the digits and the signs.
fn half_width(text: Cow<'_, str>) -> Cow<'_, str> {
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
        || text::decode(bytes).is_ok_and(|text| NAME.is_match(&text))
}
