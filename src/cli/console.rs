//! Results to standard output; messages and progress to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, StdoutLock, Write},
    time::{Duration, Instant},
};

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::limits::Progress;

pub(super) type Out = BufWriter<StdoutLock<'static>>;

/// Runs `write` on standard output. A closed pipe ends it quietly.
pub(super) fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub(super) fn json_line(out: &mut Out, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub(super) fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}

/// `1 pick`, `2 picks`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Each of some ascending numbers, or in a long list, each run of them.
pub(super) fn listed(numbers: &[u32]) -> Vec<String> {
    const LONGEST_PLAIN_LIST: usize = 40;
    let runs = numbers.chunk_by(|a, b| a + 1 == *b && numbers.len() > LONGEST_PLAIN_LIST);
    let words = |run: &[u32]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    };
    runs.flat_map(words).collect()
}

/// `1`, `1 or 2`, `1, 2 or 5`.
pub(super) fn either(picks: &[u32]) -> String {
    let words = listed(picks);
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..10.0 => format!("{seconds:.2} s"),
        seconds @ ..120.0 => format!("{seconds:.0} s"),
        seconds @ ..7200.0 => format!("{:.1} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}

/// A progress bar that shows only on a terminal, and only once the work has lasted a moment.
pub(super) struct Bar {
    bar: ProgressBar,
    started: Instant,
}

impl Bar {
    const LENGTH: u64 = 1 << 20;
    const PATIENCE: Duration = Duration::from_millis(200);

    pub fn new(activity: &'static str) -> Self {
        // The work is counted exactly, so the mean rate so far predicts better than the recent one.
        let time_left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            let share = f64::from(state.fraction()).max(1e-6);
            let _ =
                write!(text, "{:#}", HumanDuration(state.elapsed().mul_f64((1.0 - share) / share)));
        };
        let style = ProgressStyle::with_template(
            "{msg} {wide_bar} {percent:>3}%  {elapsed} gone, about {left} left",
        )
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .with_key("left", time_left);
        let bar = ProgressBar::with_draw_target(Some(Self::LENGTH), ProgressDrawTarget::stderr());
        Self { bar: bar.with_style(style).with_message(activity), started: Instant::now() }
    }

    pub fn note(&self, message: impl Display) {
        self.bar.suspend(|| note(message));
    }

    pub fn show(&self, Progress { done, total }: Progress) {
        if done > 0 && self.started.elapsed() > Self::PATIENCE {
            self.bar.set_position((done as f64 / total as f64 * Self::LENGTH as f64) as u64);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
