//! A case, from its fields.

use std::fmt;

use super::ChosenColumns;
use crate::{
    game::{Outcome, Position, Rules},
    input::text::{self, Field, Fields},
};

/// How each error about a name ends.
pub(super) const WAY_OUT: &str = "say what to read, as in --columns m,t,expected";
const CLAIMS: [Field; 3] = [Field::Expected, Field::Result, Field::Outcome];

/// A question, and the answer that its file claims for it.
#[derive(Debug)]
pub(crate) struct Case {
    pub line: u32,
    pub position: Position,
    pub claim: Option<Claim>,
    pub details: Option<Box<Details>>,
}

/// What a case claims beyond who wins.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub winning_moves: Option<Vec<u32>>,
    /// Whether `winning_moves` may leave some out.
    pub is_partial: bool,
    pub plies: Option<u32>,
    pub grundy: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Claim {
    CanWin(bool),
    Outcome(Outcome),
}

impl Claim {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Outcome).or_else(|_| text::boolean(text).map(Self::CanWin))
    }

    /// The claim among some fields, if they have one.
    pub(super) fn among(fields: &Fields) -> Result<Option<Self>, String> {
        let claim = fields.read(&CLAIMS, Self::parse)?;
        // `win`, `loss` or `draw` under `outcome` counts even beside another claim.
        match (claim, fields.get(Field::Outcome).and_then(|it| it.parse().ok())) {
            (Some(claim), Some(outcome)) if claim != claim.corrected(outcome) => Err(format!(
                "the expected value is given as both {claim} and {outcome}; keep one, or {WAY_OUT}"
            )),
            (claim, outcome) => Ok(outcome.map(Self::Outcome).or(claim)),
        }
    }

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

/// What a file is read for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading<'a> {
    /// Cases that name their own rules must agree with these, if any are given.
    pub rules: Option<&'a Rules>,
    pub columns: Option<&'a ChosenColumns>,
    pub needs_claims: bool,
    /// Whether the user has named the file. Only then do values without names count, and in prose
    /// the letters M and T.
    pub is_named: bool,
    /// The memory for the cases.
    pub bytes: u64,
}

impl Reading<'_> {
    pub fn field(&self, name: &str) -> Option<Field> {
        self.columns.map_or_else(|| Field::named(name), |columns| columns.field(name))
    }
}

impl Case {
    pub(super) fn new(fields: &Fields, line: usize, reading: Reading) -> Result<Self, String> {
        let position = fields.position(reading.rules, WAY_OUT)?;
        let mut case = Self { line: line as u32, position, claim: None, details: None };
        if reading.needs_claims {
            case.claim = Claim::among(fields)?;
            let details = Details {
                winning_moves: fields.read(&[Field::WinningMoves], text::number_list)?,
                is_partial: fields.read(&[Field::Complete], text::boolean)? == Some(false),
                plies: fields.read(&[Field::Plies], text::whole_u32)?,
                grundy: fields.read(&[Field::Grundy], text::whole_u32)?,
            };
            let nothing = Details { is_partial: details.is_partial, ..Details::default() };
            case.details = (details != nothing).then(|| Box::new(details));
            if case.claim.is_none() && case.details.is_none() {
                let remedy = "use `batch` to get the answers, or name the value `expected`";
                return Err(format!("this game has no expected value; {remedy}, or {WAY_OUT}"));
            }
        }
        Ok(case)
    }

    /// The memory that it takes.
    pub(super) fn bytes(&self) -> u64 {
        const ALLOCATION_BYTES: usize = 24;
        let list =
            |list: &[u32]| if list.is_empty() { 0 } else { ALLOCATION_BYTES + size_of_val(list) };
        let boxed = |it: &Details| {
            ALLOCATION_BYTES + size_of_val(it) + it.winning_moves.as_deref().map_or(0, list)
        };
        let details = self.details.as_deref().map_or(0, boxed);
        let numbers = self.position.game().rules().numbers().map_or(0, list);
        (size_of::<Self>() + list(self.position.picked()) + numbers + details) as u64
    }
}
