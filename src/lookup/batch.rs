//! Many questions at once.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    answer::{Answer, Evaluation, Move, Source, Verdict},
    oracle::Oracle,
    plan::{Plan, Way},
    stored::Stored,
    want::{Detail, Extras, Want},
};
use crate::{
    game::{Measure, Position, Rules},
    limits::{Cost, ErrorKind, Limits, MAX_NUMBERS, Progress, SolveError},
    solver::Openings,
};

/// One position of many could not be solved.
#[derive(Debug, thiserror::Error)]
#[error("position {index} cannot be solved")]
#[non_exhaustive]
pub struct Unanswered {
    /// Its place among the positions, from 0.
    pub index: usize,
    /// Why.
    pub source: SolveError,
}

/// Many positions with one want. All are planned before any is solved, a repeated one is solved
/// once, and the starts of games at one slack share a solve.
///
/// Only what takes real work is held in memory. Every other answer is found again when asked for.
#[derive(Debug)]
pub struct Batch<'a> {
    oracle: &'a Oracle,
    want: Want,
    limits: Limits<'a>,
    /// The work that is left. Each group takes one solve.
    groups: Vec<Vec<Task<'a>>>,
    solved: FxHashMap<&'a Position, Packed>,
    refusals: Vec<Unanswered>,
}

#[derive(Debug)]
struct Task<'a> {
    /// Where it is first asked.
    index: usize,
    position: &'a Position,
    plan: Plan,
}

impl Oracle {
    /// Plans the answers to many positions. The limits hold for each solve, and its progress goes
    /// to [`Batch::solve`].
    pub fn batch<'a>(
        &'a self,
        positions: impl IntoIterator<Item = &'a Position>,
        want: impl Into<Want>,
        limits: &Limits<'a>,
    ) -> Batch<'a> {
        let want = want.into();
        let limits = &limits.clone().reporting_to(&|_| ());
        let mut tasks = Vec::new();
        let mut refusals = Vec::new();
        let mut seen = FxHashSet::default();
        for (index, position) in positions.into_iter().enumerate() {
            if let Err(source) = limits.check_cancel() {
                refusals.push(Unanswered { index, source });
                break;
            }
            if (self.kept.has_pool(position.game()) && !want.grundy) || seen.contains(position) {
                continue;
            }
            match self.plan(position, want, limits) {
                Ok(plan) if is_quick(&plan) => continue,
                Ok(plan) => tasks.push(Task { index, position, plan }),
                Err(source) => refusals.push(Unanswered { index, source }),
            }
            seen.insert(position);
        }

        // A search may give up, and that is better known early.
        tasks.sort_by_key(|task| task.plan.is_certain());
        let mut groups: Vec<Vec<Task>> = Vec::new();
        let mut places = FxHashMap::default();
        for task in tasks {
            match task.shared_solve().map(|key| *places.entry(key).or_insert(groups.len())) {
                Some(place) if place < groups.len() => groups[place].push(task),
                _ => groups.push(vec![task]),
            }
        }
        let solved = FxHashMap::default();
        Batch { oracle: self, want, limits: limits.clone(), groups, solved, refusals }
    }

    /// The verdict on each position, in order. Starts of games at one slack share a solve.
    ///
    /// # Errors
    ///
    /// At a position that no source can answer within the solver's memory. Unless it takes a search
    /// to find that out, it comes before any solving.
    pub fn verdicts<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Position>,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Verdict>, Unanswered> {
        let limits = Limits::default().reporting_to(report);
        self.verdicts_for(positions, Want::default().with(Extras::None), &limits)
    }

    /// Like [`Oracle::verdicts`], for any want and limits.
    ///
    /// # Errors
    ///
    /// As [`Oracle::verdicts`].
    pub fn verdicts_for<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Position>,
        want: impl Into<Want>,
        limits: &Limits,
    ) -> Result<Vec<Verdict>, Unanswered> {
        let positions: Vec<&Position> = positions.into_iter().collect();
        let mut batch = self.batch(positions.iter().copied(), want, limits);
        if let Some(refusal) = batch.solve(false, limits.report()).into_iter().next() {
            return Err(refusal);
        }
        let verdict = |(index, position)| {
            batch.verdict(position).map_err(|source| Unanswered { index, source })
        };
        positions.into_iter().enumerate().map(verdict).collect()
    }
}

fn is_quick(plan: &Plan) -> bool {
    matches!(plan.only(), Some(Way::Rules | Way::Kept | Way::Stored(_) | Way::Tabulate))
}

impl<'a> Task<'a> {
    /// The rules and the slack, if it is the start of a game that needs one walk for outcomes.
    fn shared_solve(&self) -> Option<(&'a Rules, i64)> {
        let game = self.position.game();
        let rules = game.rules();
        let is_shared = matches!(self.plan.only(), Some(Way::Walk { with_plies: false, .. }))
            && self.position.picked().is_empty()
            && game.m().saturating_mul(rules.copies()) as usize <= MAX_NUMBERS
            // Its plan left out any number that overshoots, and the shared walk would not.
            && !self.position.has_any_left(|number| !rules.end().allows(number, game.t()));
        is_shared.then(|| (rules, game.slack()))
    }
}

/// A group costs what its dearest member does.
fn cost_of(group: &[Task]) -> Cost {
    group.iter().map(|task| task.plan.cost()).max_by_key(|cost| cost.time).unwrap_or_default()
}

