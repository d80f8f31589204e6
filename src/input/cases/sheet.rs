//! Rows under a header that names M and T, or bare rows of M, T and perhaps the claim.

use super::{
    case::{Claim, Reading},
    found::Collector,
    prose::{self, Letters},
};
use crate::input::text::{self, Field, Fields, LineError, MAX_TITLE_LINES, RowPlace, Sheet, quote};

const BARE_ORDER: [Field; 3] = [Field::M, Field::T, Field::Expected];

pub(crate) fn with_header<'a>(text: &'a str, reading: Reading) -> Option<Sheet<'a>> {
    Sheet::find(text, |names| is_header(names, reading))
}

fn is_header(names: &[impl AsRef<str>], reading: Reading) -> bool {
    Field::name_a_game(|field| names.iter().any(|name| reading.field(name.as_ref()) == Some(field)))
}

pub(super) fn read_named_rows(sheet: &Sheet, cases: &mut Collector) -> Result<(), LineError> {
    let reading = cases.reading;
    cases.found.names_a_game = true;
    read_title(text::half_width(sheet.title.into()).lines().zip(1..), cases)?;
    let columns = Vec::from_iter(sheet.names.iter().map(|name| (cases.field(name), name)));
    columns.iter().filter(|(field, _)| field.is_none()).for_each(|(_, name)| cases.ignore(name));
    sheet.for_each_row(|RowPlace { line, .. }, cells| {
        let cells = match cells {
            Ok(cells) => cells,
            Err(problem) => return cases.leave_unread(line, problem),
        };
        let mut fields = Fields::default();
        for (&(field, name), &cell) in columns.iter().zip(cells) {
            match field {
                Some(field) if field.is_claim() && !reading.needs_claims => {}
                Some(field) => fields.set(field, name, text::half_width(cell.into())),
                None if reading.columns.is_some() => {}
                // A remark may repeat the game of its row, and any other game conflicts with that.
                None => prose::for_each_use(cell, Letters::Nowhere, |remark, _| {
                    fields.absorb(remark);
                    Ok(())
                })?,
            }
        }
        let unread = cases.found.unread.len();
        cases.add(&fields, line)?;
        if cases.found.unread.len() > unread && is_header(cells, reading) {
            cases.found.unread.pop();
            let problem = "a second header starts here; put its rows in a file of their own";
            return Err(LineError::new(line, problem));
        }
        Ok(())
    })
}

/// Lists the lines of a title that have picks, rules or a case.
fn read_title<'a>(
    mut lines: impl Iterator<Item = (&'a str, usize)>,
    cases: &mut Collector,
) -> Result<(), LineError> {
    lines.try_for_each(|(line, number)| match cases.reading.columns {
        None if prose::is_a_setting(line) || prose::has_setting(line) => {
            cases.refuse_setting_apart(line, number)
        }
        _ if resembles_a_row(line) || prose::has_a_use(line) => {
            cases.leave_unread(number, "this is no title; write it as a row, below any header")
        }
        _ => Ok(()),
    })
}

/// The number of the first line of bare values, if it comes after no more than a title.
pub(super) fn first_bare_line(text: &str) -> Option<usize> {
    let mut lines = filled_lines(text).take(MAX_TITLE_LINES + 1);
    lines.find(|(line, _)| bare_values(line).is_some()).map(|(_, number)| number)
}

