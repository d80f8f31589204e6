//! Tables in files. `docs/table.md` describes the formats.

mod cell;
pub(crate) mod consistency;
mod error;
#[cfg(feature = "full")]
mod parquet_file;
mod parse;
mod records;
mod stamp;

use std::path::Path;

pub use self::error::TableError;
#[cfg(any(feature = "plot", feature = "explorer"))]
pub(crate) use self::parse::RulesReader;
pub(crate) use self::{cell::Cell, records::Records};
use self::{
    error::{RESTORE, damaged},
    parse::Parser,
};
use super::{Column, Row, Table};
use crate::{files, game::MAX_T};

/// A file format of the table.
#[cfg(feature = "full")]
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Format {
    Csv,
    Parquet,
}

#[cfg(feature = "full")]
impl Format {
    /// The format that a file's extension names, in any letter case.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

/// A table as found in a file, whether or not it can be trusted.
pub(crate) struct Inspection {
    pub table: Table,
    /// Whether the contents match the file's hash, if it carries one.
    pub hash_matches: Option<bool>,
    /// Where the table disagrees with itself.
    pub contradictions: Vec<String>,
}

impl Inspection {
    /// Inspects a table that came from no file.
    #[cfg(feature = "full")]
    pub fn of(table: Table) -> Self {
        let contradictions = consistency::contradictions(&table, None);
        Self { table, hash_matches: None, contradictions }
    }

    pub fn read(records: &Records) -> Result<Self, String> {
        let hash = stamp::stored_hash(|key| records.metadata(key))?;
        let parser = Parser::new(&records.names()?)?;
        let parts = records.read(&parser.places(), parser, Parser::add).map_err(damaged)?;
        Parser::finish(parts, hash, records.may_be_cut())
    }

    pub fn trusted(self) -> Result<Table, String> {
        match (self.hash_matches, self.contradictions.first()) {
            (Some(false), _) => Err(format!(
                "it does not match its content hash. If it is damaged, {RESTORE}. If it was changed on purpose, it must drop its hash: in pyarrow, write `table.replace_schema_metadata()`"
            )),
            (_, Some(problem)) => Err(format!("it contradicts itself: {problem}; {RESTORE}")),
            _ => Ok(self.table),
        }
    }
}

impl Table {
    /// Opens a CSV or Parquet table, also one that another program has filtered or reordered.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, fails its hash, contradicts itself or has a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::inspect(path.as_ref())?.trusted().map_err(TableError::at(path.as_ref()))
    }

    /// A table from the texts of a data frame, checked as a file's are. `metadata` gives the value
    /// of a key of its Parquet file.
    #[doc(hidden)]
    pub fn from_texts<'a>(
        columns: &[Column],
        rows: impl Iterator<Item = Vec<&'a str>>,
        metadata: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        let hash = stamp::stored_hash(metadata)?;
        let mut parser = Parser::new(&Vec::from_iter(columns.iter().map(Column::to_string)))?;
        for (index, row) in rows.enumerate() {
            let cells = Vec::from_iter(row.into_iter().map(Cell::Text));
            parser.add(&cells).map_err(|problem| damaged(format!("row {index}: {problem}")))?;
        }
        Parser::finish(vec![parser], hash, false)?.trusted()
    }

    pub(crate) fn inspect(path: &Path) -> Result<Inspection, TableError> {
        let bytes = bytes_of(path)?;
        Records::open(&bytes).and_then(|it| Inspection::read(&it)).map_err(TableError::at(path))
    }
}

/// The contents of a file that should be a table.
pub(crate) fn bytes_of(path: &Path) -> Result<Vec<u8>, TableError> {
    let is_url = path.to_string_lossy().contains("://") && !path.exists();
    if is_url || path.is_dir() {
        let what = if is_url { "a URL" } else { "a folder" };
        let form =
            "a table is one CSV or Parquet file on this machine, such as output/grid.parquet";
        return Err(TableError::at(path)(format!("it is {what}, but {form}")));
    }
    Ok(files::read(path)?)
}

#[cfg(feature = "full")]
impl Table {
    /// Whether this table has every value that another has.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let has = |old: &Row| {
            self.get(old.m, old.t).is_some_and(|new| {
                let holds = |column: Column| {
                    let old = column.of_row(&other.rules, old);
                    old == super::Datum::Empty || old == column.of_row(&self.rules, new)
                };
                Column::all().all(holds)
            })
        };
        other.rows.iter().all(has)
    }

    /// Writes a CSV or Parquet file, as the extension says. The old file stays if that fails.
    ///
    /// # Errors
    ///
    /// For any other extension, or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), TableError> {
        let path = path.as_ref();
        let problem = || TableError::at(path)("a table's file must end in .csv or .parquet".into());
        Ok(files::write_output(path, &self.encode(Format::of(path).ok_or_else(problem)?), None)?)
    }

    pub(crate) fn encode(&self, format: Format) -> Vec<u8> {
        match format {
            Format::Csv => self.to_csv(),
            Format::Parquet => {
                parquet_file::write(self).expect("polars encodes any table in memory")
            }
        }
    }

    /// The same table, to be written with the column `law`.
    pub(crate) fn with_laws(mut self) -> Self {
        self.extras.push(Column::Law);
        self
    }

    /// An upper bound on the memory that it takes, and that reading it has left behind.
    pub(crate) fn bytes(&self) -> u64 {
        const READER_BYTES: u64 = 28 << 20;
        let row_bytes =
            |row: &Row| 2 * (size_of::<Row>() + size_of_val(&row.winning_moves[..])) as u64;
        READER_BYTES + self.rows.iter().map(row_bytes).sum::<u64>()
    }
}
