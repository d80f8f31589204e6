//! The files that end a sweep or a merge.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Notice, Notify, Share, folder::Folder, in_the_way};
use crate::{
    limits::Cost,
    plot::{self, ImageFormat, Quantity, View},
    sweep::{Grid, SweepError},
    table::Table,
};

const FORMATS: [Format; 2] = [Format::Csv, Format::Parquet];
/// Each is drawn where the table has it.
const PLOTS: [Quantity; 5] = [
    Quantity::Outcome,
    Quantity::Advantage,
    Quantity::Plies,
    Quantity::RandomWin,
    Quantity::Grundy,
];

// Upper bounds on resident memory, and nanoseconds on the machine of `docs/benchmarks.md`.
const PARQUET_BYTES: u64 = 30 << 20;
const PLOT_BYTES: u64 = 20 << 20;
const CSV_CELL_TIME: u64 = 750;
const PARQUET_CELL_TIME: u64 = 3_000;
const PLOTS_TIME: u64 = 30_000_000;

/// A file's name and contents.
pub(super) type NewFile = (String, Vec<u8>);

/// A file format of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Format {
    Csv,
    Parquet,
}

/// The files that a sweep is to leave.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outputs {
    /// Of the table.
    pub formats: Vec<Format>,
    /// Whether to draw each measure, as PNG and SVG.
    pub plots: bool,
}

impl Outputs {
    pub(super) fn cost(&self, grid: &Grid) -> Cost {
        let [csv, parquet] = FORMATS.map(|it| u64::from(self.formats.contains(&it)));
        let plots = u64::from(self.plots);
        let cell_time = CSV_CELL_TIME * csv + PARQUET_CELL_TIME * parquet;
        Cost {
            time: Duration::from_nanos(cell_time * grid.cells() + PLOTS_TIME * plots),
            bytes: grid.table_bytes() + PARQUET_BYTES * parquet + PLOT_BYTES * plots,
        }
    }
}

/// Writes a table's files into the folder `out`, as a sweep does, and gives their paths.
///
/// Whatever is in the way is moved to a subfolder, unless it is an earlier result that holds no more.
///
/// # Errors
///
/// If the folder cannot be written, or a sweep is using it.
pub(crate) fn publish(
    table: &Table,
    outputs: &Outputs,
    out: &Path,
    notify: &dyn Fn(Notice),
) -> Result<Vec<PathBuf>, SweepError> {
    write(table, outputs, claim(out, None, notify)?, &[], notify)
}

pub(super) fn claim(
    out: &Path,
    share: Option<Share>,
    notify: Notify,
) -> Result<Folder, SweepError> {
    let folder = Folder::claim(out, share, notify)?;
    Output::all().try_for_each(|output| folder.check_free(&output.name()))?;
    Ok(folder)
}

pub(super) fn write(
    table: &Table,
    outputs: &Outputs,
    folder: Folder,
    checkpoints: &[PathBuf],
    notify: Notify,
) -> Result<Vec<PathBuf>, SweepError> {
    let is_wanted = |output: &Output| match output {
        Output::Table(format) => outputs.formats.contains(format),
        Output::Plot(..) => outputs.plots,
    };
    let encode = |output: Output| Some((output.name(), output.encode(table)?));
    let wanted = Vec::from_iter(Output::all().filter(is_wanted));
    let files: Vec<NewFile> = wanted.into_par_iter().with_max_len(1).filter_map(encode).collect();
    let paths = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    let keep = in_the_way::names_to_keep(table, &files, folder.path());
    folder.finish(&files, keep, checkpoints, notify)?;
    Ok(paths)
}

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

    /// `None` for a plot of something that the table lacks.
    pub fn encode(self, table: &Table) -> Option<Vec<u8>> {
        match self {
            Self::Table(Format::Csv) => Some(table.to_csv()),
            Self::Table(Format::Parquet) => Some(table.to_parquet()),
            Self::Plot(value, format) => {
                let figure = plot::heatmap(table, &View { value, ..View::default() }).ok()?;
                Some(figure.encode(format).expect("the font has every letter of our own titles"))
            }
        }
    }
}
