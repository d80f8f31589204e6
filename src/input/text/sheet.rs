//! A delimited table with a header, under any title.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::{MAX_VALUE_BYTES, boolean, narrow, plain_letters, plain_name, quote};

/// How many lines that are not blank may come before the header.
pub(crate) const MAX_TITLE_LINES: usize = 30;
const TOO_LONG: &str = "this row is longer than the limit of 1 MiB; shorten it";
const MAX_HEADER_BYTES: usize = 64 << 10;

/// Something wrong at a line of a text, counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub(crate) struct LineError {
    pub line: usize,
    pub problem: String,
}

impl LineError {
    pub fn new(line: usize, problem: impl ToString) -> Self {
        Self { line, problem: problem.to_string() }
    }
}

#[derive(Clone)]
pub(crate) struct Sheet<'a> {
    /// The text above the header.
    #[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only case files have a title"))]
    pub title: &'a str,
    /// The header's names, as they are written.
    pub names: Vec<String>,
    /// The header's last line.
    pub header_line: usize,
    /// The character between the cells. It may be a full-width sign.
    pub separator: char,
    body: &'a str,
}

/// Where a row stands. A quoted cell may run over several lines.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "full"), allow(dead_code, reason = "--join reads the rest"))]
pub(crate) struct RowPlace {
    pub line: usize,
    pub last_line: usize,
    /// How many cells it has.
    pub width: usize,
}

impl<'a> Sheet<'a> {
    /// Finds the first line that some delimiter splits into names that `is_header` accepts.
    pub fn find(text: &'a str, is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        let mut end = 0;
        let lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
            end += line.len();
            (end - line.len(), line, number)
        });
        let candidates = lines.filter(|(_, line, _)| line.chars().any(char::is_alphanumeric));
        for (start, line, header_line) in candidates.take(MAX_TITLE_LINES + 1) {
            // A quoted name may run over several lines.
            let end = end_of_record(&text[start..], 0, MAX_TITLE_LINES);
            let longer = end.filter(|&end| end > line.len()).map(|end| &text[start..][..end]);
            for header in longer.into_iter().chain([line]) {
                let (title, body) = (&text[..start], &text[start + header.len()..]);
                let splits =
                    if header.len() > MAX_HEADER_BYTES { Vec::new() } else { splits(header, body) };
                if let Some((separator, names)) =
                    splits.into_iter().find(|(_, names)| is_header(names))
                {
                    let header_line = header_line + header.trim_end().matches('\n').count();
                    return Some(Self { title, names, header_line, separator, body });
                }
            }
        }
        None
    }

    /// The same sheet, where its text starts below this many lines of a file.
    pub fn below(self, lines: usize) -> Self {
        Self { header_line: self.header_line + lines, ..self }
    }

    /// The same rows, in sheets of about `bytes` each that end outside any quotation marks.
    pub fn parts(&self, bytes: usize) -> Vec<Self> {
        let (mut parts, mut rest) = (Vec::new(), self.clone());
        loop {
            let first = rest.body.ceil_char_boundary(bytes);
            let end = end_of_record(rest.body, first, usize::MAX).unwrap_or(rest.body.len());
            let (body, after) = rest.body.split_at(end);
            parts.push(Self { body, ..rest.clone() });
            if after.is_empty() {
                return parts;
            }
            rest = Self { body: after, ..rest.below(count(body, b'\n')) };
        }
    }

    /// Calls `visit` with the place of each row, and its cells: trimmed, and one for each name.
    ///
    /// Blank rows, comments, ruled lines and repeats of the header are passed over.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(RowPlace, Result<&[&str], String>) -> Result<(), LineError>,
    ) -> Result<(), LineError> {
        let mut record = StringRecord::new();
        let mut line = self.header_line + 1;
        // The reader would take many times the size of such a line.
        if let Some(below) = self.body.lines().position(|it| it.len() > MAX_VALUE_BYTES) {
            return Err(LineError::new(line + below, TOO_LONG));
        }
        let body = with_plain_separators(self.body, self.separator);
        let mut rows = reader(&body, self.separator);
        let (mut start, mut spare) = (0, Vec::new());
        while rows.read_record(&mut record).map_err(|error| LineError::new(line, error))? {
            // The reader's own line numbers go wrong after blank lines.
            let source = &body[start..rows.position().byte() as usize];
            let row = source.trim_start_matches('\n');
            let row_line = line + source.len() - row.len();
            start += source.len();
            line = row_line + count(row, b'\n');
            let last_line = line - usize::from(row.ends_with('\n'));
            let mut cells = reused::<&str, _>(std::mem::take(&mut spare));
            cells.extend(self::cells(&record, self.separator));
            let place = RowPlace { line: row_line, last_line, width: cells.len() };
            if last_line > row_line && self.swallows_rows(row, &record) {
                let problem = "a quotation mark here swallows the rows below it; remove it";
                visit(place, Err(problem.to_owned()))?;
                continue;
            }
            if start == body.len() && !row.ends_with('\n') && is_open(row, self.separator) {
                visit(
                    place,
                    Err("the file ends inside a quoted cell, as if it were cut short".to_owned()),
                )?;
                continue;
            }
            if row.len() > MAX_VALUE_BYTES {
                visit(place, Err(TOO_LONG.to_owned()))?;
                continue;
            }
            if self.is_decoration(&cells) {
                continue;
            }
            let extra = cells.iter().skip(self.names.len()).find(|cell| !cell.is_empty());
            let problem = extra.map(|it| {
                format!("{} lies beyond the header's {} columns", quote(it), self.names.len())
            });
            cells.resize(self.names.len(), "");
            visit(place, problem.map_or(Ok(&cells), Err))?;
            spare = reused(cells);
        }
        Ok(())
    }

    /// Whether a quoted cell runs over lines, and is never closed or holds a row's worth of cells.
    fn swallows_rows(&self, source: &str, record: &StringRecord) -> bool {
        let holds_a_row = |cell: &str| {
            let parts = || cell.split([narrow(self.separator), '\n']);
            parts().count() > self.names.len()
                && parts().filter(|it| it.parse::<f64>().is_ok()).count() >= 2
        };
        source.trim_end().contains('\n')
            && (source.matches('"').count() % 2 == 1
                || record.iter().any(|it| it.contains('\n') && holds_a_row(it)))
    }

    fn is_decoration(&self, cells: &[&str]) -> bool {
        let Some(first) = cells.first() else {
            return true;
        };
        if first.starts_with(|c: char| c.is_ascii_digit()) {
            return false;
        }
        // In a column of labels, `#first` starts a row and not a comment.
        let is_value = |cell: &&str| cell.parse::<f64>().is_ok() || boolean(cell).is_ok();
        let is_comment = starts_a_comment(first) && !cells[1..].iter().any(is_value);
        let is_ruled = |cell: &&str| cell.chars().all(|c| "-:=+\u{1a}".contains(c));
        let is_name = |(cell, name): (&&str, &String)| plain_letters(cell).eq(plain_letters(name));
        let is_header =
            cells.len() == self.names.len() && cells.iter().zip(&self.names).all(is_name);
        is_comment || is_header || cells.iter().all(is_ruled)
    }
}

