//! Many questions at once. A front reads them, hands them over, and writes the answers.
//!
//! Equal questions become one, and the rest form `groups`, each of which is planned once. So every
//! refusal is known before any solving. The rows are then solved and given in *windows*, each with as
//! many answers as can be held. Most batches have one.

use std::{
    borrow::{Borrow, Cow},
    hash::Hash,
    ops::Range,
    time::Duration,
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    answer::Answer,
    groups::{self, Group, Member},
    oracle::Oracle,
    packed::Packed,
    plan::Way,
    policy::Planner,
    want::{Form, Want},
};
use crate::{
    game::Position,
    limits::{Cost, Limits, Progress, SolveError, on_this_thread, threads},
    table::Column,
};

/// The memory for one planned question, in lists that may be half empty.
const PLANNED_BYTES: u64 = 300;
/// Files ask the same few questions again and again, so the first answers that are read are kept.
const MOST_KEPT_BYTES: u64 = 8 << 20;
/// How many tiny groups are solved between two reports.
const TINY_GROUPS_AT_ONCE: usize = 64;

/// Rows of questions, each of which is a reference to a position, or shares one.
#[derive(Debug)]
pub struct Batch<P> {
    oracle: Oracle,
    form: Form,
    rows: Vec<(P, Route)>,
    kept: Vec<Answer>,
    windows: Vec<Window>,
    /// The questions that the plan has refused, each under the first row that asks it.
    refusals: FxHashMap<usize, SolveError>,
    may_lack_picks: bool,
}

/// How a row gets its answer.
#[derive(Debug, Clone, Copy)]
enum Route {
    /// The answer takes under a millisecond, and is read when it is wanted.
    Read(Way),
    /// The answer has been read, and is kept at this index.
    Kept(u32),
    /// The answer must be solved. This is the first row that asks the same question.
    Solved(u32),
}

#[derive(Debug)]
struct Window {
    rows: Range<usize>,
    /// The tiny ones come first. The searches follow, since one that gives up is better known early,
    /// and then the rest from the cheapest up.
    groups: Vec<Group>,
}

/// The solved answers of one window.
#[derive(Debug, Default)]
pub struct Answers {
    /// The rows of the window.
    pub rows: Range<usize>,
    solved: FxHashMap<usize, Result<Packed, SolveError>>,
}

impl<P: Borrow<Position> + Clone + Eq + Hash + Sync> Batch<P> {
    /// Plans the answers. The time limit is for all of them, and the dearest are refused to keep it.
    ///
    /// The batch counts against the memory limit, unless `own_memory` gives the bytes for a window.
    /// It fails only if it is cancelled, or if the rows alone fill the memory.
    pub fn plan(
        oracle: &Oracle,
        asked: impl IntoIterator<Item = (P, Want)>,
        form: Form,
        limits: &Limits,
        own_memory: Option<u64>,
    ) -> Result<Self, SolveError> {
        let solver = oracle.solver_for(limits);
        let window_bytes = own_memory.unwrap_or(solver.free_bytes() / 4);
        let (mut rows, mut plans, mut refusals) = (Vec::new(), Vec::new(), FxHashMap::default());
        let (mut starts, mut kept, mut kept_bytes) = (vec![(0, 0)], Vec::new(), 0);
        let (mut routes, mut held, mut most_held) = (FxHashMap::default(), 0, 0);
        let own_bytes = |rows: usize, planned: usize| match own_memory {
            Some(_) => 0,
            None => (2 * rows * size_of::<(P, Route)>()) as u64 + PLANNED_BYTES * planned as u64,
        };
        for (owner, want) in asked {
            let (position, row) = (owner.borrow(), rows.len());
            if let Some(&route) = routes.get(&(owner.clone(), want)) {
                rows.push((owner, route));
                continue;
            }
            limits.check_cancel()?;
            solver.check_fits(own_bytes(row, plans.len() + refusals.len()))?;
            let planner = oracle.planner(position, form, &solver, limits);
            let plan = Planner { assumes_walks_fit: true, ..planner }.plan(want);
            if let Some(way) = plan.as_ref().ok().and_then(|plan| plan.way_to_read()) {
                let mut route = Route::Read(way);
                if own_memory.is_none() && kept_bytes < MOST_KEPT_BYTES.min(window_bytes / 2) {
                    let answer = oracle.read(position, way, form, &solver)?.in_form(form, position);
                    (route, kept_bytes) =
                        (Route::Kept(kept.len() as u32), kept_bytes + answer.bytes() as u64);
                    routes.insert((owner.clone(), want), route);
                    kept.push(answer);
                }
                rows.push((owner, route));
                continue;
            }
            let bytes = Packed::most_bytes(position, form);
            if held + bytes > window_bytes && held > 0 {
                starts.push((row, plans.len()));
                (held, routes) = (0, FxHashMap::default());
            }
            held += bytes;
            most_held = most_held.max(held);
            routes.insert((owner.clone(), want), Route::Solved(row as u32));
            match plan {
                Ok(plan) => plans.push(Member { row, want, plan }),
                Err(error) => _ = refusals.insert(row, error),
            }
            rows.push((owner, Route::Solved(row as u32)));
        }
        drop(routes);
        let own = own_bytes(rows.len(), plans.len() + refusals.len());
        let oracle = oracle
            .reserving(limits, if own_memory.is_some() { 0 } else { own + kept_bytes + most_held });
        let mut batch =
            Self { oracle, form, rows, kept, windows: Vec::new(), refusals, may_lack_picks: false };
        // The batch's own oracle now has the memory limit.
        let (mut end, mut sized) = (batch.rows.len(), limits.clone());
        sized.memory = None;
        for (start, first_plan) in starts.into_iter().rev() {
            let groups = batch.group(plans.split_off(first_plan), &sized)?;
            batch
                .windows
                .insert(0, Window { rows: start..std::mem::replace(&mut end, start), groups });
        }
        limits.time.inspect(|&time| batch.refuse_the_dearest(time));
        Ok(batch)
    }

