//! Divides a batch's questions into groups, each of which shares a walk or stands alone.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{
    plan::Plan,
    sources::{ByRules, Walked, walk_cost},
    want::Form,
};
use crate::{
    game::{Board, Game, Measure, Position},
    limits::Cost,
    solver::Solver,
};

/// A group has at most one member for this much memory, which leaves most of that to its walk.
const MEMORY_PER_MEMBER: u64 = 16 << 10;

/// A question that has yet to be solved, with its index in the batch.
pub(super) type Planned<'a> = (usize, &'a Position, &'a Plan);

#[derive(Debug)]
pub(super) struct Group {
    pub members: Vec<usize>,
    /// The measures in which the members are walked together. One that stands alone has none.
    pub shared: Vec<Measure>,
    pub cost: Cost,
}

/// Planning a position's own walk takes longer than reading it off a shared one. So this notes
/// when a game's positions take so long alone that they are sure to share the walk of its start.
#[derive(Default)]
pub(super) struct SharingTally {
    /// For each measure, the time of the positions alone, and the walk of the start if it fits.
    walks: Vec<(Measure, Duration, Option<Cost>)>,
    pub sure_to_share: Vec<(Measure, Cost)>,
}

impl SharingTally {
    /// No group takes as long as this many walks, even with its best lines.
    const SURE_WALKS: u32 = 16;

    pub fn add(&mut self, game: &Game, plan: &Plan, solver: &Solver) {
        for measure in plan.solved_measures() {
            let known = self.walks.iter().position(|walk| walk.0 == measure);
            let at = known.unwrap_or_else(|| {
                let whole = walk_cost(&[board_of(&game.start())], measure, solver);
                self.walks.push((measure, Duration::ZERO, whole.ok()));
                self.walks.len() - 1
            });
            let (_, alone, whole) = &mut self.walks[at];
            *alone = alone.saturating_add(plan.cost().time);
            let sure = whole.take_if(|whole| *alone / Self::SURE_WALKS > whole.time);
            self.sure_to_share.extend(sure.map(|cost| (measure, cost)));
        }
    }
}

/// Groups the questions. A search may give up, which is better known early, so the searches come
/// first.
pub(super) fn divide<'a>(
    questions: impl Iterator<Item = Planned<'a>>,
    form: Form,
    solver: &Solver,
) -> Vec<Group> {
    let (mut alike, mut alone, mut groups) = (FxHashMap::default(), Vec::new(), Vec::new());
    for question @ (_, position, plan) in questions {
        match plan.solved_measures() {
            measures if measures.is_empty() || ByRules::apply_to(position) => alone.push(question),
            measures => {
                let kind = (position.game().rules(), board_of(position).slack(), measures);
                alike.entry(kind).or_insert_with(Vec::new).push(question);
            }
        }
    }
    for ((_, _, shared), mut questions) in alike {
        questions.sort_by_key(|(_, position, _)| position.game().m());
        for questions in questions.chunks((solver.room() / MEMORY_PER_MEMBER).max(1) as usize) {
            let best = best_to_share(questions, &shared, form, solver);
            let (together, rest) = questions.split_at(best.map_or(0, |(count, _)| count));
            let members = together.iter().map(|(index, ..)| *index).collect();
            groups.extend(best.map(|(_, cost)| Group { members, shared: shared.clone(), cost }));
            alone.extend(rest);
        }
    }
    groups.sort_by_key(|group| group.members[0]);
    alone.sort_by_key(|(index, _, plan)| (!plan.steps[0].way.is_search(), *index));
    let own_group = |(index, _, plan): Planned| Group {
        members: vec![index],
        shared: Vec::new(),
        cost: plan.cost(),
    };
    alone.into_iter().map(own_group).chain(groups).collect()
}

pub(super) fn board_of(position: &Position) -> Board {
    position.board().trimmed()
}

/// How many of the first questions save the most time by sharing, and what they then cost. They
/// are sorted by M, and a pool holds every smaller one, so only the largest M that shares matters.
fn best_to_share(
    questions: &[Planned],
    measures: &[Measure],
    form: Form,
    solver: &Solver,
) -> Option<(usize, Cost)> {
    let (mut boards, mut alone) = (Vec::new(), Duration::ZERO);
    let (mut best, mut most_saved) = (None, Duration::ZERO);
    for one_pool in questions.chunk_by(|a, b| a.1.game().m() == b.1.game().m()) {
        boards.extend(one_pool.iter().map(|(_, position, _)| board_of(position)));
        alone += one_pool.iter().map(|(_, _, plan)| plan.cost().time).sum();
        if boards.len() == 1 {
            continue;
        }
        let add = |sum: Cost, &it| Walked::cost(&boards, (it, form), solver).map(|it| sum.then(it));
        let Ok(together) = measures.iter().try_fold(Cost::default(), add) else { break };
        if alone.saturating_sub(together.time) > most_saved {
            (best, most_saved) = (Some((boards.len(), together)), alone - together.time);
        }
    }
    best
}
