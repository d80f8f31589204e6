//! Text in an embedded font. plotters' own glyph layout ignores side bearings, which spaces
//! letters unevenly, so this is a text style that lays them out itself.

use std::{convert::Infallible, sync::LazyLock};

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use plotters_backend::{
    BackendColor, BackendCoord, BackendTextStyle, FontFamily, FontTransform,
    text_anchor::{HPos, Pos, VPos},
};

use super::palette::{INK, Rgb};

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
});

/// The SVG back end divides sizes by this.
const SVG_SIZE_FACTOR: f64 = 1.24;
/// The share of the font size that lies above the baseline, which centres digits and capitals.
const ASCENT: f32 = 0.86;

/// A line of text, vertically centred on its point.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The size of the font, in pixels.
    pub size: f32,
    pub align: HPos,
    pub upright: bool,
    pub colour: Rgb,
}

impl Label {
    pub const fn new(size: f32, align: HPos) -> Self {
        Self { size, align, upright: true, colour: INK }
    }

    /// This label, made smaller if it must be so that `text` takes at most `width`.
    pub fn fitted(self, text: &str, width: i32) -> Self {
        Self { size: self.size * (width as f32 / self.width(text).max(1) as f32).min(1.0), ..self }
    }

    pub fn can_draw(character: char) -> bool {
        FONT.glyph_id(character).0 != 0
    }

    pub fn width(&self, text: &str) -> i32 {
        self.lay_out(text).1.ceil() as i32
    }

    fn lay_out(&self, text: &str) -> (Vec<Glyph>, f32) {
        let font = FONT
            .as_scaled(self.size * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(2048.0));
        let (mut glyphs, mut x) = (Vec::<Glyph>::new(), 0.0);
        for id in text.chars().map(|c| font.glyph_id(c)) {
            x += glyphs.last().map_or(0.0, |previous| font.kern(previous.id, id));
            glyphs.push(
                id.with_scale_and_position(font.scale(), point(x, (self.size * ASCENT).round())),
            );
            x += font.h_advance(id);
        }
        (glyphs, x)
    }
}

impl BackendTextStyle for Label {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        BackendColor { alpha: 1.0, rgb: (self.colour.0, self.colour.1, self.colour.2) }
    }

    fn size(&self) -> f64 {
        f64::from(self.size) * SVG_SIZE_FACTOR
    }

    fn transform(&self) -> FontTransform {
        if self.upright { FontTransform::None } else { FontTransform::Rotate270 }
    }

    fn anchor(&self) -> Pos {
        Pos::new(self.align, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name("DejaVu Sans, Verdana, sans-serif")
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        Ok(((0, 0), (self.width(text), self.size as i32)))
    }

    fn draw<E, F: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        text: &str,
        (left, top): BackendCoord,
        mut draw: F,
    ) -> Result<Result<(), E>, Infallible> {
        let mut result = Ok(());
        for glyph in self.lay_out(text).0.into_iter().filter_map(|glyph| FONT.outline_glyph(glyph))
        {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                if result.is_ok() && coverage > 0.0 {
                    let colour = BackendColor { alpha: coverage.min(1.0).into(), ..self.color() };
                    result = draw(
                        left + corner.x as i32 + x as i32,
                        top + corner.y as i32 + y as i32,
                        colour,
                    );
                }
            });
        }
        Ok(result)
    }
}
