//! The answer grid: a [`Row`] for each game. `column` says what each column holds, for every
//! format, and `file` checks each table that it opens. `docs/table.md` describes them. It may
//! import `solvers` for the laws and the built-in values, and `input`, `files` and `game`.

mod built_in;
mod column;
#[cfg(feature = "csv")]
mod csv_text;
#[cfg(feature = "files")]
pub(crate) mod file;

use std::ops::RangeInclusive;

pub use built_in::BuiltIn;
pub use column::{Column, ColumnData, Datum};

use crate::{
    game::{Game, MAX_T, Outcome, Rules},
    solvers::laws::{Law, Ruling},
};

/// The start of one game. Every value is from the first player's view.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// How many different numbers the pool holds.
    pub m: u32,
    /// The target.
    pub t: u32,
    /// How the game ends under perfect play.
    pub outcome: Outcome,
    /// The first picks that win, ascending.
    pub winning_moves: Vec<u32>,
    /// The share of the legal first picks that win.
    pub advantage: f64,
    /// The chance of winning when both pick at random, if the table has it.
    pub random_win: Option<f64>,
    /// The length of the game under perfect play, if it is known. None for a draw.
    pub plies: Option<u32>,
    /// The Sprague-Grundy value, if it is known. None for a draw and for T = 0.
    pub grundy: Option<u32>,
}

impl Row {
    /// A row with the columns that every table has.
    pub(crate) fn new(
        rules: &Rules,
        m: u32,
        t: u32,
        outcome: Outcome,
        winning_moves: Vec<u32>,
    ) -> Self {
        let (random_win, plies, grundy) = (None, None, None);
        let row = Self { m, t, outcome, winning_moves, advantage: 0.0, random_win, plies, grundy };
        Self { advantage: row.share_of_winning_picks(rules), ..row }
    }

    fn share_of_winning_picks(&self, rules: &Rules) -> f64 {
        match self.winning_moves.len() {
            0 => f64::from(self.outcome == Outcome::Win),
            winning => winning as f64 / rules.first_picks(self.m, self.t).count() as f64,
        }
    }

    /// A law that covers its game, under the rules of its table.
    pub(crate) fn law(&self, rules: &Rules) -> Option<&'static Law> {
        let start =
            (rules.has_laws() && self.is_playable()).then(|| rules.start(self.m, self.t))?;
        Some(Ruling::of(&start)?.law)
    }

    /// Whether there is a game to play: the target is positive and in reach.
    pub fn is_playable(&self) -> bool {
        self.t > 0 && self.outcome != Outcome::Draw
    }
}

/// The starts of many games under one set of rules.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    rules: Rules,
    /// Those of `random_win`, `plies` and `grundy` that the table has.
    extras: Vec<Column>,
    /// The rows, by M and then T. There is at least one.
    rows: Vec<Row>,
}

impl Table {
    pub(crate) fn new(rules: Rules, extras: Vec<Column>, rows: Vec<Row>) -> Self {
        Self { rules, extras, rows }
    }

    /// The rules of its games.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The rows, by M and then T. There is at least one.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The row of one game.
    pub fn get(&self, m: u32, t: u32) -> Option<&Row> {
        let index = self.rows.binary_search_by_key(&(m, t), |row| (row.m, row.t));
        index.ok().map(|index| &self.rows[index])
    }

    /// The row of a game under the table's rules.
    pub(crate) fn start_of(&self, game: &Game) -> Option<&Row> {
        self.get(game.m(), game.t().max(0).try_into().ok()?).filter(|_| self.rules == *game.rules())
    }

    /// The rows of each M.
    pub fn by_m(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.m == b.m)
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        column.is_of_table(&self.rules, &self.extras)
    }

    /// The least M with a playable game whose value in one of the table's columns is not known.
    #[cfg(feature = "full")]
    pub(crate) fn first_m_without(&self, column: Column) -> Option<u32> {
        let lacks =
            |row: &&Row| row.is_playable() && column.of_row(&self.rules, row) == Datum::Empty;
        self.rows.iter().find(lacks).map(|row| row.m).filter(|_| self.has(column))
    }

    /// Each column's name and data, in the order and with the types of the Parquet file.
    #[doc(hidden)]
    pub fn to_columns(&self) -> Vec<(&'static str, ColumnData<'_>)> {
        let data =
            |column: Column| self.rows.iter().map(move |row| column.of_row(&self.rules, row));
        self.columns().into_iter().map(|it| (it.into(), it.collect(data(it)))).collect()
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        Column::all().filter(|&column| self.has(column)).collect()
    }

    /// The least and the largest M.
    pub fn m_range(&self) -> RangeInclusive<u32> {
        self.rows[0].m..=self.rows[self.rows.len() - 1].m
    }

    /// The least and the largest T.
    pub fn t_range(&self) -> RangeInclusive<u32> {
        let (low, high) =
            self.rows.iter().fold((MAX_T, 0), |(low, high), row| (low.min(row.t), high.max(row.t)));
        low..=high
    }

    /// How many cells it has, and its ranges of M and T, in words.
    pub fn describe_extent(&self) -> String {
        describe_extent(self.rows.iter().map(|row| (row.m, row.t)))
    }
}

/// Words the count of some games, and their ranges of M and T.
pub(crate) fn describe_extent(games: impl Iterator<Item = (u32, u32)> + Clone) -> String {
    let ends = |all: Vec<u32>| [all.iter().min(), all.iter().max()].map(|it| *it.unwrap_or(&0));
    let (cells, (ms, ts)) = (games.clone().count(), games.unzip());
    let ([least_m, most_m], [least_t, most_t]) = (ends(ms), ends(ts));
    format!("{cells} cells, with M from {least_m} to {most_m} and T from {least_t} to {most_t}")
}
