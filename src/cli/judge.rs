use std::{ffi::OsString, io::Write, path::PathBuf, time::Duration};

use anyhow::Context;
use serde_json::json;

use super::{
    Finding,
    console::{self, counted, json_line, note},
    explain::reason,
    options::within,
    progress::{self, Bar},
};
use crate::{
    Game, Limits, Want, ask,
    judge::{self, Failure, Got, Judgement},
    starts,
};

const SHOWN_MESSAGE_LINES: usize = 20;

#[derive(clap::Args)]
#[command(
    override_usage = "can-i-win judge [OPTIONS] FILE\n       can-i-win judge [OPTIONS] -- COMMAND [ARG]..."
)]
pub(super) struct Args {
    /// A solution as LeetCode takes it, in Python, C++, C, Java, JavaScript or Rust. It runs with your rights
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,

    /// A command that takes M and T as two more arguments, and prints true or false as its last line
    #[arg(last = true)]
    command: Vec<OsString>,

    /// The largest pool to try
    #[arg(long, value_name = "M", default_value = "20", value_parser = within(1, starts::FRONTIER_MAX_M))]
    max_m: u32,

    /// The time that each game may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let signals = progress::HeldSignals::new();
    let is_stopped = || signals.has_come();
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let built = args.file.as_ref().map(|file| judge::build(file, folder.path(), &is_stopped));
    let command = built.transpose()?.unwrap_or_else(|| args.command.clone());
    let bar = Bar::new("Judging", None);
    let Judgement { right, failure } =
        judge::judge(&command, args.max_m, args.timeout, &|it| bar.show(it), &is_stopped)?;
    drop(bar);

    let up_to = right.last().map(|(m, t)| format!(", up to M = {m}, T = {t}")).unwrap_or_default();
    let tally = format!("{} right{up_to}", counted(right.len(), "game"));
    if is_stopped() {
        note(format!("Stopped, with {tally}."));
        return Ok(Finding::WrongValue);
    }
    if let Some(Failure { got: Got::Crash(messages), .. }) = &failure {
        let in_users_terms = |file: &PathBuf| judge::in_users_terms(messages, folder.path(), file);
        let messages = args.file.as_ref().map_or(messages.clone(), in_users_terms);
        let lines = Vec::from_iter(messages.lines());
        note(lines[lines.len().saturating_sub(SHOWN_MESSAGE_LINES)..].join("\n"));
    }
    let words = failure.as_ref().map(|it| describe(it, args.timeout)).transpose()?;
    console::print(|out| match args.json {
        true => {
            json_line(out, &json!({"games": right.len(), "failure": failure.as_ref().map(to_json)}))
        }
        false => writeln!(out, "{}{tally}", words.unwrap_or_default()),
    })?;
    Ok(if failure.is_none() { Finding::Answer } else { Finding::WrongValue })
}

fn describe(
    Failure { m, t, expected, got }: &Failure,
    timeout: Duration,
) -> anyhow::Result<String> {
    let start = Game::new(*m, (*t).into())?.start();
    let truth = ask(&start, Want::Winner, &Limits::default())?;
    let reason = reason(&start, truth.outcome, &truth.winning_moves);
    let said = match got {
        Got::Answer(answer) => format!("says {answer}"),
        Got::Timeout => format!("gives no answer within {timeout:?} (see --timeout)"),
        Got::Crash(_) => "crashes".to_owned(),
    };
    Ok(format!("M = {m}, T = {t}: the solution {said}, but the answer is {expected}: {reason}\n"))
}

fn to_json(Failure { m, t, expected, got }: &Failure) -> serde_json::Value {
    let got = match got {
        Got::Answer(answer) => json!(answer),
        Got::Timeout => json!("timeout"),
        Got::Crash(_) => json!("crash"),
    };
    json!({"m": m, "t": t, "expected": expected, "got": got})
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0")
}
