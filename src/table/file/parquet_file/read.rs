use std::{
    io::Cursor,
    panic::{self, AssertUnwindSafe},
    slice,
};

use polars_error::{PolarsError, PolarsResult};
use polars_parquet::read::{
    BasicDecompressor, FileMetadata, PageReader, ParquetType, RowGroupMetadata,
    column_iter_to_arrays, read_metadata, schema::parquet_to_arrow_schema,
};
use rayon::prelude::*;

use super::arrays::Decoded;
use crate::{
    input::text::quote,
    table::file::{cell::Cell, error::damaged},
};

/// The most rows that are read, which is more than any sweep writes. A damaged footer can claim
/// billions.
const MAX_ROWS: usize = 10_000_000;

pub(crate) struct ParquetFile<'a> {
    bytes: &'a [u8],
    metadata: Box<FileMetadata>,
}

impl<'a> ParquetFile<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        if !bytes.ends_with(b"PAR1") {
            return Err(damaged("it is truncated, for the Parquet footer is missing"));
        }
        let metadata = guarded(|| metadata(bytes)).map_err(|problem| match problem.contains("LogicalType") {
            true => "it has a column of a type that cannot be read here, such as VARIANT; drop that column".to_owned(),
            false => damaged(problem),
        })?;
        Ok(Self { bytes, metadata: Box::new(metadata) })
    }

    pub fn names(&self) -> Vec<String> {
        self.metadata.schema().fields().iter().map(|field| field.name().to_owned()).collect()
    }

    pub fn metadata(&self, key: &str) -> Option<String> {
        self.metadata
            .key_value_metadata
            .iter()
            .flatten()
            .find(|pair| pair.key == key)?
            .value
            .clone()
    }

    /// Reads each group of rows. It decodes only the `wanted` columns, since other programs add
    /// columns of any type.
    pub fn read<T: Clone + Send + Sync>(
        &self,
        wanted: &[usize],
        empty: T,
        add: impl Fn(&mut T, &[Cell]) -> Result<(), String> + Sync,
    ) -> Vec<Result<T, String>> {
        let (fields, groups) = (self.metadata.schema().fields(), &self.metadata.row_groups);
        let read = |(at, group): (usize, &RowGroupMetadata)| {
            let decode = |&place: &usize| {
                let cells = guarded(|| column(self.bytes, group, &fields[place]));
                cells.map_err(|problem| {
                    format!("the column {}: {problem}", quote(fields[place].name()))
                })
            };
            let columns: Vec<Decoded> = wanted.iter().map(decode).collect::<Result<_, _>>()?;
            let (mut all, mut cells) = (empty.clone(), vec![Cell::EMPTY; fields.len()]);
            let above: usize = groups[..at].iter().map(RowGroupMetadata::num_rows).sum();
            for row in 0..group.num_rows() {
                wanted.iter().zip(&columns).for_each(|(&place, it)| cells[place] = it.get(row));
                add(&mut all, &cells)
                    .map_err(|problem| format!("row {}: {problem}", above + row + 1))?;
            }
            Ok(all)
        };
        groups.par_iter().enumerate().map(read).collect()
    }
}

/// Turns a panic into an error, since polars panics on some damaged files and on some column types.
fn guarded<T>(read: impl FnOnce() -> PolarsResult<T>) -> Result<T, String> {
    let first_line =
        |error: PolarsError| error.to_string().lines().next().unwrap_or_default().to_owned();
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    result.map_err(|_| "its Parquet data cannot be decoded")?.map_err(first_line)
}

fn metadata(bytes: &[u8]) -> PolarsResult<FileMetadata> {
    let metadata = read_metadata(&mut Cursor::new(bytes))?;
    let rows = metadata
        .row_groups
        .iter()
        .fold(0usize, |rows, group| rows.saturating_add(group.num_rows()));
    if rows != metadata.num_rows || rows > MAX_ROWS {
        return Err(PolarsError::ComputeError(format!("its footer claims {rows} rows").into()));
    }
    Ok(metadata)
}

fn column(bytes: &[u8], group: &RowGroupMetadata, field: &ParquetType) -> PolarsResult<Decoded> {
    let fault = |problem: &'static str| PolarsError::ComputeError(problem.into());
    let unknown_type = || {
        fault("its type is not a number, a truth value, text or a list of numbers; cast it to one")
    };
    let schema = parquet_to_arrow_schema(slice::from_ref(field));
    let typed = schema.iter_values().next().ok_or_else(unknown_type)?;
    let parts = group.columns_under_root_iter(field.name()).into_iter().flatten().map(|part| {
        let range = part.byte_range();
        let bytes = bytes.get(range.start as usize..range.end as usize)?.to_vec();
        let pages = PageReader::new(Cursor::new(bytes.into()), part, Vec::new(), usize::MAX);
        Some((
            BasicDecompressor::new(pages, Vec::new()),
            &part.descriptor().descriptor.primitive_type,
        ))
    });
    let (pages, types) =
        parts.collect::<Option<_>>().ok_or_else(|| fault("it lies outside the file"))?;
    let arrays = column_iter_to_arrays(pages, types, typed.clone(), None)?.0;
    let whole = polars_arrow::compute::concatenate::concatenate(&Vec::from_iter(
        arrays.iter().map(AsRef::as_ref),
    ))?;
    Decoded::of(whole.as_ref()).ok_or_else(unknown_type)
}
