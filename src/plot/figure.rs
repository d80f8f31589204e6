//! A drawing, which gives the same picture as PNG and as SVG.

use std::{error::Error, fmt, io::Write, ops::Range, path::Path};

use plotters::prelude::{BitMapBackend, DrawingBackend, RGBColor, SVGBackend};
use plotters_backend::DrawingErrorKind;

use super::{PlotError, label::Label, palette::Rgb, patches::Patches};

/// A PNG is drawn in bands that stay in cache. Fresh memory for a whole picture costs as much as drawing it.
const BAND_ROWS: u32 = 128;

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
    pub(super) cells: Patches,
    /// Lines and swatches, in whole pixels.
    boxes: Vec<(Range<i32>, Range<i32>, Rgb)>,
    texts: Vec<(String, Label, (i32, i32))>,
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Figure of {} x {} pixels", self.size.0, self.size.1)
    }
}

impl Figure {
    pub(super) fn fill(&mut self, x: Range<i32>, y: Range<i32>, colour: Rgb) {
        self.boxes.push((x, y, colour));
    }

    pub(super) fn write(&mut self, text: impl Into<String>, label: Label, at: (i32, i32)) {
        self.texts.push((text.into(), label, at));
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.cells.scale(factor);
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
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        // Most rows repeat the one above.
        encoder.set_filter(png::Filter::Up);
        let mut file = encoder.write_header()?;
        let mut stream = file.stream_writer_with_size(64 << 10)?;
        let mut band = vec![0; (width * BAND_ROWS * 3) as usize];
        for top in (0..height).step_by(BAND_ROWS as usize) {
            let rows = BAND_ROWS.min(height - top);
            let pixels = &mut band[..(width * rows * 3) as usize];
            pixels.fill(u8::MAX);
            self.cells.draw(pixels, width as usize, top as usize);
            let visible = top.cast_signed()..(top + rows).cast_signed();
            self.draw(&mut BitMapBackend::with_buffer(pixels, (width, rows)), visible)?;
            stream.write_all(pixels)?;
        }
        stream.finish()?;
        file.finish()?;
        Ok(bytes)
    }

    fn to_svg(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut svg = String::new();
        self.draw(&mut SVGBackend::with_string(&mut svg, self.size), 0..self.size.1.cast_signed())?;
        let (opening, rest) = svg.split_once('>').ok_or("the drawing is empty")?;
        let (white, cells) =
            (r##"<rect width="100%" height="100%" fill="#ffffff"/>"##, self.cells.to_svg());
        Ok(format!("{opening} shape-rendering=\"crispEdges\">\n{white}\n{cells}{rest}")
            .into_bytes())
    }

    /// Draws what lies in some rows of pixels, with the first of them at the top.
    fn draw<B: DrawingBackend>(
        &self,
        backend: &mut B,
        rows: Range<i32>,
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        let is_visible = |top: i32, bottom: i32| top < rows.end && bottom > rows.start;
        for (x, y, Rgb(red, green, blue)) in
            self.boxes.iter().filter(|(_, y, _)| is_visible(y.start, y.end))
        {
            backend.draw_rect(
                (x.start, y.start - rows.start),
                (x.end, y.end - rows.start),
                &RGBColor(*red, *green, *blue),
                true,
            )?;
        }
        for (text, label, (x, y)) in &self.texts {
            let reach = if label.upright { label.size as i32 } else { label.width(text) };
            if is_visible(y - reach, y + reach) {
                backend.draw_text(text, label, (*x, y - rows.start))?;
            }
        }
        backend.present()
    }
}
