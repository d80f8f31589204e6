//! The row of swatches and colour bars under a heatmap.

use std::ops::Range;

use plotters_backend::text_anchor::HPos;

use super::{
    Figure,
    axes::{INK, frame},
    label::Label,
    palette::{Key, Scale},
};

const TEXT: Label = Label::new(19.0, HPos::Left);
const TICK: Label = Label::new(17.0, HPos::Center);
const SWATCH: i32 = 22;
const BAR_WIDTH: i32 = 360;
const GAP: i32 = 40;

/// Draws the keys from `top` down, in as many lines as they need. Returns where they end.
pub(super) fn draw(figure: &mut Figure, keys: &[Key], x: Range<i32>, top: i32) -> i32 {
    // A bar has its caption above it and its ticks below.
    let padding = if keys.iter().any(|key| matches!(key, Key::Bar(_))) { 32 } else { 6 };
    let (mut left, mut y) = (x.start, top + padding);
    for key in keys {
        let width = match key {
            Key::Swatch(text, _) => SWATCH + 10 + TEXT.width(text),
            Key::Bar(_) => BAR_WIDTH,
        };
        if left + width > x.end {
            (left, y) = (x.start, y + SWATCH + 2 * padding);
        }
        match key {
            Key::Swatch(text, colour) => {
                figure.fill(left..left + SWATCH, y..y + SWATCH, *colour);
                frame(figure, left..left + SWATCH, y..y + SWATCH);
                figure.write(*text, TEXT, (left + SWATCH + 10, y + SWATCH / 2));
            }
            Key::Bar(scale) => bar(figure, scale, left, y),
        }
        left += width + GAP;
    }
    y + SWATCH + padding
}

fn bar(figure: &mut Figure, scale: &Scale, left: i32, y: i32) {
    let range = scale.high - scale.low;
    let steps = scale.step.map_or(BAR_WIDTH / 2, |step| (range / step) as i32 + 1);
    let value = |step: i32| scale.low + range * f64::from(step) / f64::from((steps - 1).max(1));
    let edge = |step: i32| left + BAR_WIDTH * step / steps;
    for step in 0..steps {
        figure.fill(edge(step)..edge(step + 1), y..y + SWATCH, scale.colour(value(step)));
    }
    frame(figure, left..left + BAR_WIDTH, y..y + SWATCH);
    figure.write(scale.caption, TEXT, (left, y - 18));

    let ticks: Vec<(i32, f64)> = match scale.step {
        Some(_) => {
            let labelled = (0..steps).step_by((steps as usize).div_ceil(10));
            labelled
                .map(|step| (edge(step).midpoint(edge(step + 1)), value(step).round()))
                .collect()
        }
        None => (0..=4)
            .map(|quarter| (left + BAR_WIDTH * quarter / 4, f64::from(quarter) / 4.0))
            .collect(),
    };
    for (x, value) in ticks {
        figure.fill(x..x + 1, y + SWATCH..y + SWATCH + 5, INK);
        figure.write(value.to_string(), TICK, (x, y + SWATCH + 18));
    }
}
