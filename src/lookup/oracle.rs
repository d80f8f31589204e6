use std::{
    cell::OnceCell,
    future::ready,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};

use super::{
    answer::Answer,
    kept::Kept,
    plan::{Plan, Step, Way},
    policy::Planner,
    sources::{self, Afresh, ByRules, Engine, Follower, InCounts, InSubsets, Stored, Walked},
    want::{Form, Want},
};
use crate::{
    game::{Measure, Position, Rules},
    limits::{Cost, Limits, SolveError, Watch},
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
    pub(crate) kept: Arc<Kept>,
    table: Option<Arc<Table>>,
}

impl Oracle {
    /// An oracle for games under `rules`. It answers other games too, but keeps only those with
    /// the same pools. The solver's limits stand where a call sets none.
    pub fn new(solver: Solver, rules: &Rules) -> Self {
        Self::keeping(solver.room() / 2, solver, rules)
    }

    /// An oracle that keeps at most `bytes` of small games.
    #[doc(hidden)]
    pub fn keeping(bytes: u64, solver: Solver, rules: &Rules) -> Self {
        Self { kept: Arc::new(Kept::new(rules, bytes)), solver, table: None }
    }

    /// Also answers the starts of games from `table`, unless it contradicts what is known.
    #[doc(hidden)]
    pub fn with_table(self, table: Option<Arc<Table>>) -> Result<Self, String> {
        table.as_deref().map_or(Ok(()), sources::check_against_what_is_known)?;
        Ok(Self { table, ..self })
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
        self.follow(position, &self.plan(position, want.into(), Form::Whole, limits)?, limits)
    }

    /// Decides how to answer, or refuses. It takes a few milliseconds at most.
    #[doc(hidden)]
    pub fn plan(
        &self,
        position: &Position,
        want: Want,
        form: Form,
        limits: &Limits,
    ) -> Result<Plan, SolveError> {
        self.planner(position, form, &self.solver_for(limits), limits).plan(want)
    }

    /// Takes the steps of a plan on this thread. The time limit is for all of them together.
    #[doc(hidden)]
    pub fn follow(
        &self,
        position: &Position,
        plan: &Plan,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        self.follow_with(None, position, plan, limits)
    }

    /// Follows a plan, and solves no board that is among those `walked`.
    pub(super) fn follow_with(
        &self,
        walked: Option<&Walked>,
        position: &Position,
        plan: &Plan,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        // A step that costs nothing is taken even when the time is up.
        let timed = limits.started();
        let take = |step: Step| {
            let limits = if step.is_free() { limits } else { &timed };
            ready(self.take_with(walked, position, step, limits))
        };
        let answer = pin!(plan.follow(take, SolveError::is_too_costly));
        match answer.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => answer,
            Poll::Pending => unreachable!("no step waits"),
        }
    }

    /// Takes one step of a plan that this oracle has made for the position.
    pub(crate) fn take(
        &self,
        position: &Position,
        step: Step,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        self.take_with(None, position, step, limits)
    }

    fn take_with(
        &self,
        walked: Option<&Walked>,
        position: &Position,
        Step { way, grundy, form, cost }: Step,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        let solver = &self.solver_for(limits);
        solver.cancel().check()?;
        let watch = Watch { cancel: solver.cancel(), report: limits.report() };
        let engine = |way| {
            let search = match way {
                Way::Search { patience, .. } => {
                    Some(Cost { time: patience, bytes: cost.bytes.min(solver.room()) })
                }
                _ => None,
            };
            Engine { solver, search, walked }
        };
        let board = || position.board().trimmed();
        let stored = |way| {
            let stored = match way {
                Way::BuiltIn => Stored::built_in(position),
                _ => Stored::in_table(self.table.as_deref(), position),
            };
            stored.expect("the plan has found it")
        };
        let mut answer = match way {
            Way::Rules => ByRules::settle(position, form),
            Way::BuiltIn | Way::GivenTable => stored(way).answer(position),
            Way::Book => sources::by_the_book(position),
            Way::Law => sources::by_law(position),
            Way::Subsets => match self.kept.locate(solver, position) {
                Some(here) => here.answer(position, form)?,
                None => {
                    let board = board();
                    let (pool, end, gap) = (&board.numbers, board.end, board.gap);
                    let subsets = &solver.subsets(pool, end, board.slack(), &|_| ())?;
                    let set = first_numbers(pool.len());
                    InSubsets { pool, end, subsets, set, gap }.answer(position, form)?
                }
            },
            Way::Counts => {
                let board = board();
                let counts = Counts::new(&board).with_plies(watch)?;
                InCounts::new(&counts, &board).answer(position, form)?
            }
            Way::Search { measure, .. } | Way::Walk(measure) => {
                Afresh::new(board(), engine(way), measure, form, watch).answer(position, form)?
            }
        };
        if let Some(way) = grundy {
            let value = position.grundy_board().map(|board| match way {
                Way::BuiltIn | Way::GivenTable => Ok(stored(way).grundy.unwrap_or_default()),
                Way::Counts => Ok(Counts::new(&board).with_grundy_values(watch)?.value(0)),
                _ => {
                    let children = engine(way).values(&board, Measure::Grundy, watch)?;
                    Ok(Measure::Grundy.value_before(&children).number().into())
                }
            });
            answer.grundy = Some(value.transpose()?);
        }
        Ok(answer.in_form(form, position))
    }

    /// What it takes to value every pick without a law or anything stored, if the limits allow it.
    pub(crate) fn solving_cost(&self, position: &Position, limits: &Limits) -> Option<Cost> {
        self.planner(position, Form::Whole, &self.solver_for(limits), limits).solving_cost()
    }

    pub(super) fn planner<'a>(
        &'a self,
        position: &'a Position,
        form: Form,
        solver: &'a Solver,
        limits: &Limits,
    ) -> Planner<'a> {
        let (kept, table) = (&self.kept, self.table.as_deref());
        let time = limits.time.unwrap_or(Duration::MAX);
        Planner {
            position,
            form,
            kept,
            table,
            solver,
            time,
            shared_walks: &[],
            board: OnceCell::new(),
        }
    }

    /// The same oracle, with `bytes` of its memory set aside for other things.
    pub(super) fn reserving(&self, bytes: u64) -> Self {
        Self { solver: self.solver.reserving(bytes), ..self.clone() }
    }

    /// The solver for one call. Unless the call has its own limit, it gets the memory that the kept
    /// tables leave.
    pub(super) fn solver_for(&self, limits: &Limits) -> Solver {
        self.solver.within(limits, self.kept.bytes())
    }
}