    /// Makes the groups of one window, and sizes the walks of the questions that stand alone.
    fn group(&mut self, questions: Vec<Member>, limits: &Limits) -> Result<Vec<Group>, SolveError> {
        let (solver, time) = (self.oracle.solver_for(limits), limits.time.unwrap_or(Duration::MAX));
        let (mut groups, alone) =
            groups::divide(questions, |row| self.position(row), &solver, time);
        for Member { row, want, .. } in alone {
            limits.check_cancel()?;
            match self.oracle.plan(self.position(row), want, self.form, limits) {
                Ok(plan) => groups.push(Group::of_one(Member { row, want, plan })),
                Err(error) => _ = self.refusals.insert(row, error),
            }
        }
        let mut members = groups.iter().flat_map(|group| &group.members);
        self.may_lack_picks |= members.any(|member| member.plan.may_lack_picks());
        groups.sort_by_key(|it| {
            (
                !it.is_tiny(),
                it.members[0].plan.sure_time().is_some(),
                it.time_for_each(),
                it.members[0].row,
            )
        });
        Ok(groups)
    }

    /// Refuses the groups that would pass the time limit, from the dearest for each question down.
    fn refuse_the_dearest(&mut self, limit: Duration) {
        let groups = self.windows.iter().flat_map(|window| &window.groups);
        let mut costly = Vec::from_iter(groups.filter(|group| !group.is_tiny()));
        costly.sort_by_key(|group| group.time_for_each());
        let mut time_left = limit;
        for group in costly {
            match time_left.checked_sub(group.cost.time) {
                Some(left) => time_left = left,
                None => self
                    .refusals
                    .extend(group.members.iter().map(|it| (it.row, SolveError::TooSlow { limit }))),
            }
        }
        for window in &mut self.windows {
            window.groups.retain(|group| !self.refusals.contains_key(&group.members[0].row));
        }
    }

    /// The question of a row.
    pub fn position(&self, row: usize) -> &Position {
        self.rows[row].0.borrow()
    }

    /// The windows, in the order of their rows.
    pub fn windows(&self) -> Range<usize> {
        0..self.windows.len()
    }

    /// Whether some windows have anything to solve.
    pub fn has_work(&self, windows: Range<usize>) -> bool {
        self.windows[windows].iter().any(|window| !window.groups.is_empty())
    }

    /// What solving some windows is expected to take.
    pub fn cost(&self, windows: Range<usize>) -> Cost {
        let groups = self.windows[windows].iter().flat_map(|window| &window.groups);
        groups.map(|group| group.cost).fold(Cost::default(), Cost::then)
    }

