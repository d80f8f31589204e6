//! The rows of a CSV or Parquet file as cells, whatever its columns are.

use std::borrow::Cow;

use rayon::prelude::*;

#[cfg(feature = "full")]
use super::parquet_file::ParquetFile;
use super::{Column, cell::Cell};
use crate::input::text::{self, LineError, Sheet};

/// A CSV file is read in parts of about this size, side by side.
const PART_BYTES: usize = 1 << 20;

pub(crate) enum Records<'a> {
    Csv(Cow<'a, str>),
    #[cfg(feature = "full")]
    Parquet(ParquetFile<'a>),
}

impl<'a> Records<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        #[cfg(feature = "full")]
        if bytes.starts_with(b"PAR1") || bytes.ends_with(b"PAR1") {
            return ParquetFile::open(bytes).map(Self::Parquet);
        }
        Ok(Self::Csv(text::decode(bytes)?))
    }

    pub fn names(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Csv(text) => sheet(text).map(|sheet| sheet.names),
            #[cfg(feature = "full")]
            Self::Parquet(file) => Ok(file.names()),
        }
    }

    /// The value of a key of the file's metadata.
    pub fn metadata(&self, key: &str) -> Option<String> {
        match (self, key) {
            (Self::Csv(_), _) => None,
            #[cfg(feature = "full")]
            (Self::Parquet(file), key) => file.metadata(key),
        }
    }

    /// Whether nothing shows that the last value is whole.
    pub fn may_be_cut(&self) -> bool {
        matches!(self, Self::Csv(text) if !text.ends_with('\n'))
    }

    /// Reads the file in parts, each into a copy of `empty`, and gives those in order. Only the cells
    /// at the `wanted` places are sure to be filled. The error is that of the first bad row.
    pub fn read<T: Clone + Send + Sync>(
        &self,
        wanted: &[usize],
        empty: T,
        add: impl Fn(&mut T, &[Cell]) -> Result<(), String> + Sync,
    ) -> Result<Vec<T>, String> {
        let parts: Vec<Result<T, String>> = match (self, wanted) {
            (Self::Csv(text), _) => {
                let read = |part: Sheet| {
                    let (mut all, mut spare) = (empty.clone(), Vec::new());
                    let done = part.for_each_row(|place, texts| {
                        let mut cells = text::reused(std::mem::take(&mut spare));
                        let added = texts.and_then(|texts| {
                            cells.extend(texts.iter().map(|text| Cell::Text(text)));
                            add(&mut all, &cells)
                        });
                        spare = text::reused::<_, Cell>(cells);
                        added.map_err(|problem| LineError::new(place.line, problem))
                    });
                    done.map(|()| all).map_err(|error| error.to_string())
                };
                sheet(text)?.parts(PART_BYTES).into_par_iter().map(read).collect()
            }
            #[cfg(feature = "full")]
            (Self::Parquet(file), wanted) => file.read(wanted, empty, add),
        };
        parts.into_iter().collect()
    }
}

fn sheet(text: &str) -> Result<Sheet<'_>, String> {
    let has = |names: &[String], column| names.iter().any(|it| Column::named(it) == Some(column));
    let sheet = Sheet::find(text, |names| has(names, Column::M) && has(names, Column::T));
    let problem =
        "it is not a table: it is not Parquet, and has no CSV header with the columns m and t";
    sheet.ok_or_else(|| problem.to_owned())
}
