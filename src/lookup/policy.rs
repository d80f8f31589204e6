//! Which sources to try for a position, in which order, and at what cost.

use std::time::Duration;

use super::sources::{Stored, Tabulated, children};
use crate::{
    game::Board,
    laws::Ruling,
    limits::{Cost, MAX_NUMBERS, SolveError},
    search::Search,
    solver::{Job, Measure, Solver},
};

/// Plies that fit in this memory take well under a second.
const CHEAP_PLIES_BYTES: u64 = 64 << 20;
/// A walk that is quicker than this needs no search before it.
const QUICK_WALK: Duration = Duration::from_millis(250);
/// A search takes about this long for each pick that it tries and each 128 numbers of the pool.
const SEARCH_STEP: Duration = Duration::from_nanos(100);
/// What its memo may grow by in that time.
const SEARCH_STEP_BYTES: u64 = 16;
/// The bound of a search that is the only hope, as time at that pace.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
/// The bound of one for the picks that a law leaves open.
const SEARCH_BESIDE_A_LAW: Duration = Duration::from_secs(2);
/// The bound of one for plies that were not insisted on.
const SEARCH_FOR_PLIES: Duration = Duration::from_millis(100);

/// What a question asks for, beyond who wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Ask {
    pub(super) plies: Plies,
    /// How long to work for the value of every pick, where a law has already told who wins.
    patience: Duration,
    /// Sources that take longer than this are left out.
    time_limit: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Plies {
    /// The answer will not show them.
    Unwanted,
    /// Where the walk for them fits in this many bytes.
    UpTo(u64),
    Insisted,
}

impl Ask {
    /// Only who wins.
    pub const WINNER: Self = Self { patience: Duration::ZERO, ..Self::VERDICT };
    /// Who wins and by which picks.
    pub const VERDICT: Self = Self::new(Plies::Unwanted);
    /// The same, with the plies of the small games, which cost nothing more.
    pub const OUTCOME: Self = Self::new(Plies::UpTo(0));
    /// Plies too, where they are cheap.
    pub const CHEAP_PLIES: Self = Self::new(Plies::UpTo(CHEAP_PLIES_BYTES));
    /// Whatever can be had at once.
    pub const AT_ONCE: Self = Self { patience: Duration::from_secs(1), ..Self::CHEAP_PLIES };
    /// Plies too, where they fit in memory.
    pub const PLIES_IF_THEY_FIT: Self = Self::new(Plies::UpTo(u64::MAX));
    /// Plies, or a refusal.
    pub const PLIES: Self = Self::new(Plies::Insisted);
    /// A winning pick, if that takes no more than a moment.
    pub(super) const GLANCE: Self = Self { time_limit: Duration::from_millis(30), ..Self::WINNER };

    /// The same, from the sources that take no longer than `time_limit`.
    pub fn within(self, time_limit: Duration) -> Self {
        Self { time_limit, patience: self.patience.min(time_limit), ..self }
    }

    const fn new(plies: Plies) -> Self {
        Self { plies, patience: Duration::MAX, time_limit: Duration::MAX }
    }
}

pub(super) enum Attempt {
    /// The rules, or a table that is kept.
    Instant,
    Tabulate,
    Stored(Stored),
    Law(Ruling),
    Endless,
    Search {
        with_plies: bool,
        steps: u64,
        cost: Cost,
    },
    Walk {
        measure: Measure,
        cost: Cost,
        work: u64,
    },
}

/// The sources to try. Only a search may decline, and the last one is not followed by another.
pub(crate) struct Route {
    pub(super) ask: Ask,
    pub(super) attempts: Vec<Attempt>,
}

impl Route {
    pub(super) fn only(ask: Ask, attempt: Attempt) -> Self {
        Self { ask, attempts: vec![attempt] }
    }

    /// For a trimmed board that the rules do not settle.
    pub(super) fn choose(
        board: &Board,
        mut ask: Ask,
        solver: &Solver,
        (stored, is_given): (Option<Stored>, bool),
        ruling: impl FnOnce() -> Option<Ruling>,
    ) -> Result<Self, SolveError> {
        if board.is_endless() && board.numbers.len() > Tabulated::MAX_NUMBERS {
            return Ok(Self::only(ask, Attempt::Endless));
        }
        if board.numbers.len() <= Tabulated::MAX_NUMBERS
            && (stored.is_none() || ask.plies != Plies::Unwanted)
        {
            return Ok(Self::only(ask, Attempt::Tabulate));
        }
        if let (Plies::UpTo(bytes), true) = (ask.plies, is_given) {
            // Whoever gives a table wants its speed.
            ask.plies = Plies::UpTo(bytes.min(4 * CHEAP_PLIES_BYTES));
        }
        let mut route = Self { ask, attempts: Vec::new() };
        match ask.plies {
            Plies::Unwanted | Plies::UpTo(0) => {}
            Plies::Insisted => return route.ending_with(board, solver, Measure::Plies, None),
            Plies::UpTo(bytes) => match walk(board, solver, Measure::Plies) {
                Ok((cost, _)) if cost.bytes <= bytes && cost.time <= ask.time_limit => {
                    return route.ending_with(board, solver, Measure::Plies, None);
                }
                _ => route.try_search(board, solver, true, SEARCH_FOR_PLIES),
            },
        }
        match stored {
            Some(stored) => route.attempts.push(Attempt::Stored(stored)),
            None => route = route.ending_with(board, solver, Measure::Outcome, ruling())?,
        }
        Ok(route)
    }

