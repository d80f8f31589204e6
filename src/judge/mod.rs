//! Runs a solution against every game, each in a fresh process.

mod languages;
mod process;

use std::{
    ffi::OsString,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

pub(crate) use self::languages::{build, in_users_terms};
use self::process::Ending;
use crate::{
    game::Outcome,
    limits::{Progress, threads},
    starts::built_in,
    text,
};

/// How far a solution is right.
pub(crate) struct Judgement {
    /// The games, smallest first, before the first that failed or was not finished.
    pub right: Vec<(u32, u32)>,
    pub failure: Option<Failure>,
}

pub(crate) struct Failure {
    pub m: u32,
    pub t: u32,
    pub expected: bool,
    pub got: Got,
}

pub(crate) enum Got {
    Answer(bool),
    Timeout,
    /// With what it said.
    Crash(String),
}

/// Gives `command` each M up to `max_m`, with each T up to two past the pool's sum.
pub(crate) fn judge(
    command: &[OsString],
    max_m: u32,
    timeout: Duration,
    report: &(dyn Fn(Progress) + Sync),
    is_stopped: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<Judgement> {
    let mut games =
        Vec::from_iter((1..=max_m).flat_map(|m| (0..=m * (m + 1) / 2 + 2).map(move |t| (m, t))));
    let results = Vec::from_iter(games.iter().map(|_| OnceLock::new()));
    let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(games.len()));
    let work = || {
        loop {
            let at = next.fetch_add(1, Relaxed);
            // A game after a failure no longer matters, but one before it may fail too.
            let is_needless = || at >= first_failure.load(Relaxed) || is_stopped();
            if is_needless() {
                return anyhow::Ok(());
            }
            let (m, t) = games[at];
            let command = [command, &[m, t].map(|number| number.to_string().into())].concat();
            let Some(got) = got(process::run(&command, timeout, &is_needless)?) else { continue };
            let expected = built_in(m, t.into()) == Some(Outcome::Win);
            let is_right = matches!(got, Got::Answer(answer) if answer == expected);
            if !is_right {
                first_failure.fetch_min(at, Relaxed);
            }
            results[at].get_or_init(|| (!is_right).then_some(Failure { m, t, expected, got }));
            report(Progress { done: at as u64, total: games.len() as u64 });
        }
    };
    std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads()).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    games.truncate(results.iter().take_while(|it| matches!(it.get(), Some(None))).count());
    let failure = results.into_iter().nth(games.len()).and_then(|it| it.into_inner()?);
    Ok(Judgement { right: games, failure })
}

/// `None` for a run that was stopped.
fn got(ending: Ending) -> Option<Got> {
    Some(match ending {
        Ending::Printed(text) => {
            let last = text.trim_end().lines().next_back().unwrap_or_default().trim();
            let unclear = |problem| Got::Crash(format!("its last line: {problem}"));
            text::boolean(last).map_or_else(unclear, Got::Answer)
        }
        Ending::Failed(messages) => Got::Crash(messages),
        Ending::TimedOut => Got::Timeout,
        Ending::Stopped => return None,
    })
}
