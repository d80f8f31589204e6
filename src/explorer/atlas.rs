//! The grid that the explorer shows, as JSON: its cells, and their colours in each view.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use strum::VariantArray;

use crate::{
    game::Outcome,
    laws::Ruling,
    lookup::Variant,
    plot::{
        Quantity, View,
        palette::{Key, Rgb, Swatch, paint},
    },
    table::{Row, Table},
};

/// A table, as the explorer shows it.
#[derive(Debug)]
pub struct Atlas {
    table: Arc<Table>,
    /// Where its downloads are, below `v1/` and without their extensions.
    name: &'static str,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<String>,
}

impl Atlas {
    /// For a table that the user gave.
    pub fn new(table: Arc<Table>) -> Self {
        Self { table, name: "grid" }
    }

    /// For the built-in table, with the plies that `small_games` has.
    pub fn frontier(small_games: &Table) -> Self {
        let plies = |row: &Row| match small_games.get(row.m, row.t) {
            Some(small) => small.plies,
            // The laws of the shortest games give their lengths too.
            None if row.t > 2 * row.m => None,
            None => Some([0, row.m, row.m + 1].partition_point(|&t| t < row.t) as u32),
        };
        Self { table: Arc::new(Table::frontier().with_plies(plies)), name: "frontier" }
    }

    /// The views that it has.
    pub fn views(&self) -> impl Iterator<Item = Quantity> {
        Quantity::VARIANTS.iter().copied().filter(|view| view.check(&self.table).is_ok())
    }

    /// The rules, and what each cell reads.
    pub fn cells(&self) -> String {
        #[derive(Serialize)]
        struct Readings<'a> {
            name: &'a str,
            values: Vec<String>,
            rules: Option<Variant>,
            /// What each pool adds up to, by M.
            sums: Vec<u32>,
            cells: Vec<Reading<'a>>,
        }
        let rules = self.table.rules();
        let readings = Readings {
            name: self.name,
            values: self.views().map(|view| view.to_string()).collect(),
            rules: Variant::of(rules),
            sums: (0..=*self.table.m_range().end()).map(|m| rules.sum(m)).collect(),
            cells: View::default()
                .select(&self.table)
                .into_iter()
                .map(|row| self.read(row))
                .collect(),
        };
        serde_json::to_string(&readings).expect("cells are plain data")
    }

    fn read<'a>(&self, row: &'a Row) -> Reading<'a> {
        let Row { m, t, outcome, plies, grundy, ref winning_moves, .. } = *row;
        let rules = self.table.rules();
        let start = (row.is_playable() && rules.has_laws()).then(|| rules.start(m, t));
        let ruling = start.as_ref().and_then(Ruling::of);
        let law = ruling.map(|ruling| ruling.law.name);
        let strategy = ruling.zip(start).and_then(|(ruling, start)| ruling.strategy(&start));
        let random_win = row.random_win.filter(|_| row.is_playable()).map(|chance| chance as f32);
        Reading { m, t, outcome, winning_moves, plies, grundy, random_win, law, strategy }
    }

    /// The legend of one view, and its colours in the order of the cells.
    pub fn view(&self, view: Quantity) -> String {
        let hex = |Rgb(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}");
        let key = |key: Key| match key {
            Key::Swatch(Swatch(label, colour)) => {
                json!({"label": label, "colours": [hex(colour)], "ticks": []})
            }
            Key::Bar(scale) => {
                let colours = Vec::from_iter(scale.colours().into_iter().map(hex));
                json!({"label": scale.caption, "colours": colours, "ticks": scale.ticks()})
            }
        };
        let (colours, keys) = paint(view, self.table.rules(), &View::default().select(&self.table));
        let colours = Vec::from_iter(colours.into_iter().map(hex));
        let legend = Vec::from_iter(keys.into_iter().map(key));
        json!({"title": view.title(), "legend": legend, "colours": colours}).to_string()
    }
}
