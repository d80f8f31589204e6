use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::anyhow;
use bytesize::ByteSize;
use serde_json::json;

use super::{
    advice::{announce, smaller_sweeps},
    console::{self, counted, duration, json_line},
    options::{ResourceArgs, RuleArgs, within},
    progress::Bar,
};
use crate::{
    Format, Grid, Limits, Measure, Outcome, Outputs, Rules, Sweep, Table,
    game::{MAX_T, POOL_LIMIT},
    limits::Cost,
    sweep::disk::Share,
};

const DEFAULT_MAX_M: u32 = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The largest pool. Past 64 numbers, only short games can be solved [default: 20, or the count of --numbers]
    #[arg(long, value_name = "M", value_parser = within(1, POOL_LIMIT), allow_negative_numbers = true)]
    max_m: Option<u32>,

    /// The largest target [default: 300, or the largest pool's sum where that is more]
    #[arg(long, value_name = "T", value_parser = within(0, MAX_T), allow_negative_numbers = true)]
    max_t: Option<u32>,

    /// The folder to write to. An interrupted sweep goes on from the checkpoints in it
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,

    /// The table's file formats
    #[arg(long, value_delimiter = ',', default_value = "csv,parquet", ignore_case = true)]
    format: Vec<Format>,

    /// What to work out. The outcome is always included
    #[arg(long, value_delimiter = ',', default_value = "outcome,plies", ignore_case = true)]
    measures: Vec<Measure>,

    /// Draw no heatmaps
    #[arg(long)]
    no_plots: bool,

    /// Divide the work into N shares, and solve only share I, counted from 1. `merge` joins them
    #[arg(long = "shard", value_name = "I/N")]
    share: Option<Share>,

    /// Print the memory and a rough time, and solve nothing
    #[arg(long)]
    dry_run: bool,

    /// With --dry-run, print one JSON object
    #[arg(long, requires = "dry_run")]
    json: bool,

    /// Print nothing but errors
    #[arg(long)]
    quiet: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    resources: ResourceArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let started = Instant::now();
    if args.quiet {
        console::be_quiet();
    }
    let memory = args.resources.start()?.memory();
    let rules = args.rules.over(Rules::default())?;
    let max_m =
        args.max_m.unwrap_or(rules.numbers().map_or(DEFAULT_MAX_M, |numbers| numbers.len() as u32));
    let grid = Grid::new(rules, max_m, args.max_t, &args.measures)?;
    let outputs = Outputs { formats: args.format.clone(), plots: !args.no_plots };
    let bar = Bar::new("Solving", Some("The same command goes on from its checkpoints."));
    let report = |progress| bar.show(progress);
    let limits =
        Limits::default().with_memory(memory).reporting_to(&report).announcing_to(&announce);
    let plan = |grid: &Grid| Sweep::plan(grid, args.share, outputs.clone(), &limits);
    let sweep = plan(&grid).map_err(|error| {
        anyhow!("{error}; {}", smaller_sweeps(&grid, &error, |it| plan(it).is_ok()))
    })?;
    if args.json {
        let Cost { time, bytes } = sweep.cost();
        let plan = json!({
            "sweep": options(&grid, args.share),
            "cells": grid.cells(),
            "memory_bytes": bytes,
            "memory_limit_bytes": memory,
            "seconds": time.as_secs_f64(),
            "threads": rayon::current_num_threads(),
        });
        return console::print(|out| json_line(out, &plan));
    }
    if args.dry_run {
        return print_plan(&grid, args.share, &sweep, memory);
    }
    limits.announce(sweep.cost());
    let written = sweep.run(&args.out, &|notice| bar.note(notice))?;
    drop(bar);
    if args.quiet {
        return Ok(());
    }
    let share = || args.share.map(|share| format!("Share {share}")).unwrap_or_default();
    print_files(&written.table.as_ref().map_or_else(share, tally), &written.paths, started)
}

pub(super) fn tally(table: &Table) -> String {
    let count = |outcome| table.rows().iter().filter(|row| row.outcome == outcome).count();
    let [wins, losses, draws] = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count);
    format!("{} cells: {wins} wins, {losses} losses, {draws} draws", table.rows().len())
}

pub(super) fn print_files(what: &str, paths: &[PathBuf], started: Instant) -> anyhow::Result<()> {
    console::print(|out| {
        writeln!(out, "{what}, in {}", duration(started.elapsed()))?;
        paths.iter().try_for_each(|path| writeln!(out, "  {}", path.display()))
    })
}

/// The options that name a sweep's work, with every default spelt out.
fn options(grid: &Grid, share: Option<Share>) -> String {
    format!("{grid}{}", share.map(|share| format!(" --shard {share}")).unwrap_or_default())
}

fn print_plan(grid: &Grid, share: Option<Share>, sweep: &Sweep, limit: u64) -> anyhow::Result<()> {
    let cost = sweep.cost();
    let threads = counted(rayon::current_num_threads(), "thread");
    console::print(|out| {
        writeln!(out, "Sweep:   {}", options(grid, share))?;
        writeln!(out, "Cells:   {}", grid.cells())?;
        writeln!(out, "Pieces:  {}", sweep.pieces())?;
        writeln!(
            out,
            "Memory:  at most {}, of a limit of {}",
            ByteSize(cost.bytes),
            ByteSize(limit)
        )?;
        writeln!(out, "Time:    roughly {} on {threads}", duration(cost.time))
    })
}
