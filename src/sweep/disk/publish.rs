//! The files that end a sweep or a merge.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Notice, Notify, Share, folder::Folder};
use crate::{
    limits::Cost,
    plot::{self, ImageFormat, Quantity, View},
    sweep::{Grid, SweepError},
    table::Table,
};

const TABLE_NAMES: [(Format, &str); 2] =
    [(Format::Csv, "grid.csv"), (Format::Parquet, "grid.parquet")];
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
type NewFile = (String, Vec<u8>);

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
        let [csv, parquet] = TABLE_NAMES.map(|(it, _)| u64::from(self.formats.contains(&it)));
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
/// A table that is there already, and holds more, is moved to a subfolder.
///
/// # Errors
///
/// If the folder cannot be written, or a sweep is using it.
pub fn publish(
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
    all_names().try_for_each(|name| folder.check_free(&name))?;
    Ok(folder)
}

pub(super) fn write(
    table: &Table,
    outputs: &Outputs,
    folder: Folder,
    checkpoints: &[PathBuf],
    notify: Notify,
) -> Result<Vec<PathBuf>, SweepError> {
    let (tables, plots) =
        rayon::join(|| table_files(table, outputs), || plot_files(table, outputs));
    let files: Vec<_> = tables?.into_iter().chain(plots?).collect();
    let out = folder.path().to_owned();
    let names = worth_keeping(table, &files, &out);
    if let Some(folder) = folder.finish(&files, &names, checkpoints)? {
        notify(Notice::SetAside { folder, names });
    }
    let is_stale =
        |name: &String| files.iter().all(|(written, _)| written != name) && out.join(name).exists();
    let stale: Vec<String> = all_names().filter(is_stale).collect();
    if !stale.is_empty() {
        notify(Notice::Stale(stale));
    }
    Ok(files.iter().map(|(name, _)| out.join(name)).collect())
}

fn plot_name(value: Quantity, format: ImageFormat) -> String {
    format!("{value}.{}", format.extension())
}

/// Every name that a sweep may write.
fn all_names() -> impl Iterator<Item = String> {
    let plots =
        PLOTS.into_iter().flat_map(|value| ImageFormat::ALL.map(|format| plot_name(value, format)));
    TABLE_NAMES.into_iter().map(|(_, name)| name.to_owned()).chain(plots)
}

/// The files of the sweep that is in the folder, if the new files would cost some of its results.
fn worth_keeping(table: &Table, files: &[NewFile], out: &Path) -> Vec<String> {
    let present: Vec<String> = all_names().filter(|name| out.join(name).is_file()).collect();
    let new_bytes = |name: &str| files.iter().find(|file| file.0 == name).map(|file| &file.1);
    let holds_more = |name: &str| {
        let path = out.join(name);
        let old_size = path.metadata().map_or(0, |metadata| metadata.len());
        match new_bytes(name) {
            _ if old_size == 0 => false,
            // A far larger table might not fit in this sweep's memory.
            Some(new) if old_size > 2 * new.len() as u64 => true,
            Some(new) if std::fs::read(&path).is_ok_and(|old| old == *new) => false,
            _ => !table.covers(&path),
        }
    };
    let replaces_any = present.iter().any(|name| new_bytes(name).is_some());
    let at_risk = replaces_any && TABLE_NAMES.iter().any(|(_, name)| holds_more(name));
    if at_risk { present } else { Vec::new() }
}

fn table_files(table: &Table, outputs: &Outputs) -> Result<Vec<NewFile>, SweepError> {
    let encode = |(format, name): (Format, &str)| match format {
        Format::Csv => Ok((name.to_owned(), table.to_csv())),
        Format::Parquet => Ok((name.to_owned(), table.to_parquet().map_err(encoding)?)),
    };
    TABLE_NAMES
        .into_iter()
        .filter(|(format, _)| outputs.formats.contains(format))
        .map(encode)
        .collect()
}

fn plot_files(table: &Table, outputs: &Outputs) -> Result<Vec<NewFile>, SweepError> {
    let draw = |value| {
        let figure = plot::heatmap(table, &View { value, ..View::default() })?;
        let encode = |format| Ok((plot_name(value, format), figure.encode(format)?));
        ImageFormat::ALL.into_iter().map(encode).collect::<Result<Vec<_>, plot::PlotError>>()
    };
    let wanted = PLOTS.into_par_iter().filter(|value| outputs.plots && value.check(table).is_ok());
    Ok(wanted.map(draw).collect::<Result<Vec<_>, _>>().map_err(encoding)?.concat())
}

fn encoding(error: impl ToString) -> SweepError {
    SweepError::Encoding(error.to_string())
}
