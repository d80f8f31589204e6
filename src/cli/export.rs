use std::{io::Write, path::PathBuf};

use super::{console, options::TableArg};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A grid, as CSV or Parquet, or @frontier for the built-in one
    table: TableArg,

    /// The file to write
    #[arg(long, value_name = "FILE.csv|FILE.parquet")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    args.table.open()?.export(&args.out, Some(&args.table.0))?;
    console::print(|out| writeln!(out, "{}", args.out.display()))
}