    fn ending_with(
        mut self,
        board: &Board,
        solver: &Solver,
        measure: Measure,
        ruling: Option<Ruling>,
    ) -> Result<Self, SolveError> {
        let patience = match ruling {
            // A law gives every pick of a loss.
            Some(Ruling { winning_pick: None, .. }) => Duration::ZERO,
            Some(_) => self.ask.patience,
            None => self.ask.time_limit,
        };
        let with_plies = measure == Measure::Plies;
        let walk = if patience.is_zero() {
            Err(SolveError::Cancelled)
        } else {
            walk(board, solver, measure)
        };
        match (walk, ruling) {
            (Ok((cost, work)), _) if cost.time <= patience => {
                if cost.time > QUICK_WALK {
                    self.try_search(board, solver, with_plies, cost.time / 4);
                }
                self.attempts.push(Attempt::Walk { measure, cost, work });
            }
            (_, Some(ruling)) => {
                self.try_search(board, solver, with_plies, patience.min(SEARCH_BESIDE_A_LAW));
                self.attempts.push(Attempt::Law(ruling));
            }
            (walk, None) => {
                self.try_search(board, solver, with_plies, patience);
                if self.attempts.is_empty() {
                    return Err(walk.err().unwrap_or(SolveError::Cancelled));
                }
            }
        }
        Ok(self)
    }

    fn try_search(&mut self, board: &Board, solver: &Solver, with_plies: bool, time: Duration) {
        let time = time.min(LONGEST_SEARCH);
        if !time.is_zero() && Search::suits(board) {
            let paces = time.div_duration_f64(SEARCH_STEP) as u64;
            let cost = Cost { time, bytes: solver.memory().min(paces * SEARCH_STEP_BYTES) };
            let steps = paces / board.picks().count().div_ceil(128) as u64;
            self.attempts.push(Attempt::Search { with_plies, steps, cost });
        }
    }

    /// Whether it takes less than a millisecond.
    pub fn is_quick(&self) -> bool {
        matches!(self.attempts[..], [Attempt::Instant | Attempt::Stored(_) | Attempt::Tabulate])
    }

    /// Whether it ends in a source that cannot decline.
    pub fn is_certain(&self) -> bool {
        !matches!(self.attempts.last(), Some(Attempt::Search { .. }))
    }

    /// Whether it is sure to give the value of every pick.
    pub fn is_complete(&self) -> bool {
        self.is_certain()
            && !matches!(
                self.attempts.last(),
                Some(Attempt::Law(Ruling { winning_pick: Some(_), .. }))
            )
    }

    /// Whether it has a long search, which may end long before its bound.
    pub fn searches(&self) -> bool {
        let is_long_search = |it: &Attempt| matches!(it, Attempt::Search { cost, .. } if cost.time > SEARCH_FOR_PLIES);
        self.attempts.iter().any(is_long_search)
    }

    /// If every search runs to its bound.
    pub fn cost(&self) -> Cost {
        self.attempts.iter().map(Attempt::cost).fold(Cost::default(), Cost::then)
    }
}

impl Attempt {
    pub fn cost(&self) -> Cost {
        match *self {
            Self::Instant | Self::Tabulate | Self::Stored(_) | Self::Law(_) | Self::Endless => {
                Cost::default()
            }
            Self::Search { cost, .. } | Self::Walk { cost, .. } => cost,
        }
    }
}

/// The cost of a walk, and its work in the unit of its progress.
pub(super) fn walk(
    board: &Board,
    solver: &Solver,
    measure: Measure,
) -> Result<(Cost, u64), SolveError> {
    if board.numbers.len() > MAX_NUMBERS {
        return Err(SolveError::TooManyNumbers(board.numbers.len()));
    }
    let plan = solver.plan(&Job {
        pool: &board.numbers,
        end: board.end,
        measure,
        probes: &children(board),
    })?;
    // Each pick of the line halves the work, or takes less off it where many numbers are alike.
    let mut kinds = board.numbers.clone();
    kinds.dedup_by_key(|number| (*number).min(board.slack() + 1));
    let solves = if measure == Measure::Plies {
        2.0 * board.numbers.len() as f64 / kinds.len() as f64
    } else {
        1.0
    };
    let cost = Cost { time: plan.time().mul_f64(solves), bytes: plan.bytes() };
    Ok((cost, (plan.cost() as f64 * solves) as u64))
}
