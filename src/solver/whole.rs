//! Every position of a small pool, kept in memory.

use std::ops::Range;

use super::{
    Measure, Solver,
    band::{Band, members, sum_of},
    chunk::{Arena, CHUNK_VECTORS, Chunk},
    cutoff::Cutoff,
    kernels::Kernel,
    lanes::{Lanes, Plies},
    shape::Shape,
};
use crate::game::EndRule;

/// The plies of every subset of a pool at a few slacks: for each a single block, a byte a set.
pub(crate) struct WholeTables {
    pool: Vec<u32>,
    end: EndRule,
    first_slack: u32,
    chunks_each: usize,
    arena: Arena,
}

/// The table of one slack.
#[derive(Clone, Copy)]
pub(crate) struct WholeTable<'a> {
    pool: &'a [u32],
    end: EndRule,
    slack: u32,
    block: &'a [Chunk],
}

impl WholeTables {
    /// Runs on the calling thread, and takes about a millisecond a slack for 20 numbers.
    pub fn solve(solver: &Solver, sorted_pool: &[u32], end: EndRule, slacks: Range<u32>) -> Self {
        let kernel = Kernel::all(Measure::Plies).find(|kernel| kernel.slacks() == 1);
        let kernel = kernel.expect("plies have a kernel of one slack");
        let shape = Shape::one_strip(sorted_pool.len().saturating_sub(kernel.chunk_numbers()));
        let (first_slack, chunks_each) = (slacks.start, shape.strip_width());
        let mut arena =
            Arena::new((chunks_each * slacks.len()) as u64).expect("a few mebibytes are to be had");
        for (slack, block) in slacks.zip(arena.chunks_mut().chunks_mut(chunks_each)) {
            let band =
                Band::new(kernel, sorted_pool, shape, Cutoff::new(end, Measure::Plies), slack);
            block.fill(Chunk::filled(!0));
            (kernel.solve_block)(solver.level, &band, block, band.boundary(0), 0);
        }
        Self { pool: sorted_pool.to_vec(), end, first_slack, chunks_each, arena }
    }

    pub fn at(&self, slack: u32) -> WholeTable<'_> {
        let block = &self.arena.chunks()[(slack - self.first_slack) as usize * self.chunks_each..];
        WholeTable { pool: &self.pool, end: self.end, slack, block }
    }
}

impl WholeTable<'_> {
    /// For each legal pick from `set`, ascending: its number, the set left, and that set's plies.
    #[inline]
    pub fn moves(self, set: u64) -> impl Iterator<Item = (u32, u64, u8)> {
        let remaining = i64::from(sum_of(self.pool, set)) - i64::from(self.slack);
        let picks = members(set).map(move |index| (self.pool[index], set ^ 1 << index));
        picks.take_while(move |&(pick, _)| self.end.allows(pick, remaining)).map(
            move |(pick, rest)| {
                (
                    pick,
                    rest,
                    if i64::from(pick) >= remaining { 0 } else { self.plies(rest as usize) },
                )
            },
        )
    }

    /// `Band::read` for a byte a set. This is short enough for many cache misses to overlap.
    #[inline]
    fn plies(self, set: usize) -> u8 {
        let word = self.block[set / size_of::<Chunk>()].0[set / 64 % CHUNK_VECTORS].0[set / 8 % 8];
        Plies::decode(word >> (set % 8 * 8) & 0xff)
    }
}
