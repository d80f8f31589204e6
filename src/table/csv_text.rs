//! A table as CSV.

use std::fmt::Write;

use super::{Column, Row, Table};
use crate::game::{List, Outcome, Rules};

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

impl Column {
    /// Puts this column's cell in `text`, as CSV has it.
    pub fn format(self, rules: &Rules, row: &Row, text: &mut String) {
        text.clear();
        let written = match self {
            Self::M => write!(text, "{}", row.m),
            Self::T => write!(text, "{}", row.t),
            Self::CanWin => write!(text, "{}", row.outcome == Outcome::Win),
            Self::Outcome => text.write_str(row.outcome.name()),
            Self::WinningMoves => write!(text, "{}", List(&row.winning_moves)),
            // `Debug` prints the shortest digits that read back exactly, and always as a float.
            Self::Advantage => write!(text, "{:?}", row.advantage),
            Self::RandomWin => row.random_win.map_or(Ok(()), |chance| write!(text, "{chance:?}")),
            Self::Plies => row.plies.map_or(Ok(()), |plies| write!(text, "{plies}")),
            Self::Grundy => row.grundy.map_or(Ok(()), |grundy| write!(text, "{grundy}")),
            Self::Rule => write!(text, "{}", rules.end()),
            Self::Copies => write!(text, "{}", rules.copies()),
            Self::Numbers => write!(text, "{}", List(rules.numbers().unwrap_or_default())),
        };
        written.expect("a string takes any text");
    }
}
