//! The files that a sweep may write, each with its name and its contents.

use crate::{
    plot::{self, ImageFormat, Quantity, View},
    table::{Table, file::Format},
};

pub(super) const FORMATS: [Format; 2] = [Format::Csv, Format::Parquet];
/// The quantities that a sweep draws, where its table has them.
const PLOTS: [Quantity; 5] = [
    Quantity::Outcome,
    Quantity::Advantage,
    Quantity::Plies,
    Quantity::RandomWin,
    Quantity::Grundy,
];

/// A file's name and contents.
pub(super) type NewFile = (String, Vec<u8>);

/// One of the files that a sweep may write.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Table(Format),
    Plot(Quantity, ImageFormat),
}

impl Output {
    pub fn all() -> impl Iterator<Item = Self> {
        let plots =
            PLOTS.into_iter().flat_map(|value| ImageFormat::ALL.map(|it| Self::Plot(value, it)));
        FORMATS.map(Self::Table).into_iter().chain(plots)
    }

    pub fn name(self) -> String {
        match self {
            Self::Table(Format::Csv) => "grid.csv".to_owned(),
            Self::Table(Format::Parquet) => "grid.parquet".to_owned(),
            Self::Plot(value, format) => format!("{value}.{}", format.extension()),
        }
    }

    /// The file's contents, or `None` for a plot of something that the table lacks.
    pub fn encode(self, table: &Table) -> Option<Vec<u8>> {
        match self {
            Self::Table(format) => Some(table.encode(format)),
            Self::Plot(value, format) => {
                let figure = plot::heatmap(table, &View { value, ..View::default() }).ok()?;
                Some(figure.encode(format).expect("the font has every letter of our own titles"))
            }
        }
    }
}
