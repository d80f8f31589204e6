use std::fmt;

use super::{Row, Table};
use crate::game::Outcome;

/// All the values of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum ColumnData<'a> {
    /// Signed, so that a user's `t - m` cannot wrap round.
    Integers(Vec<Option<i32>>),
    /// Shares and chances.
    Floats(Vec<Option<f64>>),
    /// True or false.
    Truths(Vec<bool>),
    /// Outcomes and rules by name.
    Words(Vec<&'static str>),
    /// Picks, which files store as signed integers too.
    Lists(Vec<&'a [u32]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    M,
    T,
    CanWin,
    Outcome,
    WinningMoves,
    Advantage,
    RandomWin,
    Plies,
    Grundy,
    Rule,
    Copies,
    Numbers,
}

impl Column {
    /// In the order of a file.
    pub const ALL: [Self; 12] = [
        Self::M,
        Self::T,
        Self::CanWin,
        Self::Outcome,
        Self::WinningMoves,
        Self::Advantage,
        Self::RandomWin,
        Self::Plies,
        Self::Grundy,
        Self::Rule,
        Self::Copies,
        Self::Numbers,
    ];
    /// The columns that a table may lack.
    pub const EXTRAS: [Self; 3] = [Self::RandomWin, Self::Plies, Self::Grundy];
    /// In every row of a table under other rules: unlike metadata, columns survive a rewrite.
    pub const RULES: [Self; 3] = [Self::Rule, Self::Copies, Self::Numbers];

    pub fn name(self) -> &'static str {
        match self {
            Self::M => "m",
            Self::T => "t",
            Self::CanWin => "can_win",
            Self::Outcome => "outcome",
            Self::WinningMoves => "winning_moves",
            Self::Advantage => "advantage",
            Self::RandomWin => "random_win",
            Self::Plies => "plies",
            Self::Grundy => "grundy",
            Self::Rule => "rule",
            Self::Copies => "copies",
            Self::Numbers => "numbers",
        }
    }

    pub(super) fn data(self, table: &Table) -> ColumnData<'_> {
        let rules = table.rules();
        let rows = || table.rows().iter();
        let integers = |value: &dyn Fn(&Row) -> Option<u32>| {
            ColumnData::Integers(rows().map(|row| value(row).map(u32::cast_signed)).collect())
        };
        match self {
            Self::M => integers(&|row| Some(row.m)),
            Self::T => integers(&|row| Some(row.t)),
            Self::CanWin => {
                ColumnData::Truths(rows().map(|row| row.outcome == Outcome::Win).collect())
            }
            Self::Outcome => ColumnData::Words(rows().map(|row| row.outcome.name()).collect()),
            Self::WinningMoves => {
                ColumnData::Lists(rows().map(|row| &row.winning_moves[..]).collect())
            }
            Self::Advantage => ColumnData::Floats(rows().map(|row| Some(row.advantage)).collect()),
            Self::RandomWin => ColumnData::Floats(rows().map(|row| row.random_win).collect()),
            Self::Plies => integers(&|row| row.plies),
            Self::Grundy => integers(&|row| row.grundy),
            Self::Rule => ColumnData::Words(vec![rules.end().name(); rows().len()]),
            Self::Copies => integers(&|_| Some(rules.copies())),
            Self::Numbers => {
                ColumnData::Lists(vec![rules.numbers().unwrap_or_default(); rows().len()])
            }
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
