//! Every position of a small pool at one slack, kept in memory.

use super::{
    Measure, Solver,
    band::{Band, members, sum_of},
    chunk::Chunk,
    cutoff::Cutoff,
    kernels::Kernel,
    shape::Shape,
};
use crate::game::EndRule;

/// The plies of every subset of a pool at one slack: a single block, one byte a position.
pub(crate) struct WholeTable {
    pool: Vec<u32>,
    end: EndRule,
    slack: u32,
    band: Band,
    block: Vec<Chunk>,
}

impl WholeTable {
    /// Runs on the calling thread, and takes under a millisecond for 20 numbers.
    pub fn solve(solver: &Solver, sorted_pool: &[u32], end: EndRule, slack: u32) -> Self {
        let kernel = Kernel::all(Measure::Plies).last().expect("every measure has a kernel");
        let shape = Shape::new(sorted_pool.len().saturating_sub(kernel.chunk_numbers()), 1);
        let band = Band::new(kernel, sorted_pool, shape, Cutoff::new(end, Measure::Plies), slack);
        let mut block = vec![Chunk::filled(!0); shape.stride()];
        (kernel.solve_block)(solver.level, &band, &mut block, band.boundary(0), 0);
        Self { pool: sorted_pool.to_vec(), end, slack, band, block }
    }

    /// For each legal pick from `set`, ascending: its number, the set left, and that set's plies.
    pub fn moves(&self, set: u64) -> impl Iterator<Item = (u32, u64, u8)> + '_ {
        let remaining = i64::from(sum_of(&self.pool, set)) - i64::from(self.slack);
        let picks = members(set).map(move |index| (self.pool[index], set ^ 1 << index));
        picks.take_while(move |&(pick, _)| self.end.allows(pick, remaining)).map(
            move |(pick, rest)| {
                let ends_game = i64::from(pick) >= remaining;
                (
                    pick,
                    rest,
                    if ends_game { 0 } else { self.band.read(&self.block, rest, self.slack) },
                )
            },
        )
    }
}
