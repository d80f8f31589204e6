//! The command line: one file for each subcommand, with its arguments and its printing.

mod advice;
mod analyze;
mod batch;
mod check;
mod console;
mod explain;
mod export;
mod gather;
mod join;
mod judge;
mod merge;
mod options;
mod plot;
mod progress;
mod query;
mod questions;
mod serve;
mod signals;
mod sweep;
#[cfg(unix)]
mod ulimits;
mod verify;

use std::{io::Write, panic::PanicHookInfo, process::ExitCode, sync::Mutex};

use clap::{CommandFactory, Parser, Subcommand};

use self::console::alert;

/// A tablebase for the game "Can I Win".
///
/// Two players take turns picking unused numbers from 1 to M and adding them to one total.
/// Whoever brings the total to T or more wins.
#[derive(Parser)]
#[command(name = "can-i-win", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  can-i-win sweep                         Write the grid and its heatmaps to output/
  can-i-win plot @frontier --out all.png  Draw every game up to M = 40
  can-i-win query 10 40 --picked 3,7      Tell who wins after these picks
  can-i-win serve                         Explore and play in a browser

The exit status is 0 for an answer, and 2 for any failure.
It is 1 if verify, check or judge finds a wrong value.";

#[derive(Subcommand)]
enum Command {
    /// Solve every game up to some M and T, and write the table and its heatmaps
    Sweep(sweep::Args),
    /// Join the shards of a sweep into one table
    Merge(merge::Args),
    /// Check a table for wrong values
    Verify(verify::Args),
    /// Write a table as CSV or Parquet
    Export(export::Args),
    /// Draw a table, or a column of your own, as a heatmap
    Plot(plot::Args),
    /// Report the statistics and patterns of a table
    Analyze(analyze::Args),
    /// Tell who wins a position, and how
    Query(query::Args),
    /// Answer every question in some files
    Batch(batch::Args),
    /// Answer questions over HTTP, and serve a page to play on
    Serve(serve::Args),
    /// Find the wrong expected values in your test cases
    Check(check::Args),
    /// Run your solution on every game, and find the smallest that it gets wrong
    Judge(judge::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What a command that ran to its end has found.
#[derive(Clone, Copy)]
enum Finding {
    Answer,
    WrongValue,
}

/// The binary's entry point. It is not part of the library's interface.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    ulimits::adapt();
    let command = Cli::parse().command;
    std::panic::set_hook(Box::new(note_panic));
    match std::panic::catch_unwind(|| run(command)) {
        Ok(Ok(Finding::Answer)) => return ExitCode::SUCCESS,
        Ok(Ok(Finding::WrongValue)) => return ExitCode::from(1),
        Ok(Err(error)) => alert(format!("error: {error:#}")),
        Err(_) => {
            let panic = LAST_PANIC.lock().map(|it| it.clone()).unwrap_or_default();
            alert(format!("error: a bug in can-i-win, worth reporting: {panic}"));
        }
    }
    ExitCode::from(2)
}

/// A panic is reported only if nothing catches it, since polars panics on some damaged files.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn note_panic(panic: &PanicHookInfo) {
    let message = panic.to_string().replace('\n', " ");
    // The service outlives a panic, so its log gets each one.
    tracing::error!(panic = message, "a panic");
    let _ = LAST_PANIC.lock().map(|mut last| *last = message);
}

fn run(command: Command) -> anyhow::Result<Finding> {
    let answered = match command {
        Command::Check(args) => return check::run(&args),
        Command::Judge(args) => return judge::run(&args),
        Command::Verify(args) => return verify::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Query(args) => query::run(&args),
        Command::Batch(args) => batch::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Plot(args) => plot::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Completions { shell } => {
            // The generator panics on a failed write, so it gets one that cannot fail.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "can-i-win", &mut script);
            console::print(|out| out.write_all(&script))
        }
    };
    answered.map(|()| Finding::Answer)
}
