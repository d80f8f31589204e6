//! Many questions at once.

use std::{borrow::Cow, time::Duration};

use rustc_hash::FxHashMap;

use super::{
    answer::Answer,
    groups::{self, Group, SharingTally, board_of},
    oracle::Oracle,
    plan::{Plan, Step, Way},
    policy::Planner,
    sources::Walked,
    want::{Form, Want},
};
use crate::{
    game::{Game, Position},
    limits::{Cost, Limits, Progress, SolveError},
    table::Column,
};

/// Files ask the same few questions again and again, so the first answers are held even if they
/// are quick to find.
const QUICK_ANSWER_BYTES: u64 = 8 << 20;
/// Answers that can be found again may take one part in this many of the memory.
const HELD_SHARE: u64 = 8;
/// An answer that took longer than this is held even so.
const WORTH_HOLDING: Duration = Duration::from_millis(100);
/// A question's plan, its entry in the index and its group, in lists that may be half empty.
const PLANNED_BYTES: u64 = 500;

/// Rows of questions. All are planned before any long solve, and none is solved twice unless the
/// memory cannot hold the answers.
#[derive(Debug)]
pub struct Batch<'a> {
    oracle: &'a Oracle,
    form: Form,
    /// For each row, the index of its question.
    rows: Vec<u32>,
    questions: Vec<(&'a Position, State)>,
    /// The questions that are left to solve.
    groups: Vec<Group>,
    /// What the rows, the plans and the answers take.
    bytes: u64,
    /// What the answers take.
    answer_bytes: u64,
}

#[derive(Debug)]
enum State {
    /// It is answered within a millisecond whenever it is read. Its answer is not held, and a
    /// row that repeats it is a question of its own.
    Quick(Way),
    Planned(Box<Plan>),
    Answered(Box<Answer>),
    /// There was no room to hold its answer, so it is solved again whenever it is read.
    Dropped {
        plan: Box<Plan>,
        is_complete: bool,
    },
    Failed(Box<SolveError>),
}

