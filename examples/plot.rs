//! Draws who wins each built-in game of even M, against rounds.

use can_i_win::{
    Table,
    plot::{self, ImageFormat, Parity, Quantity, View, XAxis},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut view = View::default();
    view.value = Quantity::Outcome;
    view.x = XAxis::Rounds;
    view.rows = Parity::Even;
    let figure = plot::heatmap(&Table::frontier(), &view)?;
    Ok(std::fs::write("rounds.png", figure.encode(ImageFormat::Png)?)?)
}
