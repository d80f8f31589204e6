//! Divides a batch's questions into groups, each of which shares a walk or stands alone.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{
    plan::{Plan, Way},
    sources::{ByRules, Walked},
    want::Form,
};
use crate::{
    game::{Board, Measure, Position},
    limits::Cost,
    solver::Solver,
};

/// A question that has yet to be solved, with its index in the batch.
pub(super) type Planned<'a> = (usize, &'a Position, &'a Plan);

#[derive(Debug)]
pub(super) struct Group {
    pub members: Vec<usize>,
    /// The measures in which the members are walked together. One that stands alone has none.
    pub shared: Vec<Measure>,
    pub cost: Cost,
}

/// A search may give up, which is better known early, so the searches come first.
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
        if let Some((count, cost)) = best_to_share(&questions, &shared, form, solver) {
            let members = questions.drain(..count).map(|(index, ..)| index).collect();
            groups.push(Group { members, shared, cost });
        }
        alone.extend(questions);
    }
    groups.sort_by_key(|group| group.members[0]);
    alone
        .sort_by_key(|(index, _, plan)| (!matches!(plan.steps[0].way, Way::Search { .. }), *index));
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
