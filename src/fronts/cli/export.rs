use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::{console, options::TableArg};
use crate::{Format, files};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV or Parquet file, or a built-in table: @frontier (M up to 40) or @wide (T up to 300)
    table: TableArg,

    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The format to write [default: that of the file's extension, or csv for standard output]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// Add the column `law`, with the name of a law that covers the game
    #[arg(long)]
    with_laws: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let is_printed = ["-", "/dev/stdout"].map(Path::new).contains(&&*args.out);
    let by_name = Format::of(&args.out);
    let format = args.format.or(by_name).or(is_printed.then_some(Format::Csv));
    let format = format.context("--out must end in .csv or .parquet, or else give --format")?;
    ensure!(
        by_name.is_none_or(|it| it == format),
        "--format and the extension of --out differ; drop --format"
    );
    let is_garbled = is_printed && format == Format::Parquet && std::io::stdout().is_terminal();
    ensure!(!is_garbled, "Parquet is not text; send it to a file or a pipe");
    let table = args.table.open()?;
    let bytes = if args.with_laws { table.with_laws() } else { table }.encode(format);
    if is_printed {
        return console::print(|out| out.write_all(&bytes));
    }
    files::write_output(&args.out, &bytes, Some(&args.table.0))?;
    console::print(|out| writeln!(out, "{}", args.out.display()))
}
