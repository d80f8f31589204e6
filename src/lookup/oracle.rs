use std::{
    cell::{Cell, OnceCell},
    sync::Arc,
    time::Duration,
};

use super::{
    answer::{Answer, Evaluation, Move, Source},
    kept::Kept,
    plan::{Plan, Step, Way},
    policy::{FREE, Planner},
    sources::{self, ByRules, Counted, Follower, Searched, Tabulated, Walked},
    want::{Detail, Extras, Want},
};
use crate::{
    game::{Game, Measure, Outcome, Position, Rules},
    laws,
    limits::{Cost, Limits, Progress, SolveError, Watch},
    search::Counts,
    solver::{Solver, first_numbers},
    table::Table,
};

/// Answers questions from the cheapest source that knows, for any number of callers at once.
///
/// It keeps what it has solved of the games with up to 20 numbers. That store grows by up to 1 MiB
/// for each slack asked about, to at most half of the solver's memory and at most 256 MiB.
///
/// ```
/// use can_i_win::{Game, Limits, Measure, Oracle, Rules, Solver};
///
/// let oracle = Oracle::new(Solver::default(), &Rules::default());
/// let position = Game::new(10, 40)?.after(&[3, 7])?;
/// let answer = oracle.ask(&position, Measure::Plies, &Limits::default())?;
/// assert_eq!(answer.line.map(|line| line.len() as u32), answer.plies);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Oracle {
    solver: Solver,
    pub(super) kept: Arc<Kept>,
    table: Option<Arc<Table>>,
}

impl Oracle {
    /// An oracle for games under `rules`. It answers other games too, but keeps only those with
    /// the same pools. The solver's limits stand where a call sets none.
    pub fn new(solver: Solver, rules: &Rules) -> Self {
        Self { kept: Arc::new(Kept::new(rules, solver.memory() / 2)), solver, table: None }
    }

    /// An oracle that keeps nothing, and so solves no more than each question needs.
    pub fn forgetful(solver: Solver) -> Self {
        Self { solver, kept: Arc::new(Kept::new(&Rules::default(), 0)), table: None }
    }

    /// Also answers the starts of games from `table`.
    #[must_use]
    pub fn with_table(self, table: Arc<Table>) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Solves all the games that it keeps now, rather than when first asked.
    pub fn precompute(&self) {
        self.kept.solve_all(&self.solver);
    }

    /// The largest M of the games that it keeps.
    pub fn kept_m(&self) -> u32 {
        self.kept.max_m()
    }

    /// Answers one question.
    ///
    /// # Errors
    ///
    /// If no source can give what is wanted within the limits, or the call is cancelled.
    pub fn ask(
        &self,
        position: &Position,
        want: impl Into<Want>,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        self.follow(&self.plan(position, want, limits)?, limits)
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
        let want = Want::default().with(Extras::All);
        self.ask(position, want, &Limits::default().reporting_to(report))
    }

    /// What [`Oracle::ask`] would give, if that takes nothing but a few reads from memory.
    pub fn at_once(&self, position: &Position, want: Want) -> Option<Answer> {
        let limits = Limits::default();
        let plan = self.planner(position, &self.solver, FREE).plan(want).ok()?;
        let is_final = match plan.only()? {
            Way::Rules | Way::Kept => true,
            // With more time, the extras might have come from another source.
            Way::Stored(_) => want.extras <= Extras::Free,
            _ => false,
        };
        is_final.then(|| self.follow(&plan, &limits).ok())?
    }

    /// Decides how to answer, or refuses. It takes a few milliseconds at most.
    ///
    /// # Errors
    ///
    /// If no source can give what is wanted within the limits.
    pub fn plan(
        &self,
        position: &Position,
        want: impl Into<Want>,
        limits: &Limits,
    ) -> Result<Plan, SolveError> {
        let time = limits.time.unwrap_or(Duration::MAX);
        self.planner(position, &self.solver_for(limits), time).plan(want.into())
    }

    /// Does the work of a plan that this oracle has made.
    ///
    /// # Errors
    ///
    /// If the work passes a limit or is cancelled, or if the plan ends in a search that gives up.
    pub fn follow(&self, plan: &Plan, limits: &Limits) -> Result<Answer, SolveError> {
        Ok(Answer::new(&plan.position, self.evaluate(plan, limits)?))
    }

    /// Whether the game can be played to its end, by the picks that each answer lists.
    pub fn can_finish(&self, position: &Position, answer: &Answer, limits: &Limits) -> bool {
        // A law has a reply to every pick, and a search that has finished here finishes later too.
        matches!(answer.source, Source::Rules | Source::Law | Source::Search)
            || (answer.law.is_some() && answer.outcome == Outcome::Loss)
            || self.is_sure_after_any_pick(position, limits)
    }

    /// Up to this M, every game under `rules` can be played to its end.
    pub fn playable_m(&self, rules: &Rules, limits: &Limits) -> u32 {
        let is_playable = |&m: &u32| {
            // Games are dearest at a slack just above their largest number.
            let game = rules.check_size(m.into()).and_then(|m| {
                let largest = rules.distinct(m).max().map_or(0, i64::from);
                Game::with_rules(m, i64::from(rules.sum(m)) - largest - 3, rules.clone())
            });
            game.is_ok_and(|game| self.is_sure_after_any_pick(&game.start(), limits))
        };
        (1..).take_while(is_playable).last().unwrap_or(0)
    }

