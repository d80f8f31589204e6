//! The row of swatches and colour bars under a heatmap.

use std::ops::Range;

use plotters_backend::text_anchor::HPos;

use super::{
    Figure,
    axes::{INK, frame},
    label::Label,
    palette::{Key, Scale, Swatch},
};

const TEXT: Label = Label::new(19.0, HPos::Left);
const TICK: Label = Label::new(17.0, HPos::Center);
const SWATCH: i32 = 22;
pub(super) const BAR_WIDTH: i32 = 360;
const GAP: i32 = 40;

/// Draws the keys from `top` down, in as many lines as they need. Returns where they end.
pub(super) fn draw(figure: &mut Figure, keys: &[Key], x: Range<i32>, top: i32) -> i32 {
    // A bar has its caption above it and its ticks below.
    let padding = if keys.iter().any(|key| matches!(key, Key::Bar(_))) { 32 } else { 6 };
    let (mut left, mut y) = (x.start, top + padding);
    for key in keys {
        let width = match key {
            Key::Swatch(Swatch(text, _)) => SWATCH + 10 + TEXT.width(text),
            Key::Bar(_) => BAR_WIDTH,
        };
        if left + width > x.end {
            (left, y) = (x.start, y + SWATCH + 2 * padding);
        }
        match key {
            Key::Swatch(Swatch(text, colour)) => {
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
    let colours = scale.colours();
    let edge = |step: usize| left + BAR_WIDTH * step as i32 / colours.len() as i32;
    for (step, &colour) in colours.iter().enumerate() {
        figure.fill(edge(step)..edge(step + 1), y..y + SWATCH, colour);
    }
    frame(figure, left..left + BAR_WIDTH, y..y + SWATCH);
    figure.write(scale.caption, TEXT, (left, y - 18));
    for (share, value) in scale.ticks() {
        let x = left + (share * f64::from(BAR_WIDTH)) as i32;
        figure.fill(x..x + 1, y + SWATCH..y + SWATCH + 5, INK);
        figure.write(value.to_string(), TICK, (x, y + SWATCH + 18));
    }
}
