//! Many questions at once.

use std::{borrow::Cow, time::Duration};

use rustc_hash::FxHashMap;

use super::{
    answer::{Answer, Source},
    oracle::Oracle,
    plan::{Plan, Step, Way},
    sources::Stored,
    want::{Form, Want},
};
use crate::{
    game::{Measure, Position, Rules},
    limits::{Cost, Limits, MAX_NUMBERS, Progress, SolveError},
    solver::Openings,
    table::Column,
};

/// Files ask the same few questions again and again, so the first answers are held even if they
/// are quick to find.
const QUICK_ANSWER_BYTES: usize = 8 << 20;

/// Rows of questions. All are planned before any long solve, and none is solved twice.
#[derive(Debug)]
pub struct Batch<'a> {
    oracle: &'a Oracle,
    form: Form,
    /// For each row, its index among the questions.
    rows: Vec<u32>,
    questions: Vec<(&'a Position, State)>,
}

#[derive(Debug)]
enum State {
    /// It is answered within a millisecond whenever it is read. Its answer is not held, and a
    /// row that repeats it is a question of its own.
    Quick(Way),
    Planned(Box<Plan>),
    Answered(Box<Answer>),
    Failed(Box<SolveError>),
}

impl<'a> Batch<'a> {
    /// Plans the answers. It fails only if it is cancelled.
    pub fn plan(
        oracle: &'a Oracle,
        rows: impl IntoIterator<Item = (&'a Position, Want)>,
        form: Form,
        limits: &Limits,
    ) -> Result<Self, SolveError> {
        let mut batch = Self { oracle, form, rows: Vec::new(), questions: Vec::new() };
        let (mut indices, mut held_bytes) = (FxHashMap::default(), 0);
        for (position, want) in rows {
            if let Some(&index) = indices.get(&(position, want)) {
                batch.rows.push(index);
                continue;
            }
            limits.check_cancel()?;
            let plan = oracle.plan(position, want, form, limits);
            let state = match plan.map(|plan| (plan.quick_way(), plan)) {
                Ok((Some(way), _)) if held_bytes > QUICK_ANSWER_BYTES => State::Quick(way),
                Ok((Some(_), plan)) => State::of(oracle.follow(position, &plan, limits)),
                Ok((None, plan)) => State::Planned(Box::new(plan)),
                Err(error) => State::of(Err(error)),
            };
            if let State::Answered(answer) = &state {
                held_bytes += answer.bytes();
            }
            let index = batch.questions.len() as u32;
            if !matches!(state, State::Quick(_)) {
                indices.insert((position, want), index);
            }
            batch.rows.push(index);
            batch.questions.push((position, state));
        }
        Ok(batch)
    }

    /// What [`Batch::solve`] is expected to take.
    pub fn cost(&self) -> Cost {
        self.groups().into_iter().map(|(cost, _)| cost).fold(Cost::default(), Cost::then)
    }

    /// Does the long work. Unless `keep_going`, it stops at the first failure, and does nothing if
    /// planning has found one. The limits hold for each solve.
    pub fn solve(&mut self, keep_going: bool, limits: &Limits) {
        let groups = self.groups();
        let total = groups.iter().map(|(cost, _)| cost.time).sum();
        let (mut before, mut has_failed) = (Duration::ZERO, self.failures().next().is_some());
        for (cost, members) in groups {
            if has_failed && !keep_going {
                break;
            }
            let report = |own: Progress| limits.report()(own.within(before, cost.time, total));
            let answers = self.solve_group(&members, &limits.clone().reporting_to(&report));
            report(Progress::FINISHED);
            before += cost.time;
            for (at, index) in members.into_iter().enumerate() {
                let answer = answers.as_ref().map(|answers| answers[at].clone());
                self.questions[index].1 = State::of(answer.map_err(SolveError::clone));
            }
            has_failed |= answers.is_err();
        }
    }

    /// Each row that has no answer, counted from 0, and why.
    pub fn failures(&self) -> impl Iterator<Item = (usize, &SolveError)> {
        let failure = |(row, &index): (usize, &u32)| match &self.questions[index as usize].1 {
            State::Failed(error) => Some((row, &**error)),
            _ => None,
        };
        self.rows.iter().enumerate().filter_map(failure)
    }

    /// The answer in one row, once the batch is solved.
    pub fn answer(&self, row: usize) -> Result<Cow<'_, Answer>, SolveError> {
        match &self.questions[self.rows[row] as usize] {
            (_, State::Answered(answer)) => Ok(Cow::Borrowed(answer)),
            (position, State::Quick(way)) => {
                let step = Step::new(*way, self.form, Cost::default());
                self.oracle.take(position, step, &Limits::default()).map(Cow::Owned)
            }
            (_, State::Failed(error)) => Err((**error).clone()),
            (_, State::Planned(_)) => Err(SolveError::Cancelled),
        }
    }

