//! Holds a sample of each slack's positions to the rule of the game, in plain code.
//!
//! If every position's value follows from its children's, the table is right. So a fault in the
//! passes or in the machine shows as a position whose value does not.

use super::{job::Job, sets::members};
use crate::game::{EndRule, Value};

/// One position is checked for this much work, which keeps the check near 1% of the time.
const COST_PER_SAMPLE: u64 = 500_000;
const MAX_SAMPLES: u64 = 256;

/// Pseudo-random subsets of `pool`, the same in every run, that one pick cannot end.
pub(super) fn sample(job: &Job, pool: u64, slack: u32, cost: u64) -> Vec<u64> {
    let mut state = pool ^ u64::from(slack).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut random = move |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let mut indices: Vec<usize> = members(pool).collect();
    let largest = indices.iter().map(|&index| job.pool[index]).max().unwrap_or(0);
    let subset = |_| {
        let (mut set, mut sum) = (pool, sum_of(job, pool));
        for taken in 0..random(indices.len().max(1)) {
            let other = taken + random(indices.len() - taken);
            indices.swap(taken, other);
            let number = job.pool[indices[taken]];
            if sum - number > slack + largest {
                (set, sum) = (set ^ 1 << indices[taken], sum - number);
            }
        }
        set
    };
    (0..(cost / COST_PER_SAMPLE).clamp(1, MAX_SAMPLES)).map(subset).collect()
}

/// A position, and then the position after each pick.
pub(super) fn family(set: u64) -> impl Iterator<Item = u64> {
    std::iter::once(set).chain(members(set).map(move |index| set ^ 1 << index))
}

/// Whether the first of a family's values is what the rule of the game makes of the others.
pub(super) fn follows_the_rule(job: &Job, set: u64, slack: u32, values: &[Value]) -> bool {
    let gap = i64::from(sum_of(job, set)) - i64::from(slack);
    let is_legal = |index: usize| match job.end {
        EndRule::Reach => gap > 0,
        EndRule::Exact => i64::from(job.pool[index]) <= gap,
    };
    let legal = members(set).zip(&values[1..]).filter(|&(index, _)| is_legal(index));
    let children: Vec<Value> = legal.map(|(_, &value)| value).collect();
    values[0] == job.measure.value_before(&children)
}

fn sum_of(job: &Job, set: u64) -> u32 {
    members(set).map(|index| job.pool[index]).sum()
}
