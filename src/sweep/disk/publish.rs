//! The files that end a sweep or a merge.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Notice, Notify, Shard,
    folder::Folder,
    in_the_way,
    output::{FORMATS, NewFile, Output},
};
use crate::table::file::Format;
use crate::{
    limits::Cost,
    sweep::{Grid, SweepError},
    table::Table,
};

// Upper bounds on resident memory, and rough nanoseconds.
const PARQUET_BYTES: u64 = 30 << 20;
const PLOT_BYTES: u64 = 20 << 20;
const CSV_CELL_TIME: u64 = 200;
const PARQUET_CELL_TIME: u64 = 400;
const PLOTS_TIME: u64 = 30_000_000;

/// The files that a sweep is to leave.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outputs {
    /// The formats in which the table is written.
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
    shard: Option<Shard>,
    notify: Notify,
) -> Result<Folder, SweepError> {
    let folder = Folder::claim(out, shard, notify)?;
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
