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
        let (mut cell, mut record) = (String::new(), csv::ByteRecord::new());
        for row in rows {
            record.clear();
            for column in &columns {
                record.push_field(column.of_row(table.rules(), row).write_to(&mut cell).as_bytes());
            }
            writer.write_byte_record(&record)?;
        }
        Ok(writer.flush()?)
    };
    write().expect("memory takes any record");
}
