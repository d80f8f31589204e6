use std::{io::Write, path::PathBuf, time::Instant};

use bytesize::ByteSize;

use super::{
    console::{self, Bar, counted, duration, note},
    options::{ResourceArgs, RuleArgs, within},
    publish,
};
use crate::{
    game::Rules,
    limits::MAX_NUMBERS,
    solver::Measure,
    sweep::{Folder, Format, Grid, Outputs, Run, Share},
    table::MAX_T,
};

const DEFAULT_MAX_M: u32 = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The largest pool [default: 20, or the count of --numbers]
    #[arg(long, value_name = "M", value_parser = within(1, MAX_NUMBERS as u32), allow_negative_numbers = true)]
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

    /// Solve only share I of N, counted from 1, for `merge` to join
    #[arg(long = "shard", value_name = "I/N")]
    share: Option<Share>,

    /// Print the memory and a rough time, and solve nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    resources: ResourceArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let started = Instant::now();
    let solver = args.resources.start()?;
    let rules = args.rules.over(Rules::default())?;
    let max_m =
        args.max_m.unwrap_or(rules.numbers().map_or(DEFAULT_MAX_M, |numbers| numbers.len() as u32));
    let grid = Grid::new(rules, max_m, args.max_t, &args.measures)?;
    let outputs = Outputs { formats: args.format.clone(), plots: !args.no_plots };
    let mut run = Run::plan(grid.clone(), args.share, outputs.clone(), &solver)?;
    if args.dry_run {
        return print_plan(&grid, args.share, &run, solver.memory());
    }

    let folder = publish::claim(&args.out, args.share)?;
    resume(&mut run, &folder)?;
    let checkpoints = {
        let bar = Bar::new("Solving");
        run.solve(Some(&folder), &|progress| bar.show(progress))?
    };
    let Some((share, file)) = args.share.zip(run.share_file()) else {
        return publish::publish(&run.into_table(), &outputs, folder, &checkpoints, started);
    };
    let path = folder.path().join(&file.0);
    folder.finish(&[file], &[], &checkpoints)?;
    console::print(|out| {
        writeln!(out, "Share {share}, in {}\n  {}", duration(started.elapsed()), path.display())
    })
}

fn resume(run: &mut Run, folder: &Folder) -> anyhow::Result<()> {
    let before = run.slacks_left();
    let found = run.resume(folder)?;
    for path in &found.damaged {
        note(format!(
            "The checkpoint {} is damaged, so its slacks are solved again.",
            path.display()
        ));
    }
    if found.foreign > 0 {
        let checkpoints = counted(found.foreign, "checkpoint");
        note(format!("Leaving alone {checkpoints} of a sweep with other options."));
    }
    if run.slacks_left() < before {
        let done = counted(before - run.slacks_left(), "slack");
        note(format!("Resuming from checkpoints: {done} done, {} to go.", run.slacks_left()));
    }
    Ok(())
}

fn print_plan(grid: &Grid, share: Option<Share>, run: &Run, limit: u64) -> anyhow::Result<()> {
    let share = share.map(|share| format!(" --shard {share}")).unwrap_or_default();
    let (memory, limit) = (ByteSize(run.peak_bytes()), ByteSize(limit));
    let (time, threads) = (duration(run.time()), counted(rayon::current_num_threads(), "thread"));
    console::print(|out| {
        writeln!(out, "Sweep:   {grid}{share}")?;
        writeln!(out, "Cells:   {}", grid.cells())?;
        writeln!(out, "Slacks:  {}", run.slacks_left())?;
        writeln!(out, "Memory:  at most {memory}, of a limit of {limit}")?;
        writeln!(out, "Time:    roughly {time} on {threads}")
    })
}
