//! What to draw.

use std::{ops::Range, str::FromStr};

use super::PlotError;
use crate::{
    game::Rules,
    table::{Column, Table, describe_extent},
};

/// What the colours show.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Quantity {
    /// Win, loss or out of reach
    Outcome,
    /// The share of first picks that win
    #[default]
    Advantage,
    /// The length of the game
    Plies,
    /// The first player's chance under random play
    RandomWin,
    /// The Sprague-Grundy value
    Grundy,
    /// Where the outcome differs from the game in which numbers may be reused
    Reuse,
    /// Which cells a law proves, and which are open
    Laws,
}

impl Quantity {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Outcome => "Can the first player force a win?",
            Self::Advantage => "First-player advantage",
            Self::Plies => "Length of the game under perfect play",
            Self::RandomWin => "The first player's chance under random play",
            Self::Grundy => "Sprague-Grundy values",
            Self::Reuse => "Where the outcome changes if numbers may be reused",
            Self::Laws => "Which games the laws settle",
        }
    }

    pub(crate) fn check(self, table: &Table) -> Result<(), PlotError> {
        let rules = table.rules();
        let (column, defined) = match self {
            Self::Outcome | Self::Advantage => (Column::Outcome, true),
            Self::Reuse => (Column::Outcome, rules.is_standard()),
            Self::Laws => (Column::Outcome, rules.has_laws()),
            Self::RandomWin => (Column::RandomWin, rules.end().has_random_play()),
            Self::Plies => (Column::Plies, true),
            Self::Grundy => (Column::Grundy, true),
        };
        if !defined {
            return Err(PlotError::NotUnderTheseRules { value: self, rules: rules.clone() });
        }
        if table.has(column) { Ok(()) } else { Err(PlotError::MissingColumn(self)) }
    }
}

/// What runs along the horizontal axis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "full", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum XAxis {
    /// The target
    #[default]
    T,
    /// T / (M + 1), which lines the losses up
    Rounds,
    /// The pool's sum less T, which lines the endgames up
    Slack,
}

/// Which pool sizes to draw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "full", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Parity {
    #[default]
    All,
    Odd,
    Even,
}

/// A range with both ends included, either of which may be open. It parses from `10..20`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    from: Option<u32>,
    pub(super) to: Option<u32>,
}

impl Span {
    fn contains(self, value: i64) -> bool {
        self.from.is_none_or(|from| value >= from.into())
            && self.to.is_none_or(|to| value <= to.into())
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a range such as 10..20, 10.. or ..20, with the smaller end first";
        let (from, to) = ["..=", "..", "-", ":"]
            .iter()
            .find_map(|mark| text.split_once(mark))
            .unwrap_or((text, text));
        let end =
            |text: &str| (!text.is_empty()).then(|| text.parse().map_err(|_| FORM)).transpose();
        match (end(from)?, end(to)?) {
            (Some(from), Some(to)) if from > to => Err(FORM),
            _ if text.starts_with('-') => Err(FORM),
            (from, to) => Ok(Self { from, to }),
        }
    }
}

/// A picture's width and height, in pixels. It parses from `1200x700`.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only a drawing reads it"))]
pub struct Size(pub(super) u32, pub(super) u32);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side =
            |text: &str| text.trim().parse().ok().filter(|pixels| (200..=8000).contains(pixels));
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| side(width).zip(side(height)));
        sides
            .map(|(width, height)| Self(width, height))
            .ok_or("write a width and a height from 200 to 8000, such as 1200x700")
    }
}

/// The two ends of a colour scale. It parses from `0..1` or `-2.5..10`.
#[derive(Debug, Clone, Copy)]
pub struct Scale(pub(super) [f64; 2]);

impl FromStr for Scale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let end = |text: &str| text.trim().parse::<f64>().ok().filter(|end| end.is_finite());
        let ends = text.split_once("..").and_then(|(from, to)| end(from).zip(end(to)));
        let ends = ends.filter(|(from, to)| from < to).map(|(from, to)| Self([from, to]));
        ends.ok_or("write two numbers such as 0..1 or -2.5..10, with the smaller first")
    }
}

/// What to draw. Start from the default, and set its fields.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct View {
    /// What the colours show.
    pub value: Quantity,
    /// What runs along the horizontal axis.
    pub x: XAxis,
    /// Which pool sizes to draw.
    pub rows: Parity,
    /// Only the games with these M are drawn.
    pub m: Span,
    /// Only the games with these T are drawn. Without an end, the picture stops just past the last
    /// target in reach.
    pub t: Span,
    /// Only the games with these slacks are drawn.
    pub slack: Span,
    /// The picture's size. By default every cell gets the same whole number of pixels.
    pub size: Option<Size>,
    /// A heading in place of the usual one.
    pub title: Option<String>,
    /// Leaves out the title and the subtitle, for a figure that gets a caption of its own.
    pub bare: bool,
    /// The two ends of the colour scale. By default they follow the values that are drawn.
    pub scale: Option<Scale>,
    /// Writes each value in its cell.
    pub labels: bool,
}

impl View {
    /// The cells to draw. Unless T is given an end, most of the expanse of draws is left out.
    ///
    /// `all` is sorted by `game`, which gives M and T, and is not empty.
    pub(crate) fn select<'a, T>(
        &self,
        rules: &Rules,
        all: &'a [T],
        game: impl Fn(&T) -> (u32, u32),
    ) -> Result<Vec<&'a T>, PlotError> {
        let in_view = |(m, t): (u32, u32)| {
            self.rows != [Parity::Odd, Parity::Even][m as usize % 2]
                && self.m.contains(m.into())
                && self.t.contains(t.into())
                && self.slack.contains(slack(rules, (m, t)))
        };
        let mut cells = Vec::from_iter(all.iter().filter(|cell| in_view(game(cell))));
        let playable =
            cells.iter().map(|cell| game(cell)).filter(|&it| it.1 > 0 && slack(rules, it) >= 0);
        let reach = playable.map(|game| self.x.edges(rules, game).end).reduce(f64::max);
        if let (Some(reach), None) = (reach, self.t.to) {
            cells.retain(|cell| match (self.x, self.x.edges(rules, game(cell)).start) {
                (XAxis::Slack, start) => start >= -reach / 50.0 - 1.5,
                (_, start) => start <= reach * 1.05,
            });
        }
        let nothing = || PlotError::NothingToDraw(describe_extent(all.iter().map(&game)));
        Some(cells).filter(|cells| !cells.is_empty()).ok_or_else(nothing)
    }
}

impl XAxis {
    /// Where a game's cell starts and ends. Neighbours get the very same float, so no gap opens.
    pub(super) fn edges(self, rules: &Rules, (m, t): (u32, u32)) -> Range<f64> {
        let (centre, cells_per_unit) = match self {
            Self::T => (f64::from(t), 1.0),
            Self::Rounds => (f64::from(t), f64::from(m + 1)),
            Self::Slack => (slack(rules, (m, t)) as f64, 1.0),
        };
        (centre - 0.5) / cells_per_unit..(centre + 0.5) / cells_per_unit
    }

    #[cfg(feature = "plot")]
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::T => "Target T",
            Self::Rounds => "Rounds: T / (M + 1)",
            Self::Slack => "Slack: the pool's sum less T",
        }
    }
}

pub(super) fn slack(rules: &Rules, (m, t): (u32, u32)) -> i64 {
    i64::from(rules.sum(m)) - i64::from(t)
}
