use super::{Column, Inspection, Row, Table, cell::Cell, parse::Parser};
use crate::text::{self, Sheet};

/// Appends some rows, under the header if they are the table's first.
pub(super) fn write(table: &Table, rows: &[Row], bytes: &mut Vec<u8>) {
    let columns = table.columns();
    let write = || -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(bytes);
        if rows.as_ptr() == table.rows().as_ptr() {
            writer.write_record(columns.iter().map(|column| column.name()))?;
        }
        let mut cell = String::new();
        for row in rows {
            for column in &columns {
                column.format(table.rules(), row, &mut cell);
                writer.write_field(&cell)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.flush()?)
    };
    write().expect("memory takes any record");
}

pub(super) fn read(bytes: &[u8]) -> Result<Inspection, String> {
    let text = text::decode(bytes)?;
    let has = |names: &[String], column: Column| names.iter().any(|name| name == column.name());
    let sheet = Sheet::find(&text, |names| has(names, Column::M) && has(names, Column::T))
        .ok_or("it is not Parquet, and it has no CSV header with the columns m and t")?;
    let mut parser = Parser::new(sheet.names.iter().map(|name| Column::named(name)))?;
    sheet
        .for_each_row(|_, cells| {
            parser.add(&Vec::from_iter(cells.iter().map(|cell| Cell::Text(cell))))
        })
        .map_err(|error| error.to_string())?;
    parser.finish()
}