    /// A winning reply to each pick of a lost position, ascending, as far as a moment finds them.
    pub fn replies(&self, position: &Position) -> Vec<(u32, u32)> {
        let by_law = position.lawful_board().filter(laws::is_lost);
        let moment = Limits::default().with_time(Duration::from_millis(30));
        let reply = |pick| {
            if let Some(board) = &by_law {
                return laws::reply(board, pick);
            }
            let mut after = position.clone();
            after.play(pick).ok()?;
            let plan = self.plan(&after, Want::new(Detail::Winner, Extras::None), &moment).ok()?;
            let moves = self.evaluate(&plan, &Limits::default()).ok()?.moves;
            moves.into_iter().min_by_key(Move::rank).map(|best| best.pick)
        };
        // Larger picks leave less to solve, so once one is too dear, the rest are too.
        let picks = position.legal_picks().into_iter().rev();
        let mut replies: Vec<_> = picks.map_while(|pick| Some((pick, reply(pick)?))).collect();
        replies.reverse();
        replies
    }

    /// The smallest pick leaves the most to solve.
    fn is_sure_after_any_pick(&self, position: &Position, limits: &Limits) -> bool {
        let mut after = position.clone();
        let Some(&smallest) = position.legal_picks().first() else { return true };
        let solver = self.solver_for(limits);
        let most = Cost { time: limits.time.unwrap_or(Duration::MAX), bytes: solver.memory() };
        // With no time of its own, the planner leaves out the laws, which may not cover other picks.
        after.play(smallest).is_ok()
            && self.planner(&after, &solver, FREE).offer(false, most).is_some()
    }

    pub(super) fn planner<'a>(
        &'a self,
        position: &'a Position,
        solver: &'a Solver,
        time: Duration,
    ) -> Planner<'a> {
        let (kept, table) = (&self.kept, self.table.as_deref());
        Planner {
            position,
            kept,
            table,
            solver,
            time,
            board: OnceCell::new(),
            ruling: OnceCell::new(),
        }
    }

    /// Unless the call has its own memory, it gets what the kept tables leave.
    pub(super) fn solver_for(&self, limits: &Limits) -> Solver {
        self.solver.reserving(self.kept.bytes()).within(limits)
    }

    pub(super) fn evaluate(&self, plan: &Plan, limits: &Limits) -> Result<Evaluation, SolveError> {
        let solver = &self.solver_for(limits);
        let watch = Watch { cancel: solver.cancel(), report: limits.report() };
        let mut result = Err(SolveError::SearchGaveUp { positions: 0 });
        for step in &plan.steps {
            if let Err(SolveError::SearchGaveUp { .. }) = result {
                result = self.take(step, plan, solver, watch);
            }
        }
        let mut evaluation = result?;
        if plan.want.grundy {
            let board = plan.position.grundy_board();
            let value = plan.grundy.as_ref().zip(board).map(|(step, board)| match step.way {
                Way::Counts => Ok(Counts::new(&board).with_grundy_values(watch)?.value(0)),
                _ => sources::grundy_by_walk(&board, solver, watch.report),
            });
            evaluation.grundy = Some(value.transpose()?);
        }
        Ok(evaluation)
    }

    fn take(
        &self,
        step: &Step,
        plan: &Plan,
        solver: &Solver,
        watch: Watch,
    ) -> Result<Evaluation, SolveError> {
        let position = &plan.position;
        let board = || position.board().trimmed();
        let with_line = plan.want.extras != Extras::None;
        match step.way {
            Way::Stored(ref stored) => Ok(stored.evaluate(position)),
            Way::Rules => Ok(ByRules::evaluate(position, with_line)),
            Way::Law(ruling) => Ok(sources::by_law(&position.board(), ruling)),
            Way::Kept | Way::Tabulate => {
                if let Some(here) = self.kept.locate(solver, position) {
                    return here.evaluate(with_line);
                }
                let board = board();
                let (pool, end, gap) = (&board.numbers, board.end, board.gap);
                let subsets = &solver.subsets(pool, end, board.slack(), &|_| ())?;
                Tabulated { pool, end, subsets, set: first_numbers(pool.len()), gap }
                    .evaluate(with_line)
            }
            Way::Counts => {
                let board = board();
                Counted::new(&Counts::new(&board).with_plies(watch)?, &board).evaluate(with_line)
            }
            Way::Search { with_plies } => {
                let measure = if with_plies { Measure::Plies } else { Measure::Outcome };
                let most = Cost { bytes: step.cost.bytes.min(solver.memory()), ..step.cost };
                Searched { board: board(), measure, most, watch }.evaluate(with_plies && with_line)
            }
            Way::Walk { with_plies, work } => {
                let measure = if with_plies { Measure::Plies } else { Measure::Outcome };
                let progress = Cell::new(Progress { done: 0, total: work });
                Walked { board: board(), solver, measure, report: watch.report, progress }
                    .evaluate(with_plies && with_line)
            }
        }
    }
}
