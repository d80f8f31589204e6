//! One process of a solution, and what it makes of some games.

use std::{ffi::OsString, fs, time::Instant};

use anyhow::bail;

use super::{
    Bounds,
    languages::{GAME_MARK, regex},
    process::{self, Ending, Run},
    solution::{LOAD_TIME, Solution},
};
use crate::input::text;

/// A game, with the right answer.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub m: u32,
    pub t: u32,
    pub expected: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Got {
    Answer(bool),
    Timeout,
    Memory,
    Crash,
}

/// The program that is judged.
pub(crate) enum Entrant {
    /// A solution's file, which plays many games in each process.
    Solution(Solution),
    /// A command, which takes one game as its arguments and prints the answer.
    Command(Vec<OsString>),
}

pub(super) struct Played {
    /// How many of the games were right before the first that was not.
    pub right: usize,
    /// What came of that game, unless the process was stopped.
    pub got: Option<Got>,
    /// The end of what it printed during the last game that it began.
    pub printed: String,
}

impl Entrant {
    /// Plays games in a new process, until one fails. A command takes only one.
    pub(super) fn play(&self, games: &[Trial], bounds: Bounds) -> anyhow::Result<Played> {
        let numbers = games.iter().flat_map(|game| [game.m, game.t]);
        let numbers = Vec::from_iter(numbers.map(|number| OsString::from(number.to_string())));
        let (answers, run) = match self {
            Self::Solution(solution) => run_solution(solution, numbers, games, bounds)?,
            Self::Command(command) => run_command(&[&command[..], &numbers].concat(), bounds)?,
        };
        let streams = [&run.out, &run.err].map(|it| it.rsplit(GAME_MARK).next().unwrap_or(it));
        let mut printed = streams.map(|it| it.trim_end()).join("\n").trim_matches('\n').to_owned();
        let right = right_count(games, &answers);
        let got = match (answers.get(right), run.ending) {
            _ if right == games.len() => None,
            (Some(&answer), _) => Some(Got::Answer(answer)),
            (None, Ending::Stopped) => None,
            (None, Ending::TimedOut) => Some(Got::Timeout),
            (None, Ending::OutOfMemory) => Some(Got::Memory),
            (None, Ending::Exited(_)) if tells_of_no_memory(streams[1]) => Some(Got::Memory),
            (None, Ending::Exited(status)) => {
                printed += &format!("\n({status}, with no answer of true or false)");
                Some(Got::Crash)
            }
        };
        if let (Self::Solution(solution), Some(Got::Crash | Got::Memory)) = (self, got) {
            printed = solution.in_users_terms(&printed)?;
        }
        Ok(Played { right, got, printed })
    }
}

/// Runs a harness, and gives its answers. The time limit starts once the solution is loaded, and
/// again after each answer.
fn run_solution(
    solution: &Solution,
    numbers: Vec<OsString>,
    games: &[Trial],
    bounds: Bounds,
) -> anyhow::Result<(Vec<bool>, Run)> {
    let results = solution.results_file()?;
    let answers = || {
        let marks = fs::read(&results).unwrap_or_default();
        Some(Vec::from_iter(marks.strip_prefix(b"L")?.iter().map(|&mark| mark == b'1')))
    };
    let (mut seen, mut since) = (None, Instant::now());
    let watch = || {
        let now = answers();
        if now != seen {
            (seen, since) = (now, Instant::now());
        }
        let is_over = |answers: &Vec<bool>| {
            answers.len() == games.len() || right_count(games, answers) < answers.len()
        };
        if seen.as_ref().is_some_and(is_over) || (bounds.is_stopped)() {
            return Some(Ending::Stopped);
        }
        let limit = if seen.is_some() { bounds.timeout } else { LOAD_TIME };
        (since.elapsed() > limit).then_some(Ending::TimedOut)
    };
    let command = [solution.command(&results, bounds), vec![(&solution.function).into()], numbers];
    let run = process::run(&command.concat(), bounds.memory, watch)?;
    match (answers(), run.ending) {
        (Some(answers), _) => Ok((answers, run)),
        (None, Ending::Stopped) => Ok((Vec::new(), run)),
        (None, _) => bail!("cannot judge the solution: {}", solution.load_failure(&run)?),
    }
}

fn run_command(command: &[OsString], bounds: Bounds) -> anyhow::Result<(Vec<bool>, Run)> {
    let mut run =
        process::run(command, bounds.memory, process::within(bounds.timeout, bounds.is_stopped))?;
    let (before, last) = run.out.trim_end().rsplit_once('\n').unwrap_or(("", &run.out));
    let has_succeeded = matches!(run.ending, Ending::Exited(status) if status.success());
    let answer = text::boolean(last.trim()).ok().filter(|_| has_succeeded);
    if answer.is_some() {
        run.out = before.to_owned();
    }
    Ok((Vec::from_iter(answer), run))
}

fn right_count(games: &[Trial], answers: &[bool]) -> usize {
    games.iter().zip(answers).take_while(|&(game, &answer)| game.expected == answer).count()
}

/// A runtime may refuse memory before the process has passed its limit. Each has its own words.
fn tells_of_no_memory(messages: &str) -> bool {
    regex("MemoryError|heap out of memory|bad_alloc|^memory allocation of").is_match(messages)
}
