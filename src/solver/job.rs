//! What goes into the solver, and what comes out.

use std::ops::Range;

use super::{
    cutoff::Cutoff,
    measure::{Measure, Value},
    sets::members,
};
use crate::game::EndRule;

/// A position whose value is wanted: the numbers still available, and the game's slack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Probe {
    pub slack: u32,
    /// Bit `i` stands for `pool[i]`.
    pub set: u64,
}

/// Positions of one pool, to be solved together.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub pool: &'a [u32],
    pub end: EndRule,
    pub measure: Measure,
    /// Sorted by slack.
    pub probes: &'a [Probe],
}

/// The values of all a job's probes at one slack.
pub(crate) struct Piece {
    pub probes: Range<usize>,
    pub values: Vec<Value>,
}

impl Job<'_> {
    pub(super) fn cutoff(&self) -> Cutoff {
        Cutoff::new(self.end, self.measure)
    }

    /// The numbers of `set`, ascending, as they count at `slack`. Any number above the slack keeps
    /// the game going, so all of those count as copies of the least of them.
    pub(super) fn merged_numbers(&self, set: u64, slack: u32) -> Vec<u32> {
        let mut numbers: Vec<u32> = members(set).map(|index| self.pool[index]).collect();
        numbers.sort_unstable();
        let first_above = numbers.partition_point(|&number| number <= slack);
        if let Some(&least_above) = numbers.get(first_above) {
            numbers[first_above..].fill(least_above);
        }
        numbers
    }
}
