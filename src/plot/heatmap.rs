//! A view of a table as a figure: the title, the cells, the axes and the legend.

use std::ops::Range;

use plotters_backend::text_anchor::HPos;

use super::{
    Figure, Parity, PlotError, Size, View, XAxis,
    axes::{Axes, BELOW, LEFT},
    label::Label,
    legend,
    palette::{Key, Rgb, Swatch, paint},
};
use crate::{
    game::{Outcome, Rules},
    table::{Row, Table},
};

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
    view.value.check(table)?;
    let (rows, rules) = (view.select(table), table.rules());
    let extent = extent(&rows, rules, view.x)
        .ok_or_else(|| PlotError::NothingToDraw(table.describe_extent()))?;
    let mut ms: Vec<u32> = rows.iter().map(|row| row.m).collect();
    ms.dedup();
    let has_gaps =
        view.x == XAxis::T && (rows.len() as f64) < (extent.end - extent.start) * ms.len() as f64;
    let (colours, mut keys) = paint(view.value, rules, &rows);
    keys.extend(has_gaps.then_some(Key::Swatch(Swatch("No cell", Rgb(255, 255, 255)))));
    let top = if view.bare { MARGIN / 2 } else { HEADING_HEIGHT };
    let layout = view.size.map(|size| layout(size, top, &keys));
    let axes = Axes::new(view.x, extent, ms, top, layout.map(|(area, _)| area));

    let mut figure = Figure::default();
    let gap = i32::from(axes.has_large_cells());
    for (row, colour) in rows.iter().zip(colours) {
        let (x, y) = (view.x.edges(rules, row), axes.row_pixels(row.m));
        figure.fill(axes.x_pixel(x.start)..axes.x_pixel(x.end) - gap, y.start..y.end - gap, colour);
    }
    let title = view.title.as_deref().unwrap_or(view.value.title());
    // XML has no way to write these.
    let title = title.replace(|c: char| c.is_control() || "\u{fffe}\u{ffff}".contains(c), " ");
    let subtitle = subtitle(rules, view.rows);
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

/// The stretch of the horizontal axis that the cells cover.
fn extent(rows: &[&Row], rules: &Rules, x: XAxis) -> Option<Range<f64>> {
    // In rounds each row's cells have their own width, which would leave both sides ragged.
    let last_cells = rows.chunk_by(|a, b| a.m == b.m).filter_map(<[_]>::last);
    let shortest = last_cells.map(|row| x.edges(rules, row).end).reduce(f64::min)?;
    let needed = |row: &&Row| {
        let Range { start, end } = x.edges(rules, row);
        match x {
            XAxis::Rounds if row.outcome == Outcome::Draw && row.t > rows[0].t => {
                start.min(shortest)..start.min(shortest)
            }
            XAxis::Rounds => start.max(0.0)..end,
            _ => start..end,
        }
    };
    rows.iter().map(needed).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

fn subtitle(rules: &Rules, rows: Parity) -> String {
    let game = if rules.is_standard() {
        "Can I Win: players take turns adding unused numbers from 1 to M; whoever reaches T wins."
            .to_owned()
    } else {
        format!("Can I Win under other rules: {rules}.")
    };
    match rows {
        Parity::All => game,
        Parity::Odd => game + " Odd M only.",
        Parity::Even => game + " Even M only.",
    }
}
