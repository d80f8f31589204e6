//! Many games under one set of rules, as a single job.

use super::{
    job::{Job, Probe},
    sets::first_numbers,
};
use crate::game::{Measure, Rules, Value};

/// The starts of many games, each with the positions after its first pick.
///
/// The order of the probes is part of the checkpoint format: by slack, then M; the start, then
/// its legal picks ascending.
pub(crate) struct Openings {
    rules: Rules,
    pool: Vec<u32>,
    /// Each game's M and T, and where its probes start.
    games: Vec<(u32, u32, usize)>,
    probes: Vec<Probe>,
}

/// One game's values in one measure.
pub(crate) struct Opening {
    pub m: u32,
    pub t: u32,
    pub value: Value,
    pub winning_moves: Vec<u32>,
}

impl Openings {
    /// Lists the probes of some games, each given as M and T, with at most 64 numbers and a target
    /// in reach.
    pub fn new(rules: &Rules, mut games: Vec<(u32, u32)>) -> Self {
        let max_m = games.iter().map(|&(m, _)| m).max().unwrap_or(0);
        let (pool, copies) = (rules.pool(max_m), rules.copies() as usize);
        let sums: Vec<u32> = (0..=max_m).map(|m| rules.sum(m)).collect();
        games.sort_unstable_by_key(|&(m, t)| (sums[m as usize] - t, m));
        let mut first_copies: Vec<usize> = (0..pool.len()).step_by(copies).collect();
        first_copies.sort_by_key(|&index| pool[index]);

        let mut probes = Vec::with_capacity(games.iter().map(|&(m, _)| m as usize + 1).sum());
        let mut add = |(m, t): (u32, u32)| {
            let (first, size, slack) = (probes.len(), m as usize * copies, sums[m as usize] - t);
            let set = first_numbers(size);
            let legal =
                |&&index: &&usize| index < size && rules.end().allows(pool[index], t.into());
            probes.push(Probe { slack, set });
            probes.extend(
                first_copies
                    .iter()
                    .filter(legal)
                    .map(|index| Probe { slack, set: set ^ 1 << index }),
            );
            (m, t, first)
        };
        let games = games.into_iter().map(&mut add).collect();
        Self { rules: rules.clone(), pool, games, probes }
    }

    pub fn probe_count(&self) -> usize {
        self.probes.len()
    }

    pub fn job(&self, measure: Measure) -> Job<'_> {
        Job { pool: &self.pool, end: self.rules.end(), measure, probes: &self.probes }
    }

    /// Reads each game's value and winning picks from the values of all the probes.
    pub fn read<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = Opening> + 'a {
        self.games.iter().enumerate().map(move |(index, &(m, t, first))| {
            let end = self.games.get(index + 1).map_or(self.probes.len(), |next| next.2);
            let pick = |child: usize| {
                self.pool[(self.probes[first].set ^ self.probes[child].set).ilog2() as usize]
            };
            let winning = (first + 1..end).filter(|&child| !values[child].wins());
            Opening { m, t, value: values[first], winning_moves: winning.map(pick).collect() }
        })
    }
}
