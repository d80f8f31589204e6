//! A view of a table as a figure: the title, the cells, the axes and the legend.

use plotters_backend::text_anchor::HPos;

use super::{
    Figure, PlotError, Scene, Size, Values, View,
    axes::{Axes, BELOW, LEFT},
    label::Label,
    legend,
    palette::LegendEntry,
};
use crate::table::Table;

const TITLE: Label = Label::new(32.0, HPos::Left);
const SUBTITLE: Label = Label::new(20.0, HPos::Left);
const VALUE: Label = Label::new(17.0, HPos::Center);
const LABELLED_ROW_HEIGHT: f64 = 28.0;
const MAX_LABELLED_SIDE: i32 = 8000;
const LEAST_RIGHT: i32 = 1100;
const HEADING_HEIGHT: i32 = 108;
const MARGIN: i32 = 40;
const ABOVE_LEGEND: i32 = 12;
/// A picture of a given size is laid out at least this large, and then scaled.
const LAYOUT_SIZE: (f64, f64) = (1400.0, 800.0);

/// Draws the cells of a table that a view selects.
///
/// # Errors
///
/// If the table lacks what the view shows, or the view selects no cell.
pub fn heatmap(table: &Table, view: &View) -> Result<Figure, PlotError> {
    draw(&Values::of(table, view)?, view)
}

/// Draws any values.
#[doc(hidden)]
pub fn draw(values: &Values, view: &View) -> Result<Figure, PlotError> {
    let Scene { cells, labels, extent, ms, legend: keys, title, subtitle, .. } =
        Scene::new(values, view)?;
    let top = if view.bare { MARGIN / 2 } else { HEADING_HEIGHT };
    let layout = view.size.map(|size| layout(size, top, &keys));
    // The pixels for each unit of the horizontal axis that the labels need.
    let needs =
        labels.iter().map(|(_, x, _, text)| f64::from(VALUE.width(text) + 10) / (x.end - x.start));
    let needed = needs.reduce(f64::max).map(|width| (width.ceil(), LABELLED_ROW_HEIGHT));
    let axes = Axes::new(view.x, extent, ms, top, layout.map(|(area, _)| area), needed);
    let share = needed.map_or(1.0, |needed| axes.share_of(needed));
    let is_too_small = f64::from(VALUE.size) * share * layout.map_or(1.0, |(_, scale)| scale) < 6.0;
    if needed.is_some() && (is_too_small || axes.right().max(axes.bottom()) > MAX_LABELLED_SIDE) {
        return Err(PlotError::TooManyLabels(values.cells.len()));
    }

    let mut figure = Figure::default();
    let gap = f64::from(axes.has_large_cells());
    for (m, x, colour) in cells {
        let y = axes.row(m);
        figure.cells.fill(axes.x(x.start)..axes.x(x.end) - gap, y.start..y.end - gap, colour);
    }
    for (m, x, colour, text) in labels {
        let (y, label) = (axes.row(m), Label { size: VALUE.size * share as f32, colour, ..VALUE });
        figure.write(
            text,
            label,
            (axes.x(x.start.midpoint(x.end)) as i32, y.start.midpoint(y.end) as i32),
        );
    }
    let right = match layout {
        Some(_) => axes.right(),
        None if view.bare => axes.right().max(LEFT + legend::widest(&keys)),
        None => axes
            .right()
            .max(LEAST_RIGHT)
            .max(LEFT + SUBTITLE.width(&subtitle).max(legend::widest(&keys))),
    };
    if !view.bare {
        figure.write(&title, TITLE.fitted(&title, right - LEFT), (LEFT, 42));
        figure.write(&subtitle, SUBTITLE.fitted(&subtitle, right - LEFT), (LEFT, 80));
    }

    let bottom = axes.draw(&mut figure);
    let bottom = legend::draw(&mut figure, &keys, LEFT..right, bottom + ABOVE_LEGEND);
    figure.size = ((right + MARGIN).cast_unsigned(), (bottom + MARGIN / 2).cast_unsigned());
    if let Some((Size(width, height), (_, scale))) = view.size.zip(layout) {
        figure.scale(scale);
        figure.size = (width, height);
    }
    Ok(figure)
}

/// The area that is left for the cells, and the factor that takes the layout to the given size.
fn layout(Size(width, height): Size, top: i32, keys: &[LegendEntry]) -> ((i32, i32), f64) {
    let (width, height) = (f64::from(width), f64::from(height));
    let scale = (width / LAYOUT_SIZE.0).min(height / LAYOUT_SIZE.1);
    let right = (width / scale) as i32 - MARGIN;
    let legend = legend::draw(&mut Figure::default(), keys, LEFT..right, ABOVE_LEGEND);
    ((right - LEFT, (height / scale) as i32 - top - BELOW - legend - MARGIN / 2), scale)
}