/// Whether a cell starts with `#`, and is not one of a spreadsheet's error values. In every language
/// those are a word in capitals, such as `#N/A` or `#WERT!`.
pub(crate) fn starts_a_comment(cell: &str) -> bool {
    let word = cell.split(|c: char| c.is_whitespace() || ",;|".contains(c)).next().unwrap_or(cell);
    word.starts_with('#')
        && (word.contains(char::is_lowercase) || !word.contains(char::is_uppercase))
}

/// The first end of a line past `from` that lies outside quotation marks, within some more lines.
fn end_of_record(text: &str, from: usize, most_lines: usize) -> Option<usize> {
    let (mut quotes, mut end) = (count(&text[..from], b'"'), from);
    text[from..].split_inclusive('\n').take(most_lines).find_map(|line| {
        (quotes, end) = (quotes + count(line, b'"'), end + line.len());
        quotes.is_multiple_of(2).then_some(end)
    })
}

/// Each way to split a line into names.
fn splits(line: &str, body: &str) -> Vec<(char, Vec<String>)> {
    let split = |separator| {
        let line = with_plain_separators(line, separator);
        let record = reader(&line, separator).records().next()?.ok()?;
        // `m = x` gives a value, and names no column m.
        let name = |cell: &str| {
            if cell.trim_end().ends_with('=') { String::new() } else { cell.to_owned() }
        };
        Some((separator, cells(&record, separator).map(name).collect()))
    };
    let mut splits: Vec<_> = ",;\t|，；｜".chars().filter_map(split).collect();
    // Any sentence splits at spaces, so that takes a row of values as well.
    let is_value = |word: &&str| word.parse::<f64>().is_ok();
    let is_values = |row: &str| {
        let words: Vec<&str> = row.split_whitespace().collect();
        3 * words.iter().copied().filter(is_value).count() >= words.len() && !row.contains('=')
    };
    let first_row = body.lines().find(|row| row.chars().any(char::is_alphanumeric));
    if first_row.is_some_and(is_values) && !line.contains('=') {
        let aligned = line.split("  ").filter(|name| !plain_name(name).is_empty());
        splits.push((' ', aligned.map(|name| name.trim().to_owned()).collect()));
        splits.extend(split(' '));
    }
    splits
}

/// The reader splits only at ASCII. So in each line that has a full-width separator, that trades
/// places with its plain twin.
fn with_plain_separators(text: &str, separator: char) -> Cow<'_, str> {
    let plain = narrow(separator);
    if plain == separator {
        return text.into();
    }
    let traded = |line: &str| {
        let cells = Vec::from_iter(
            line.split(separator).map(|it| it.replace(plain, &separator.to_string())),
        );
        if cells.len() > 1 { cells.join(&plain.to_string()) } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(traded).collect()
}

fn reader(text: &str, separator: char) -> csv::Reader<&[u8]> {
    let mut reader = ReaderBuilder::new()
        .delimiter(narrow(separator) as u8)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Without a header, the reader would keep two copies of the first row as one.
    reader.set_headers(StringRecord::new());
    reader
}

fn cells(record: &StringRecord, separator: char) -> impl Iterator<Item = &str> {
    // After `, ` the reader takes a quotation mark for part of the cell.
    let is_bare = |byte: Option<u8>| byte.is_none_or(|byte| matches!(byte, b'#'..=b'~'));
    let cells = record.iter().map(move |cell| {
        match is_bare(cell.bytes().next()) && is_bare(cell.bytes().last()) {
            true => cell,
            false => cell.trim().trim_matches('"'),
        }
    });
    cells.filter(move |cell| separator != ' ' || !cell.is_empty())
}

/// Whether a row's last quotation mark opens a cell.
fn is_open(row: &str, separator: char) -> bool {
    let before = row.rsplit_once('"').map(|(before, _)| before);
    count(row, b'"') % 2 == 1 && before.is_some_and(|it| it.ends_with(narrow(separator)))
}

fn count(text: &str, wanted: u8) -> usize {
    memchr::memchr_iter(wanted, text.as_bytes()).count()
}

/// An empty list in the memory of an old one, whose items may have borrowed from something else.
pub(crate) fn reused<Old, New>(mut old: Vec<Old>) -> Vec<New> {
    old.clear();
    old.into_iter().filter_map(|_| None).collect()
}
