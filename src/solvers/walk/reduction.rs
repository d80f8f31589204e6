//! Turns a job's positions into sets of the reduced game.
//!
//! The walk counts what is left, and not the room: a pick is legal if the numbers left still add
//! up to some *floor*.

use super::sets::members;
use crate::game::{self, EndRule, Measure, Reduction, Value};

/// One slack of some numbers of a pool, as the walk sees it.
pub(super) struct ReducedPool {
    pub reduction: Reduction,
    pub measure: Measure,
    /// The least sum of a set that is in play.
    pub floor: u32,
    /// The numbers in ascending order, still with the largest.
    numbers: Vec<u32>,
    /// For each number of the pool, its bit among `numbers`. `None` where that is its own bit.
    bits: Option<Vec<u64>>,
}

/// What becomes of one position.
pub(super) enum ReducedSet {
    /// The game is over, or one pick wins it.
    Known(Value),
    /// The position stands for this set of the walk's numbers.
    Walked(u64),
}

impl ReducedPool {
    /// Reduces the positions that hold only numbers of the set `used`.
    pub fn new(pool: &[u32], used: u64, end: EndRule, measure: Measure, slack: u32) -> Self {
        let mut indices: Vec<usize> = members(used).collect();
        indices.sort_by_key(|&index| pool[index]);
        let bits = (!indices.iter().copied().eq(0..indices.len())).then(|| {
            let mut bits = vec![0; pool.len()];
            indices.iter().zip(0..).for_each(|(&index, rank)| bits[index] = 1 << rank);
            bits
        });
        let floor = end.floor(slack);
        let mut numbers: Vec<u32> = indices.iter().map(|&index| pool[index]).collect();
        game::merge_large_numbers(&mut numbers, floor);
        Self { reduction: Reduction::new(end, measure), measure, floor, numbers, bits }
    }

    /// Reduces every position of a sorted pool. No numbers are merged, so each set keeps its own
    /// mask.
    pub fn unmerged(sorted_pool: &[u32], end: EndRule, measure: Measure, slack: u32) -> Self {
        let reduction = Reduction::new(end, measure);
        Self {
            reduction,
            measure,
            floor: end.floor(slack),
            numbers: sorted_pool.to_vec(),
            bits: None,
        }
    }

    /// The numbers of the walk, ascending.
    pub fn numbers(&self) -> &[u32] {
        self.reduction.numbers(&self.numbers)
    }

    #[inline]
    pub fn enter(&self, set: u64) -> ReducedSet {
        let set = self.bits.as_ref().map_or(set, |bits| members(set).map(|at| bits[at]).sum());
        let sum = |set| members(set).map(|at| self.numbers[at]).sum::<u32>();
        let reduced = self.reduction.set(set);
        match sum(reduced) {
            left if left >= self.floor => ReducedSet::Walked(reduced),
            left => ReducedSet::Known(
                self.measure.value((left + sum(set ^ reduced) >= self.floor).into()),
            ),
        }
    }
}
