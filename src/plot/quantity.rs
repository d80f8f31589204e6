//! The built-in values, each as a column that is computed from a table.
//!
//! In every one, each win is lighter than each loss, so that the two stay apart in grey print and
//! for colour-blind readers.

use super::{
    PlotError, Quantity, Values, View,
    palette::{BLUE, PALE_GREY, RUST, Ramp, Rgb, rgb, rounded},
    values::{Paint, PaintedGame},
};
use crate::{
    game::Outcome,
    table::{Row, Table},
};

/// The single colours, in the order of a legend. Each idea of a proof starts it with a light colour
/// for its wins and a dark one for its losses.
const SWATCHES: [(&str, Rgb); 23] = [
    ("Proved: short game, win", rgb(0xa6e1f0)),
    ("Proved: short game, loss", rgb(0x006b7d)),
    ("Proved: pairs, win", rgb(0x8fa8e8)),
    ("Proved: pairs, loss", rgb(0x0b2552)),
    ("Proved: small slack, win", rgb(0xa3dd9c)),
    ("Proved: small slack, loss", rgb(0x1c6b2a)),
    ("Proved: halving, win", rgb(0xf4b6d8)),
    ("Proved: halving, loss", rgb(0xa01a6e)),
    ("Proved: nested pairs, win", rgb(0xc9b3e6)),
    ("Proved: nested pairs, loss", rgb(0x5b2f9c)),
    ("Open: first player wins", rgb(0xfff1d0)),
    ("Open: first player loses", rgb(0xb5470b)),
    ("Only one first pick wins", rgb(0xfad63c)),
    ("First player wins", BLUE),
    ("First player loses", RUST),
    ("Win, value not known", rgb(0xe9cff0)),
    ("Loss, value not known", rgb(0x5b3f8f)),
    ("Win in both", BLUE),
    ("Loss only without reuse", rgb(0xa83200)),
    ("Loss only with reuse", rgb(0xf4c7e4)),
    ("Loss in both", rgb(0x0b2552)),
    ("T = 0: over before any pick", rgb(0x8c8c8c)),
    ("Target out of reach", PALE_GREY),
];
// Where the groups of swatches start. In each pair, the win comes first.
const OPEN: usize = 10;
const ONE_OPENING: usize = 12;
const DECIDED: usize = 13;
const NOT_KNOWN: usize = 15;
const AGAINST_REUSE: usize = 17;
const NO_PICK: usize = 21;
const OUT_OF_REACH: usize = 22;

/// Ramps, by colours at equal steps.
const WINS: &[Rgb] = &[rgb(0xd4efb0), rgb(0x86d6bb), rgb(0x4cb3d9), rgb(0x5a8ae6)];
const LOSSES: &[Rgb] = &[rgb(0xb5470b), rgb(0x8a2410), rgb(0x520f1e), rgb(0x1c0512)];
const CHANCES: &[Rgb] =
    &[rgb(0x2e0810), rgb(0xa8400c), rgb(0xb99d9a), rgb(0x9ad8f7), rgb(0xeafcff)];

impl Values {
    /// The built-in value of a view, for the games of a table that it selects.
    ///
    /// # Errors
    ///
    /// If the table lacks what the view shows, or the view selects no cell.
    pub fn of(table: &Table, view: &View) -> Result<Self, PlotError> {
        view.value.check(table)?;
        let rules = table.rules().clone();
        let cell = |row: &Row| {
            let paint = paint_of(view.value, table, row);
            let label = view.labels.then(|| label_of(view.value, table, row));
            PaintedGame { m: row.m, t: row.t, paint, label: label.unwrap_or_default() }
        };
        let rows = view.select(&rules, table.rows(), |row| (row.m, row.t))?;
        let mut values = Self {
            title: view.value.title().to_owned(),
            cells: rows.into_iter().map(cell).collect(),
            ramps: Vec::new(),
            swatches: SWATCHES.map(|(label, colour)| (label.to_owned(), colour)).into(),
            out_of_reach: Some(PALE_GREY),
            rules,
        };
        // Each ramp has its least value, and the gap between its values if they are whole.
        let ramps: &[(&str, &[Rgb], f64, Option<f64>)] = match view.value {
            Quantity::Plies => &[
                ("First player wins: picks to the end", WINS, 1.0, Some(2.0)),
                ("First player loses: picks to the end", LOSSES, 2.0, Some(2.0)),
            ],
            Quantity::Grundy => &[("First player wins: Grundy value", WINS, 1.0, Some(1.0))],
            Quantity::RandomWin => &[("The first player's chance", CHANCES, 0.0, None)],
            Quantity::Advantage => &[("Share of first picks that win", WINS, 0.0, None)],
            Quantity::Outcome | Quantity::Reuse | Quantity::Laws => &[],
        };
        for (at, &(caption, colours, low, gap)) in ramps.iter().enumerate() {
            let high =
                gap.map_or(1.0, |_| values.range_on(at).map_or(low, |[_, high]| high.max(low)));
            let (caption, steps) = (caption.to_owned(), gap.map(|gap| [low, gap]));
            values.ramps.push(Ramp {
                caption,
                colours,
                ends: [low, high],
                steps,
                is_diverging: false,
            });
        }
        Ok(values)
    }
}

