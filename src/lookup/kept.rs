//! The small games, each slack as a [`Tablebase`] that is solved when it is first asked about.

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{sources::InSubsets, tablebase::Tablebase};
use crate::{
    game::{Game, Position, Rules},
    limits::Limits,
    solvers::walk::{Solver, Subsets},
};

/// The most that the kept tables take. It holds the numbers 1 to 20, and fewer numbers if they are
/// larger.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub(crate) struct Kept {
    rules: Rules,
    max_m: u32,
    /// The largest game at each slack.
    tables: Vec<OnceLock<Tablebase>>,
    solved: AtomicU64,
}

impl Kept {
    /// Chooses the games whose tables fit in `bytes` together, and solves none yet.
    pub fn new(rules: &Rules, bytes: u64) -> Self {
        let fits = |&m: &u32| {
            m.saturating_mul(rules.copies()) as usize <= InSubsets::MAX_NUMBERS
                && rules.check_size(m.into()).is_ok()
                && u64::from(rules.sum(m)) * table_bytes(rules, m) <= bytes.min(MAX_BYTES)
        };
        let max_m = (1..).take_while(fits).last().unwrap_or(0);
        let tables = (0..rules.sum(max_m)).map(|_| OnceLock::new()).collect();
        Self { rules: rules.clone(), max_m, tables, solved: AtomicU64::new(0) }
    }

    #[cfg(feature = "full")]
    pub fn max_m(&self) -> u32 {
        self.max_m
    }

    /// The memory of the tables that are solved so far.
    pub fn bytes(&self) -> u64 {
        self.solved.load(Relaxed) * table_bytes(&self.rules, self.max_m)
    }

    #[cfg(feature = "full")]
    pub fn solve_all(&self, solver: &Solver) {
        use rayon::prelude::*;

        (0..self.tables.len() as u32)
            .into_par_iter()
            .for_each(|slack| _ = self.table(solver, slack));
    }

    /// Whether a game has one of the small pools, under any end rule.
    pub fn has_pool(&self, game: &Game) -> bool {
        let rules = game.rules();
        game.m() <= self.max_m
            && rules.copies() == self.rules.copies()
            && rules.numbers() == self.rules.numbers()
    }

    /// Finds a position in its table, unless its game is not kept or the table could not be made.
    pub(super) fn locate(&self, solver: &Solver, position: &Position) -> Option<InSubsets<'_>> {
        let game = Some(position.game()).filter(|game| self.has_pool(game))?;
        // A table serves the other end rule at the slack that has the same floor.
        let floor = game.rules().end().floor(game.slack().try_into().ok()?);
        self.table(solver, floor.checked_sub(self.rules.end().floor(0))?)?.locate(position)
    }

    fn table(&self, solver: &Solver, slack: u32) -> Option<&Tablebase> {
        let table = self.tables.get(slack as usize)?;
        if table.get().is_none() {
            let t = self.rules.sum(self.max_m) - slack;
            let game = Game::with_rules(self.max_m, t.into(), self.rules.clone()).ok()?;
            let solved = Tablebase::of_sets(game, solver, &Limits::default()).ok()?;
            self.solved.fetch_add(table.set(solved).is_ok().into(), Relaxed);
        }
        table.get()
    }
}

fn table_bytes(rules: &Rules, m: u32) -> u64 {
    Subsets::bytes_for(m.saturating_mul(rules.copies()) as usize, rules.end())
}
