//! The cells of a figure, at their true places. They need not lie on whole pixels.

use std::{fmt::Write, ops::Range};

use super::palette::Rgb;

/// Stretches of one colour, row by row. None overlaps another.
#[derive(Default)]
pub(super) struct Patches(Vec<(Range<f64>, Range<f64>, Rgb)>);

impl Patches {
    pub fn fill(&mut self, x: Range<f64>, y: Range<f64>, colour: Rgb) {
        match self.0.last_mut() {
            // Joining runs of one colour keeps an SVG small. Against slack, they run leftwards.
            Some((last, row, same))
                if (&*row, *same) == (&y, colour)
                    && (last.end == x.start || last.start == x.end) =>
            {
                *last = last.start.min(x.start)..last.end.max(x.end);
            }
            _ => self.0.push((x, y, colour)),
        }
    }

    pub fn scale(&mut self, factor: f64) {
        for (x, y, _) in &mut self.0 {
            (*x, *y) = (x.start * factor..x.end * factor, y.start * factor..y.end * factor);
        }
    }

    pub fn to_svg(&self) -> String {
        // Crisp edges hide the seams between cells, but would drop those thinner than a pixel.
        let is_fine = self.0.iter().any(|(x, y, _)| (x.end - x.start).min(y.end - y.start) < 0.99);
        let mut svg =
            format!("<g shape-rendering=\"{}\">\n", if is_fine { "auto" } else { "crispEdges" });
        for (x, y, colour) in &self.0 {
            let [left, top, right, bottom] =
                [x.start, y.start, x.end, y.end].map(|it| (it * 1e3).round());
            let [x, y, width, height] = [left, top, right - left, bottom - top].map(|it| it / 1e3);
            writeln!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
            )
            .expect("a string takes any text");
        }
        svg + "</g>\n"
    }

    /// Draws on some white rows of an RGB picture, the first of which is `top`. A pixel takes the
    /// colour of each cell by the share of it that the cell covers.
    pub fn draw(&self, pixels: &mut [u8], width: usize, top: usize) {
        let rows = top..top + pixels.len() / (3 * width);
        let (mut darkness, mut whole) = (vec![[0f32; 3]; width], Vec::new());
        for row in self.0.chunk_by(|a, b| a.1 == b.1) {
            let mut lines = overlaps(&row[0].1).filter(|(y, _)| rows.contains(y)).peekable();
            if lines.peek().is_none() {
                continue;
            }
            darkness.fill([0.0; 3]);
            for (x, _, Rgb(red, green, blue)) in row {
                for (x, share) in overlaps(x).take_while(|&(x, _)| x < width) {
                    let parts = darkness[x].iter_mut().zip([red, green, blue]);
                    parts.for_each(|(sum, part)| *sum += share * f32::from(!part));
                }
            }
            let shaded =
                |share: f32| darkness.as_flattened().iter().map(move |it| (share * it + 0.5) as u8);
            whole.clear();
            whole.extend(shaded(1.0).map(|it| !it));
            for (y, share) in lines {
                let line = &mut pixels[3 * width * (y - top)..][..3 * width];
                match share < 1.0 {
                    true => line
                        .iter_mut()
                        .zip(shaded(share))
                        .for_each(|(it, by)| *it = it.saturating_sub(by)),
                    false => line.copy_from_slice(&whole),
                }
            }
        }
    }
}

/// Each pixel that a stretch touches, with the share of it that is covered.
fn overlaps(stretch: &Range<f64>) -> impl Iterator<Item = (usize, f32)> {
    let share =
        |at: usize| (stretch.end.min(at as f64 + 1.0) - stretch.start.max(at as f64)) as f32;
    (stretch.start as usize..stretch.end.ceil() as usize).map(move |at| (at, share(at)))
}

#[test]
fn a_pixel_blends_the_cells_that_share_it() {
    let (mut cells, mut pixels) = (Patches::default(), [255; 6]);
    cells.fill(0.0..0.25, 0.0..0.5, Rgb(0, 0, 0));
    cells.fill(0.25..2.0, 0.0..0.5, Rgb(255, 0, 255));
    cells.fill(0.0..2.0, 0.5..1.0, Rgb(255, 255, 55));
    cells.draw(&mut pixels, 2, 0);
    assert_eq!(pixels, [223, 127, 123, 255, 127, 155]);
}
