use std::{cell::OnceCell, slice, sync::Arc, time::Duration};

use super::{
    answer::{Answer, Move},
    kept::Kept,
    plan::{Plan, Step, Way},
    policy::Planner,
    sources::{self, ByRules, Follower, InCounts, InSubsets, Solved, Stored},
    want::{Form, Want},
};
use crate::{
    game::{Board, Measure, Position, Rules, Value},
    limits::{Cost, Limits, Progress, SolveError, Watch, on_this_thread},
    solvers::{
        book::Page,
        search::{Counts, Search},
        walk::{Solver, first_numbers},
    },
    table::Table,
};

/// What a question's group has worked out for it.
#[derive(Default)]
pub(super) struct FromGroup<'a> {
    pub picks: Option<Solved>,
    pub grundy: Option<Solved>,
    pub page: Option<&'a mut Page>,
}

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
    pub(super) solver: Solver,
    pub(crate) kept: Arc<Kept>,
    table: Option<Arc<Table>>,
}

impl Oracle {
    /// An oracle for games under `rules`. It answers other games too, but keeps only those with
    /// the same pools. The solver's limits stand where a call sets none.
    pub fn new(solver: Solver, rules: &Rules) -> Self {
        Self::keeping(solver.free_bytes() / 2, solver, rules)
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
        limits.announce(plan.cost());
        let (limits, mut steps) = (limits.started(), plan.steps.iter().peekable());
        loop {
            let step = steps.next().expect("the last step ends the loop");
            match self.take(position, (plan, step), FromGroup::default(), &limits) {
                // A search has given up, or the system has less memory than it said.
                Err(SolveError::TooLarge | SolveError::Allocation { .. })
                    if steps.peek().is_some() => {}
                result => return result,
            }
        }
    }

    /// Takes one step of a plan, and solves nothing that the question's group has.
    pub(super) fn take(
        &self,
        position: &Position,
        (plan, step): (&Plan, &Step),
        from_group: FromGroup,
        limits: &Limits,
    ) -> Result<Answer, SolveError> {
        let (solver, form) = (&self.solver_for(limits), plan.form);
        let watch = Watch { cancel: solver.cancel(), report: limits.report() };
        // A step that costs nothing is taken even when the time is up.
        let is_solved = from_group.picks.is_some() || from_group.grundy.is_some();
        if !step.is_free() && !is_solved {
            solver.cancel().check().and(solver.check_fits(step.cost.bytes))?;
        }
        let board = || position.board().trimmed();
        let mut answer = match step.way {
            Way::Counts => {
                let counts = Counts::new(&board()).with_plies(watch)?;
                InCounts::new(&counts, &board()).answer(position, form)
            }
            Way::Search(measure) | Way::OptionalSearch(measure) | Way::Walk(measure) => {
                let (board, has_line) = (board(), form.has_line(measure));
                // The rest of a line takes about as long as its first solve.
                let report = |own: Progress| limits.report()(own.part(0, 1 + u32::from(has_line)));
                let Solved { values, mut line } = match from_group.picks {
                    Some(solved) => solved,
                    None => {
                        let values = solve(
                            &board,
                            step.way,
                            step,
                            solver,
                            Watch { report: &report, ..watch },
                        )?;
                        Solved { line: Vec::from_iter(sources::best_pick(&board, &values)), values }
                    }
                };
                let moves = board.picks().zip(values).map(|(pick, value)| Move::to(pick, value));
                let mut answer = Answer::new(position, plan.source_of(measure), moves.collect());
                if has_line {
                    line.extend(self.rest_of_line(position, &line, limits)?);
                    answer.line = Some(line);
                }
                answer
            }
            Way::Book => match from_group.page {
                Some(page) => sources::by_the_book(position, page),
                None => sources::by_the_book(position, &mut sources::page_of(position)),
            },
            way => self.read(position, way, form, solver)?,
        };
        if let Some(way) = step.grundy {
            let value = position.grundy_board().map(|board| match (way, from_group.grundy) {
                (Way::BuiltIn | Way::GivenTable, _) => {
                    Ok(self.stored(position, way).grundy.unwrap_or_default())
                }
                (Way::Counts, _) => Ok(Counts::new(&board).with_grundy_values(watch)?.value(0)),
                (_, solved) => {
                    // This search visits every position, so its size is known and it needs no bound.
                    let alone = || solve(&board, way, &Step::new(way, step.cost), solver, watch);
                    let children = solved.map_or_else(alone, |solved| Ok(solved.values))?;
                    Ok(Measure::Grundy.value_before(&children).number().into())
                }
            });
            answer.grundy = Some(value.transpose()?);
        }
        Ok(answer.in_form(form, position))
    }

