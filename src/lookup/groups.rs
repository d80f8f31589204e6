//! The questions of a batch that take solving, in groups that share a walk or a page of the book.

use std::{iter::zip, time::Duration};

use rustc_hash::FxHashMap;

use super::{
    answer::Answer,
    oracle::{FromGroup, Oracle},
    plan::{Plan, Way},
    sources::{self, ByRules},
    want::Want,
};
use crate::{
    game::{Board, Measure, Position},
    limits::{Cost, Limits, Progress, SolveError},
    solvers::walk::Solver,
};

/// A question, by the first row that asks it.
#[derive(Debug)]
pub(super) struct Member {
    pub row: usize,
    pub want: Want,
    pub plan: Plan,
}

/// What the members of a group work out once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Common {
    /// The measure of the walk that values their picks.
    picks: Option<Measure>,
    grundy: bool,
    page: bool,
}

#[derive(Debug)]
pub(super) struct Group {
    pub members: Vec<Member>,
    common: Common,
    pub cost: Cost,
}

impl Common {
    /// What a group can do for a plan without changing its answer. That rules out an optional search.
    fn of(plan: &Plan, position: &Position) -> Self {
        let measure = |way| match way {
            Way::Walk(measure) | Way::Search(measure) if !ByRules::apply_to(position) => {
                Some(measure)
            }
            _ => None,
        };
        let first = plan.steps[0];
        let grundy = first.grundy.and_then(measure).is_some()
            && !matches!(first.way, Way::OptionalSearch(_));
        Self { picks: measure(first.way), grundy, page: first.way == Way::Book && plan.is_free() }
    }

    fn measures(self) -> impl Iterator<Item = Measure> {
        self.picks.into_iter().chain(self.grundy.then_some(Measure::Grundy))
    }
}

/// Makes the groups, and also gives the questions that are better solved alone. The members' plans
/// assume that their walks fit, which holds if that of their group does.
pub(super) fn divide<'a>(
    questions: Vec<Member>,
    position_at: impl Fn(usize) -> &'a Position,
    solver: &Solver,
    time: Duration,
) -> (Vec<Group>, Vec<Member>) {
    let (mut alike, mut alone, mut groups) = (FxHashMap::default(), Vec::new(), Vec::new());
    for question in questions {
        let position = position_at(question.row);
        match Common::of(&question.plan, position) {
            common if common == Common::default() => alone.push(question),
            common => {
                let kind = (position.game().rules(), board_of(position).slack(), common);
                alike.entry(kind).or_insert_with(Vec::new).push(question);
            }
        }
    }
    for ((.., common), mut members) in alike {
        if common.page {
            groups.push(Group { members, common, cost: Cost::default() });
            continue;
        }
        members.sort_by_key(|member| position_at(member.row).game().m());
        // The members' boards and probes leave at least half of the memory to the walk.
        let most_numbers =
            position_at(members[members.len() - 1].row).game().start().numbers_left();
        let most =
            (solver.free_bytes() / 2 / sources::bytes_to_share(most_numbers)).max(1) as usize;
        let each = members.len().div_ceil(members.len().div_ceil(most));
        while !members.is_empty() {
            let mut members = members.split_off(members.len().saturating_sub(each));
            let best = best_to_share(&members, common, &position_at, solver, time);
            alone.extend(members.drain(best.map_or(0, |(count, _)| count)..));
            groups.extend(best.map(|(_, cost)| Group { members, common, cost }));
        }
    }
    (groups, alone)
}

/// How many of the first questions save the most time by sharing, and what they then cost. They
/// are sorted by M, and a pool holds every smaller one, so only the largest M that shares matters.
fn best_to_share<'a>(
    members: &[Member],
    common: Common,
    position_at: impl Fn(usize) -> &'a Position,
    solver: &Solver,
    time: Duration,
) -> Option<(usize, Cost)> {
    let (position, form) = (|member: &Member| position_at(member.row), members[0].plan.form);
    let (mut whole, mut count, mut alone) = (board_of(position(&members[0])), 0, Cost::default());
    let (mut best, mut most_saved) = (None, Duration::ZERO);
    for one_pool in members.chunk_by(|a, b| position(a).game().m() == position(b).game().m()) {
        whole = one_pool.iter().fold(whole, |whole, it| whole.united_with(&board_of(position(it))));
        alone = one_pool.iter().fold(alone, |sum, member| sum.then(member.plan.cost()));
        count += one_pool.len();
        if count == 1 {
            continue;
        }
        let add = |sum: Cost, it| {
            sources::cost_together((&whole, count), (it, form), solver).map(|it| sum.then(it))
        };
        let Ok(together) = common.measures().try_fold(Cost::default(), add) else { break };
        if alone.time.saturating_sub(together.time) > most_saved && together.time <= time {
            (best, most_saved) = (Some((count, together)), alone.time - together.time);
        }
    }
    best
}

fn board_of(position: &Position) -> Board {
    position.board().trimmed()
}

impl Group {
    pub fn of_one(member: Member) -> Self {
        Self { cost: member.plan.cost(), members: vec![member], common: Common::default() }
    }

    pub fn time_for_each(&self) -> Duration {
        self.cost.time / self.members.len() as u32
    }

    /// Whether it is sure to take so little that it needs no clock, and no more than one thread.
    pub fn is_tiny(&self) -> bool {
        let is_sure = self.members[0].plan.sure_time().is_some();
        is_sure && self.cost.is_within(Self::TINY)
    }

    pub const TINY: Cost = Cost { time: Duration::from_millis(2), bytes: 2 << 20 };

    /// Gives each member's row and its answer to `keep`, and returns what that makes of them.
    pub fn solve<'a, T>(
        &self,
        oracle: &Oracle,
        position_at: impl Fn(usize) -> &'a Position,
        limits: &Limits,
        keep: impl Fn(usize, Result<Answer, SolveError>) -> T,
    ) -> Vec<T> {
        let (first, solver) = (&self.members[0], oracle.solver_for(limits));
        if self.common == Common::default() {
            return vec![keep(
                first.row,
                oracle.follow(position_at(first.row), &first.plan, limits),
            )];
        }
        let count = self.common.measures().count() as u32;
        let walk = |(measure, at)| {
            let boards = self.members.iter().map(|it| board_of(position_at(it.row))).collect();
            let report = |own: Progress| limits.report()(own.part(at, count));
            let solved =
                sources::walk_together(boards, (measure, first.plan.form), &solver, &report);
            solved.map(Vec::into_iter)
        };
        let mut walks = zip(self.common.measures(), 0..).map(walk).collect::<Result<Vec<_>, _>>();
        let mut page = self.common.page.then(|| sources::page_of(position_at(first.row)));
        // After a shared walk, what is left of each member is too little to report.
        let limits = limits.clone().silent();
        let mut answer = |Member { row, plan, .. }: &Member| {
            let mut solved =
                walks.as_mut().map_err(|error| error.clone())?.iter_mut().map(Iterator::next);
            let picks = self.common.picks.and_then(|_| solved.next()?);
            let from_group =
                FromGroup { picks, grundy: solved.next().flatten(), page: page.as_mut() };
            oracle.take(position_at(*row), (plan, &plan.steps[0]), from_group, &limits)
        };
        self.members.iter().map(|member| keep(member.row, answer(member))).collect()
    }
}
