//! The files and the summary that end a sweep or a merge.

use std::{io::Write, time::Instant};

use rayon::prelude::*;

use super::console::{self, duration, note};
use crate::{
    game::Outcome,
    plot::{self, ImageFormat, Value, View},
    sweep::{Folder, Format, Outputs},
    table::Table,
};

const TABLE_NAMES: [(Format, &str); 2] =
    [(Format::Csv, "grid.csv"), (Format::Parquet, "grid.parquet")];

fn plot_name(value: Value, format: ImageFormat) -> String {
    format!("{value}.{}", format.extension())
}

/// Every name that a sweep may write.
pub(super) fn all_names() -> impl Iterator<Item = String> {
    let plots = Value::OF_A_SWEEP
        .into_iter()
        .flat_map(|value| ImageFormat::ALL.map(|format| plot_name(value, format)));
    TABLE_NAMES.into_iter().map(|(_, name)| name.to_owned()).chain(plots)
}

pub(super) fn publish(
    table: &Table,
    outputs: &Outputs,
    folder: Folder,
    started: Instant,
) -> anyhow::Result<()> {
    let (tables, plots) =
        rayon::join(|| table_files(table, outputs), || plot_files(table, outputs));
    let files: Vec<_> = tables?.into_iter().chain(plots?).collect();
    let out = folder.path().to_owned();
    folder.finish(&files)?;

    let is_stale =
        |name: &String| files.iter().all(|(written, _)| written != name) && out.join(name).exists();
    let stale: Vec<String> = all_names().filter(is_stale).collect();
    if !stale.is_empty() {
        note(format!(
            "note: these are from an earlier sweep, and were left as they are: {}",
            stale.join(", ")
        ));
    }
    let count = |outcome| table.rows().iter().filter(|row| row.outcome == outcome).count();
    let [wins, losses, draws] = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count);
    console::print(|stdout| {
        let (cells, time) = (table.rows().len(), duration(started.elapsed()));
        writeln!(stdout, "{cells} cells: {wins} wins, {losses} losses, {draws} draws, in {time}")?;
        files.iter().try_for_each(|(name, _)| writeln!(stdout, "  {}", out.join(name).display()))
    })
}

fn table_files(table: &Table, outputs: &Outputs) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let encode = |(format, name): (Format, &str)| match format {
        Format::Csv => Ok((name.to_owned(), table.to_csv())),
        Format::Parquet => Ok((name.to_owned(), table.to_parquet()?)),
    };
    TABLE_NAMES
        .into_iter()
        .filter(|(format, _)| outputs.formats.contains(format))
        .map(encode)
        .collect()
}

/// One plot at a time, so that the memory does not grow with the threads.
fn plot_files(table: &Table, outputs: &Outputs) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for value in
        Value::OF_A_SWEEP.into_iter().filter(|value| outputs.plots && value.check(table).is_ok())
    {
        let figure = plot::heatmap(table, &View { value, ..View::default() })?;
        let encode = |format| Ok((plot_name(value, format), figure.encode(format)?));
        files.extend(
            ImageFormat::ALL.into_par_iter().map(encode).collect::<anyhow::Result<Vec<_>>>()?,
        );
    }
    Ok(files)
}