    /// Answers from a source that takes a millisecond at most.
    pub(super) fn read(
        &self,
        position: &Position,
        way: Way,
        form: Form,
        solver: &Solver,
    ) -> Result<Answer, SolveError> {
        Ok(match way {
            Way::Rules => ByRules::settle(position, form),
            Way::Law => sources::by_law(position),
            Way::Subsets => match self.kept.locate(solver, position) {
                Some(here) => here.answer(position, form),
                None => {
                    let board = position.board().trimmed();
                    let (pool, end, gap) = (&board.numbers, board.end, board.gap);
                    let subsets = &solver.subsets(pool, end, board.slack(), &|_| ())?;
                    let set = first_numbers(pool.len());
                    InSubsets { pool, end, subsets, set, gap }.answer(position, form)
                }
            },
            _ => self.stored(position, way).answer(position),
        })
    }

    fn stored(&self, position: &Position, way: Way) -> Stored {
        let stored = match way {
            Way::BuiltIn => Stored::built_in(position),
            _ => Stored::in_table(self.table.as_deref(), position),
        };
        stored.expect("the plan has found it")
    }

    /// The best line after its first picks. That is a smaller question, with a plan of its own.
    fn rest_of_line(
        &self,
        position: &Position,
        first: &[u32],
        limits: &Limits,
    ) -> Result<Vec<u32>, SolveError> {
        let mut after = position.clone();
        first.iter().for_each(|&pick| after.play(pick).expect("a line's picks are legal"));
        let report = |own: Progress| limits.report()(own.part(1, 2));
        let rest =
            self.ask(&after, Measure::Plies, &limits.clone().silent().reporting_to(&report))?;
        Ok(rest.line.unwrap_or_default())
    }

    /// What it takes to value every pick without a law or anything stored, if the limits allow it.
    #[cfg(feature = "explorer")]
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
            assumes_walks_fit: false,
            board: OnceCell::new(),
        }
    }

    /// The same oracle, with the memory of `limits` as its own, and `bytes` of that set aside.
    pub(super) fn reserving(&self, limits: &Limits, bytes: u64) -> Self {
        let memory = limits.memory.into_iter().fold(Limits::default(), Limits::with_memory);
        Self { solver: self.solver.within(&memory, 0).reserving(bytes), ..self.clone() }
    }

    /// The solver for one call. Unless the call has its own limit, it gets the memory that the kept
    /// tables leave.
    pub(super) fn solver_for(&self, limits: &Limits) -> Solver {
        self.solver.within(limits, self.kept.bytes())
    }
}

/// The value of the position after each legal pick, ascending, by a search or a walk within the
/// bounds of `step`.
fn solve(
    board: &Board,
    way: Way,
    step: &Step,
    solver: &Solver,
    watch: Watch,
) -> Result<Vec<Value>, SolveError> {
    let search = |measure| {
        let most = Cost { time: step.patience, ..step.cost };
        Search::new(board, measure)?.values(&Vec::from_iter(board.picks()), most, watch)
    };
    match way {
        Way::Walk(measure) => {
            Ok(sources::walk(slice::from_ref(board), measure, solver, watch.report)?.concat())
        }
        Way::Search(measure) => search(measure),
        Way::OptionalSearch(measure) => on_this_thread(|| search(measure)),
        _ => unreachable!("the other ways solve no board"),
    }
}