    /// Does the long work of one window, and reports the progress of the whole batch. Unless
    /// `keep_going`, it stops at the first failure. Tiny groups are solved even when the time is up.
    pub fn solve(&self, window: usize, keep_going: bool, limits: &Limits) -> Answers {
        let Window { rows, groups } = &self.windows[window];
        let (all, mut before) = (self.cost(self.windows()), self.cost(0..window).time);
        if window == 0 {
            limits.announce(all);
        }
        let (timed, memory, cancel) = (limits.started(), limits.memory, &limits.cancel);
        let solve = |group: &Group, limits: &Limits| {
            let keep =
                |row, answer: Result<_, _>| (row, answer.map(|it| Packed::new(it, self.form)));
            group.solve(&self.oracle, |row| self.position(row), limits, keep)
        };
        let solve_tiny = |group| {
            let mut limits = Limits::default();
            (limits.memory, limits.cancel) = (memory, cancel.clone());
            on_this_thread(|| solve(group, &limits))
        };
        let tiny_bytes = threads() as u64 * Group::TINY.bytes;
        let has_threads =
            threads() > 1 && self.oracle.solver_for(limits).check_fits(tiny_bytes).is_ok();
        let (tiny, costly) = groups.split_at(groups.partition_point(Group::is_tiny));
        let mut solved = FxHashMap::default();
        solved.reserve(groups.iter().map(|group| group.members.len()).sum());
        for groups in tiny.chunks(TINY_GROUPS_AT_ONCE).chain(costly.chunks(1)) {
            let own = groups.iter().map(|group| group.cost.time).sum();
            let report =
                |progress: Progress| limits.report()(progress.within(before, own, all.time));
            let answers: Vec<_> = match groups {
                [group] if !group.is_tiny() => {
                    solve(group, &timed.clone().silent().reporting_to(&report))
                }
                _ if has_threads => groups.par_iter().flat_map_iter(solve_tiny).collect(),
                _ => groups.iter().flat_map(solve_tiny).collect(),
            };
            let has_failed = answers.iter().any(|(_, answer)| answer.is_err());
            solved.extend(answers);
            if has_failed && !keep_going || limits.check_cancel().is_err() {
                break;
            }
            report(Progress::FINISHED);
            before += own;
        }
        Answers { rows: rows.clone(), solved }
    }

    /// Each row that the plan has refused, and why.
    pub fn refusals(&self) -> impl Iterator<Item = (usize, &SolveError)> {
        (0..self.rows.len())
            .filter_map(|row| Some((row, self.refusals.get(&self.first_row(row)?)?)))
    }

    /// Each row of a window whose solving has failed, and why.
    pub fn failures<'a>(
        &self,
        answers: &'a Answers,
    ) -> impl Iterator<Item = (usize, &'a SolveError)> {
        let failure = |row| Some((row, answers.solved.get(&self.first_row(row)?)?.as_ref().err()?));
        answers.rows.clone().filter_map(failure)
    }

    fn first_row(&self, row: usize) -> Option<usize> {
        let Route::Solved(first) = self.rows[row].1 else { return None };
        Some(first as usize)
    }

    /// The answer in one row of a window.
    pub fn answer(&self, answers: &Answers, row: usize) -> Result<Cow<'_, Answer>, SolveError> {
        let (position, form) = (self.position(row), self.form);
        let answer = match self.rows[row].1 {
            Route::Kept(index) => return Ok(Cow::Borrowed(&self.kept[index as usize])),
            Route::Read(way) => {
                let answer = self.oracle.read(position, way, form, &self.oracle.solver);
                answer.map(|answer| answer.in_form(form, position))
            }
            Route::Solved(first) => match answers.solved.get(&(first as usize)) {
                Some(solved) => {
                    solved.as_ref().map(|it| it.answer(position, form)).map_err(Clone::clone)
                }
                None => Err(self
                    .refusals
                    .get(&(first as usize))
                    .cloned()
                    .unwrap_or(SolveError::Cancelled)),
            },
        };
        answer.map(Cow::Owned)
    }

    /// The columns that show its answers to `want`. The later ones come only if some row may need them.
    pub fn columns(&self, want: Want) -> Vec<Column> {
        let any =
            |is: fn(&Position) -> bool| self.rows.iter().any(|(position, _)| is(position.borrow()));
        let is_needed = |column: &Column| match column {
            Column::M | Column::T | Column::CanWin | Column::Outcome | Column::WinningMoves => true,
            Column::Advantage | Column::RandomWin | Column::Law => false,
            Column::Plies => want.needs_plies(),
            Column::Grundy => want.needs_grundy(),
            Column::Picked => any(|position| !position.picked().is_empty()),
            Column::Rule | Column::Copies | Column::Numbers => {
                any(|position| !position.game().rules().is_standard())
            }
            Column::Complete => self.may_lack_picks,
        };
        Column::all().filter(is_needed).collect()
    }
}
