use std::{
    io::{self, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use bytesize::ByteSize;

use super::{
    advice::{announce, built_in_remedy, built_in_table, smaller_sweeps},
    console::{self, counted, duration, json_line},
    options::{ResourceArgs, RuleArgs, within},
    progress::Bar,
};
use crate::{
    Format, Grid, Limits, Measure, Outcome, Outputs, Rules, Sweep, Table,
    game::{MAX_T, POOL_LIMIT},
    limits::Cost,
    sweep::disk::Shard,
};

const DEFAULT_MAX_M: u32 = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Solve the pools from 1 to this size. Past about 40, only a small --max-t can be solved [default: 20, or the count of --numbers]
    #[arg(long, value_name = "M", value_parser = within(1, POOL_LIMIT), allow_negative_numbers = true)]
    max_m: Option<u32>,

    /// The largest target [default: 300, or the largest pool's sum if that is more]
    #[arg(long, value_name = "T", value_parser = within(0, MAX_T), allow_negative_numbers = true)]
    max_t: Option<u32>,

    /// The folder to write to. An interrupted sweep goes on from the checkpoints in it
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,

    /// The table's file formats
    #[arg(long, value_delimiter = ',', default_value = "csv,parquet", ignore_case = true)]
    format: Vec<Format>,

    /// What to find out about each game. Who wins is always included
    #[arg(long, value_delimiter = ',', default_value = "outcome,plies", ignore_case = true)]
    measures: Vec<Measure>,

    /// Draw no heatmaps
    #[arg(long)]
    no_plots: bool,

    /// Solve only shard I of N, counted from 1. `merge` then joins the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Solve nothing, and print the memory and rough time that the remaining work needs
    #[arg(long)]
    dry_run: bool,

    /// Print the dry run as one JSON object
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
    let built_in = built_in_remedy(&grid);
    let announce = |cost| {
        announce(cost);
        built_in.iter().for_each(|remedy| console::note(format!("note: {remedy}")));
    };
    let limits =
        Limits::default().with_memory(memory).reporting_to(&report).announcing_to(&announce);
    let plan = |grid: &Grid| Sweep::plan(grid, args.shard, outputs.clone(), &limits);
    let mut sweep = plan(&grid).map_err(|error| {
        let smaller = smaller_sweeps(&grid, &error, |it| plan(it).is_ok());
        let built_in = built_in.as_ref().map(|remedy| format!("\nnote: {remedy}"));
        anyhow!("{error}; {smaller}{}", built_in.unwrap_or_default())
    })?;
    if args.dry_run {
        let checkpoints = sweep.resume(&args.out, &|_| ())?.paths.len();
        let Cost { time, bytes } = sweep.cost();
        let plan = DryRun {
            sweep: options(&grid, args.shard),
            cells: grid.cells(),
            pieces: sweep.pieces(),
            checkpoints,
            memory_bytes: bytes,
            memory_limit_bytes: memory,
            seconds: time.as_secs_f64(),
            threads: rayon::current_num_threads(),
            built_in: built_in_table(&grid),
        };
        return console::print(|out| match args.json {
            true => json_line(out, &plan),
            false => plan.write(out, built_in.as_deref()),
        });
    }
    let written = sweep.run(&args.out, &|notice| bar.note(notice))?;
    drop(bar);
    if args.quiet {
        return Ok(());
    }
    let shard = || args.shard.map(|shard| format!("Shard {shard}")).unwrap_or_default();
    print_files(&written.table.as_ref().map_or_else(shard, tally), &written.paths, started)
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
fn options(grid: &Grid, shard: Option<Shard>) -> String {
    format!("{grid}{}", shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default())
}

/// What a dry run prints. The pieces, the memory and the time are those of the work that is left.
#[derive(serde::Serialize)]
struct DryRun {
    sweep: String,
    cells: u64,
    pieces: usize,
    checkpoints: usize,
    memory_bytes: u64,
    memory_limit_bytes: u64,
    seconds: f64,
    threads: usize,
    built_in: Option<String>,
}

impl DryRun {
    fn write(&self, out: &mut dyn Write, remedy: Option<&str>) -> io::Result<()> {
        writeln!(out, "Sweep:   {}", self.sweep)?;
        writeln!(out, "Cells:   {}", self.cells)?;
        match self.checkpoints {
            0 => writeln!(out, "Pieces:  {}", self.pieces)?,
            saved => writeln!(
                out,
                "Pieces:  {} left, after {}",
                self.pieces,
                counted(saved, "checkpoint")
            )?,
        }
        let [memory, limit] = [self.memory_bytes, self.memory_limit_bytes].map(ByteSize);
        writeln!(out, "Memory:  at most {memory}, of a limit of {limit}")?;
        let time = duration(Duration::from_secs_f64(self.seconds));
        writeln!(out, "Time:    roughly {time} on {}", counted(self.threads, "thread"))?;
        remedy.iter().try_for_each(|remedy| writeln!(out, "Note:    {remedy}"))
    }
}
