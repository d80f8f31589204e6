//! The answer grid, and its files. `docs/table.md` describes the format.

mod cell;
mod column;
mod consistency;
mod csv_file;
mod error;
mod parquet_file;
mod parse;

use std::{ops::RangeInclusive, path::Path};

pub(crate) use column::{Column, List};
pub use error::TableError;
pub(crate) use parquet_file::is_reading_parquet;

pub(crate) use crate::game::MAX_T;

use crate::{
    files,
    game::{Outcome, Rules},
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
    /// The length of the game under perfect play, if the table has it. None for a draw.
    pub plies: Option<u32>,
    /// The Sprague-Grundy value, if the table has it. None for a draw and for T = 0.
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
        let advantage = match winning_moves.len() {
            0 => f64::from(outcome == Outcome::Win),
            winning => winning as f64 / rules.first_picks(m, t).count() as f64,
        };
        Self {
            m,
            t,
            outcome,
            winning_moves,
            advantage,
            random_win: None,
            plies: None,
            grundy: None,
        }
    }

    /// Whether there is a game to play: the target is positive and in reach.
    pub(crate) fn is_playable(&self) -> bool {
        self.t > 0 && self.outcome != Outcome::Draw
    }
}

/// The starts of many games under one set of rules.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    rules: Rules,
    /// Those of `random_win`, `plies` and `grundy` that the table has.
    extras: Vec<Column>,
    /// At least one, by M and then T.
    rows: Vec<Row>,
}

/// A table as found in a file, whether or not it can be trusted.
pub(crate) struct Inspection {
    pub table: Table,
    /// `None` where the file carries no hash.
    pub hash_matches: Option<bool>,
    /// Where the table disagrees with itself.
    pub contradictions: Vec<String>,
    /// Whether the file has columns that are not ours.
    pub has_other_columns: bool,
}

impl Inspection {
    /// For a table that came from no file.
    pub fn of(table: Table) -> Self {
        let contradictions = consistency::contradictions(&table);
        Self { table, hash_matches: None, contradictions, has_other_columns: false }
    }
}

impl Table {
    pub(crate) fn new(rules: Rules, extras: Vec<Column>, rows: Vec<Row>) -> Self {
        Self { rules, extras, rows }
    }

    /// Opens a CSV or Parquet table, also one that another program has filtered or reordered.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, fails its hash, contradicts itself or has a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TableError> {
        let path = path.as_ref();
        let Inspection { table, hash_matches, contradictions, .. } = Self::inspect(path)?;
        if hash_matches == Some(false) {
            return Err(TableError::HashMismatch { path: path.to_owned() });
        }
        match contradictions.into_iter().next() {
            Some(problem) => Err(TableError::Contradiction { path: path.to_owned(), problem }),
            None => Ok(table),
        }
    }

    pub(crate) fn inspect(path: &Path) -> Result<Inspection, TableError> {
        let bytes = files::read(path)?;
        if bytes.starts_with(b"PAR1") || bytes.ends_with(b"PAR1") {
            parquet_file::read(bytes, path)
        } else {
            csv_file::read(&bytes).map_err(TableError::unreadable(path))
        }
    }

    /// Whether the file is a table with no cell and no column that this one lacks.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        Self::inspect(path).is_ok_and(|Inspection { table, has_other_columns, .. }| {
            !has_other_columns
                && table.rules == self.rules
                && table.extras.iter().all(|&column| self.has(column))
                && table.rows.iter().all(|row| self.get(row.m, row.t).is_some())
        })
    }

    /// The table as a CSV file.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        csv_file::write(self, self.rows(), &mut bytes);
        bytes
    }

    /// The table as a Parquet file, with its format version and content hash.
    ///
    /// # Errors
    ///
    /// If the encoder fails, which no known table makes it do.
    pub fn to_parquet(&self) -> Result<Vec<u8>, TableError> {
        parquet_file::write(self).map_err(|error| TableError::Encoding(error.to_string()))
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

    /// An upper bound on the memory that it takes, and that reading it has left behind.
    pub(crate) fn bytes(&self) -> u64 {
        const READER_BYTES: u64 = 28 << 20;
        let row_bytes =
            |row: &Row| 2 * (size_of::<Row>() + size_of_val(&row.winning_moves[..])) as u64;
        READER_BYTES + self.rows.iter().map(row_bytes).sum::<u64>()
    }

    /// With the plies that `other` has. It is for showing, since a stored table has all or none.
    pub(crate) fn with_plies_of(mut self, other: &Self) -> Self {
        self.rows
            .iter_mut()
            .for_each(|row| row.plies = other.get(row.m, row.t).and_then(|it| it.plies));
        self.extras.push(Column::Plies);
        self
    }

    /// The rows of each M.
    pub(crate) fn by_m(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.m == b.m)
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        if Column::EXTRAS.contains(&column) {
            return self.extras.contains(&column);
        }
        !Column::RULES.contains(&column) || !self.rules.is_standard()
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        Column::ALL.into_iter().filter(|&column| self.has(column)).collect()
    }

    pub(crate) fn m_range(&self) -> RangeInclusive<u32> {
        self.rows[0].m..=self.rows[self.rows.len() - 1].m
    }

    pub(crate) fn t_range(&self) -> RangeInclusive<u32> {
        let (low, high) =
            self.rows.iter().fold((MAX_T, 0), |(low, high), row| (low.min(row.t), high.max(row.t)));
        low..=high
    }

    pub(crate) fn describe_extent(&self) -> String {
        let (m, t) = (self.m_range(), self.t_range());
        let cells = self.rows.len();
        format!(
            "{cells} cells, with M from {} to {} and T from {} to {}",
            m.start(),
            m.end(),
            t.start(),
            t.end()
        )
    }
}
