//! A table as CSV.

use super::{Column, Datum, Row, Table};

impl Table {
    /// The table as a CSV file.
    pub fn to_csv(&self) -> Vec<u8> {
        text_of(self, &self.columns(), self.rows()).into_bytes()
    }
}

/// Some rows, under the header if they are the table's first. No value is a user's text, so only a
/// comma ever calls for quotation marks.
pub(super) fn text_of(table: &Table, columns: &[Column], rows: &[Row]) -> String {
    let mut text = String::new();
    if rows.as_ptr() == table.rows().as_ptr() {
        text = Vec::from_iter(columns.iter().map(ToString::to_string)).join(",") + "\n";
    }
    for row in rows {
        for column in columns {
            let datum = column.of_row(table.rules(), row);
            let has_commas = match datum {
                Datum::Word(word) => word.contains(','),
                _ => matches!(datum, Datum::List([_, _, ..])),
            };
            text.extend(has_commas.then_some('"'));
            datum.append_to(&mut text);
            text += if has_commas { "\"," } else { "," };
        }
        text.pop();
        text.push('\n');
    }
    text
}
