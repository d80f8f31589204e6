//! Runs a solution against every game, as LeetCode would: many games in turn in one process.

mod function;
mod group;
mod languages;
mod player;
mod process;
mod solution;

use std::{
    ops::Range,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::bail;

use self::player::Played;
pub(crate) use self::{
    player::{Got, Player, Question},
    solution::Solution,
};
use crate::{
    game::Outcome,
    limits::{Progress, spare_memory, threads},
    starts::built_in,
};

/// The problem's largest target.
const FAR_TARGET: u32 = 300;
/// The first process plays the games up to this M, so that state which one pool leaves meets others.
const FIRST_PROCESS_MAX_M: u32 = 12;
/// Each later process plays this many games. The count is fixed, so that the verdict does not
/// depend on the cores.
const GAMES_PER_PROCESS: usize = 64;

/// What each process of a solution must keep to.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'a> {
    /// The time for each game.
    pub timeout: Duration,
    pub memory: u64,
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

/// How far a solution is right.
pub(crate) struct Judgement {
    /// The games, smallest first, before the first that failed or was not finished.
    pub right: Vec<Question>,
    pub failure: Option<Failure>,
}

pub(crate) struct Failure {
    pub game: Question,
    pub got: Got,
    /// Whether the game is right in a process of its own.
    pub kept_state: bool,
    /// The end of what the solution printed during the game.
    pub printed: String,
}

/// Plays each M up to `max_m`, with each T up to two past the pool's sum, and with T = 300.
pub(crate) fn judge(
    player: &Player,
    max_m: u32,
    bounds: Bounds,
    report: &(dyn Fn(Progress) + Sync),
) -> anyhow::Result<Judgement> {
    let mut games = Vec::from_iter((1..=max_m).flat_map(games_of));
    let results = Vec::from_iter(games.iter().map(|_| OnceLock::new()));
    let (turns, first_failure) = (Mutex::new(turns(player, &games)), AtomicUsize::new(games.len()));
    let work = || {
        while let Some(turn) = turns.lock().ok().and_then(|mut turns| turns.next()) {
            // A game after a failure no longer matters, but one before it may fail too.
            let is_stopped = || turn.start > first_failure.load(Relaxed) || (bounds.is_stopped)();
            if is_stopped() {
                break;
            }
            let bounds = Bounds { is_stopped: &is_stopped, ..bounds };
            let (right, failure) = play_in_turn(player, &games[turn.clone()], bounds)
                .inspect_err(|_| first_failure.store(0, Relaxed))?;
            results[turn.start..][..right].iter().for_each(|result| _ = result.set(None));
            if failure.is_some() {
                first_failure.fetch_min(turn.start + right, Relaxed);
                _ = results[turn.start + right].set(failure);
            }
            report(Progress { done: turn.end as u64, total: games.len() as u64 });
        }
        anyhow::Ok(())
    };
    let at_once = threads().min((spare_memory() / bounds.memory).max(1) as usize);
    std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..at_once).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    games.truncate(results.iter().take_while(|it| matches!(it.get(), Some(None))).count());
    let failure = results.into_iter().nth(games.len()).and_then(|it| it.into_inner()?);
    if let (Player::Command(_), [], Some(Failure { got: Got::Crash, printed, .. })) =
        (player, &games[..], &failure)
        && player.play(&[question(4, 6)], bounds)?.got == Some(Got::Crash)
    {
        bail!(
            "the command answers no game; it must print true or false as its last line:\n{printed}"
        );
    }
    Ok(Judgement { right: games, failure })
}

fn games_of(m: u32) -> impl Iterator<Item = Question> {
    let last = m * (m + 1) / 2 + 2;
    (0..=last).chain((last < FAR_TARGET).then_some(FAR_TARGET)).map(move |t| question(m, t))
}

fn question(m: u32, t: u32) -> Question {
    Question { m, t, expected: built_in(m, t.into()) == Some(Outcome::Win) }
}

/// The games of each process.
fn turns(player: &Player, games: &[Question]) -> impl Iterator<Item = Range<usize>> + use<> {
    let (first, each) = match player {
        Player::Command(_) => (1, 1),
        Player::Solution(_) => {
            (games.partition_point(|game| game.m <= FIRST_PROCESS_MAX_M), GAMES_PER_PROCESS)
        }
    };
    let count = games.len();
    let later = (first..count).step_by(each).map(move |start| start..count.min(start + each));
    std::iter::once(0..first).chain(later)
}

/// How many of the games are right when one process plays them, and why the next is not.
fn play_in_turn(
    player: &Player,
    games: &[Question],
    bounds: Bounds,
) -> anyhow::Result<(usize, Option<Failure>)> {
    let mut start = 0;
    loop {
        let Played { right, got, printed } = player.play(&games[start..], bounds)?;
        let at = start + right;
        let Some(got) = got else { return Ok((at, None)) };
        // The site has only a few dozen games, so memory that piles up over more is no fault.
        if got == Got::Memory && right > 0 {
            start = at;
            continue;
        }
        let game = games[at];
        let alone = match games.len() {
            1 => Played { right, got: Some(got), printed: printed.clone() },
            _ => player.play(&[game], bounds)?,
        };
        if alone.right == 0 {
            let failure = |got| Failure { game, got, kept_state: false, printed: alone.printed };
            return Ok((at, alone.got.map(failure)));
        }
        // After a wrong answer the process ran on, and printed more.
        let printed = match got {
            Got::Answer(_) => player.play(&games[start..=at], bounds)?.printed,
            _ => printed,
        };
        return Ok((at, Some(Failure { game, got, kept_state: true, printed })));
    }
}
