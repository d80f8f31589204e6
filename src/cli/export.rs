use std::{io::Write, path::PathBuf};

use anyhow::bail;

use super::{console, options::TableArg};
use crate::files;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A grid, as CSV or Parquet, or @frontier for the built-in one
    table: TableArg,

    /// The file to write
    #[arg(long, value_name = "FILE.csv|FILE.parquet")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let bytes = match args.out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => args.table.open()?.to_csv(),
        Some("parquet") => args.table.open()?.to_parquet()?,
        _ => bail!("--out must end in .csv or .parquet, but it is {}", args.out.display()),
    };
    files::replace(&args.out, &bytes)?;
    console::print(|out| writeln!(out, "{}", args.out.display()))
}
