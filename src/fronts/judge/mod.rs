//! Runs a solution against every game, as LeetCode would: many games in turn in one process.

mod entrant;
mod function;
mod group;
mod languages;
mod process;
mod solution;

use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::bail;

use self::entrant::Played;
pub(crate) use self::{
    entrant::{Entrant, Got, Trial},
    solution::Solution,
};
use crate::{
    game::Outcome,
    limits::{Progress, spare_memory, threads},
    solvers::starts::{built_in, trials},
};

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
    /// The different games, smallest first, before the first that failed or was not finished.
    pub right: Vec<Trial>,
    pub failure: Option<FailedGame>,
}

pub(crate) struct FailedGame {
    pub game: Trial,
    pub got: Got,
    /// The game before it, if it is right alone and fails each time after the same games.
    pub after: Option<Trial>,
    /// The end of what the solution printed during the game.
    pub printed: String,
}

/// Plays the rising games and then the mixed ones. Each process gets a fixed share of them, so that
/// the verdict does not depend on the cores.
pub(crate) fn judge(
    entrant: &Entrant,
    max_m: u32,
    bounds: Bounds,
    report: &(dyn Fn(Progress) + Sync),
) -> anyhow::Result<Judgement> {
    let rising = trials::rising_games(max_m);
    // A command plays each game in a new process, and so keeps no state.
    let (mixed, each) = match entrant {
        Entrant::Solution(_) => (trials::mixed_games(max_m), trials::SITE_GAMES),
        Entrant::Command(_) => (Vec::new(), 1),
    };
    let mut games = Vec::from_iter(rising.iter().chain(&mixed).map(|&(m, t)| question(m, t)));
    let results = Vec::from_iter(games.iter().map(|_| OnceLock::new()));
    let turns = (0..rising.len()).step_by(each).map(|start| start..rising.len().min(start + each));
    let turns =
        Mutex::new(turns.chain(Some(rising.len()..games.len()).filter(|it| !it.is_empty())));
    let first_failure = AtomicUsize::new(games.len());
    let work = || {
        while let Some(turn) = turns.lock().ok().and_then(|mut turns| turns.next()) {
            // A game after a failure no longer matters, but one before it may fail too.
            let is_stopped = || turn.start > first_failure.load(Relaxed) || (bounds.is_stopped)();
            if is_stopped() {
                break;
            }
            let bounds = Bounds { is_stopped: &is_stopped, ..bounds };
            let (right, failure) = play_in_turn(entrant, &games[turn.clone()], bounds)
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
    games.truncate(rising.len());
    if let (Entrant::Command(_), [], Some(FailedGame { got: Got::Crash, printed, .. })) =
        (entrant, &games[..], &failure)
        && entrant.play(&[question(4, 6)], bounds)?.got == Some(Got::Crash)
    {
        bail!(
            "the command answers no game; it must print true or false as its last line:\n{printed}"
        );
    }
    Ok(Judgement { right: games, failure })
}

fn question(m: u32, t: u32) -> Trial {
    Trial { m, t, expected: built_in(m, t.into()) == Some(Outcome::Win) }
}

/// How many of the games are right when one process plays them, and why the next is not.
fn play_in_turn(
    entrant: &Entrant,
    games: &[Trial],
    bounds: Bounds,
) -> anyhow::Result<(usize, Option<FailedGame>)> {
    let failure = |Played { right, got, printed }, after| {
        (right, got.map(|got| FailedGame { game: games[right], got, after, printed }))
    };
    let first = entrant.play(games, bounds)?;
    let Some(got) = first.got.filter(|_| games.len() > 1) else { return Ok(failure(first, None)) };
    let alone = entrant.play(&games[first.right..=first.right], bounds)?;
    if alone.right == 0 {
        return Ok(failure(Played { right: first.right, ..alone }, None));
    }
    // A busy machine may cost a game its time, and memory is measured only now and then. After a
    // wrong answer, the process would run on and print more.
    let is_uncertain = matches!(got, Got::Timeout | Got::Memory);
    let again = entrant.play(if is_uncertain { games } else { &games[..=first.right] }, bounds)?;
    let is_repeated = again.got == Some(got) && (again.right == first.right || got == Got::Memory);
    let before = again.right.checked_sub(1).filter(|_| is_repeated).map(|at| games[at]);
    Ok(failure(if is_repeated || is_uncertain { again } else { first }, before))
}
