//! Heatmaps of a table, as PNG or SVG, with no need of system fonts.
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
#[cfg(feature = "plot")]
mod cells;
#[cfg(feature = "plot")]
mod figure;
#[cfg(feature = "plot")]
mod heatmap;
#[cfg(feature = "plot")]
mod label;
#[cfg(feature = "plot")]
mod legend;
pub(crate) mod palette;
#[cfg(feature = "plot")]
mod scene;
mod view;

#[cfg(feature = "plot")]
#[doc(hidden)]
pub use scene::Scene;
pub use view::{Parity, Quantity, Size, Span, View, XAxis};
#[cfg(feature = "plot")]
pub use {
    figure::{Figure, ImageFormat},
    heatmap::heatmap,
};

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
        "the built-in font has no {0:?}; change the title, or write an SVG, whose viewer brings its own fonts"
    )]
    MissingGlyph(char),
    #[error("cannot draw the plot: {0}")]
    Drawing(String),
}
