//! Colours, and the legend that explains them.
//!
//! Wins are blue and losses orange, and the classes also differ in lightness, so that they stay
//! apart for colour-blind readers and in grey print.

use plotters::style::RGBColor;

use super::Value;
use crate::{game::Outcome, table::Row};

const LOSS: RGBColor = RGBColor(0xb8, 0x3a, 0x00);
const WIN: RGBColor = RGBColor(0x7f, 0xb8, 0xe0);
const ONLY_MOVE: RGBColor = RGBColor(0x0b, 0x25, 0x52);
const UNREACHABLE: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
const ACCENT: RGBColor = RGBColor(0xf5, 0xc7, 0x10);
const NO_VALUE: RGBColor = RGBColor(0x8c, 0x8c, 0x8c);

pub(super) enum Key {
    Swatch(&'static str, RGBColor),
    Bar(Scale),
}

/// A stretch of a colour map, over the values from `low` to `high`.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub caption: &'static str,
    pub low: f64,
    pub high: f64,
    /// The gap between values, where they are whole numbers.
    pub step: Option<f64>,
    map: colorous::Gradient,
    /// The palest end of a map is too close to the grey of a draw.
    palest: f64,
}

impl Scale {
    pub fn colour(&self, value: f64) -> RGBColor {
        let share =
            if self.high > self.low { (value - self.low) / (self.high - self.low) } else { 0.5 };
        let colour = self.map.eval_continuous(self.palest + (1.0 - self.palest) * share);
        RGBColor(colour.r, colour.g, colour.b)
    }
}

pub(super) struct Palette {
    value: Value,
    wins: Scale,
    losses: Scale,
}

impl Palette {
    pub fn new(value: Value, rows: &[&Row]) -> Self {
        let scale = |caption, map, low: f64, step, value: &dyn Fn(&Row) -> Option<u32>| {
            let high =
                rows.iter().filter_map(|row| value(row)).max().map_or(1.0, f64::from).max(low);
            Scale { caption, low, high, step, map, palest: 0.3 }
        };
        let plies_of = |outcome| move |row: &Row| row.plies.filter(|_| row.outcome == outcome);
        let share = |caption, map| scale(caption, map, 0.0, None, &|_| None);
        let wins = match value {
            Value::Plies => scale(
                "Win: picks to the end",
                colorous::BLUES,
                1.0,
                Some(2.0),
                &plies_of(Outcome::Win),
            ),
            Value::Grundy => {
                scale("Win: Grundy value", colorous::YELLOW_GREEN_BLUE, 1.0, Some(1.0), &|row| {
                    row.grundy
                })
            }
            Value::RandomWin => Scale {
                palest: 0.0,
                ..share("The first player's chance", colorous::RED_YELLOW_BLUE)
            },
            _ => share("Share of first picks that win", colorous::BLUES),
        };
        let losses = scale(
            "Loss: picks to the end",
            colorous::ORANGES,
            2.0,
            Some(2.0),
            &plies_of(Outcome::Loss),
        );
        Self { value, wins, losses }
    }

    pub fn title(&self) -> &'static str {
        match self.value {
            Value::Outcome => "Can the first player force a win?",
            Value::Advantage => "First-player advantage",
            Value::Plies => "Length of the game under perfect play",
            Value::RandomWin => "The first player's chance under random play",
            Value::Grundy => "Sprague-Grundy values",
            Value::Reuse => "Where the outcome changes if numbers may be reused",
        }
    }

    pub fn colour(&self, row: &Row) -> RGBColor {
        let (wins, only_move) = (row.outcome == Outcome::Win, row.winning_moves.len() == 1);
        let plies = f64::from(row.plies.unwrap_or(0));
        match self.value {
            _ if row.outcome == Outcome::Draw => self.unreachable(),
            Value::RandomWin => self.wins.colour(row.random_win.unwrap_or(0.0)),
            Value::Plies | Value::Grundy if row.t == 0 => NO_VALUE,
            Value::Plies => if wins { self.wins } else { self.losses }.colour(plies),
            Value::Reuse => match (wins, row.t > 0 && row.t.is_multiple_of(row.m + 1)) {
                (true, false) => WIN,
                (false, true) => ONLY_MOVE,
                (false, false) => LOSS,
                (true, true) => ACCENT,
            },
            _ if !wins => LOSS,
            Value::Outcome if only_move => ONLY_MOVE,
            Value::Outcome => WIN,
            Value::Advantage if only_move => ACCENT,
            Value::Advantage => self.wins.colour(row.advantage),
            Value::Grundy => self.wins.colour(row.grundy.unwrap_or(1).into()),
        }
    }

    fn unreachable(&self) -> RGBColor {
        // Most chances are near a half, where that map is as pale as the usual grey.
        if self.value == Value::RandomWin { NO_VALUE } else { UNREACHABLE }
    }

    pub fn keys(&self) -> Vec<Key> {
        use Key::{Bar, Swatch};
        let mut keys = match self.value {
            Value::Outcome => vec![
                Swatch("Win", WIN),
                Swatch("Win by a single move", ONLY_MOVE),
                Swatch("Loss", LOSS),
            ],
            Value::Advantage => {
                vec![Bar(self.wins), Swatch("Win by a single move", ACCENT), Swatch("Loss", LOSS)]
            }
            Value::Plies => vec![Bar(self.wins), Bar(self.losses), Swatch("T = 0", NO_VALUE)],
            Value::RandomWin => vec![Bar(self.wins)],
            Value::Grundy => {
                vec![Bar(self.wins), Swatch("Loss (0)", LOSS), Swatch("T = 0", NO_VALUE)]
            }
            Value::Reuse => vec![
                Swatch("Win in both", WIN),
                Swatch("Loss in both", ONLY_MOVE),
                Swatch("Loss only without reuse", LOSS),
                Swatch("Loss only with reuse", ACCENT),
            ],
        };
        keys.push(Swatch("Target out of reach", self.unreachable()));
        keys
    }
}
