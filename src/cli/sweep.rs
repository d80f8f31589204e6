use std::{
    io::Write,
    num::NonZero,
    path::PathBuf,
    time::{Duration, Instant},
};

use bytesize::ByteSize;

use super::{
    console::{self, Bar, counted, duration, note},
    options::{ResourceArgs, RuleArgs, within},
    publish,
};
use crate::{
    game::Rules,
    solver::{MAX_NUMBERS, Measure},
    sweep::{Folder, Format, Grid, Outputs, Run, Shard},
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
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Print the memory, the bands and a rough time, and solve nothing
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
    let mut run = Run::plan(grid.clone(), args.shard, outputs.clone(), &solver)?;
    if args.dry_run {
        return print_plan(&grid, args.shard, &run, solver.memory());
    }

    let folder = Folder::claim(&args.out, args.shard)?;
    publish::all_names().try_for_each(|name| folder.check_free(&name))?;
    resume(&mut run, &folder)?;
    {
        let bar = Bar::new("Solving");
        run.solve(Some(&folder), &|progress| bar.show(progress))?;
    }
    match (args.shard, run.share_file()) {
        (Some(shard), Some(file)) => {
            let path = folder.path().join(&file.0);
            folder.finish(&[file])?;
            console::print(|out| {
                writeln!(
                    out,
                    "Share {shard}, in {}\n  {}",
                    duration(started.elapsed()),
                    path.display()
                )
            })
        }
        _ => publish::publish(&run.into_table(), &outputs, folder, started),
    }
}

fn resume(run: &mut Run, folder: &Folder) -> anyhow::Result<()> {
    let resumed = run.resume(folder)?;
    for path in &resumed.damaged {
        note(format!("The checkpoint {} is damaged, so its band is solved again.", path.display()));
    }
    if resumed.foreign > 0 {
        let checkpoints = counted(resumed.foreign, "checkpoint");
        note(format!(
            "Ignoring {checkpoints} of a sweep with other options, to be removed when this one ends."
        ));
    }
    if resumed.bands > 0 {
        note(format!(
            "Resuming from checkpoints: {} done, {} to go.",
            counted(resumed.bands, "band"),
            run.bands().len()
        ));
    }
    Ok(())
}

fn print_plan(grid: &Grid, shard: Option<Shard>, run: &Run, limit: u64) -> anyhow::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = rayon::current_num_threads().min(cores);
    let bands = run.bands();
    console::print(|out| {
        writeln!(
            out,
            "Sweep:   {grid}{}",
            shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default()
        )?;
        writeln!(out, "Cells:   {}", grid.cells())?;
        writeln!(
            out,
            "Memory:  at most {}, of a limit of {}",
            ByteSize(run.peak_bytes()),
            ByteSize(limit)
        )?;
        writeln!(out, "Bands:   {}", bands.len())?;
        for alike in bands.chunk_by(|a, b| a == b) {
            let (measure, width) = alike[0];
            writeln!(
                out,
                "         {} of {}, for {measure}",
                alike.len(),
                counted(width as usize, "slack")
            )?;
        }
        let time = duration(Duration::from_nanos(run.cost() / threads as u64));
        writeln!(out, "Time:    roughly {time} on {}", counted(threads, "thread"))
    })
}
