//! Turns a job's positions into those of the one game that the walk solves.
//!
//! In that game a pick is legal if the numbers left still add up to some *floor*, and a player
//! with no legal pick loses. That is the exact rule, with the slack as its floor. The standard rule
//! is the same game without the largest number, as `docs/method.md` shows.

use super::sets::members;
use crate::game::{self, EndRule, Measure, Value};

/// One slack of some numbers of a pool, as the walk sees it.
pub(super) struct Reduction {
    end: EndRule,
    pub measure: Measure,
    /// The least sum of a set that is in play.
    pub floor: u32,
    /// The numbers in ascending order, still with the largest.
    numbers: Vec<u32>,
    /// For each number of the pool, its bit among `numbers`. `None` where that is its own bit.
    bits: Option<Vec<u64>>,
}

/// What becomes of one position.
pub(super) enum Entry {
    /// It is over, or one pick wins it.
    Known(Value),
    /// It stands for this set of the walk's numbers.
    Walked(u64),
}

impl Reduction {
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
        Self { end, measure, floor, numbers, bits }
    }

    /// Reduces every position of a sorted pool. No numbers are merged, so each set keeps its own
    /// mask.
    pub fn unmerged(sorted_pool: &[u32], end: EndRule, measure: Measure, slack: u32) -> Self {
        Self { end, measure, floor: end.floor(slack), numbers: sorted_pool.to_vec(), bits: None }
    }

    /// A Grundy value counts the picks that hand over the win too, so it needs every number.
    fn drops_largest(&self) -> bool {
        self.end == EndRule::Reach && self.measure != Measure::Grundy
    }

    /// Whether a pick may go below the floor, and so end the game.
    pub fn has_final_picks(&self) -> bool {
        self.end == EndRule::Reach && !self.drops_largest()
    }

    /// The numbers of the walk, ascending.
    pub fn numbers(&self) -> &[u32] {
        &self.numbers[..self.numbers.len().saturating_sub(self.drops_largest().into())]
    }

    #[inline]
    pub fn enter(&self, set: u64) -> Entry {
        let mut set = self.bits.as_ref().map_or(set, |bits| members(set).map(|at| bits[at]).sum());
        let mut sum: u32 = members(set).map(|at| self.numbers[at]).sum();
        if sum < self.floor {
            return Entry::Known(self.measure.value(0));
        }
        if self.drops_largest() {
            sum -= self.numbers[set.ilog2() as usize];
            set ^= 1 << set.ilog2();
        }
        if sum < self.floor { Entry::Known(self.measure.value(1)) } else { Entry::Walked(set) }
    }

    /// A position's value, from that of the set that stands for it.
    #[inline]
    pub fn leave(&self, walked: Value) -> Value {
        match walked {
            // The loser must still make a pick that hands over the win, and the winner take it.
            Value::Plies(plies) if self.drops_largest() => Value::Plies(plies + 2),
            _ => walked,
        }
    }
}
