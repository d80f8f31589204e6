//! The row of swatches and colour bars under a heatmap.

use std::ops::Range;

use plotters_backend::text_anchor::HPos;

use super::{
    Figure,
    axes::{LINE, frame},
    label::Label,
    palette::LegendEntry,
};

const TEXT: Label = Label::new(19.0, HPos::Left);
const TICK: Label = Label::new(17.0, HPos::Center);
const SWATCH: i32 = 22;
const BAR_WIDTH: i32 = 360;
const GAP: i32 = 40;

/// Draws the keys from `top` down, in as many lines as they need. Returns where they end.
pub(super) fn draw(figure: &mut Figure, keys: &[LegendEntry], x: Range<i32>, top: i32) -> i32 {
    // A bar has its caption above it and its ticks below.
    let padding = if keys.iter().any(|key| key.ends.is_some()) { 32 } else { 6 };
    let (mut left, mut y) = (x.start, top + padding);
    for key in keys {
        let width = width(key);
        if left + width > x.end {
            (left, y) = (x.start, y + SWATCH + 2 * padding);
        }
        let (colours, length) = (&key.colours, if key.ends.is_some() { BAR_WIDTH } else { SWATCH });
        let edge = |step: usize| left + length * step as i32 / colours.len() as i32;
        for (step, &colour) in colours.iter().enumerate() {
            figure.fill(edge(step)..edge(step + 1), y..y + SWATCH, colour);
        }
        frame(figure, left..left + length, y..y + SWATCH);
        let place =
            if key.ends.is_some() { (left, y - 18) } else { (left + SWATCH + 10, y + SWATCH / 2) };
        figure.write(&key.label, TEXT, place);
        for (share, value) in &key.ticks {
            let x = left + (share * f64::from(BAR_WIDTH)) as i32;
            figure.fill(x..x + 1, y + SWATCH..y + SWATCH + 5, LINE);
            figure.write(value, TICK, (x, y + SWATCH + 18));
        }
        left += width + GAP;
    }
    y + SWATCH + padding
}

pub(super) fn widest(keys: &[LegendEntry]) -> i32 {
    keys.iter().map(width).fold(BAR_WIDTH, i32::max)
}

fn width(key: &LegendEntry) -> i32 {
    let text = TEXT.width(&key.label);
    if key.ends.is_some() { text.max(BAR_WIDTH) } else { SWATCH + 10 + text }
}
