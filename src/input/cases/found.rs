//! What a reader has found in one file.

use std::collections::BTreeSet;

use bytesize::ByteSize;
use strum::EnumCount;

use super::case::{Case, Reading, WAY_OUT};
use crate::input::text::{Field, Fields, LineError, quote};

/// The note about ignored columns and keys names at most this many.
const MAX_IGNORED: usize = 30;

#[derive(Debug, Default)]
pub(crate) struct Found {
    pub cases: Vec<Case>,
    /// The uses of a name that belong to no case that was read.
    pub unread: Vec<LineError>,
    /// The columns and keys beside cases that mean nothing here.
    pub ignored: BTreeSet<String>,
    /// Whether it has the names of M and T, if only in a header with no row.
    pub names_a_game: bool,
    /// Whether picks or rules stand outside its cases. They may apply to any, so none is kept.
    pub has_setting_apart: bool,
    /// Whether it has a column or a key for each field.
    pub has_field: [bool; Field::COUNT],
    /// The memory that it takes.
    pub bytes: u64,
}

/// Gathers what a reader finds. Each method fails only when the memory is used up, which ends the
/// reading of the file.
pub(super) struct Collector<'a> {
    pub reading: Reading<'a>,
    pub found: Found,
}

impl Collector<'_> {
    /// Adds a case, or lists it as not read.
    pub fn add(&mut self, fields: &Fields, line: usize) -> Result<(), LineError> {
        self.found.names_a_game |= fields.names_a_game();
        let case = match Case::new(fields, line, self.reading) {
            Ok(case) => case,
            Err(problem) => return self.leave_unread(line, problem),
        };
        // Doubling a long list would ask for more than it may ever need.
        let cases = &mut self.found.cases;
        let more = if cases.len() < cases.capacity() { 0 } else { 16 + cases.len() / 4 };
        let bytes = if cases.try_reserve_exact(more).is_ok() { case.bytes() } else { u64::MAX };
        self.take(bytes, line)?;
        self.found.cases.push(case);
        Ok(())
    }

    pub fn leave_unread(&mut self, line: usize, problem: impl ToString) -> Result<(), LineError> {
        let error = LineError::new(line, problem);
        self.take(2 * (size_of::<LineError>() + error.problem.capacity()) as u64, line)?;
        self.found.unread.push(error);
        Ok(())
    }

    pub fn refuse_setting_apart(&mut self, text: &str, line: usize) -> Result<(), LineError> {
        self.found.has_setting_apart = true;
        let problem = "may give picks or rules outside a case; give them in each case";
        let flags = "or with --rule, --copies or --numbers";
        self.leave_unread(line, format!("{} {problem} {flags}, or {WAY_OUT}", quote(text)))
    }

    /// What a column or a key of the file means.
    pub fn field(&mut self, name: &str) -> Option<Field> {
        self.reading.field(name).inspect(|&field| self.found.has_field[field as usize] = true)
    }

    pub fn ignore(&mut self, name: &str) {
        let is_news = !name.is_empty() && self.reading.columns.is_none();
        if is_news && self.found.ignored.len() < MAX_IGNORED {
            self.found.ignored.insert(name.to_owned());
        }
    }

    fn take(&mut self, bytes: u64, line: usize) -> Result<(), LineError> {
        self.found.bytes = self.found.bytes.saturating_add(bytes);
        if self.found.bytes <= self.reading.bytes {
            return Ok(());
        }
        let (left, remedy) = (ByteSize(self.reading.bytes), "split the file, or raise --memory");
        Err(LineError::new(line, format!("the cases up to here fill the {left} left; {remedy}")))
    }
}
