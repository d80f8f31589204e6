//! Where cells lie in the picture, and the axes around them.

use std::ops::Range;

use plotters::{
    coord::{ranged1d::Ranged, types::RangedCoordi64},
    style::RGBColor,
};
use plotters_backend::text_anchor::HPos;

use super::{Figure, XAxis, label::Label};

pub(super) const INK: RGBColor = RGBColor(0x44, 0x44, 0x44);
pub(super) const LEFT: i32 = 104;
const TOP: i32 = 108;
const WIDTH: f64 = 1400.0;
/// Past this many columns, several share a pixel.
const MAX_WIDTH: f64 = 4000.0;
const TICK_SIZE: f32 = 19.0;
const CAPTION: Label = Label::new(22.0, HPos::Center);

pub(super) struct Axes {
    kind: XAxis,
    x: Range<f64>,
    pixels_per_unit: f64,
    /// One row each, from the bottom up.
    ms: Vec<u32>,
    row_height: i32,
}

impl Axes {
    pub fn new(kind: XAxis, x: Range<f64>, ms: Vec<u32>) -> Self {
        let span = x.end - x.start;
        let pixels_per_unit = match kind {
            XAxis::Rounds => WIDTH / span,
            // A whole number of pixels, so that all cells are equally wide.
            _ => (WIDTH / span).round().clamp(1.0, 160.0).min(MAX_WIDTH / span),
        };
        let row_height = (640 / ms.len() as i32).clamp(4, 72);
        Self { kind, x, pixels_per_unit, ms, row_height }
    }

    pub fn x_pixel(&self, x: f64) -> i32 {
        LEFT + ((x.clamp(self.x.start, self.x.end) - self.x.start) * self.pixels_per_unit).round()
            as i32
    }

    pub fn row_pixels(&self, m: u32) -> Range<i32> {
        let top = TOP
            + self.row_height
                * (self.ms.len() - 1 - self.ms.partition_point(|&below| below < m)) as i32;
        top..top + self.row_height
    }

    pub fn right(&self) -> i32 {
        self.x_pixel(self.x.end)
    }

    /// Whether cells are large enough to be parted by lines.
    pub fn has_large_cells(&self) -> bool {
        self.kind != XAxis::Rounds && self.pixels_per_unit >= 12.0
    }

    /// Returns where the drawing ends at the bottom.
    pub fn draw(&self, figure: &mut Figure) -> i32 {
        let bottom = TOP + self.row_height * self.ms.len() as i32;
        frame(figure, LEFT..self.right(), TOP..bottom);
        for tick in self.x_ticks() {
            let x = self.x_pixel(tick as f64);
            figure.fill(x..x + 1, bottom..bottom + 8, INK);
            figure.write(tick.to_string(), Label::new(TICK_SIZE, HPos::Center), (x, bottom + 24));
        }
        figure.write(self.kind.label(), CAPTION, (LEFT.midpoint(self.right()), bottom + 60));

        // Counted from the top, so that the largest M is always named.
        for &m in self.ms.iter().rev().step_by(26usize.div_ceil(self.row_height as usize)) {
            let y = self.row_pixels(m).start + self.row_height / 2;
            figure.fill(LEFT - 8..LEFT, y..y + 1, INK);
            figure.write(m.to_string(), Label::new(TICK_SIZE, HPos::Right), (LEFT - 14, y));
        }
        figure.write(
            "Pool size M",
            Label { upright: false, ..CAPTION },
            (32, TOP.midpoint(bottom)),
        );
        bottom + 80
    }

    fn x_ticks(&self) -> Vec<i64> {
        let (first, last) = (self.x.start.ceil() as i64, self.x.end.floor() as i64);
        if last - first < 22 {
            return (first..=last).collect();
        }
        RangedCoordi64::from(first..last).key_points(16usize)
    }
}

/// A line just outside a box.
pub(super) fn frame(figure: &mut Figure, x: Range<i32>, y: Range<i32>) {
    figure.fill(x.start - 1..x.end + 1, y.start - 1..y.start, INK);
    figure.fill(x.start - 1..x.end + 1, y.end..y.end + 1, INK);
    figure.fill(x.start - 1..x.start, y.clone(), INK);
    figure.fill(x.end..x.end + 1, y, INK);
}
