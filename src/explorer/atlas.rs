//! The grid that the explorer shows, as JSON: its cells, and their colours in each view.

use std::sync::{Arc, OnceLock};

use plotters::style::RGBColor;
use serde::Serialize;
use serde_json::json;

use super::responses::{Cached, JSON};
use crate::{
    game::{Board, Outcome},
    laws::{LAWS, Ruling},
    lookup::Variant,
    plot::{
        Quantity, View,
        palette::{Key, Swatch, paint},
    },
    table::{Row, Table},
};

/// Each part is made when it is first asked for.
pub(super) struct Atlas {
    table: Arc<Table>,
    cells: OnceLock<Cached>,
    views: Vec<(Quantity, OnceLock<Cached>)>,
}

#[derive(Serialize)]
struct Reading<'a> {
    m: u32,
    t: u32,
    outcome: Outcome,
    #[serde(skip_serializing_if = "<[u32]>::is_empty")]
    winning_moves: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_win: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    law: Option<&'static str>,
}

impl Atlas {
    pub fn new(table: Arc<Table>) -> Self {
        let values = Quantity::ALL.iter().filter(|value| value.check(&table).is_ok());
        Self {
            views: values.map(|&value| (value, OnceLock::new())).collect(),
            table,
            cells: OnceLock::new(),
        }
    }

    pub fn cells(&self) -> Cached {
        #[derive(Serialize)]
        struct Readings<'a> {
            values: Vec<String>,
            rules: Option<Variant>,
            /// What each pool adds up to, by M.
            sums: Vec<u32>,
            laws: Vec<serde_json::Value>,
            cells: Vec<Reading<'a>>,
        }
        let (table, rules) = (&self.table, self.table.rules());
        let make = || {
            let cells = Readings {
                values: self.views.iter().map(|(value, _)| value.to_string()).collect(),
                rules: Variant::of(rules),
                sums: (0..=*table.m_range().end()).map(|m| rules.sum(m)).collect(),
                laws: LAWS.iter().map(|law| json!({"name": law.name, "statement": law.statement, "strategy": law.strategy})).collect(),
                cells: View::default().select(table).into_iter().map(|row| self.cell(row)).collect(),
            };
            Cached::file(JSON, serde_json::to_vec(&cells).expect("cells are plain data"))
        };
        self.cells.get_or_init(make).clone()
    }

    fn cell<'a>(&self, row: &'a Row) -> Reading<'a> {
        let Row { m, t, outcome, plies, grundy, ref winning_moves, .. } = *row;
        let start =
            (row.is_playable() && self.table.rules().is_standard()).then(|| Board::standard(m, t));
        let law = start.and_then(|start| Ruling::of(&start)).map(|ruling| ruling.law.name);
        let random_win = row.random_win.filter(|_| row.is_playable()).map(|chance| chance as f32);
        Reading { m, t, outcome, winning_moves, plies, grundy, random_win, law }
    }

    /// The colours are in the order of the cells.
    pub fn view(&self, name: &str) -> Option<Cached> {
        let (value, view) = self.views.iter().find(|(value, _)| value.to_string() == name)?;
        let make = || {
            let hex = |RGBColor(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}");
            let key = |key: Key| match key {
                Key::Swatch(Swatch(label, colour)) => {
                    json!({"label": label, "colours": [hex(colour)], "ticks": []})
                }
                Key::Bar(scale) => {
                    json!({"label": scale.caption, "colours": Vec::from_iter(scale.colours().into_iter().map(hex)), "ticks": scale.ticks()})
                }
            };
            let (colours, keys) = paint(*value, &View::default().select(&self.table));
            let (colours, legend) = (
                Vec::from_iter(colours.into_iter().map(hex)),
                Vec::from_iter(keys.into_iter().map(key)),
            );
            Cached::file(
                JSON,
                json!({"title": value.title(), "legend": legend, "colours": colours}).to_string(),
            )
        };
        Some(view.get_or_init(make).clone())
    }
}
