use std::{io::Write, path::PathBuf};

use super::{console, options::TableArg};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A table, as CSV or Parquet, or a built-in one: @frontier or @wide
    table: TableArg,

    /// The file to write
    #[arg(long, value_name = "FILE.csv|FILE.parquet")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    args.table.open()?.export(&args.out, Some(&args.table.0))?;
    console::print(|out| writeln!(out, "{}", args.out.display()))
}
