//! Colours, and the legend that explains them. The plots and the explorer both take them from here.
//!
//! In every view each win is lighter than each loss, so that the two stay apart in grey print and
//! for colour-blind readers.

use super::view::Quantity;
use crate::{
    game::{Outcome, Rules},
    laws::Ruling,
    table::Row,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rgb(pub u8, pub u8, pub u8);

impl std::fmt::Display for Rgb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", u32::from_be_bytes([0, self.0, self.1, self.2]))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Swatch(pub &'static str, pub Rgb);

macro_rules! proved {
    ($idea:literal, $win:literal, $loss:literal) => {
        [
            Swatch(concat!("Proved: ", $idea, ", win"), rgb($win)),
            Swatch(concat!("Proved: ", $idea, ", loss"), rgb($loss)),
        ]
    };
}

const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb(red, green, blue)
}

const BLUE: Rgb = Rgb(0x6a, 0xa9, 0xd8);
const ORANGE: Rgb = Rgb(0xa8, 0x32, 0x00);
const RUST: Rgb = Rgb(0x86, 0x24, 0x00);
const NAVY: Rgb = Rgb(0x0b, 0x25, 0x52);
const GREY: Rgb = Rgb(0x8c, 0x8c, 0x8c);

const WIN: Swatch = Swatch("First player wins", BLUE);
const ONE_OPENING: Swatch = Swatch("Only one first pick wins", Rgb(0xfa, 0xd6, 0x3c));
const LOSS: Swatch = Swatch("First player loses", RUST);
const WIN_NOT_KNOWN: Swatch = Swatch("Win, value not known", Rgb(0xe9, 0xcf, 0xf0));
const LOSS_NOT_KNOWN: Swatch = Swatch("Loss, value not known", Rgb(0x5b, 0x3f, 0x8f));
const WIN_IN_BOTH: Swatch = Swatch("Win in both", BLUE);
const LOSS_IN_BOTH: Swatch = Swatch("Loss in both", NAVY);
const LOSS_WITHOUT_REUSE: Swatch = Swatch("Loss only without reuse", ORANGE);
const LOSS_WITH_REUSE: Swatch = Swatch("Loss only with reuse", Rgb(0xf4, 0xc7, 0xe4));
/// For each idea of a proof, a light colour for its wins and a dark one for its losses.
const PROVED: [[Swatch; 2]; 5] = [
    proved!("short game", 0xa6e1f0, 0x006b7d),
    proved!("pairs", 0x8fa8e8, 0x0b2552),
    proved!("small slack", 0xa3dd9c, 0x1c6b2a),
    proved!("halving", 0xf4b6d8, 0xa01a6e),
    proved!("nested pairs", 0xc9b3e6, 0x5b2f9c),
];
const OPEN_WIN: Swatch = Swatch("Open: first player wins", Rgb(0xff, 0xf1, 0xd0));
const OPEN_LOSS: Swatch = Swatch("Open: first player loses", Rgb(0xb5, 0x47, 0x0b));
const NO_PICK: Swatch = Swatch("T = 0: over before any pick", GREY);
pub(super) const NO_CELL: Swatch = Swatch("No cell", Rgb(0xff, 0xff, 0xff));
pub(super) const OUT_OF_REACH: Swatch = Swatch("Target out of reach", Rgb(0xe6, 0xe6, 0xe6));

/// Ramps, by colours at equal steps.
const WINS: &[Rgb] = &[rgb(0xd4efb0), rgb(0x86d6bb), rgb(0x4cb3d9), rgb(0x5a8ae6)];
const LOSSES: &[Rgb] = &[rgb(0xb5470b), rgb(0x8a2410), rgb(0x520f1e), rgb(0x1c0512)];
const CHANCES: &[Rgb] =
    &[rgb(0x2e0810), rgb(0xa8400c), rgb(0xb99d9a), rgb(0x9ad8f7), rgb(0xeafcff)];

/// The single colours, in the order in which a legend lists them after those of the laws.
const SWATCHES: [Swatch; 13] = [
    WIN,
    ONE_OPENING,
    LOSS,
    WIN_NOT_KNOWN,
    LOSS_NOT_KNOWN,
    WIN_IN_BOTH,
    LOSS_IN_BOTH,
    LOSS_WITHOUT_REUSE,
    LOSS_WITH_REUSE,
    OPEN_WIN,
    OPEN_LOSS,
    NO_PICK,
    OUT_OF_REACH,
];