impl<'a> Batch<'a> {
    /// Plans the answers. It fails only if it is cancelled, or if the rows alone fill the memory.
    pub fn plan(
        oracle: &'a Oracle,
        rows: impl IntoIterator<Item = (&'a Position, Want)>,
        form: Form,
        limits: &Limits,
    ) -> Result<Self, SolveError> {
        let (questions, groups) = (Vec::new(), Vec::new());
        let mut batch =
            Self { oracle, form, rows: Vec::new(), questions, groups, bytes: 0, answer_bytes: 0 };
        let (mut indices, mut tallies) =
            (FxHashMap::default(), FxHashMap::<&Game, SharingTally>::default());
        let quick_answer_bytes =
            QUICK_ANSWER_BYTES.min(oracle.solver_for(limits).room() / HELD_SHARE);
        for (position, want) in rows {
            batch.bytes += size_of::<u32>() as u64;
            if let Some(&index) = indices.get(&(position, want)) {
                batch.rows.push(index);
                continue;
            }
            limits.check_cancel()?;
            let (game, solver) = (position.game(), oracle.solver_for(limits));
            solver.check_fits(batch.bytes)?;
            let shared_walks = tallies.get(game).map_or(&[][..], |tally| &tally.sure_to_share);
            let plan = Planner { shared_walks, ..oracle.planner(position, form, &solver, limits) };
            let state = match plan.plan(want).map(|plan| (plan.quick_way(), plan)) {
                Ok((Some(way), _)) if batch.answer_bytes > quick_answer_bytes => State::Quick(way),
                Ok((Some(_), plan)) => batch.hold(oracle.follow(position, &plan, limits)),
                Ok((None, plan)) => {
                    if !position.picked().is_empty() {
                        tallies.entry(game).or_default().add(game, &plan, &solver);
                    }
                    batch.bytes += PLANNED_BYTES;
                    State::Planned(Box::new(plan))
                }
                Err(error) => batch.hold(Err(error)),
            };
            let index = batch.questions.len() as u32;
            if !matches!(state, State::Quick(_)) {
                indices.insert((position, want), index);
            }
            batch.rows.push(index);
            batch.bytes += size_of::<(&Position, State)>() as u64;
            batch.questions.push((position, state));
        }
        let planned = batch.questions.iter().enumerate().filter_map(|(index, it)| match it {
            (position, State::Planned(plan)) => Some((index, *position, &**plan)),
            _ => None,
        });
        batch.groups =
            groups::divide(planned, form, &oracle.solver_for(limits).reserving(batch.bytes));
        Ok(batch)
    }

    /// What [`Batch::solve`] is expected to take.
    pub fn cost(&self) -> Cost {
        self.groups.iter().map(|group| group.cost).fold(Cost::default(), Cost::then)
    }

    /// Does the long work. Unless `keep_going`, it stops at the first failure, and does nothing if
    /// planning has found one. The limits hold for each solve.
    pub fn solve(&mut self, keep_going: bool, limits: &Limits) {
        let total = self.cost().time;
        let (mut before, mut has_failed) = (Duration::ZERO, self.failures().next().is_some());
        for group in std::mem::take(&mut self.groups) {
            if has_failed && !keep_going {
                break;
            }
            let report =
                |own: Progress| limits.report()(own.within(before, group.cost.time, total));
            has_failed |= !self.solve_group(&group, &limits.clone().reporting_to(&report));
            report(Progress::FINISHED);
            before += group.cost.time;
        }
    }

    /// Solves a group, and tells whether every member got its answer.
    fn solve_group(&mut self, group: &Group, limits: &Limits) -> bool {
        let (oracle, mut walked) = (self.oracle.reserving(self.bytes), Walked::default());
        let solver = oracle.solver_for(&limits.started());
        let shared = group.shared.iter().try_for_each(|&measure| {
            let boards = group.members.iter().map(|&index| board_of(self.questions[index].0));
            walked.add(boards.collect(), (measure, self.form), &solver, limits.report())
        });
        // After a shared walk, what is left of each member is too little to report.
        let quiet = limits.clone().reporting_to(&|_| ());
        let limits = if group.shared.is_empty() { limits } else { &quiet };
        let mut is_answered = true;
        for &index in &group.members {
            let (position, State::Planned(plan)) = &self.questions[index] else { continue };
            let follow = |()| oracle.follow_with(Some(&walked), position, plan, limits);
            let room = self.oracle.solver_for(limits);
            let is_droppable =
                self.answer_bytes > room.room() / HELD_SHARE && plan.cost().time < WORTH_HOLDING;
            let state = match shared.clone().and_then(follow) {
                Ok(answer) if is_droppable => {
                    State::Dropped { plan: plan.clone(), is_complete: answer.complete }
                }
                answer => self.hold(room.check_fits(self.bytes).and(answer)),
            };
            is_answered &= !matches!(state, State::Failed(_));
            self.questions[index].1 = state;
        }
        is_answered
    }

    fn hold(&mut self, answer: Result<Answer, SolveError>) -> State {
        let bytes = answer.as_ref().map_or(size_of::<Answer>(), Answer::bytes) as u64;
        (self.bytes, self.answer_bytes) = (self.bytes + bytes, self.answer_bytes + bytes);
        answer.map_or_else(|it| State::Failed(Box::new(it)), |it| State::Answered(Box::new(it)))
    }

    /// Whether reading its answers takes solving, so that only one thread should read at a time.
    pub fn solves_again(&self) -> bool {
        self.questions.iter().any(|(_, state)| matches!(state, State::Dropped { .. }))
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
            (position, State::Dropped { plan, .. }) => self
                .oracle
                .reserving(self.bytes)
                .follow(position, plan, &Limits::default())
                .map(Cow::Owned),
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
            Column::Complete => any(|(_, state)| match state {
                State::Answered(answer) => !answer.complete,
                State::Dropped { is_complete, .. } => !is_complete,
                _ => false,
            }),
        };
        Column::all().filter(is_needed).collect()
    }
}
