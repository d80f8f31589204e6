use std::fmt;

use bytesize::ByteSize;

use crate::{
    game::{Outcome, Position, Rules},
    text::LineError,
};

/// A question, and the answer that its file claims for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Case {
    pub line: u32,
    pub position: Position,
    pub claim: Option<Claim>,
    /// A call whose result is merely printed, with no word on what it should be.
    pub is_only_shown: bool,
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
        let (picked, numbers) = (self.position.picked(), self.position.game().rules().numbers());
        let lists =
            [picked, numbers.unwrap_or_default()].into_iter().filter(|list| !list.is_empty());
        (size_of::<Self>() + lists.map(|list| ALLOCATION_BYTES + size_of_val(list)).sum::<usize>())
            as u64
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

/// The cases found so far.
pub(super) struct Cases<'a> {
    pub reading: Reading<'a>,
    pub list: Vec<Case>,
    used_bytes: u64,
}

impl<'a> Cases<'a> {
    pub fn new(reading: Reading<'a>) -> Self {
        Self { reading, list: Vec::new(), used_bytes: 0 }
    }

    pub fn push(&mut self, case: Case) -> Result<(), LineError> {
        self.used_bytes += case.bytes();
        let line = case.line as usize;
        self.make_room(0, line)?;
        // Doubling a long list would ask for more than it may ever need.
        let more =
            if self.list.len() < self.list.capacity() { 0 } else { 16 + self.list.len() / 4 };
        self.list.try_reserve_exact(more).map_err(|_| self.too_large(line))?;
        self.list.push(case);
        Ok(())
    }

    /// Refuses to go on if the reader's own `bytes` do not fit beside the cases.
    pub fn make_room(&self, bytes: u64, line: usize) -> Result<(), LineError> {
        if self.used_bytes + bytes > self.reading.bytes {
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
