use super::{Column, Inspection, cell::Cell, error::damaged, parse::Parser};
use crate::text::{self, LineError, Sheet};

pub(super) fn read(bytes: &[u8]) -> Result<Inspection, String> {
    let text = text::decode(bytes)?;
    let has = |names: &[String], column: Column| {
        names.iter().any(|name| Column::named(name) == Some(column))
    };
    let sheet = Sheet::find(&text, |names| has(names, Column::M) && has(names, Column::T)).ok_or(
        "it is not a table: it is not Parquet, and has no CSV header with the columns m and t",
    )?;
    let mut parser = Parser::new(sheet.names.iter().map(|name| Column::named(name)))?;
    sheet
        .for_each_row(|place, cells| {
            let cells =
                cells.map(|cells| Vec::from_iter(cells.iter().map(|cell| Cell::Text(cell))));
            cells
                .and_then(|cells| parser.add(&cells))
                .map_err(|problem| LineError::new(place.line, problem))
        })
        .map_err(damaged)?;
    parser.finish(None)
}
