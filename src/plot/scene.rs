//! What a view of a table shows, in the units of its axes. Every picture is drawn from this.

use std::ops::Range;

use super::{
    Parity, PlotError, View, XAxis,
    palette::{Key, NO_CELL, OUT_OF_REACH, Rgb, paint},
};
use crate::{
    game::{Outcome, Rules},
    table::{Row, Table},
};

/// The contents of a heatmap, before any layout.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Scene {
    /// Each cell's M, its stretch of the horizontal axis and its colour, by M and then T.
    pub(super) cells: Vec<(u32, Range<f64>, Rgb)>,
    /// The stretch of the horizontal axis that is shown.
    pub(super) extent: Range<f64>,
    /// The M of each row, from the bottom up.
    pub(super) ms: Vec<u32>,
    pub(super) legend: Vec<Key>,
    pub(super) title: String,
    pub(super) subtitle: String,
    pub(super) x_label: &'static str,
}

impl Scene {
    /// # Errors
    ///
    /// If the table lacks what the view shows, or the view selects no cell.
    pub fn new(table: &Table, view: &View) -> Result<Self, PlotError> {
        view.value.check(table)?;
        let (rows, rules) = (view.select(table), table.rules());
        let extent = extent(&rows, rules, view.x)
            .ok_or_else(|| PlotError::NothingToDraw(table.describe_extent()))?;
        let (colours, mut legend) = paint(view.value, rules, &rows);
        let (mut cells, mut ms) = (Vec::new(), Vec::new());
        let mut colours = colours.into_iter();
        for alike in rows.chunk_by(|a, b| a.m == b.m) {
            let last = alike[alike.len() - 1];
            ms.push(last.m);
            cells.extend(
                alike
                    .iter()
                    .zip(&mut colours)
                    .map(|(row, colour)| (row.m, view.x.edges(rules, row), colour)),
            );
            // Past the pool's sum every game is a draw, whether or not the table goes that far.
            let Range { start, end } = view.x.edges(rules, last);
            let beyond = if view.x == XAxis::Slack { extent.start..start } else { end..extent.end };
            cells.extend((last.t >= rules.sum(last.m)).then_some((last.m, beyond, OUT_OF_REACH.1)));
        }
        cells.retain_mut(|(_, x, _)| {
            *x = x.start.max(extent.start)..x.end.min(extent.end);
            !x.is_empty()
        });
        let covered: f64 = cells.iter().map(|(_, x, _)| x.end - x.start).sum();
        let has_gaps = covered < (1.0 - 1e-9) * (extent.end - extent.start) * ms.len() as f64;
        legend.extend(has_gaps.then_some(Key::Swatch(NO_CELL)));
        // XML has no way to write these.
        let is_unwritable = |c: char| c.is_control() || "\u{fffe}\u{ffff}".contains(c);
        let title = view.title.as_deref().unwrap_or(view.value.title()).replace(is_unwritable, " ");
        Ok(Self {
            cells,
            extent,
            ms,
            legend,
            title,
            subtitle: subtitle(rules, view.rows),
            x_label: view.x.label(),
        })
    }
}

/// The stretch of the horizontal axis that the cells cover.
fn extent(rows: &[&Row], rules: &Rules, x: XAxis) -> Option<Range<f64>> {
    // In rounds each row's cells have their own width, which would leave both sides ragged.
    let last_cells = rows.chunk_by(|a, b| a.m == b.m).filter_map(<[_]>::last);
    let shortest = last_cells.map(|row| x.edges(rules, row).end).reduce(f64::min)?;
    let needed = |row: &&Row| {
        let Range { start, end } = x.edges(rules, row);
        match x {
            XAxis::Rounds if row.outcome == Outcome::Draw && row.t > rows[0].t => {
                start.min(shortest)..start.min(shortest)
            }
            XAxis::Rounds => start.max(0.0)..end,
            _ => start..end,
        }
    };
    rows.iter().map(needed).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

fn subtitle(rules: &Rules, rows: Parity) -> String {
    let game = if rules.is_standard() {
        "Can I Win: players take turns adding unused numbers from 1 to M; whoever reaches T wins."
            .to_owned()
    } else {
        format!("Can I Win under other rules: {rules}.")
    };
    match rows {
        Parity::All => game,
        Parity::Odd => game + " Odd M only.",
        Parity::Even => game + " Even M only.",
    }
}