fn paint_of(value: Quantity, table: &Table, row: &Row) -> Paint {
    let lost = usize::from(row.outcome == Outcome::Loss);
    let on_ramp = |number: Option<u32>, ramp| {
        number.map_or(Paint::Flat(NOT_KNOWN + lost), |number| Paint::OnRamp(ramp, number.into()))
    };
    Paint::Flat(match value {
        _ if row.outcome == Outcome::Draw => OUT_OF_REACH,
        Quantity::RandomWin => return Paint::OnRamp(0, row.random_win.unwrap_or(0.0)),
        Quantity::Plies | Quantity::Grundy | Quantity::Laws if row.t == 0 => NO_PICK,
        Quantity::Plies => return on_ramp(row.plies, lost),
        Quantity::Reuse => {
            AGAINST_REUSE + lost + 2 * usize::from(row.t > 0 && row.t.is_multiple_of(row.m + 1))
        }
        Quantity::Laws => row.law(table.rules()).map_or(OPEN, |law| 2 * law.idea as usize) + lost,
        Quantity::Outcome => DECIDED + lost,
        Quantity::Advantage | Quantity::Grundy if row.outcome == Outcome::Loss => DECIDED + lost,
        Quantity::Advantage if row.winning_moves.len() == 1 => ONE_OPENING,
        Quantity::Advantage => return Paint::OnRamp(0, row.advantage),
        Quantity::Grundy => return on_ramp(row.grundy, 0),
    })
}

fn label_of(value: Quantity, table: &Table, row: &Row) -> String {
    let label = match value {
        _ if row.outcome == Outcome::Draw => None,
        Quantity::Outcome | Quantity::Reuse => Some(row.outcome.to_string()),
        Quantity::Advantage => Some(rounded(row.advantage, 1.0)),
        Quantity::RandomWin => row.random_win.map(|chance| rounded(chance, 1.0)),
        Quantity::Plies => row.plies.map(|plies| plies.to_string()),
        Quantity::Grundy => row.grundy.map(|grundy| grundy.to_string()),
        Quantity::Laws => row.law(table.rules()).map(|law| law.name.to_owned()),
    };
    label.unwrap_or_default()
}

#[test]
fn in_grey_every_win_is_clearly_lighter_than_every_loss() {
    use strum::VariantArray;

    let table = Table::frontier();
    for &value in Quantity::VARIANTS.iter().filter(|&&it| it != Quantity::RandomWin) {
        let view = View { value, t: "1..".parse().unwrap(), ..View::default() };
        let values = Values::of(&table, &view).unwrap();
        let (colours, _) = values.paint(&view).unwrap();
        let shades = |outcome| {
            let is_alike =
                |cell: &PaintedGame| table.get(cell.m, cell.t).unwrap().outcome == outcome;
            let alike = values.cells.iter().zip(&colours).filter(|(cell, _)| is_alike(cell));
            Vec::from_iter(alike.map(|(_, colour)| colour.lightness()))
        };
        let darkest_win = shades(Outcome::Win).into_iter().fold(f64::MAX, f64::min);
        assert!(shades(Outcome::Loss).iter().all(|loss| loss + 10.0 < darkest_win), "{value}");
    }
    assert!(CHANCES.iter().map(|it| it.lightness()).is_sorted());
}
