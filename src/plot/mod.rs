//! Heatmaps, as PNG or SVG, with no need of system fonts. A [`View`] selects some values, which
//! become a scene of coloured cells, and then a figure. It may import `table` and what that
//! imports.
//!
//! ```
//! use can_i_win::{Table, plot};
//!
//! let mut view = plot::View::default();
//! view.x = plot::XAxis::Rounds;
//! let svg = plot::heatmap(&Table::frontier(), &view)?.encode(plot::ImageFormat::Svg)?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), plot::PlotError>(())
//! ```

#[cfg(feature = "plot")]
mod axes;
#[cfg(feature = "files")]
mod column;
#[cfg(feature = "plot")]
mod figure;
#[cfg(feature = "plot")]
mod heatmap;
#[cfg(feature = "plot")]
mod label;
#[cfg(feature = "plot")]
mod legend;
mod palette;
#[cfg(feature = "plot")]
mod patches;
mod quantity;
#[cfg(feature = "plot")]
mod scene;
mod values;
mod view;

#[doc(hidden)]
pub use values::Values;
pub use view::{Parity, Quantity, Scale, Size, Span, View, XAxis};
#[cfg(feature = "plot")]
pub use {
    figure::{Figure, ImageFormat},
    heatmap::heatmap,
};
#[cfg(feature = "plot")]
#[doc(hidden)]
pub use {heatmap::draw, scene::Scene};

use crate::game::Rules;

/// Why a plot cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PlotError {
    #[error("the table has no {0} column")]
    MissingColumn(Quantity),
    #[error("{value} is not defined for a table made under {rules}")]
    NotUnderTheseRules { value: Quantity, rules: Rules },
    #[error("the ranges leave no cell to draw; the table holds {0}")]
    NothingToDraw(String),
    #[error(
        "the built-in font has no {0:?}; change the text, or write an SVG, whose viewer brings its own fonts"
    )]
    MissingGlyph(char),
    #[error("{0}")]
    Unreadable(String),
    #[error(
        "the column {name:?} has {count} different texts, such as {example}, and a plot tells 10 apart; group them, or make them numbers"
    )]
    TooManyTexts { name: String, count: usize, example: String },
    #[error("a scale is for numbers, and this value has none; leave the scale out")]
    NoScale,
    #[error(
        "{0} cells are too many for their labels to be read; leave the labels out, or draw fewer M and T"
    )]
    TooManyLabels(usize),
    #[error("cannot draw the plot: {0}")]
    Drawing(String),
}
