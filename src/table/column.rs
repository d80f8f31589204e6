//! The columns of a table and of a batch's answers, and the values in them.

use std::fmt::Write;

use strum::VariantArray;

use super::Row;
use crate::game::{Outcome, Rules};

/// A column of a table or of a batch's answers. They are listed in the order of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "`docs/table.md` and `docs/lookups.md` describe them")]
pub enum Column {
    M,
    T,
    CanWin,
    Outcome,
    WinningMoves,
    Advantage,
    RandomWin,
    Plies,
    Grundy,
    Picked,
    Rule,
    Copies,
    Numbers,
    Complete,
    Law,
}

/// One value of a column.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Datum<'a> {
    Empty,
    Integer(i64),
    Float(f64),
    Truth(bool),
    Word(&'static str),
    List(&'a [u32]),
}

/// All the values of one column, in the type that Parquet and Arrow give it.
#[derive(Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ColumnData<'a> {
    /// Integers are signed, so that a user's `t - m` cannot wrap round.
    Integers(Vec<Option<i32>>),
    Floats(Vec<Option<f64>>),
    Truths(Vec<bool>),
    Words(Vec<&'static str>),
    Lists(Vec<&'a [u32]>),
}

impl Column {
    /// The columns that a file must have to be a table.
    pub const NEEDED: [Self; 4] = [Self::M, Self::T, Self::Outcome, Self::WinningMoves];
    /// The columns that a table may lack.
    pub(crate) const EXTRAS: [Self; 3] = [Self::RandomWin, Self::Plies, Self::Grundy];
    /// The columns that spell out other rules in every row. Unlike metadata, they survive a rewrite
    /// by another program.
    pub(crate) const RULES: [Self; 3] = [Self::Rule, Self::Copies, Self::Numbers];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// Whether it is part of an answer, and does not repeat the question.
    pub fn is_of_the_answer(self) -> bool {
        !matches!(self, Self::M | Self::T | Self::Picked) && !Self::RULES.contains(&self)
    }

    /// Whether a table's file is read for it. The others are those of a batch, or only written.
    pub(crate) fn is_of_tables(self) -> bool {
        !matches!(self, Self::Picked | Self::Complete | Self::Law)
    }

    /// Whether a table under `rules` has it, given which of the extras that table has.
    pub(crate) fn is_of_table(self, rules: &Rules, extras: &[Self]) -> bool {
        if Self::EXTRAS.contains(&self) || self == Self::Law {
            return extras.contains(&self);
        }
        self.is_of_tables() && !(Self::RULES.contains(&self) && rules.is_standard())
    }

    #[inline]
    pub(crate) fn of_row<'a>(self, rules: &'a Rules, row: &'a Row) -> Datum<'a> {
        match self {
            Self::M => Some(row.m).into(),
            Self::T => Some(row.t).into(),
            Self::CanWin => Datum::Truth(row.outcome == Outcome::Win),
            Self::Outcome => Datum::Word(row.outcome.into()),
            Self::WinningMoves => Datum::List(&row.winning_moves),
            Self::Advantage => Datum::Float(row.advantage),
            Self::RandomWin => row.random_win.map_or(Datum::Empty, Datum::Float),
            Self::Plies => row.plies.into(),
            Self::Grundy => row.grundy.into(),
            Self::Law => row.law(rules).map_or(Datum::Empty, |law| Datum::Word(law.name)),
            _ => self.of_rules(rules),
        }
    }

    /// What this column says of the rules. A column that is not about them is empty.
    pub(crate) fn of_rules(self, rules: &Rules) -> Datum<'_> {
        match self {
            Self::Rule => Datum::Word(rules.end().into()),
            Self::Copies if rules.has_unlimited_copies() => Datum::Word("unlimited"),
            Self::Copies => Some(rules.copies()).into(),
            Self::Numbers => Datum::List(rules.numbers().unwrap_or_default()),
            _ => Datum::Empty,
        }
    }

    /// Collects this column's values. One that does not fit its type counts as missing.
    pub fn collect<'a>(self, data: impl Iterator<Item = Datum<'a>>) -> ColumnData<'a> {
        macro_rules! each {
            ($kind:ident, $pattern:pat => $value:expr) => {
                ColumnData::$kind(
                    data.map(|it| if let $pattern = it { $value } else { Default::default() })
                        .collect(),
                )
            };
        }
        match self {
            Self::M | Self::T | Self::Plies | Self::Grundy | Self::Copies => {
                each!(Integers, Datum::Integer(it) => it.try_into().ok())
            }
            Self::Advantage | Self::RandomWin => each!(Floats, Datum::Float(it) => Some(it)),
            Self::CanWin | Self::Complete => each!(Truths, Datum::Truth(it) => it),
            Self::Outcome | Self::Rule | Self::Law => each!(Words, Datum::Word(it) => it),
            Self::WinningMoves | Self::Picked | Self::Numbers => {
                each!(Lists, Datum::List(it) => it)
            }
        }
    }
}

impl From<Option<u32>> for Datum<'_> {
    fn from(number: Option<u32>) -> Self {
        number.map_or(Self::Empty, |number| Self::Integer(number.into()))
    }
}

impl Datum<'_> {
    /// Replaces `text` with the value as CSV has it. The brackets of a list keep readers from
    /// taking its column for integers.
    pub fn write_to(self, text: &mut String) -> &str {
        text.clear();
        self.append_to(text);
        text
    }

    #[inline]
    pub(crate) fn append_to(self, text: &mut String) {
        let mut digits = itoa::Buffer::new();
        match self {
            Self::Empty => {}
            Self::Integer(number) => *text += digits.format(number),
            // Most cells of a wide table are draws.
            Self::Float(number) if number.to_bits() == 0 => *text += "0.0",
            // `Debug` prints the shortest digits that read back exactly, and always as a float.
            Self::Float(number) => write!(text, "{number:?}").expect("a string takes any text"),
            Self::Truth(truth) => *text += if truth { "true" } else { "false" },
            Self::Word(word) => *text += word,
            Self::List(numbers) => {
                text.push('[');
                for (at, &number) in numbers.iter().enumerate() {
                    text.extend((at > 0).then_some(','));
                    *text += digits.format(number);
                }
                text.push(']');
            }
        }
    }
}

impl std::fmt::Display for Datum<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.write_to(&mut String::new()))
    }
}
