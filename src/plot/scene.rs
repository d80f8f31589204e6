//! What a view of a table shows, in the units of its axes. Every picture is drawn from this.

use std::ops::Range;

use super::{
    Parity, PlotError, Values, View, XAxis,
    palette::{INK, LegendEntry, Rgb, WHITE},
    values::PaintedGame,
    view::slack,
};
use crate::game::Rules;

/// More labels than this could not be read in any picture.
const MAX_LABELS: usize = 5000;

/// The contents of a heatmap, before any layout.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Scene {
    /// Each cell's M, its stretch of the horizontal axis and its colour, by M and then T.
    pub(super) cells: Vec<(u32, Range<f64>, Rgb)>,
    /// Each label's M, its stretch of the horizontal axis, its colour and its text.
    pub(super) labels: Vec<(u32, Range<f64>, Rgb, String)>,
    /// The stretch of the horizontal axis that is shown.
    pub(super) extent: Range<f64>,
    /// The M of each row, from the bottom up.
    pub(super) ms: Vec<u32>,
    pub(super) legend: Vec<LegendEntry>,
    pub(super) title: String,
    pub(super) subtitle: String,
    /// The caption of the horizontal axis.
    pub x_label: &'static str,
}

impl Scene {
    /// # Errors
    ///
    /// If the view's scale or its labels do not suit the values.
    pub fn new(values: &Values, view: &View) -> Result<Self, PlotError> {
        let (rules, count) = (&values.rules, values.cells.len());
        let edges = |cell: &PaintedGame| view.x.edges(rules, (cell.m, cell.t));
        let extent = extent(&values.cells, rules, view);
        let (colours, mut legend) = values.paint(view)?;
        if view.labels && count > MAX_LABELS {
            return Err(PlotError::TooManyLabels(count));
        }
        let labelled = values.cells.iter().zip(&colours).filter(|(cell, _)| !cell.label.is_empty());
        let ink = |colour: &Rgb| if colour.lightness() < 55.0 { WHITE } else { INK };
        let labels = labelled
            .map(|(it, colour)| (it.m, edges(it), ink(colour), writable(&it.label)))
            .collect();
        let (mut cells, mut ms) = (Vec::new(), Vec::new());
        let mut colours = colours.into_iter();
        for alike in values.cells.chunk_by(|a, b| a.m == b.m) {
            let last = &alike[alike.len() - 1];
            ms.push(last.m);
            cells.extend(
                alike.iter().zip(&mut colours).map(|(it, colour)| (it.m, edges(it), colour)),
            );
            // Past the pool's sum every game is a draw, whether or not the table goes that far.
            let Range { start, end } = edges(last);
            let beyond = if view.x == XAxis::Slack { extent.start..start } else { end..extent.end };
            let colour = values.out_of_reach.filter(|_| last.t >= rules.sum(last.m));
            cells.extend(colour.map(|colour| (last.m, beyond, colour)));
        }
        // A pool that has no cell keeps its row, so that the gap shows.
        let step = if ms.iter().all(|m| m % 2 == ms[0] % 2) { 2 } else { 1 };
        let ms = Vec::from_iter((ms[0]..=ms[ms.len() - 1]).step_by(step));
        cells.retain_mut(|(_, x, _)| {
            *x = x.start.max(extent.start)..x.end.min(extent.end);
            !x.is_empty()
        });
        let covered: f64 = cells.iter().map(|(_, x, _)| x.end - x.start).sum();
        let has_gaps = covered < (1.0 - 1e-9) * (extent.end - extent.start) * ms.len() as f64;
        legend.extend(has_gaps.then(|| LegendEntry::swatch("No cell", WHITE)));
        legend.iter_mut().for_each(|key| key.label = writable(&key.label));
        let title = writable(view.title.as_deref().unwrap_or(&values.title));
        let (subtitle, x_label) = (subtitle(rules, view.rows), view.x.label());
        Ok(Self { cells, labels, extent, ms, legend, title, subtitle, x_label })
    }
}

/// A text without the characters that XML has no way to write.
fn writable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || "\u{fffe}\u{ffff}".contains(c), " ")
}

/// The stretch of the horizontal axis that the cells cover.
fn extent(cells: &[PaintedGame], rules: &Rules, view: &View) -> Range<f64> {
    let edges = |cell: &PaintedGame| view.x.edges(rules, (cell.m, cell.t));
    // In rounds each row's cells have their own width, which would leave both sides ragged.
    let last_cells = cells.chunk_by(|a, b| a.m == b.m).filter_map(<[_]>::last);
    let shortest = last_cells.map(|cell| edges(cell).end).fold(f64::MAX, f64::min);
    let needed = |cell: &PaintedGame| match edges(cell) {
        whole if view.x != XAxis::Rounds || !cell.label.is_empty() => whole,
        Range { start, .. } if slack(rules, (cell.m, cell.t)) < 0 && cell.t > cells[0].t => {
            start.min(shortest)..start.min(shortest)
        }
        Range { start, end } => start.max(0.0)..end,
    };
    cells.iter().map(needed).fold(f64::MAX..f64::MIN, |a, b| a.start.min(b.start)..a.end.max(b.end))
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
