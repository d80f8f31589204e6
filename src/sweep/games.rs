//! The games of a grid that take solving, and where the values of each are kept.

use std::ops::Range;

use super::Grid;
use crate::{
    game::{Board, EndRule, Measure, Rules},
    solvers::walk::{Job, Probe, first_numbers},
};

/// In each measure, a game has a value for its start and one after each legal first pick, ascending.
///
/// Their order is part of the checkpoint format: the walked games by slack and then M, and then the
/// searched games by M and T.
pub(super) struct Games {
    pub walked: Openings,
    /// The games whose pools are larger than those that the grid walks.
    pub searched: Vec<PlacedGame>,
    /// How many values there are in each measure.
    pub places: usize,
}

/// A game, with the places of its values.
pub(super) struct PlacedGame {
    pub m: u32,
    pub t: u32,
    pub places: Range<usize>,
}

/// Many games as a single job for the walk, with a probe for each of their values.
pub(super) struct Openings {
    pool: Vec<u32>,
    end: EndRule,
    pub games: Vec<PlacedGame>,
    pub probes: Vec<Probe>,
}

impl Games {
    pub fn new(grid: &Grid) -> Self {
        let games =
            |ms: Range<u32>| ms.flat_map(|m| (1..=grid.last_target(m)).map(move |t| (m, t)));
        let first_searched = grid.walked_m() + 1;
        let walked = Openings::new(&grid.rules, games(1..first_searched).collect());
        let mut places = walked.probes.len();
        let list = |(m, t)| {
            let first = places;
            places += 1 + grid.rules.first_picks(m, t).count();
            PlacedGame { m, t, places: first..places }
        };
        let searched = games(first_searched..grid.max_m + 1).map(list).collect();
        Self { walked, searched, places }
    }
}

impl PlacedGame {
    pub fn board(&self, rules: &Rules) -> Board {
        rules.start(self.m, self.t)
    }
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
        let add = |(m, t): (u32, u32)| {
            let (first, size, slack) = (probes.len(), m as usize * copies, sums[m as usize] - t);
            let set = first_numbers(size);
            let legal =
                |&&index: &&usize| index < size && rules.end().allows(pool[index], t.into());
            let after = |index: &usize| Probe { slack, set: set ^ 1 << index };
            probes.push(Probe { slack, set });
            probes.extend(first_copies.iter().filter(legal).map(after));
            PlacedGame { m, t, places: first..probes.len() }
        };
        let games = games.into_iter().map(add).collect();
        Self { pool, end: rules.end(), games, probes }
    }

    pub fn job(&self, measure: Measure) -> Job<'_> {
        Job { pool: &self.pool, end: self.end, measure, probes: &self.probes }
    }
}