/// Every row must have as many values as the first. With one on each line, as the judge has them,
/// a case is two or three lines.
pub(super) fn read_bare_rows(
    text: &str,
    first: usize,
    cases: &mut Collector,
) -> Result<(), LineError> {
    let rows = || filled_lines(text).skip_while(move |&(_, number)| number < first);
    let width = rows().find_map(|(line, _)| bare_values(line)).map_or(0, |values| values.len());
    let title = || filled_lines(text).take_while(|&(_, number)| number < first);
    read_title(title(), cases)?;
    let is_header = |&(line, number): &(&str, usize)| {
        let cells = line.split([',', ';', '\t', '|']).filter(|it| !it.trim().is_empty()).count();
        cells == width || number + 1 == first && words(line).count() == width
    };
    if let Some((line, number)) =
        title().filter(|it| width > 1 && !resembles_a_row(it.0)).find(is_header)
    {
        let problem = "does not name M and T; call their columns m and t, or say which they are, as in --columns m=POOL,t=GOAL";
        return cases.leave_unread(number, format!("{} {problem}", quote(line)));
    }
    if width == 1 {
        return read_judge_lines(rows(), cases);
    }
    rows().try_for_each(|(line, number)| match bare_values(line) {
        Some(values) if values.len() == width && width <= BARE_ORDER.len() => {
            add_bare(&values, number, cases)
        }
        _ => cases.leave_unread(number, not_a_row(line)),
    })
}

fn read_judge_lines<'a>(
    lines: impl Iterator<Item = (&'a str, usize)>,
    cases: &mut Collector,
) -> Result<(), LineError> {
    let mut values = lines.map(|(line, number)| (line.trim(), number)).peekable();
    while let Some((m, number)) = values.next() {
        // 1 and 0 could be the next M, so only a word is a claim here.
        let is_word = |(text, _): &(&str, usize)| text.starts_with(char::is_alphabetic);
        let rest = [values.next(), values.next_if(is_word)];
        let case = Vec::from_iter([m].into_iter().chain(rest.into_iter().flatten().map(|it| it.0)));
        add_bare(&case, number, cases)?;
    }
    Ok(())
}

pub(super) fn add_bare(
    values: &[impl AsRef<str>],
    line: usize,
    cases: &mut Collector,
) -> Result<(), LineError> {
    let mut fields = Fields::default();
    BARE_ORDER.iter().zip(values).for_each(|(&field, value)| fields.set(field, "", value.as_ref()));
    match values.get(2).map(|claim| Claim::parse(claim.as_ref())) {
        Some(Err(problem)) => cases.leave_unread(line, format!("the third value: {problem}")),
        _ => cases.add(&fields, line),
    }
}

fn not_a_row(line: &str) -> String {
    let form =
        "each row has M, T and perhaps the expected value; for more, add a header that names them";
    format!("{} is not read: {form}, as in m,t,expected", quote(line.trim()))
}

/// The lines that hold anything, without their comments, each with its number.
fn filled_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let comment = |line: &str| line.find('#').filter(|&at| text::starts_a_comment(&line[at..]));
    let lines = text.lines().map(move |line| &line[..comment(line).unwrap_or(line.len())]);
    let lines = lines.map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    lines.zip(1..).filter(|(line, _)| line.chars().any(char::is_alphanumeric))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| c.is_whitespace() || ",;|()[]{}\"'".contains(c);
    line.split(is_mark).filter(|word| !matches!(*word, "" | "->" | "=>"))
}

/// The values of a line that holds nothing else. An empty cell between two would shift them.
fn bare_values(line: &str) -> Option<Vec<&str>> {
    let is_value = |word: &&str| {
        word.parse::<i64>().is_ok() || Claim::parse(word).is_ok() || text::decimal(word).is_ok()
    };
    let inner = line.trim_matches(|c: char| !c.is_alphanumeric());
    let has_gap = inner.as_bytes().array_windows().any(|[a, b]| a == b && b",;".contains(a));
    let values = Vec::from_iter(words(line).take(BARE_ORDER.len() + 1));
    (!has_gap && values.iter().all(is_value)).then_some(values)
}

/// Whether a line has two numbers before any word, as no title has.
fn resembles_a_row(line: &str) -> bool {
    let lead = line.split(char::is_alphabetic).next().unwrap_or(line);
    // A date or a time stays in one piece, which is no number.
    let pieces = lead.split(|c: char| !c.is_ascii_digit() && !"-./:".contains(c));
    pieces.filter(|piece| text::decimal(piece).is_ok()).nth(1).is_some()
}
