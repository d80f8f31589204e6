//! A table as CSV.

use super::{Row, Table};

impl Table {
    /// The table as a CSV file.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(self, self.rows(), &mut bytes);
        bytes
    }
}

/// Appends some rows, under the header if they are the table's first.
pub(super) fn write(table: &Table, rows: &[Row], bytes: &mut Vec<u8>) {
    let columns = table.columns();
    let write = || -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(bytes);
        if rows.as_ptr() == table.rows().as_ptr() {
            writer.write_record(columns.iter().map(ToString::to_string))?;
        }
        let mut cell = String::new();
        for row in rows {
            for column in &columns {
                writer.write_field(column.of_row(table.rules(), row).write_to(&mut cell))?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.flush()?)
    };
    write().expect("memory takes any record");
}
