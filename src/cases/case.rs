use std::{collections::BTreeSet, fmt};

use bytesize::ByteSize;

use crate::{
    game::{Outcome, Position, Rules},
    text::{LineError, quote},
};

/// A question, and the answer that its file claims for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Case {
    pub line: u32,
    pub position: Position,
    pub claim: Option<Claim>,
    pub details: Option<Box<Details>>,
}

/// What a case claims beyond who wins.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub winning_moves: Option<Vec<u32>>,
    /// Whether `winning_moves` may leave some out.
    pub is_partial: bool,
    pub plies: Option<u32>,
    pub grundy: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Claim {
    CanWin(bool),
    Outcome(Outcome),
}

impl Claim {
    /// The right claim, in the same terms.
    pub fn corrected(self, outcome: Outcome) -> Self {
        match self {
            Self::CanWin(_) => Self::CanWin(outcome == Outcome::Win),
            Self::Outcome(_) => Self::Outcome(outcome),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CanWin(can_win) => can_win.fmt(f),
            Self::Outcome(outcome) => outcome.fmt(f),
        }
    }
}

impl Case {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        const ALLOCATION_BYTES: usize = 24;
        let list =
            |list: &[u32]| if list.is_empty() { 0 } else { ALLOCATION_BYTES + size_of_val(list) };
        let details = self.details.as_deref().map_or(0, |details| {
            ALLOCATION_BYTES
                + size_of::<Details>()
                + details.winning_moves.as_deref().map_or(0, list)
        });
        let numbers = self.position.game().rules().numbers().map_or(0, list);
        (size_of::<Self>() + list(self.position.picked()) + numbers + details) as u64
    }
}

/// What a file is read for.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    /// Cases that name their own rules must agree with these, if any are given.
    pub rules: Option<&'a Rules>,
    pub needs_claims: bool,
    /// For the cases, and for whatever it takes to find them.
    pub bytes: u64,
}

/// No more names of ignored columns and keys are noted.
const MAX_IGNORED: usize = 30;

/// All that a file holds.
#[derive(Debug, Default)]
pub(crate) struct Found {
    pub cases: Vec<Case>,
    /// What looks like a case, but could not be read.
    pub unread: Vec<LineError>,
    /// The columns and keys beside cases that mean nothing here, quoted.
    pub ignored: BTreeSet<String>,
    /// The function that was taken for the game's, if its name does not say so.
    pub guessed_function: Option<String>,
    /// The memory that it takes.
    pub bytes: u64,
}

/// What has been found so far.
pub(super) struct Cases<'a> {
    pub reading: Reading<'a>,
    pub found: Found,
    /// How many lines of the file lie above the part that is being read.
    pub lines_above: usize,
}

impl<'a> Cases<'a> {
    pub fn new(reading: Reading<'a>) -> Self {
        Self { reading, found: Found::default(), lines_above: 0 }
    }

    /// How many places have been met, read or not.
    pub fn count(&self) -> usize {
        self.found.cases.len() + self.found.unread.len()
    }

    /// Lists a place that could not be read, and goes on unless the memory is used up.
    pub fn go_on(&mut self, read: Result<(), LineError>) -> Result<(), LineError> {
        let Err(mut error) = read else { return Ok(()) };
        error.line += self.lines_above;
        self.found.bytes += 2 * (size_of::<LineError>() + error.problem.capacity()) as u64;
        self.make_room(0, error.line)?;
        self.found.unread.push(error);
        Ok(())
    }

    pub fn ignore(&mut self, name: &str) {
        if !name.is_empty() && self.found.ignored.len() < MAX_IGNORED {
            self.found.ignored.insert(quote(name));
        }
    }

    pub fn push(&mut self, mut case: Case) -> Result<(), LineError> {
        self.found.bytes += case.bytes();
        case.line += self.lines_above as u32;
        let line = case.line as usize;
        self.make_room(0, line)?;
        // Doubling a long list would ask for more than it may ever need.
        let list = &mut self.found.cases;
        let more = if list.len() < list.capacity() { 0 } else { 16 + list.len() / 4 };
        if list.try_reserve_exact(more).is_err() {
            self.found.bytes = self.reading.bytes + 1;
            return Err(self.too_large(line));
        }
        list.push(case);
        Ok(())
    }

    /// Refuses to go on if the reader's own `bytes` do not fit beside the cases.
    pub fn make_room(&self, bytes: u64, line: usize) -> Result<(), LineError> {
        if self.found.bytes + bytes > self.reading.bytes {
            Err(self.too_large(line))
        } else {
            Ok(())
        }
    }

    fn too_large(&self, line: usize) -> LineError {
        let room = ByteSize(self.reading.bytes);
        LineError::new(
            line,
            format!(
                "the cases up to here fill the {room} of memory that is left for them; split the file, or raise --memory"
            ),
        )
    }
}
