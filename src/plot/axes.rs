//! Where cells lie in the picture, and the axes around them.

use std::ops::Range;

use plotters::coord::{ranged1d::Ranged, types::RangedCoordi64};
use plotters_backend::text_anchor::HPos;

use super::{Figure, XAxis, label::Label, palette::Rgb};

pub(super) const LINE: Rgb = Rgb(0x44, 0x44, 0x44);
pub(super) const LEFT: i32 = 104;
/// The height of the ticks and the caption under the cells.
pub(super) const BELOW: i32 = 80;
const WIDTH: f64 = 1400.0;
/// Past this many columns, several share a pixel.
const MAX_WIDTH: f64 = 4000.0;
const TICK_SIZE: f32 = 19.0;
const CAPTION: Label = Label::new(22.0, HPos::Center);

pub(super) struct Axes {
    kind: XAxis,
    x: Range<f64>,
    pixels_per_unit: f64,
    /// The M of each row, from the bottom up.
    ms: Vec<u32>,
    row_height: f64,
    /// Where the cells begin.
    top: i32,
}

impl Axes {
    /// Lays out the axes. `area` is the width and height of all the cells together, if the size is
    /// given. Otherwise they have at least the `needed` pixels for a unit, and for a row.
    pub fn new(
        kind: XAxis,
        x: Range<f64>,
        ms: Vec<u32>,
        top: i32,
        area: Option<(i32, i32)>,
        needed: Option<(f64, f64)>,
    ) -> Self {
        let span = x.end - x.start;
        if let Some((width, height)) = area {
            let (pixels_per_unit, row_height) =
                (f64::from(width) / span, f64::from(height) / ms.len() as f64);
            return Self { kind, x, pixels_per_unit, ms, row_height, top };
        }
        let pixels_per_unit = match kind {
            XAxis::Rounds => WIDTH / span,
            // A whole number of pixels, so that all cells are equally wide.
            _ => (WIDTH / span).round().clamp(1.0, 160.0).min(MAX_WIDTH / span),
        };
        // Many rows make a taller picture, so that single cells still show.
        let least_row_height = (1000 / ms.len() as i32).clamp(1, 6);
        let row_height = f64::from((640 / ms.len() as i32).clamp(least_row_height, 72));
        let (width, height) = needed.unwrap_or_default();
        Self {
            kind,
            x,
            pixels_per_unit: pixels_per_unit.max(width),
            ms,
            row_height: row_height.max(height),
            top,
        }
    }

    /// How much it has of the pixels that are needed for a unit and for a row, up to all of them.
    pub fn share_of(&self, (width, height): (f64, f64)) -> f64 {
        (self.pixels_per_unit / width).min(self.row_height / height).min(1.0)
    }

    pub fn bottom(&self) -> i32 {
        self.y(self.ms.len()).round() as i32
    }

    pub fn x(&self, x: f64) -> f64 {
        f64::from(LEFT) + (x - self.x.start) * self.pixels_per_unit
    }

    pub fn row(&self, m: u32) -> Range<f64> {
        let above = self.ms.len() - 1 - self.ms.partition_point(|&below| below < m);
        self.y(above)..self.y(above + 1)
    }

    fn y(&self, rows_above: usize) -> f64 {
        f64::from(self.top) + self.row_height * rows_above as f64
    }

    pub fn right(&self) -> i32 {
        self.x(self.x.end).round() as i32
    }

    /// Whether cells are large enough to be divided by lines.
    pub fn has_large_cells(&self) -> bool {
        self.kind != XAxis::Rounds && self.pixels_per_unit >= 12.0 && self.row_height >= 4.0
    }

    /// Draws the axes, and returns the y at which they end.
    pub fn draw(&self, figure: &mut Figure) -> i32 {
        let bottom = self.bottom();
        frame(figure, LEFT..self.right(), self.top..bottom);
        for tick in self.x_ticks() {
            let x = self.x(tick as f64).round() as i32;
            figure.fill(x..x + 1, bottom..bottom + 8, LINE);
            figure.write(tick.to_string(), Label::new(TICK_SIZE, HPos::Center), (x, bottom + 24));
        }
        figure.write(self.kind.label(), CAPTION, (LEFT.midpoint(self.right()), bottom + 60));

        // Counted from the top, so that the largest M is always named.
        for &m in self.ms.iter().rev().step_by((26.0 / self.row_height).ceil() as usize) {
            let y = (self.row(m).start + self.row_height / 2.0) as i32;
            figure.fill(LEFT - 8..LEFT, y..y + 1, LINE);
            figure.write(m.to_string(), Label::new(TICK_SIZE, HPos::Right), (LEFT - 14, y));
        }
        figure.write(
            "Pool size M",
            Label { upright: false, ..CAPTION },
            (32, self.top.midpoint(bottom)),
        );
        bottom + BELOW
    }

    fn x_ticks(&self) -> Vec<i64> {
        let (first, last) = (self.x.start.ceil() as i64, self.x.end.floor() as i64);
        if last - first < 22 || self.pixels_per_unit >= 56.0 {
            return (first..=last).collect();
        }
        RangedCoordi64::from(first..last).key_points(16.max((self.right() - LEFT) as usize / 90))
    }
}

/// A line just outside a box.
pub(super) fn frame(figure: &mut Figure, x: Range<i32>, y: Range<i32>) {
    figure.fill(x.start - 1..x.end + 1, y.start - 1..y.start, LINE);
    figure.fill(x.start - 1..x.end + 1, y.end..y.end + 1, LINE);
    figure.fill(x.start - 1..x.start, y.clone(), LINE);
    figure.fill(x.end..x.end + 1, y, LINE);
}
