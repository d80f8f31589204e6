use std::io::Write;

use super::{
    Finding,
    console::{self, counted},
    options::TableArg,
    progress::Bar,
};
use crate::verify;

const SHOWN_PROBLEMS: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV or Parquet file, or a built-in table: @frontier (M up to 40) or @wide (T up to 300)
    table: TableArg,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let found = {
        let bar = Bar::new("Verifying", Some("Nothing is saved, so run it again."));
        match args.table.built_in() {
            Some(table) => verify::table(table, &|progress| bar.show(progress)),
            None => verify::file(&args.table.0, &|progress| bar.show(progress))?,
        }
    };
    let problems: usize = found.checks.iter().map(|check| check.problems.len()).sum();
    console::print(|out| {
        let table = &found.table;
        writeln!(
            out,
            "{}: {}, under {}\n\nChecked",
            args.table.0.display(),
            table.describe_extent(),
            table.rules()
        )?;
        for check in &found.checks {
            let status = if check.problems.is_empty() { "ok" } else { "FAILED" };
            writeln!(out, "  {status:<6}  {:<12}  {}", check.name, check.scope)?;
            check
                .problems
                .iter()
                .take(SHOWN_PROBLEMS)
                .try_for_each(|problem| writeln!(out, "          - {problem}"))?;
            if check.problems.len() > SHOWN_PROBLEMS {
                writeln!(out, "          - and {} more", check.problems.len() - SHOWN_PROBLEMS)?;
            }
        }
        if !found.unchecked.is_empty() {
            writeln!(out, "\nNot checked")?;
            found.unchecked.iter().try_for_each(|gap| writeln!(out, "  {gap}"))?;
        }
        writeln!(out, "\n{} found", counted(problems, "problem"))
    })?;
    Ok(if problems == 0 { Finding::Answer } else { Finding::WrongValue })
}
