use std::{ffi::OsString, io::Write, path::PathBuf, time::Duration};

use bytesize::ByteSize;
use serde_json::json;

use super::{
    Finding,
    console::{self, counted, json_line, note},
    explain::reason,
    options::{size, within},
    progress::Bar,
    signals::HeldSignals,
};
use crate::{
    Game, Limits, Want, ask,
    fronts::judge::{self, Bounds, Entrant, FailedGame, Got, Judgement, Solution, Trial},
    limits::spare_memory,
    solvers::starts,
};

const SHOWN_LINES: usize = 20;
const DEFAULT_MEMORY: u64 = 2 << 30;
const KEPT_STATE: &str = "Look for a memo or a pool that is static, global, a class attribute or a default argument, and make or clear it in each call.";
const LEAK: &str = "Free the memory in each call, or raise --memory.";

#[derive(clap::Args)]
#[command(
    override_usage = "can-i-win judge [OPTIONS] FILE\n       can-i-win judge [OPTIONS] -- COMMAND [ARG]..."
)]
pub(super) struct Args {
    /// A solution as LeetCode takes it, in Python, C++, C, Java, JavaScript or Rust. It runs with your rights, in no sandbox
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,

    /// A command that takes M and T as two more arguments, and prints true or false as its last line
    #[arg(last = true)]
    command: Vec<OsString>,

    /// The function or Class.method to call, if it is not named canIWin
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    function: Option<String>,

    /// The largest pool to try
    #[arg(long, value_name = "M", default_value = "20", value_parser = within(1, starts::FRONTIER_MAX_M))]
    max_m: u32,

    /// The time that each game may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,

    /// The memory for each of the solution's processes [default: 2GiB, or what is free if less]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    memory: Option<u64>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let signals = HeldSignals::new();
    let is_stopped = || signals.has_come();
    let memory = args.memory.unwrap_or_else(|| spare_memory().clamp(1, DEFAULT_MEMORY));
    let bounds = Bounds { timeout: args.timeout, memory, is_stopped: &is_stopped };
    let entrant = match &args.file {
        Some(file) => Entrant::Solution(Solution::build(file, args.function.as_deref(), bounds)?),
        None => Entrant::Command(args.command.clone()),
    };
    let function = if let Entrant::Solution(it) = &entrant { Some(&it.function) } else { None };
    function.inspect(|function| note(format!("Judging {function}")));
    let bar = Bar::new("Judging", None);
    let Judgement { right, failure } =
        judge::judge(&entrant, args.max_m, bounds, &|it| bar.show(it))?;
    drop(bar);

    let up_to = right.last().map(|it| format!(", up to M = {}, T = {}", it.m, it.t));
    let tally = format!("{} right{}", counted(right.len(), "game"), up_to.unwrap_or_default());
    if is_stopped() {
        note(format!("Stopped, with {tally}."));
        return Ok(Finding::WrongValue);
    }
    failure.iter().for_each(|failure| show_the_end(&failure.printed));
    let words = failure.as_ref().map(|it| describe(it, bounds)).transpose()?;
    console::print(|out| match args.json {
        true => {
            let (games, failure) = (right.len(), failure.as_ref().map(to_json));
            json_line(out, &json!({"games": games, "function": function, "failure": failure}))
        }
        false => writeln!(out, "{}{tally}", words.unwrap_or_default()),
    })?;
    let Some(FailedGame { game: Trial { m, t, .. }, .. }) = failure else {
        return Ok(Finding::Answer);
    };
    note(format!("For how that game goes, run: can-i-win query {m} {t}"));
    Ok(Finding::WrongValue)
}

fn show_the_end(printed: &str) {
    let lines = Vec::from_iter(printed.lines().filter(|line| !line.is_empty()));
    if !lines.is_empty() {
        note("The end of what the solution printed in the game that failed:");
    }
    for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        note(format!("  {}", line.replace('\t', "    ").replace(char::is_control, "")));
    }
}

fn describe(failure: &FailedGame, bounds: Bounds) -> anyhow::Result<String> {
    let Trial { m, t, expected } = failure.game;
    let start = Game::new(m, t.into())?.start();
    let truth = ask(&start, Want::Winner, &Limits::default())?;
    let reason = reason(&start, truth.outcome, &truth.winning_moves);
    let said = match failure.got {
        Got::Answer(answer) => format!("says {answer}"),
        Got::Timeout => format!("gives no answer within {:?} (see --timeout)", bounds.timeout),
        Got::Memory => {
            format!("runs out of its {} of memory (see --memory)", ByteSize(bounds.memory))
        }
        Got::Crash => "crashes".to_owned(),
    };
    let remedy = if failure.got == Got::Memory { LEAK } else { KEPT_STATE };
    let advice = failure.after.map_or(String::new(), |Trial { m, t, .. }| {
        format!("It is right when this game is played alone, so it keeps state from earlier games, as it would on the site.\nThe game before was M = {m}, T = {t}. {remedy}\n")
    });
    Ok(format!(
        "M = {m}, T = {t}: the solution {said}, but the answer is {expected}: {reason}\n{advice}"
    ))
}

fn to_json(&FailedGame { game, got, after, .. }: &FailedGame) -> serde_json::Value {
    let got = match got {
        Got::Answer(answer) => json!(answer),
        Got::Timeout => json!("timeout"),
        Got::Memory => json!("memory"),
        Got::Crash => json!("crash"),
    };
    let after = after.map(|game| json!({"m": game.m, "t": game.t}));
    json!({"m": game.m, "t": game.t, "expected": game.expected, "got": got, "kept_state": after.is_some(), "after": after})
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0")
}