impl Batch<'_> {
    /// What [`Batch::solve`] takes, if every search runs to its bound.
    pub fn cost(&self) -> Cost {
        self.groups.iter().map(|group| cost_of(group)).fold(Cost::default(), Cost::then)
    }

    /// Whether a search may end it long before that.
    pub fn may_end_early(&self) -> bool {
        self.groups.iter().flatten().any(|task| task.plan.may_end_early())
    }

    /// Whether planning has found a position that no source will take.
    pub fn has_refusals(&self) -> bool {
        !self.refusals.is_empty()
    }

    /// Does the work, and gives the positions that have no answer, in order.
    ///
    /// Unless `keep_going`, it stops at the first of those, and solves nothing if planning found any.
    pub fn solve(&mut self, keep_going: bool, report: &dyn Fn(Progress)) -> Vec<Unanswered> {
        let mut failures = std::mem::take(&mut self.refusals);
        let weight = |group: &[Task]| 1 + cost_of(group).time.as_micros() as u64;
        let total = self.groups.iter().map(|group| weight(group)).sum();
        let before = Cell::new(0);
        for group in std::mem::take(&mut self.groups) {
            let is_cancelled = |it: &Unanswered| it.source.kind() == ErrorKind::Cancelled;
            if failures.last().is_some_and(|last| !keep_going || is_cancelled(last)) {
                break;
            }
            let report = |Progress { done, total: all }| {
                let own = done as f64 / all.max(1) as f64 * weight(&group) as f64;
                report(Progress { done: before.get() + own as u64, total });
            };
            let limits = Limits::reporting_to(self.limits.clone(), &report);
            let evaluations = match &group[..] {
                [task] => self.oracle.evaluate(&task.plan, &limits).map(|it| vec![it]),
                starts => self.evaluate_starts(starts, &limits),
            };
            report(Progress { done: 1, total: 1 });
            before.set(before.get() + weight(&group));
            match evaluations {
                Ok(all) => self.solved.extend(
                    group.iter().map(|it| it.position).zip(all.into_iter().map(Packed::new)),
                ),
                Err(source) => failures.push(Unanswered { index: group[0].index, source }),
            }
        }
        failures.sort_by_key(|failure| failure.index);
        failures
    }

    /// False where a law has told who wins, but not the value of every pick.
    pub fn is_complete(&self) -> bool {
        self.solved.values().all(|packed| packed.rest.complete)
    }

    /// The answer for one of its positions.
    ///
    /// # Errors
    ///
    /// For a position that [`Batch::solve`] has not answered, and that fails when asked again.
    pub fn answer(&self, position: &Position) -> Result<Answer, SolveError> {
        Ok(Answer::new(position, self.evaluation(position)?))
    }

    /// Like [`Batch::answer`], but quicker.
    ///
    /// # Errors
    ///
    /// As [`Batch::answer`].
    pub fn verdict(&self, position: &Position) -> Result<Verdict, SolveError> {
        let verdict = Verdict::new(position, &self.evaluation(position)?);
        Ok(Verdict {
            plies: verdict.plies.filter(|_| self.want.detail == Detail::Plies),
            ..verdict
        })
    }

    fn evaluation(&self, position: &Position) -> Result<Evaluation, SolveError> {
        self.limits.check_cancel()?;
        match self.solved.get(position) {
            Some(packed) => Ok(packed.unpack()),
            None => self
                .oracle
                .evaluate(&self.oracle.plan(position, self.want, &self.limits)?, &self.limits),
        }
    }

    fn evaluate_starts(
        &self,
        starts: &[Task],
        limits: &Limits,
    ) -> Result<Vec<Evaluation>, SolveError> {
        let games = starts.iter().map(|task| task.position.game());
        let games = games.map(|game| (game.m(), game.t() as u32)).collect();
        let openings = Openings::new(starts[0].position.game().rules(), games);
        let solver = self.oracle.solver_for(limits);
        let job = openings.job(Measure::Outcome);
        let values = solver.values((&job, &solver.plan(&job)?), limits.report())?;
        let mut by_m: FxHashMap<u32, Vec<u32>> =
            openings.read(&values).map(|it| (it.m, it.winning_moves)).collect();
        let evaluate = |Task { position, .. }: &Task| {
            let winning_moves =
                by_m.remove(&position.game().m()).expect("a slack has one game of each M");
            Evaluation {
                source: Source::Solver,
                ..Stored { winning_moves, plies: None }.evaluate(position)
            }
        };
        Ok(starts.iter().map(evaluate).collect())
    }
}

/// An evaluation that takes little memory: in a large pool, long runs of picks have one value.
#[derive(Debug)]
struct Packed {
    /// The first move of each run, and how many there are.
    runs: Vec<(Move, u32)>,
    rest: Evaluation,
}

impl Packed {
    fn new(evaluation: Evaluation) -> Self {
        let runs = evaluation.moves.chunk_by(|a, b| *b == Move { pick: a.pick + 1, ..*a });
        let runs = runs.map(|run| (run[0], run.len() as u32)).collect();
        Self { runs, rest: Evaluation { moves: Vec::new(), ..evaluation } }
    }

    fn unpack(&self) -> Evaluation {
        let run = |&(first, count): &(Move, u32)| {
            (0..count).map(move |at| Move { pick: first.pick + at, ..first })
        };
        Evaluation { moves: self.runs.iter().flat_map(run).collect(), ..self.rest.clone() }
    }
}
