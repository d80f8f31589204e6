use polars_core::prelude::{
    Column as FrameColumn, CompatLevel, DataFrame, DataType, Int32Type, IntoSeries,
    ListBuilderTrait, ListPrimitiveChunkedBuilder, PolarsResult, SchemaExt,
};
use polars_io::parquet::write::{KeyValueMetadata, ParquetWriter};
use polars_parquet::write::schema_to_metadata_key;

use super::{FORMAT_VERSION, HASH_KEY, VERSION_KEY, content_hash};
use crate::{
    game::Outcome,
    table::{Column, Row, Table},
};

pub(in crate::table) fn write(table: &Table) -> PolarsResult<Vec<u8>> {
    let columns = table.columns().into_iter().map(|column| frame_column(table, column));
    let mut frame = DataFrame::new(table.rows().len(), columns.collect())?;
    // polars would label strings `string_view`, which pyarrow can neither filter nor sort.
    let schema = schema_to_metadata_key(&frame.schema().to_arrow(CompatLevel::oldest()));
    let metadata = KeyValueMetadata::from_static(vec![
        (schema.key, schema.value.unwrap_or_default()),
        (VERSION_KEY.to_owned(), FORMAT_VERSION.to_string()),
        (HASH_KEY.to_owned(), content_hash(table)),
    ]);
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes)
        .set_parallel(false)
        .with_key_value_metadata(Some(metadata))
        .finish(&mut frame)?;
    Ok(bytes)
}

/// Integers are signed, so that a user's `t - m` cannot wrap round.
fn frame_column(table: &Table, column: Column) -> FrameColumn {
    let (name, rules, rows) = (column.name(), table.rules(), table.rows());
    let integers = |value: &dyn Fn(&Row) -> Option<u32>| {
        FrameColumn::new(
            name.into(),
            Vec::from_iter(rows.iter().map(|row| value(row).map(u32::cast_signed))),
        )
    };
    let floats = |value: fn(&Row) -> Option<f64>| {
        FrameColumn::new(name.into(), Vec::from_iter(rows.iter().map(value)))
    };
    match column {
        Column::M => integers(&|row| Some(row.m)),
        Column::T => integers(&|row| Some(row.t)),
        Column::CanWin => FrameColumn::new(
            name.into(),
            Vec::from_iter(rows.iter().map(|row| row.outcome == Outcome::Win)),
        ),
        Column::Outcome => {
            FrameColumn::new(name.into(), Vec::from_iter(rows.iter().map(|row| row.outcome.name())))
        }
        Column::WinningMoves => lists(name, rows.iter().map(|row| row.winning_moves.as_slice())),
        Column::Advantage => floats(|row| Some(row.advantage)),
        Column::RandomWin => floats(|row| row.random_win),
        Column::Plies => integers(&|row| row.plies),
        Column::Grundy => integers(&|row| row.grundy),
        Column::Rule => {
            FrameColumn::new(name.into(), vec![rules.end().to_string().as_str(); rows.len()])
        }
        Column::Copies => integers(&|_| Some(rules.copies())),
        Column::Numbers => lists(name, rows.iter().map(|_| rules.numbers().unwrap_or_default())),
    }
}

fn lists<'a>(name: &str, lists: impl ExactSizeIterator<Item = &'a [u32]>) -> FrameColumn {
    let mut builder = ListPrimitiveChunkedBuilder::<Int32Type>::new(
        name.into(),
        lists.len(),
        lists.len(),
        DataType::Int32,
    );
    lists.for_each(|list| builder.append_slice(bytemuck::cast_slice(list)));
    builder.finish().into_series().into()
}
