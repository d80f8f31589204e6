use std::{cell::Cell, sync::Arc, time::Duration};

use super::{
    answer::{Answer, Evaluation},
    kept::Kept,
    policy::{self, Ask, Attempt, Plies, Route},
    sources::{self, ByRules, Counted, Follower, Searched, Stored, Tabulated, Walked},
};
use crate::{
    frontier,
    game::{Game, Position, Rules},
    laws::{self, Ruling},
    limits::{Cancel, Progress, SolveError, Watch},
    search::{Counts, Search},
    solver::{Measure, Solver, first_numbers},
};

/// A grid that was solved earlier.
pub(crate) trait StoredGrid: Send + Sync + std::panic::RefUnwindSafe {
    fn start_of(&self, game: &Game) -> Option<Stored>;
}

/// Answers positions, and keeps what it has solved of the games with up to 20 numbers.
///
/// That store grows by up to 1 MiB for each slack asked about. It takes at most half of the
/// solver's memory, and at most 256 MiB.
pub struct Oracle {
    solver: Solver,
    kept: Arc<Kept>,
    grid: Option<Arc<dyn StoredGrid>>,
}

impl Oracle {
    /// An oracle for games under `rules`. It answers other games too, but keeps nothing of them.
    pub fn new(solver: Solver, rules: &Rules) -> Self {
        Self { kept: Arc::new(Kept::new(rules, solver.memory() / 2)), solver, grid: None }
    }

    /// An oracle that keeps nothing, and so solves no more than each question needs.
    pub(crate) fn forgetful(solver: Solver) -> Self {
        Self { solver, kept: Arc::new(Kept::new(&Rules::default(), 0)), grid: None }
    }

    pub(crate) fn with_grid(self, grid: Option<Arc<dyn StoredGrid>>) -> Self {
        Self { grid, ..self }
    }

    /// The same knowledge, with `bytes` for each solve and its own way to stop.
    pub(crate) fn limited(&self, bytes: u64, cancel: Cancel) -> Self {
        let solver = Solver::with_memory(bytes + self.kept.bytes()).cancelled_by(cancel);
        Self { solver, kept: self.kept.clone(), grid: self.grid.clone() }
    }

    /// Solves all the games that it keeps now, rather than when first asked.
    pub fn precompute(&self) {
        self.kept.solve_all(&self.solver);
    }

    /// The value of the position and of every move, and the best line.
    ///
    /// Where plies do not fit in memory, the answer has outcomes alone.
    ///
    /// # Errors
    ///
    /// If no source can tell who wins within the solver's memory, or the solver is cancelled.
    pub fn answer(&self, position: &Position) -> Result<Answer, SolveError> {
        self.answer_with_progress(position, &|_| ())
    }

    /// Like [`Oracle::answer`], with reports while a large pool is solved.
    ///
    /// # Errors
    ///
    /// As [`Oracle::answer`].
    pub fn answer_with_progress(
        &self,
        position: &Position,
        report: &dyn Fn(Progress),
    ) -> Result<Answer, SolveError> {
        self.follow(position, &self.route(position, Ask::PLIES_IF_THEY_FIT)?, report)
    }

    /// The largest M of the games that are kept.
    pub(crate) fn kept_m(&self) -> u32 {
        self.kept.max_m()
    }

    /// The answer, if it takes nothing but a few reads from memory.
    pub(crate) fn instant(&self, position: &Position) -> Option<Answer> {
        let evaluation = self.evaluate_instantly(position, true)?;
        Some(Answer::new(position, evaluation))
    }

    /// Who wins and by which picks, if a stored grid tells.
    pub(crate) fn stored(&self, position: &Position) -> Option<Answer> {
        let stored = self.given(position).or_else(|| in_frontier(position))?;
        Some(Answer::new(position, stored.evaluate(position)))
    }

    fn given(&self, position: &Position) -> Option<Stored> {
        self.grid.as_ref().filter(|_| position.picked().is_empty())?.start_of(position.game())
    }

    /// Decides how to answer, or refuses. It takes a few milliseconds at most.
    pub(crate) fn route(&self, position: &Position, ask: Ask) -> Result<Route, SolveError> {
        if ByRules::apply_to(position) {
            return Ok(Route::only(ask, Attempt::Instant));
        }
        let given = self.given(position);
        let is_given = given.is_some();
        let stored = given.or_else(|| in_frontier(position));
        let prefers_stored = stored.is_some() && ask.plies == Plies::Unwanted;
        if !prefers_stored && self.kept.locate(&self.solver, position).is_some() {
            return Ok(Route::only(ask, Attempt::Instant));
        }
        Route::choose(
            &position.board().trimmed(),
            ask,
            &self.free_solver(),
            (stored, is_given),
            || ruling(position),
        )
    }