    /// The columns that show its answers to `want`. The later ones come only if some row needs them.
    pub fn columns(&self, want: Want) -> Vec<Column> {
        let any = |is: fn(&(&Position, State)) -> bool| self.questions.iter().any(is);
        let is_needed = |column: &Column| match column {
            Column::M | Column::T | Column::CanWin | Column::Outcome | Column::WinningMoves => true,
            Column::Advantage | Column::RandomWin => false,
            Column::Plies => want.needs_plies(),
            Column::Grundy => want.needs_grundy(),
            Column::Picked => any(|(position, _)| !position.picked().is_empty()),
            Column::Rule | Column::Copies | Column::Numbers => {
                any(|(position, _)| !position.game().rules().is_standard())
            }
            Column::Complete => {
                any(|(_, state)| matches!(state, State::Answered(answer) if !answer.complete))
            }
        };
        Column::all().filter(is_needed).collect()
    }

    /// The questions that are left, in groups that take one solve each, with its cost. A search
    /// may give up, which is better known early, so the searches come first.
    fn groups(&self) -> Vec<(Cost, Vec<usize>)> {
        let (mut searches, mut others) = (Vec::new(), Vec::<(Cost, Vec<usize>)>::new());
        let mut shared = FxHashMap::default();
        for (index, (position, state)) in self.questions.iter().enumerate() {
            let State::Planned(plan) = state else { continue };
            let place =
                shared_walk(position, plan).map(|it| *shared.entry(it).or_insert(others.len()));
            match place.and_then(|place| others.get_mut(place)) {
                Some((cost, members)) => {
                    *cost = std::cmp::max_by_key(*cost, plan.cost(), |cost| cost.time);
                    members.push(index);
                }
                None if matches!(plan.steps[0].way, Way::Search { .. }) => {
                    searches.push((plan.cost(), vec![index]));
                }
                None => others.push((plan.cost(), vec![index])),
            }
        }
        searches.into_iter().chain(others).collect()
    }

    fn solve_group(&self, members: &[usize], limits: &Limits) -> Result<Vec<Answer>, SolveError> {
        if let (&[_], (position, State::Planned(plan))) = (members, &self.questions[members[0]]) {
            return Ok(vec![self.oracle.follow(position, plan, limits)?]);
        }
        let starts = Vec::from_iter(members.iter().map(|&index| self.questions[index].0));
        let games = starts.iter().map(|start| (start.game().m(), start.game().t() as u32));
        let openings = Openings::new(starts[0].game().rules(), games.collect());
        let solver = self.oracle.solver_for(&limits.started());
        let job = openings.job(Measure::Outcome);
        let values = solver.values((&job, &solver.plan(&job)?), limits.report())?;
        let by_m: FxHashMap<u32, Vec<u32>> =
            openings.read(&values).map(|it| (it.m, it.winning_moves)).collect();
        let answer = |start: &Position| {
            let winning_moves = by_m[&start.game().m()].clone();
            let stored = Stored { winning_moves, plies: None, grundy: None };
            Answer { source: Source::Solver, ..stored.answer(start) }.in_form(self.form, start)
        };
        Ok(starts.into_iter().map(answer).collect())
    }
}

impl State {
    fn of(answer: Result<Answer, SolveError>) -> Self {
        answer.map_or_else(|it| Self::Failed(Box::new(it)), |it| Self::Answered(Box::new(it)))
    }
}

/// The rules and the slack of a start that takes one walk for outcomes. All such starts with the
/// same rules and slack are positions of the largest one's walk.
fn shared_walk<'a>(position: &'a Position, plan: &Plan) -> Option<(&'a Rules, i64)> {
    let game = position.game();
    let rules = game.rules();
    let is_shared = plan.only_way() == Some(Way::Walk(Measure::Outcome))
        && position.picked().is_empty()
        && game.m().saturating_mul(rules.copies()) as usize <= MAX_NUMBERS
        // Its plan left out any number that overshoots, and the shared walk would not.
        && !position.has_any_left(|number| !rules.end().allows(number, game.t()));
    is_shared.then(|| (rules, game.slack()))
}
