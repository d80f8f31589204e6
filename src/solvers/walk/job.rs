//! What goes into the solver, and what comes out.

use std::ops::Range;

use super::reduction::ReducedPool;
use crate::game::{EndRule, Measure, Value};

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
    /// The positions whose values are wanted, sorted by slack.
    pub probes: &'a [Probe],
}

/// The values of all a job's probes at one slack.
pub(crate) struct Piece {
    pub probes: Range<usize>,
    pub values: Vec<Value>,
}

/// A job's probes at one slack.
#[derive(Clone)]
pub(crate) struct Slack {
    pub slack: u32,
    pub probes: Range<usize>,
    /// The set of all the numbers that those probes hold.
    pub used: u64,
}

impl Job<'_> {
    /// Groups the probes by slack, from the smallest slack up.
    pub fn slacks(&self) -> impl Iterator<Item = Slack> {
        debug_assert!(self.probes.is_sorted_by_key(|probe| probe.slack));
        let mut end = 0;
        self.probes.chunk_by(|a, b| a.slack == b.slack).map(move |probes| {
            end += probes.len();
            let used = probes.iter().fold(0, |used, probe| used | probe.set);
            Slack { slack: probes[0].slack, probes: end - probes.len()..end, used }
        })
    }

    pub(super) fn reduced_pool(&self, at: &Slack) -> ReducedPool {
        ReducedPool::new(self.pool, at.used, self.end, self.measure, at.slack)
    }
}
