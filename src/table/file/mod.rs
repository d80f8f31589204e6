//! Tables in files. `docs/table.md` describes the formats.

mod cell;
mod consistency;
mod csv_file;
mod error;
mod parquet_file;
mod parse;

use std::path::Path;

pub use error::TableError;

use strum::VariantArray;

use super::{Column, Datum, Row, Table};
use crate::{files, game::MAX_T};

/// A table as found in a file, whether or not it can be trusted.
pub(crate) struct Inspection {
    pub table: Table,
    /// `None` where the file carries no hash.
    pub hash_matches: Option<bool>,
    /// Where the table disagrees with itself.
    pub contradictions: Vec<String>,
}

impl Inspection {
    /// For a table that came from no file.
    pub fn of(table: Table) -> Self {
        let contradictions = consistency::contradictions(&table);
        Self { table, hash_matches: None, contradictions }
    }
}

impl Table {
    /// Opens a CSV or Parquet table, also one that another program has filtered or reordered.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, fails its hash, contradicts itself or has a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TableError> {
        let path = path.as_ref();
        let Inspection { table, hash_matches, contradictions } = Self::inspect(path)?;
        if hash_matches == Some(false) {
            return Err(TableError::HashMismatch { path: path.to_owned() });
        }
        match contradictions.into_iter().next() {
            Some(problem) => Err(TableError::Contradiction { path: path.to_owned(), problem }),
            None => Ok(table),
        }
    }

    pub(crate) fn inspect(path: &Path) -> Result<Inspection, TableError> {
        let is_url = path.to_string_lossy().contains("://") && !path.exists();
        if is_url || path.is_dir() {
            let what = if is_url { "a URL" } else { "a folder" };
            return Err(TableError::NotAFile { path: path.to_owned(), what });
        }
        let bytes = files::read(path)?;
        if bytes.starts_with(b"PAR1") || bytes.ends_with(b"PAR1") {
            parquet_file::read(bytes, path)
        } else {
            csv_file::read(&bytes).map_err(TableError::unreadable(path))
        }
    }

    /// Whether this table has every value that another has.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let has = |old: &Row| {
            self.get(old.m, old.t).is_some_and(|new| {
                let holds = |&column: &Column| {
                    let old = column.of_row(&other.rules, old);
                    old == Datum::Empty || old == column.of_row(&self.rules, new)
                };
                Column::VARIANTS.iter().all(holds)
            })
        };
        other.rows.iter().all(has)
    }

    /// The table as a Parquet file, with its format version and content hash.
    ///
    /// # Errors
    ///
    /// If the encoder fails, which no known table makes it do.
    pub fn to_parquet(&self) -> Result<Vec<u8>, TableError> {
        parquet_file::write(self).map_err(|error| TableError::Encoding(error.to_string()))
    }

    /// Writes a CSV or Parquet file, as the extension says. The old file stays if that fails.
    ///
    /// # Errors
    ///
    /// For any other extension, or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), TableError> {
        self.export(path.as_ref(), None)
    }

    /// Like [`Table::save`], but never over the file `input`.
    pub(crate) fn export(&self, path: &Path, input: Option<&Path>) -> Result<(), TableError> {
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => self.to_csv(),
            Some("parquet") => self.to_parquet()?,
            _ => return Err(TableError::UnknownExtension(path.to_owned())),
        };
        Ok(files::write_output(path, &bytes, input)?)
    }

    /// An upper bound on the memory that it takes, and that reading it has left behind.
    pub(crate) fn bytes(&self) -> u64 {
        const READER_BYTES: u64 = 28 << 20;
        let row_bytes =
            |row: &Row| 2 * (size_of::<Row>() + size_of_val(&row.winning_moves[..])) as u64;
        READER_BYTES + self.rows.iter().map(row_bytes).sum::<u64>()
    }
}
