use std::fmt::{self, Write};

use super::Row;
use crate::game::{Outcome, Rules};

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

    /// The column with this name, as given by `plain_name`.
    pub(super) fn named(plain: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|column| column.name().replace('_', "") == plain)
    }

    /// Puts this column's cell in `text`, as CSV has it.
    pub fn format(self, rules: &Rules, row: &Row, text: &mut String) {
        text.clear();
        let written = match self {
            Self::M => write!(text, "{}", row.m),
            Self::T => write!(text, "{}", row.t),
            Self::CanWin => write!(text, "{}", row.outcome == Outcome::Win),
            Self::Outcome => text.write_str(row.outcome.name()),
            Self::WinningMoves => write!(text, "{}", List(&row.winning_moves)),
            // `Debug` prints the shortest digits that read back exactly, and always as a float.
            Self::Advantage => write!(text, "{:?}", row.advantage),
            Self::RandomWin => row.random_win.map_or(Ok(()), |chance| write!(text, "{chance:?}")),
            Self::Plies => row.plies.map_or(Ok(()), |plies| write!(text, "{plies}")),
            Self::Grundy => row.grundy.map_or(Ok(()), |grundy| write!(text, "{grundy}")),
            Self::Rule => write!(text, "{}", rules.end()),
            Self::Copies => write!(text, "{}", rules.copies()),
            Self::Numbers => write!(text, "{}", List(rules.numbers().unwrap_or_default())),
        };
        written.expect("a string takes any text");
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Numbers as `[1,2]`. The brackets keep readers from taking the column for integers.
pub(crate) struct List<'a>(pub &'a [u32]);

impl fmt::Display for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('[')?;
        for (index, number) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_char(',')?;
            }
            number.fmt(f)?;
        }
        f.write_char(']')
    }
}
