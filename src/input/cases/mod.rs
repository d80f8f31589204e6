//! Questions and claims as people write them. `docs/case-files.md` lists the shapes.
//!
//! A case is read only by its names, which `text::Field` lists. In a file that has a case, every use
//! of such a name belongs to a case that was read, or is an error with its line. Nothing else is
//! looked at. A name is used as a column in a `sheet`, as a key in a `tree`, or before a number in
//! `prose`.

mod case;
mod columns;
mod found;
mod json;
mod prose;
mod sheet;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::{path::Path, sync::LazyLock};

use regex::Regex;

pub(crate) use self::{
    case::{Case, Claim, Details, Reading},
    columns::ChosenColumns,
    found::Found,
    sheet::with_header,
};
use self::{found::Collector, prose::Letters};
use crate::input::text::{self, LineError};

pub(crate) const NOT_READ: &str = "source code and other kinds of file are not read; run a solution with `can-i-win judge`, or list the cases in a sheet; `can-i-win export` turns a Parquet table into one";
const NO_CASE: &str = "no case has the names of M and T; write them under the header m,t,expected, or say which they are, as in --columns m=POOL,t=GOAL";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FileKind {
    /// Rows under a header, or bare rows
    Sheet,
    /// JSON, JSON Lines or YAML
    Tree,
    /// Inputs and outputs in prose, Markdown, HTML or LaTeX
    Statement,
}

/// Reads the text of one kind of file.
pub(crate) struct Reader(fn(&str, &mut Collector) -> Result<(), LineError>);

impl Reader {
    /// The reader for `kind`, or else for the path's extension. Source code has none.
    pub fn of(path: &Path, kind: Option<FileKind>) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Some(Self(match (kind, &*extension) {
            (Some(FileKind::Sheet), _) | (None, "csv" | "tsv") => read_rows,
            (Some(FileKind::Tree), _) | (None, "yaml" | "yml") => read_tree,
            (Some(FileKind::Statement), _)
            | (None, "md" | "markdown" | "html" | "htm" | "tex" | "rst") => read_statement,
            (None, "json" | "jsonl" | "ndjson") => json::read,
            (None, "" | "txt" | "text" | "dat" | "in" | "out") => {
                |text, cases| (if is_tree(text) { read_tree } else { read_rows })(text, cases)
            }
            (None, _) => return None,
        }))
    }

    /// All that a file holds. If that is nothing, the file itself is listed as not read. It fails
    /// only if that does not fit in the memory.
    pub fn read(self, bytes: &[u8], reading: Reading) -> Result<Found, LineError> {
        let mut cases = Collector { reading, found: Found::default() };
        let text = text::decode(bytes).map_err(|problem| LineError::new(1, problem));
        let stop = text.and_then(|text| self.0(&text, &mut cases)).err();
        let mut found = cases.found;
        match stop {
            Some(stop) if found.bytes > reading.bytes => return Err(stop),
            stop => found.unread.extend(stop),
        }
        if found.unread.is_empty() && !found.names_a_game {
            found.unread.push(LineError::new(1, NO_CASE));
        }
        found.cases.retain(|_| !found.has_setting_apart);
        found.cases.sort_by_key(|case| case.line);
        found.unread.sort_by_key(|error| error.line);
        Ok(found)
    }
}

fn is_tree(text: &str) -> bool {
    static YAML_ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ *- +(?:[\[{]|[a-z<][\w<]*:)").expect("it is valid"));
    json::is_valid(text) || text.contains("- ") && YAML_ITEM.is_match(text) && yaml::is_valid(text)
}

fn read_tree(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    (if json::is_valid(text) { json::read } else { yaml::read })(text, cases)
}

/// Reads a sheet. Text that has neither a header nor bare rows is read as a statement.
fn read_rows(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    if let Some(sheet) = sheet::with_header(text, cases.reading) {
        return sheet::read_named_rows(&sheet, cases);
    }
    let bare = text::half_width(text.into());
    let first_bare = cases.reading.is_named.then(|| sheet::first_bare_line(&bare)).flatten();
    match first_bare.filter(|_| !(bare.contains(['=', ':']) && prose::has_a_use(text))) {
        Some(first) => sheet::read_bare_rows(&bare, first, cases),
        None => read_statement(text, cases),
    }
}

/// Reads prose, and each table in Markdown that has our names.
fn read_statement(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^.*\|.*\n[ |:]*-[ |:-]*(?:\n.*\|.*)*").expect("it is valid")
    });
    let letters = if cases.reading.is_named { Letters::Anywhere } else { Letters::Nowhere };
    prose::for_each_use(text, letters, |fields, below| cases.add(&fields, 1 + below))?;
    let (plain, mut line_at) = (text::without_markup(text), text::line_counter(text));
    for table in TABLE.find_iter(&plain) {
        let sheet = sheet::with_header(table.as_str(), cases.reading);
        if let Some(sheet) = sheet.filter(|it| it.title.is_empty()) {
            sheet::read_named_rows(&sheet.below(line_at(table.start())), cases)?;
        }
    }
    Ok(())
}
