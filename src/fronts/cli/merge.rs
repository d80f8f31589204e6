use std::{path::PathBuf, time::Instant};

use super::{
    console::note,
    sweep::{print_files, tally},
};
use crate::{
    Format,
    sweep::disk::{Outputs, merge, publish},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folders that `sweep --shard` wrote to
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The table's file formats [default: those that the shards were asked for]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    format: Option<Vec<Format>>,

    /// Draw no heatmaps, even if the shards were asked for them
    #[arg(long)]
    no_plots: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let started = Instant::now();
    let (table, asked) = merge(&args.shards)?;
    let outputs = Outputs {
        formats: args.format.clone().unwrap_or(asked.formats),
        plots: asked.plots && !args.no_plots,
    };
    print_files(&tally(&table), &publish(&table, &outputs, &args.out, &note)?, started)
}
