//! What a reader has found in one file.

use std::{collections::BTreeSet, ops::Range};

use bytesize::ByteSize;

use super::{
    case::{Case, Reading},
    scan::{self, Scope},
};
use crate::text::{Fields, LineError};

/// No more names of ignored columns and keys are noted.
const MAX_IGNORED: usize = 30;
pub(super) const STRAY_CLAIM: &str = "this looks like a claim, but is part of no case; write it as in `m = 4, t = 6 -> true`, or under the names m, t and expected";

#[derive(Debug, Default)]
pub(crate) struct Found {
    pub cases: Vec<Case>,
    /// The places that may hold a claim, but were not read.
    pub unread: Vec<LineError>,
    /// The columns and keys beside cases that mean nothing here.
    pub ignored: BTreeSet<String>,
    /// Whether it has the names of M and T, if only in a header with no row.
    pub names_a_game: bool,
    /// Whether anything that was not read looks like a claim.
    pub has_stray_claims: bool,
    /// The memory that it takes.
    pub bytes: u64,
}

/// Gathers what a reader finds. Each method fails only when the memory is used up, which ends the
/// reading of the file.
pub(super) struct Collector<'a> {
    pub reading: Reading<'a>,
    pub found: Found,
    /// The parts of the text that have become a case, or have been listed as not read.
    pub read: Vec<Range<usize>>,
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

    /// Lists each claim in a part of the file, such as a cell, that lies outside the `read` spans.
    pub fn list_stray_claims(
        &mut self,
        (text, line): (&str, usize),
        read: Vec<Range<usize>>,
        scope: Scope,
    ) -> Result<(), LineError> {
        let has_any = !scan::lines(text, read, scope).is_empty();
        self.found.has_stray_claims |= has_any;
        if has_any { self.leave_unread(line, STRAY_CLAIM) } else { Ok(()) }
    }

    /// Takes back the cases after the first `kept`, to which the picks or rules at `line` may apply.
    pub fn discard_for_setting(&mut self, line: usize, kept: usize) -> Result<(), LineError> {
        self.found.cases.truncate(kept);
        let remedy = "give them in each case, or remove them and use --rule, --copies or --numbers";
        self.leave_unread(line, format!("picks or rules outside a case are not applied; {remedy}"))
    }

    pub fn ignore(&mut self, name: &str) {
        if !name.is_empty() && self.found.ignored.len() < MAX_IGNORED {
            self.found.ignored.insert(name.to_owned());
        }
    }

    pub fn take(&mut self, bytes: u64, line: usize) -> Result<(), LineError> {
        self.found.bytes = self.found.bytes.saturating_add(bytes);
        if self.found.bytes <= self.reading.bytes {
            return Ok(());
        }
        let room = ByteSize(self.reading.bytes);
        let remedy = "split the file, or raise --memory";
        Err(LineError::new(
            line,
            format!("the cases up to here fill the {room} that is left for them; {remedy}"),
        ))
    }
}
