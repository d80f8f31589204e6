//! Heatmaps of a table, as PNG or SVG, with no need of system fonts.

mod axes;
mod figure;
mod heatmap;
mod label;
mod legend;
mod palette;
mod view;

pub(crate) use figure::{Figure, ImageFormat};
pub(crate) use heatmap::heatmap;
pub(crate) use palette::{Key, Swatch, paint};
pub(crate) use view::{Parity, Quantity, Size, Span, View, XAxis};

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlotError {
    #[error("the table has no {value} column; `can-i-win sweep {options}` makes one that has")]
    MissingValue { value: Quantity, options: String },
    #[error("{value} is not defined for a table made under {rules}; choose another --value")]
    NotUnderTheseRules { value: Quantity, rules: crate::game::Rules },
    #[error("--m, --t, --slack and --rows leave no cell to draw; the table holds {0}")]
    NothingToDraw(String),
    #[error(
        "the built-in font has no {0:?}; change --title, or write an SVG, whose viewer brings its own fonts"
    )]
    MissingGlyph(char),
    #[error("cannot draw the plot: {0}")]
    Drawing(String),
}
