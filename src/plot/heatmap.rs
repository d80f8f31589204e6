//! A view of a table as a figure: the title, the cells, the axes and the legend.

use plotters_backend::text_anchor::HPos;

use super::{
    Figure, PlotError, Scene, Size, View,
    axes::{Axes, BELOW, LEFT},
    label::Label,
    legend,
    palette::Key,
};
use crate::table::Table;

const TITLE: Label = Label::new(32.0, HPos::Left);
const SUBTITLE: Label = Label::new(20.0, HPos::Left);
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
    let Scene { cells, extent, ms, legend: keys, title, subtitle, .. } = Scene::new(table, view)?;
    let top = if view.bare { MARGIN / 2 } else { HEADING_HEIGHT };
    let layout = view.size.map(|size| layout(size, top, &keys));
    let axes = Axes::new(view.x, extent, ms, top, layout.map(|(area, _)| area));

    let mut figure = Figure::default();
    let gap = f64::from(axes.has_large_cells());
    for (m, x, colour) in cells {
        let y = axes.row(m);
        figure.cells.fill(axes.x(x.start)..axes.x(x.end) - gap, y.start..y.end - gap, colour);
    }
    let right = match layout {
        Some(_) => axes.right(),
        None if view.bare => axes.right().max(LEFT + legend::BAR_WIDTH),
        None => axes.right().max(LEAST_RIGHT).max(LEFT + SUBTITLE.width(&subtitle)),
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
fn layout(Size(width, height): Size, top: i32, keys: &[Key]) -> ((i32, i32), f64) {
    let (width, height) = (f64::from(width), f64::from(height));
    let scale = (width / LAYOUT_SIZE.0).min(height / LAYOUT_SIZE.1);
    let right = (width / scale) as i32 - MARGIN;
    let legend = legend::draw(&mut Figure::default(), keys, LEFT..right, ABOVE_LEGEND);
    ((right - LEFT, (height / scale) as i32 - top - BELOW - legend - MARGIN / 2), scale)
}
