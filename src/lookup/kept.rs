//! Every position of the small games, solved a slack at a time and kept.

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::sources::{Follower, Tabulated};
use crate::{
    game::{Game, Position, Rules},
    solver::{Solver, Subsets},
};

/// Just holds the standard game up to M = 20. Larger numbers mean more slacks, so a smaller M.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Kept {
    rules: Rules,
    /// The largest game's pool, sorted.
    pool: Vec<u32>,
    /// The set that each M starts with.
    starts: Vec<u64>,
    /// By slack.
    tables: Vec<OnceLock<Subsets>>,
    bytes: AtomicU64,
}

impl Kept {
    /// For the games whose tables fit in `bytes` together.
    pub fn new(rules: &Rules, bytes: u64) -> Self {
        let fits = |&m: &u32| {
            let size = m.saturating_mul(rules.copies());
            size as usize <= Tabulated::MAX_NUMBERS
                && rules.check_size(m.into()).is_ok()
                && u64::from(rules.sum(m)) << size <= bytes.min(MAX_BYTES)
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
            tables: (0..rules.sum(max_m)).map(|_| OnceLock::new()).collect(),
            pool,
            bytes: AtomicU64::new(0),
        }
    }

    pub fn max_m(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn holds(&self, game: &Game) -> bool {
        game.m() <= self.max_m() && *game.rules() == self.rules
    }

    /// What the tables that are solved so far take.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn solve_all(&self, solver: &Solver) {
        (0..self.tables.len()).into_par_iter().for_each(|slack| _ = self.table(solver, slack));
    }

    /// `None` for a game that is not kept, or if its table could not be made.
    pub fn locate(&self, solver: &Solver, position: &Position) -> Option<Tabulated<'_>> {
        let game = position.game();
        let set = self.holds(game).then(|| self.starts[game.m() as usize])?;
        let subsets = self.table(solver, usize::try_from(game.slack()).ok()?)?;
        let mut here =
            Tabulated { pool: &self.pool, end: self.rules.end(), subsets, set, gap: game.t() };
        position.picked().iter().for_each(|&pick| here.play(pick));
        Some(here)
    }

    fn table(&self, solver: &Solver, slack: usize) -> Option<&Subsets> {
        let table = self.tables.get(slack)?;
        if table.get().is_none() {
            let solved = solver.subsets(&self.pool, self.rules.end(), slack as u32).ok()?;
            let bytes = solved.bytes();
            self.bytes.fetch_add(table.set(solved).map_or(0, |()| bytes), Relaxed);
        }
        table.get()
    }
}
