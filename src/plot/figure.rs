//! A drawing in whole pixels, which gives the same picture as PNG and as SVG.

use std::{error::Error, fmt, ops::Range, path::Path};

use plotters::prelude::{BitMapBackend, DrawingBackend, RGBColor, SVGBackend};
use plotters_backend::DrawingErrorKind;

use super::{PlotError, label::Label};

/// A picture's file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Pixels, with text in the embedded font.
    Png,
    /// Shapes, with text as text.
    Svg,
}

impl ImageFormat {
    pub(crate) const ALL: [Self; 2] = [Self::Png, Self::Svg];

    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
        }
    }
}

/// A finished drawing.
#[derive(Default)]
pub struct Figure {
    pub(super) size: (u32, u32),
    boxes: Vec<(Range<i32>, Range<i32>, RGBColor)>,
    texts: Vec<(String, Label, (i32, i32))>,
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Figure of {} x {} pixels", self.size.0, self.size.1)
    }
}

impl Figure {
    pub(super) fn fill(&mut self, x: Range<i32>, y: Range<i32>, colour: RGBColor) {
        match self.boxes.last_mut() {
            _ if x.is_empty() => {}
            // Joining runs of one colour keeps an SVG small.
            Some(last) if last.0.end == x.start && last.1 == y && last.2 == colour => {
                last.0.end = x.end
            }
            _ => self.boxes.push((x, y, colour)),
        }
    }

    pub(super) fn write(&mut self, text: impl Into<String>, label: Label, at: (i32, i32)) {
        self.texts.push((text.into(), label, at));
    }

    pub(super) fn scale(&mut self, factor: f64) {
        let scaled = |at: i32| (f64::from(at) * factor).round() as i32;
        // A hairline must not vanish.
        let stretched = |range: &Range<i32>| {
            scaled(range.start)..scaled(range.end).max(scaled(range.start) + 1)
        };
        for (x, y, _) in &mut self.boxes {
            (*x, *y) = (stretched(x), stretched(y));
        }
        for (_, label, (x, y)) in &mut self.texts {
            (label.size, *x, *y) = (label.size * factor as f32, scaled(*x), scaled(*y));
        }
    }

    /// The bytes of its file.
    ///
    /// # Errors
    ///
    /// For a PNG whose title has a character that the embedded font lacks.
    pub fn encode(&self, format: ImageFormat) -> Result<Vec<u8>, PlotError> {
        let missing =
            self.texts.iter().flat_map(|text| text.0.chars()).find(|&it| !Label::can_draw(it));
        if let (Some(character), ImageFormat::Png) = (missing, format) {
            return Err(PlotError::MissingGlyph(character));
        }
        let encoded = match format {
            ImageFormat::Png => self.to_png(),
            ImageFormat::Svg => self.to_svg(),
        };
        encoded.map_err(|error| PlotError::Drawing(error.to_string()))
    }

    fn to_png(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let (width, height) = self.size;
        let mut pixels = vec![u8::MAX; width as usize * height as usize * 3];
        self.draw(&mut BitMapBackend::with_buffer(&mut pixels, self.size))?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        // Most rows repeat the one above.
        encoder.set_filter(png::Filter::Up);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(bytes)
    }

    fn to_svg(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut svg = String::new();
        {
            let mut backend = SVGBackend::with_string(&mut svg, self.size);
            let corner = (self.size.0.cast_signed(), self.size.1.cast_signed());
            backend.draw_rect((0, 0), corner, &RGBColor(255, 255, 255), true)?;
            self.draw(&mut backend)?;
        }
        // Viewers would otherwise show seams between the cells.
        Ok(svg.replacen("<svg ", "<svg shape-rendering=\"crispEdges\" ", 1).into_bytes())
    }

    fn draw<B: DrawingBackend>(
        &self,
        backend: &mut B,
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        for (x, y, colour) in &self.boxes {
            backend.draw_rect((x.start, y.start), (x.end, y.end), colour, true)?;
        }
        for (text, label, at) in &self.texts {
            backend.draw_text(text, label, *at)?;
        }
        backend.present()
    }
}
