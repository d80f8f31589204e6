use polars_core::prelude::{
    Column as FrameColumn, CompatLevel, DataFrame, DataType, Int32Type, IntoSeries,
    ListBuilderTrait, ListPrimitiveChunkedBuilder, PolarsResult, SchemaExt,
};
use polars_io::parquet::write::{KeyValueMetadata, ParquetWriter};
use polars_parquet::write::schema_to_metadata_key;

use crate::table::{ColumnData, Table};

pub(in crate::table) fn write(table: &Table) -> PolarsResult<Vec<u8>> {
    let columns = table.to_columns().into_iter().map(frame_column);
    let mut frame = DataFrame::new(table.rows().len(), columns.collect())?;
    // polars would label strings `string_view`, which pyarrow can neither filter nor sort.
    let schema = schema_to_metadata_key(&frame.schema().to_arrow(CompatLevel::oldest()));
    let mut metadata = vec![(schema.key, schema.value.unwrap_or_default())];
    metadata.extend(table.stamp().map(|(key, value)| (key.to_owned(), value)));
    let metadata = KeyValueMetadata::from_static(metadata);
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes)
        .set_parallel(false)
        .with_key_value_metadata(Some(metadata))
        .finish(&mut frame)?;
    Ok(bytes)
}

fn frame_column((name, data): (&str, ColumnData)) -> FrameColumn {
    match data {
        ColumnData::Integers(values) => FrameColumn::new(name.into(), values),
        ColumnData::Floats(values) => FrameColumn::new(name.into(), values),
        ColumnData::Truths(values) => FrameColumn::new(name.into(), values),
        ColumnData::Words(words) => {
            let words = words.into_iter().map(|word| Some(word).filter(|word| !word.is_empty()));
            FrameColumn::new(name.into(), Vec::from_iter(words))
        }
        ColumnData::Lists(lists) => {
            let count = lists.len();
            let mut builder = ListPrimitiveChunkedBuilder::<Int32Type>::new(
                name.into(),
                count,
                count,
                DataType::Int32,
            );
            lists.into_iter().for_each(|list| builder.append_slice(bytemuck::cast_slice(list)));
            builder.finish().into_series().into()
        }
    }
}
