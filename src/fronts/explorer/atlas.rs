//! A table as the explorer shows it: its cells, and their colours in each view.

use serde::Serialize;
use serde_json::json;
use strum::VariantArray;

use crate::{
    game::Outcome,
    plot::{Quantity, Values, View},
    table::{Row, Table},
};

const MAX_LISTED_PICKS: usize = 12;

#[derive(Serialize)]
struct Atlas<'a> {
    /// The names of the views that the table can show.
    values: Vec<String>,
    /// What each pool adds up to, by M.
    sums: Vec<u32>,
    cells: Vec<AtlasCell<'a>>,
}

#[derive(Serialize)]
struct AtlasCell<'a> {
    m: u32,
    t: u32,
    outcome: Outcome,
    #[serde(skip_serializing_if = "<[u32]>::is_empty")]
    winning_moves: &'a [u32],
    /// How many picks win, given in place of a list that would be too long to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    winning_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_win: Option<f32>,
}

pub(super) fn cells(table: &Table) -> String {
    let values = Quantity::VARIANTS.iter().filter(|value| value.check(table).is_ok());
    let rows = View::default().select(table.rules(), table.rows(), |row| (row.m, row.t));
    let atlas = Atlas {
        values: values.map(ToString::to_string).collect(),
        sums: (0..=*table.m_range().end()).map(|m| table.rules().sum(m)).collect(),
        cells: rows.into_iter().flatten().map(read).collect(),
    };
    serde_json::to_string(&atlas).expect("cells are plain data")
}

fn read(row: &Row) -> AtlasCell<'_> {
    let Row { m, t, outcome, plies, grundy, ref winning_moves, .. } = *row;
    let random_win = row.random_win.filter(|_| row.is_playable()).map(|chance| chance as f32);
    let winning_count = Some(winning_moves.len()).filter(|&count| count > MAX_LISTED_PICKS);
    let winning_moves = if winning_count.is_some() { &[] } else { &winning_moves[..] };
    AtlasCell { m, t, outcome, winning_moves, winning_count, plies, grundy, random_win }
}

/// The legend of one view, and its colours in the order of the cells.
pub(super) fn view(table: &Table, value: Quantity) -> Option<String> {
    let view = View { value, ..View::default() };
    let (colours, legend) = Values::of(table, &view).and_then(|it| it.paint(&view)).ok()?;
    Some(json!({"legend": legend, "colours": colours}).to_string())
}