    pub(crate) fn follow(
        &self,
        position: &Position,
        route: &Route,
        report: &dyn Fn(Progress),
    ) -> Result<Answer, SolveError> {
        Ok(Answer::new(position, self.evaluate(position, route, report)?))
    }

    /// Whether this position and every later one can be solved within `time`, with no luck needed.
    pub(crate) fn can_solve(&self, position: &Position, time: Duration) -> bool {
        let walk =
            || policy::walk(&position.board().trimmed(), &self.free_solver(), Measure::Outcome);
        ByRules::apply_to(position)
            || position.board().is_endless()
            || walk().is_ok_and(|(cost, _)| cost.time <= time)
    }

    /// A winning reply to each pick of a lost position, ascending, as far as a moment finds them.
    pub(crate) fn replies(&self, position: &Position) -> Vec<(u32, u32)> {
        let by_law = ruling(position).map(|_| position.board());
        let reply = |pick| {
            if let Some(board) = &by_law {
                return laws::reply(board, pick);
            }
            let mut after = position.clone();
            after.play(pick).ok()?;
            let moves =
                self.evaluate(&after, &self.route(&after, Ask::GLANCE).ok()?, &|_| ()).ok()?.moves;
            moves.into_iter().min_by_key(|step| step.rank()).map(|step| step.pick)
        };
        // Larger picks leave less to solve, so once one is too dear, the rest are too.
        let picks = position.legal_picks().into_iter().rev();
        let mut replies: Vec<_> = picks.map_while(|pick| Some((pick, reply(pick)?))).collect();
        replies.reverse();
        replies
    }

    /// Whether its game is one of those that are kept.
    pub(super) fn keeps(&self, position: &Position) -> bool {
        self.kept.holds(position.game())
    }

    /// With the memory that the kept tables leave.
    pub(super) fn free_solver(&self) -> Solver {
        self.solver.reserving(self.kept.bytes())
    }

    pub(crate) fn evaluate(
        &self,
        position: &Position,
        route: &Route,
        report: &dyn Fn(Progress),
    ) -> Result<Evaluation, SolveError> {
        let mut result = Err(SolveError::Cancelled);
        for attempt in &route.attempts {
            result = self.attempt(position, attempt, route.ask.plies != Plies::Unwanted, report);
            if !matches!(result, Err(SolveError::SearchGaveUp { .. })) {
                break;
            }
        }
        result
    }

    fn evaluate_instantly(&self, position: &Position, with_line: bool) -> Option<Evaluation> {
        match ByRules::apply_to(position) {
            true => ByRules::of(position, with_line),
            false => self.kept.locate(&self.solver, position)?.evaluate(with_line).ok(),
        }
    }

    fn attempt(
        &self,
        position: &Position,
        attempt: &Attempt,
        with_line: bool,
        report: &dyn Fn(Progress),
    ) -> Result<Evaluation, SolveError> {
        let (solver, board) = (&self.free_solver(), || position.board().trimmed());
        let watch = Watch { cancel: solver.cancel(), report };
        match *attempt {
            Attempt::Instant => {
                Ok(self.evaluate_instantly(position, with_line).expect("the route found it"))
            }
            Attempt::Stored(ref stored) => Ok(stored.evaluate(position)),
            Attempt::Law(ruling) => Ok(sources::by_law(&board(), ruling)),
            Attempt::Endless => Counted::new(&Counts::new(&board()).with_plies(watch)?, &board())
                .evaluate(with_line),
            Attempt::Tabulate => {
                let board = board();
                let (pool, end, gap) = (&board.numbers, board.end, board.gap);
                let subsets = &solver.subsets(pool, end, board.slack())?;
                Tabulated { pool, end, subsets, set: first_numbers(pool.len()), gap }
                    .evaluate(with_line)
            }
            Attempt::Search { with_plies, steps, cost } => {
                let (board, bytes) = (board(), cost.bytes.min(solver.memory()));
                let search = Search::new(&board, steps, bytes, watch);
                Searched { board, search, with_plies }.evaluate(with_plies)
            }
            Attempt::Walk { measure, work, .. } => {
                let progress = Cell::new(Progress { done: 0, total: work });
                Walked { board: board(), solver, measure, report, progress }
                    .evaluate(measure == Measure::Plies)
            }
        }
    }
}

/// A position whose numbers are 1 to k is the start of a smaller game.
fn in_frontier(position: &Position) -> Option<Stored> {
    let game = position.game();
    let m = game.m().saturating_sub(position.picked().len() as u32);
    let is_start = game.rules().is_standard() && position.picked().iter().all(|&pick| pick > m);
    let gap = u32::try_from(position.remaining()).ok().filter(|_| is_start)?;
    frontier::winning_moves(m, gap).map(|winning_moves| Stored { winning_moves, plies: None })
}

/// What the laws say about a position.
fn ruling(position: &Position) -> Option<Ruling> {
    position.standard_board().and_then(|board| Ruling::of(&board))
}
