use std::{
    io::Cursor,
    panic::{self, AssertUnwindSafe},
    path::Path,
};

use polars_core::prelude::{DataType, PolarsError, PolarsResult, Series};
use polars_io::{
    SerReader,
    parquet::read::{ParallelStrategy, ParquetReader},
};

use super::{FORMAT_VERSION, HASH_KEY, VERSION_KEY, content_hash};
use crate::{
    table::{Column, Inspection, TableError, parse::Parser},
    text::{plain_name, quote},
};

/// More than any sweep writes. A damaged footer can claim billions.
const MAX_ROWS: usize = 10_000_000;

type Reader = ParquetReader<Cursor<Vec<u8>>>;

pub(in crate::table) fn read(bytes: Vec<u8>, path: &Path) -> Result<Inspection, TableError> {
    if !bytes.ends_with(b"PAR1") {
        return Err(TableError::unreadable(path)(
            "it is truncated, for the Parquet footer is missing".to_owned(),
        ));
    }
    let mut reader = ParquetReader::new(Cursor::new(bytes)).read_parallel(ParallelStrategy::None);
    let [version, hash] =
        guarded(|| metadata(&mut reader)).map_err(TableError::unreadable(path))?;
    // pandas and DuckDB drop both keys when they rewrite a file.
    if let Some(version) = version {
        let problem =
            || TableError::unreadable(path)(format!("its format version is {}", quote(&version)));
        match version.parse().map_err(|_| problem())? {
            0 => return Err(problem()),
            1..=FORMAT_VERSION => {}
            found => {
                return Err(TableError::NewerFormat {
                    path: path.to_owned(),
                    found,
                    supported: FORMAT_VERSION,
                });
            }
        }
    }
    let inspection =
        guarded(|| columns(reader)).and_then(parse).map_err(TableError::unreadable(path))?;
    Ok(Inspection {
        hash_matches: hash.map(|hash| hash == content_hash(&inspection.table)),
        ..inspection
    })
}

/// polars panics on some damaged files, and on some column types.
fn guarded<T>(read: impl FnOnce() -> PolarsResult<T>) -> Result<T, String> {
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(result) => {
            result.map_err(|error| error.to_string().lines().next().unwrap_or_default().to_owned())
        }
        Err(_) => {
            Err("its Parquet data cannot be decoded as whole numbers, floats, text and lists"
                .to_owned())
        }
    }
}

fn metadata(reader: &mut Reader) -> PolarsResult<[Option<String>; 2]> {
    let metadata = reader.get_metadata()?;
    let rows = metadata
        .row_groups
        .iter()
        .fold(0usize, |rows, group| rows.saturating_add(group.num_rows()));
    if rows != metadata.num_rows || rows > MAX_ROWS {
        return Err(PolarsError::ComputeError(format!("its footer claims {rows} rows").into()));
    }
    let value = |key| {
        metadata.key_value_metadata.iter().flatten().find(|pair| pair.key == key)?.value.clone()
    };
    Ok([VERSION_KEY, HASH_KEY].map(value))
}

/// Our columns alone, as text: other programs change their types, and add columns of any type.
fn columns(mut reader: Reader) -> PolarsResult<Vec<(Column, Vec<String>)>> {
    let schema = reader.schema()?;
    let ours = |name: &str| Column::named(&plain_name(name));
    let names =
        schema.iter_names().filter(|name| ours(name).is_some()).map(ToString::to_string).collect();
    let frame = reader.with_columns(Some(names)).finish()?;
    let known = frame.columns().iter().filter_map(|column| Some((ours(column.name())?, column)));
    known.map(|(column, values)| Ok((column, cells(values.as_materialized_series())?))).collect()
}

fn cells(series: &Series) -> PolarsResult<Vec<String>> {
    match series.dtype() {
        DataType::List(_) => {
            let lists = series.list()?.rechunk();
            let (items, array) = (cells(&lists.get_inner())?, lists.downcast_as_array());
            let list =
                |ends: &[i64]| format!("[{}]", items[ends[0] as usize..ends[1] as usize].join(","));
            Ok(array.offsets().as_slice().windows(2).map(list).collect())
        }
        DataType::Boolean => Ok(texts(series.bool()?.iter())),
        dtype if dtype.is_integer() => Ok(texts(series.cast(&DataType::Int64)?.i64()?.iter())),
        dtype if dtype.is_float() => Ok(texts(series.cast(&DataType::Float64)?.f64()?.iter())),
        _ => Ok(texts(series.cast(&DataType::String)?.str()?.iter())),
    }
}

fn texts(values: impl Iterator<Item = Option<impl ToString>>) -> Vec<String> {
    values.map(|value| value.map(|value| value.to_string()).unwrap_or_default()).collect()
}

fn parse(columns: Vec<(Column, Vec<String>)>) -> Result<Inspection, String> {
    let mut parser = Parser::new(columns.iter().map(|&(column, _)| Some(column)))?;
    for row in 0..columns[0].1.len() {
        let cells: Vec<&str> = columns
            .iter()
            .map(|(_, cells)| cells.get(row).map_or("", |cell| cell.trim()))
            .collect();
        parser.add(&cells).map_err(|problem| format!("row {}: {problem}", row + 1))?;
    }
    parser.finish()
}
