use polars_arrow::{
    array::{Array, BooleanArray, Float64Array, Int32Array, ListArray, Utf8Array},
    datatypes::{ArrowSchema, Field},
    offset::Offsets,
};
use polars_error::PolarsResult;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, DynIter, DynStreamingIterator, Encoding,
    FileWriter, KeyValue, ParquetType, StatisticsOptions, Version, WriteOptions, array_to_columns,
    fallible_streaming_iterator, schema_to_metadata_key,
};
use rayon::prelude::*;

use crate::table::{Column, ColumnData, Row, Table};

/// Threads encode one group of rows at a time, and only those groups are ever held as columns.
const GROUP_ROWS: usize = 1 << 13;

pub(in crate::table) fn write(table: &Table) -> PolarsResult<Vec<u8>> {
    let columns = table.columns();
    let values = |column: Column, rows: &[Row]| {
        array(column.collect(rows.iter().map(|row| column.of_row(table.rules(), row))))
    };
    let field =
        |&it: &Column| Field::new(it.to_string().into(), values(it, &[]).dtype().clone(), true);
    let options = WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Zstd(None),
        version: Version::V1,
        data_page_size: None,
    };
    let schema = ArrowSchema::from_iter(columns.iter().map(field));
    let mut file = FileWriter::try_new(Vec::new(), schema, options)?;

    let types = file.parquet_schema().fields().to_vec();
    let encode = |rows| {
        let typed = columns.iter().zip(&types);
        typed.map(|(&column, kind)| pages(values(column, rows), kind, options)).collect()
    };
    let groups: Vec<Vec<_>> =
        table.rows().par_chunks(GROUP_ROWS).map(encode).collect::<PolarsResult<_>>()?;
    for (rows, group) in table.rows().chunks(GROUP_ROWS).zip(&groups) {
        let columns = group.iter().map(|pages: &Vec<CompressedPage>| {
            Ok(DynStreamingIterator::new(fallible_streaming_iterator::convert(
                pages.iter().map(Ok),
            )))
        });
        file.write(rows.len() as u64, DynIter::new(columns))?;
    }
    let stamp = table.stamp().map(|(key, value)| KeyValue::new(key.to_owned(), value));
    file.end(Some([schema_to_metadata_key(file.schema())].into_iter().chain(stamp).collect()))?;
    Ok(file.into_inner())
}

/// Plain values compress about as well as a dictionary would, which is slow to build.
fn pages(
    array: Box<dyn Array>,
    kind: &ParquetType,
    options: WriteOptions,
) -> PolarsResult<Vec<CompressedPage>> {
    let pages = array_to_columns(array, kind.clone(), options, &[Encoding::Plain])?;
    let pages: Vec<_> = pages.into_iter().flatten().collect::<PolarsResult<_>>()?;
    let compressor = Compressor::new(pages.into_iter().map(Ok), options.compression, Vec::new());
    Ok(compressor.collect::<Result<_, _>>()?)
}

fn array(data: ColumnData) -> Box<dyn Array> {
    match data {
        ColumnData::Integers(values) => Int32Array::from(values).boxed(),
        ColumnData::Floats(values) => Float64Array::from(values).boxed(),
        ColumnData::Truths(values) => BooleanArray::from_slice(values).boxed(),
        // Not `string_view`, which pyarrow can neither filter nor sort.
        ColumnData::Words(words) => {
            let words = words.into_iter().map(|word| Some(word).filter(|word| !word.is_empty()));
            Utf8Array::<i64>::from_iter(words).boxed()
        }
        ColumnData::Lists(lists) => {
            let offsets = Offsets::<i64>::try_from_lengths(lists.iter().map(|list| list.len()));
            let offsets = offsets.expect("the lists are in memory").into();
            let numbers = Int32Array::from_vec(bytemuck::cast_vec(lists.concat()));
            let kind = ListArray::<i64>::default_datatype(numbers.dtype().clone());
            ListArray::new(kind, offsets, numbers.boxed(), None).boxed()
        }
    }
}
