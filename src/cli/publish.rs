//! The files and the summary that end a sweep or a merge.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Instant,
};

use rayon::prelude::*;

use super::console::{self, duration, note};
use crate::{
    game::Outcome,
    plot::{self, ImageFormat, Quantity, View},
    sweep::{Folder, Format, Outputs, Share},
    table::Table,
};

const TABLE_NAMES: [(Format, &str); 2] =
    [(Format::Csv, "grid.csv"), (Format::Parquet, "grid.parquet")];

fn plot_name(value: Quantity, format: ImageFormat) -> String {
    format!("{value}.{}", format.extension())
}

/// Every name that a sweep may write.
fn all_names() -> impl Iterator<Item = String> {
    let plots = Quantity::OF_A_SWEEP
        .into_iter()
        .flat_map(|value| ImageFormat::ALL.map(|format| plot_name(value, format)));
    TABLE_NAMES.into_iter().map(|(_, name)| name.to_owned()).chain(plots)
}

pub(super) fn publish(
    table: &Table,
    outputs: &Outputs,
    folder: Folder,
    checkpoints: &[PathBuf],
    started: Instant,
) -> anyhow::Result<()> {
    let (tables, plots) =
        rayon::join(|| table_files(table, outputs), || plot_files(table, outputs));
    let files: Vec<_> = tables?.into_iter().chain(plots?).collect();
    let out = folder.path().to_owned();
    let keep = worth_keeping(table, &files, &out);
    if let Some(kept) = folder.finish(&files, &keep, checkpoints)? {
        note(format!(
            "note: the table that was here holds something that the new one lacks, so it is kept in {}: {}",
            kept.display(),
            keep.join(", ")
        ));
    }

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

/// The files of the sweep that is in the folder, if the new files would cost some of its results.
fn worth_keeping(table: &Table, files: &[(String, Vec<u8>)], out: &Path) -> Vec<String> {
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

pub(super) fn claim(out: &Path, share: Option<Share>) -> anyhow::Result<Folder> {
    let folder = Folder::claim(out, share)?;
    all_names().try_for_each(|name| folder.check_free(&name))?;
    if let Some(failure) = &folder.lock_failure {
        note(format!(
            "note: {} cannot be locked ({failure}), so take care that no other sweep writes to it",
            out.display()
        ));
    }
    Ok(folder)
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
        Quantity::OF_A_SWEEP.into_iter().filter(|value| outputs.plots && value.check(table).is_ok())
    {
        let figure = plot::heatmap(table, &View { value, ..View::default() })?;
        let encode = |format| Ok((plot_name(value, format), figure.encode(format)?));
        files.extend(
            ImageFormat::ALL.into_par_iter().map(encode).collect::<anyhow::Result<Vec<_>>>()?,
        );
    }
    Ok(files)
}
