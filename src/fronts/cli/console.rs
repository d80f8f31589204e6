//! Results to standard output, and messages to standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, StdoutLock, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::Context;

use crate::game::one_of;
pub(super) use crate::{input::text::counted, limits::duration};

static IS_QUIET: AtomicBool = AtomicBool::new(false);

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

/// From now on, only errors are written to standard error.
pub(super) fn be_quiet() {
    IS_QUIET.store(true, Relaxed);
}

pub(super) fn is_quiet() -> bool {
    IS_QUIET.load(Relaxed)
}

pub(super) fn note(message: impl Display) {
    if !is_quiet() {
        alert(message);
    }
}

/// A message that is written even under `--quiet`.
pub(super) fn alert(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Each of some ascending numbers. A longer list has its runs as ranges, and a very long one is cut.
pub(super) fn listed(numbers: &[u32]) -> Vec<String> {
    const LONGEST_PLAIN_LIST: usize = 6;
    const MOST_WORDS: usize = 40;
    let runs = numbers.chunk_by(|a, b| a + 1 == *b && numbers.len() > LONGEST_PLAIN_LIST);
    let words = |run: &[u32]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    };
    let mut words = Vec::from_iter(runs.flat_map(words));
    if words.len() > MOST_WORDS {
        words.splice(MOST_WORDS - 2..words.len() - 1, ["...".to_owned()]);
    }
    words
}

/// Some picks as a choice, such as `1`, `1 or 2` or `1, 2 or 5`.
pub(super) fn either(picks: &[u32]) -> String {
    one_of(&listed(picks))
}