#[derive(Debug)]
pub(crate) enum Key {
    Swatch(Swatch),
    Bar(Scale),
}

/// A ramp over the values from `low` to `high`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub caption: &'static str,
    low: f64,
    high: f64,
    /// The gap between values, where they are whole numbers.
    step: Option<f64>,
    ramp: &'static [Rgb],
}

impl Scale {
    fn colour(&self, value: f64) -> Rgb {
        let share =
            if self.high > self.low { (value - self.low) / (self.high - self.low) } else { 0.5 };
        let place = share.clamp(0.0, 1.0) * (self.ramp.len() - 1) as f64;
        let [from, to] = [place.floor(), place.ceil()].map(|at| self.ramp[at as usize]);
        let mix = |a: u8, b: u8| {
            (f64::from(a) + (f64::from(b) - f64::from(a)) * place.fract()).round() as u8
        };
        Rgb(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
    }

    fn values(&self) -> Vec<f64> {
        const SMOOTH_STEPS: u32 = 120;
        let range = self.high - self.low;
        let steps = self.step.map_or(SMOOTH_STEPS, |step| (range / step) as u32);
        (0..=steps)
            .map(|step| self.low + range * f64::from(step) / f64::from(steps.max(1)))
            .collect()
    }

    /// The colours of a bar's equal steps.
    pub fn colours(&self) -> Vec<Rgb> {
        self.values().into_iter().map(|value| self.colour(value)).collect()
    }

    /// The values to write under a bar, each with its share of the way along.
    pub fn ticks(&self) -> Vec<(f64, f64)> {
        let values = self.values();
        let middle =
            |(at, value): (usize, &f64)| ((at as f64 + 0.5) / values.len() as f64, value.round());
        match self.step {
            Some(_) => {
                values.iter().enumerate().step_by(values.len().div_ceil(10)).map(middle).collect()
            }
            None => [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (share, share)).into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Flat(Swatch),
    OnWins(f64),
    OnLosses(f64),
}

/// The colour of each of some rows, and a key to every colour that is used.
pub(crate) fn paint(value: Quantity, rules: &Rules, rows: &[&Row]) -> (Vec<Rgb>, Vec<Key>) {
    let paints: Vec<Paint> = rows.iter().map(|row| paint_of(value, rules, row)).collect();
    let scale = |caption, ramp, low: f64, step: Option<f64>, used: fn(&Paint) -> Option<f64>| {
        let highest = paints.iter().filter_map(used).reduce(f64::max)?;
        Some(Scale { caption, low, high: step.map_or(1.0, |_| highest.max(low)), step, ramp })
    };
    let on_wins =
        |paint: &Paint| if let Paint::OnWins(value) = *paint { Some(value) } else { None };
    let on_losses =
        |paint: &Paint| if let Paint::OnLosses(value) = *paint { Some(value) } else { None };
    let wins = match value {
        Quantity::Plies => {
            scale("First player wins: picks to the end", WINS, 1.0, Some(2.0), on_wins)
        }
        Quantity::Grundy => scale("First player wins: Grundy value", WINS, 1.0, Some(1.0), on_wins),
        Quantity::RandomWin => scale("The first player's chance", CHANCES, 0.0, None, on_wins),
        Quantity::Advantage => scale("Share of first picks that win", WINS, 0.0, None, on_wins),
        Quantity::Outcome | Quantity::Reuse | Quantity::Laws => None,
    };
    let losses = scale("First player loses: picks to the end", LOSSES, 2.0, Some(2.0), on_losses);
    let colour = |paint: &Paint| match *paint {
        Paint::Flat(Swatch(_, colour)) => colour,
        Paint::OnWins(value) => wins.map_or(GREY, |scale| scale.colour(value)),
        Paint::OnLosses(value) => losses.map_or(GREY, |scale| scale.colour(value)),
    };
    let swatches = PROVED
        .into_iter()
        .flatten()
        .chain(SWATCHES)
        .filter(|&swatch| paints.contains(&Paint::Flat(swatch)));
    let keys = [wins, losses].into_iter().flatten().map(Key::Bar).chain(swatches.map(Key::Swatch));
    (paints.iter().map(colour).collect(), keys.collect())
}

fn paint_of(value: Quantity, rules: &Rules, row: &Row) -> Paint {
    let (wins, by_one_opening) = (row.outcome == Outcome::Win, row.winning_moves.len() == 1);
    Paint::Flat(match value {
        _ if row.outcome == Outcome::Draw => OUT_OF_REACH,
        Quantity::RandomWin => return Paint::OnWins(row.random_win.unwrap_or(0.0)),
        Quantity::Plies | Quantity::Grundy | Quantity::Laws if row.t == 0 => NO_PICK,
        Quantity::Plies => match (row.plies, wins) {
            (Some(plies), true) => return Paint::OnWins(plies.into()),
            (Some(plies), false) => return Paint::OnLosses(plies.into()),
            (None, true) => WIN_NOT_KNOWN,
            (None, false) => LOSS_NOT_KNOWN,
        },
        Quantity::Reuse => match (wins, row.t > 0 && row.t.is_multiple_of(row.m + 1)) {
            (true, false) => WIN_IN_BOTH,
            (false, true) => LOSS_IN_BOTH,
            (false, false) => LOSS_WITHOUT_REUSE,
            (true, true) => LOSS_WITH_REUSE,
        },
        Quantity::Laws => {
            match Ruling::of(&rules.start(row.m, row.t)).map(|ruling| ruling.law.idea) {
                Some(idea) => PROVED[idea as usize][usize::from(!wins)],
                None if wins => OPEN_WIN,
                None => OPEN_LOSS,
            }
        }
        Quantity::Outcome | Quantity::Advantage | Quantity::Grundy if !wins => LOSS,
        Quantity::Outcome | Quantity::Advantage if by_one_opening => ONE_OPENING,
        Quantity::Outcome => WIN,
        Quantity::Advantage => return Paint::OnWins(row.advantage),
        Quantity::Grundy => match row.grundy {
            Some(grundy) => return Paint::OnWins(grundy.into()),
            None => WIN_NOT_KNOWN,
        },
    })
}

#[cfg(feature = "serde")]
mod json {
    use serde::{Serialize, Serializer};

    use super::{Key, Rgb, Swatch};

    impl Serialize for Rgb {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self)
        }
    }

    /// Writes a swatch as a ramp of one colour, with no ticks and no ends.
    impl Serialize for Key {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            #[derive(Serialize)]
            struct Entry {
                label: &'static str,
                colours: Vec<Rgb>,
                ticks: Vec<(f64, f64)>,
                ends: Option<[f64; 2]>,
            }
            match *self {
                Self::Swatch(Swatch(label, colour)) => {
                    Entry { label, colours: vec![colour], ticks: Vec::new(), ends: None }
                }
                Self::Bar(scale) => Entry {
                    label: scale.caption,
                    colours: scale.colours(),
                    ticks: scale.ticks(),
                    ends: Some([scale.low, scale.high]),
                },
            }
            .serialize(serializer)
        }
    }
}

#[test]
fn in_grey_every_win_is_clearly_lighter_than_every_loss() {
    use strum::VariantArray;

    let lightness = |Rgb(red, green, blue)| {
        let parts = [(red, 0.2126), (green, 0.7152), (blue, 0.0722)];
        let light: f64 =
            parts.map(|(it, weight)| weight * (f64::from(it) / 255.0).powf(2.2)).iter().sum();
        116.0 * light.cbrt() - 16.0
    };
    let table = crate::Table::frontier();
    let rows = Vec::from_iter(table.rows().iter().filter(|row| row.is_playable()));
    for &value in Quantity::VARIANTS.iter().filter(|&&it| it != Quantity::RandomWin) {
        let (colours, _) = paint(value, table.rules(), &rows);
        let shades = |outcome| {
            let alike = rows.iter().zip(&colours).filter(move |(row, _)| row.outcome == outcome);
            alike.map(|(_, &colour)| lightness(colour))
        };
        let darkest_win = shades(Outcome::Win).fold(f64::MAX, f64::min);
        assert!(shades(Outcome::Loss).all(|loss| loss + 10.0 < darkest_win), "{value}");
    }
    assert!(CHANCES.iter().map(|&it| lightness(it)).is_sorted());
}
