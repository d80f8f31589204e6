//! Every position of the small games, solved a few slacks at a time and kept.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::Move;
use crate::{
    game::{EndRule, Position, Rules},
    solver::{Solver, Subsets, members},
};

/// A table takes a byte for each subset of this many numbers.
pub(super) const SMALL_POOL: usize = 20;
/// Just holds the standard game up to M = 20. Larger numbers mean more slacks, so a smaller M.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Tablebase {
    rules: Rules,
    /// The largest game's pool, sorted.
    pool: Vec<u32>,
    /// The set that each M starts with.
    starts: Vec<u64>,
    slacks: u32,
    tables: Vec<OnceLock<Subsets>>,
}

impl Tablebase {
    /// For the games whose pools have up to `max_numbers` numbers.
    pub fn new(rules: &Rules, max_numbers: usize) -> Self {
        let fits = |&m: &u32| {
            let size = m * rules.copies();
            size as usize <= max_numbers
                && rules.check_size(m.into()).is_ok()
                && u64::from(rules.sum(m)) << size <= MAX_BYTES
        };
        let max_m = (1..).take_while(fits).last().unwrap_or(0);
        let mut pool = rules.pool(max_m);
        pool.sort_unstable();
        let copies_of = |number| {
            (0..pool.len()).filter(|&at| pool[at] == number).map(|at| 1 << at).sum::<u64>()
        };
        Self {
            rules: rules.clone(),
            starts: (0..=max_m).map(|m| rules.distinct(m).map(copies_of).sum()).collect(),
            slacks: rules.sum(max_m),
            tables: (0..rules.sum(max_m)).map(|_| OnceLock::new()).collect(),
            pool,
        }
    }

    #[cfg(feature = "full")]
    pub fn max_m(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn solve_all(&self, solver: &Solver) {
        (0..self.slacks).into_par_iter().for_each(|slack| _ = self.table(solver, slack));
    }

    /// The table that holds a position with a target in reach, and its set there.
    pub fn locate(&self, solver: &Solver, position: &Position) -> Option<(WholeTable<'_>, u64)> {
        let game = position.game();
        let mut set =
            *self.starts.get(game.m() as usize).filter(|_| *game.rules() == self.rules)?;
        let slack = u32::try_from(game.slack()).ok().filter(|&slack| slack < self.slacks)?;
        for &pick in position.picked() {
            let up_to_pick = self.pool.partition_point(|&number| number <= pick);
            set ^= 1 << (set & ((1 << up_to_pick) - 1)).ilog2();
        }
        Some((self.table(solver, slack), set))
    }

    fn table(&self, solver: &Solver, slack: u32) -> WholeTable<'_> {
        let (pool, end) = (&self.pool, self.rules.end());
        let solve = || solver.subsets(pool, end, slack).expect("a mebibyte is to be had");
        WholeTable { pool, end, slack, subsets: self.tables[slack as usize].get_or_init(solve) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct WholeTable<'a> {
    pub pool: &'a [u32],
    pub end: EndRule,
    pub slack: u32,
    pub subsets: &'a Subsets,
}

impl WholeTable<'_> {
    fn moves(self, set: u64) -> impl Iterator<Item = (u32, u64, u8)> {
        let sum: u32 = members(set).map(|index| self.pool[index]).sum();
        let gap = i64::from(sum) - i64::from(self.slack);
        let is_last_copy =
            move |&at: &usize| set >> at & 2 == 0 || self.pool[at + 1] != self.pool[at];
        let picks = members(set).filter(is_last_copy).map(move |at| (self.pool[at], set ^ 1 << at));
        picks.take_while(move |&(pick, _)| self.end.allows(pick, gap)).map(move |(pick, rest)| {
            (pick, rest, if i64::from(pick) >= gap { 0 } else { self.subsets.plies(rest) })
        })
    }
}

/// The different legal moves from `set`, ascending.
pub(super) fn moves(table: WholeTable, set: u64) -> Vec<Move> {
    let mut moves = Vec::with_capacity(SMALL_POOL);
    moves.extend(table.moves(set).map(|(pick, _, plies)| Move::leaving(pick, plies)));
    moves.dedup();
    moves
}

/// The rest of the game from `set`, when both always take their best move.
pub(super) fn line(table: WholeTable, mut set: u64) -> Vec<u32> {
    let mut line = Vec::with_capacity(SMALL_POOL);
    while let Some((pick, rest, _)) =
        table.moves(set).min_by_key(|&(pick, _, plies)| Move::leaving(pick, plies).rank())
    {
        line.push(pick);
        set = rest;
    }
    line
}
