use super::Follower;
use crate::{
    game::EndRule,
    lookup::answer::{Move, Source},
    solvers::walk::{Subsets, first_numbers, members},
};

/// A position in a table of every subset of a small pool.
pub struct InSubsets<'a> {
    pub pool: &'a [u32],
    pub end: EndRule,
    pub subsets: &'a Subsets,
    pub set: u64,
    pub gap: i64,
}

impl InSubsets<'_> {
    /// A table of this many numbers takes under a millisecond, and at most 1 MiB.
    pub const MAX_NUMBERS: usize = 20;
}

impl Follower for InSubsets<'_> {
    fn source(&self) -> Source {
        Source::Table
    }

    #[inline]
    fn moves(&mut self, mut visit: impl FnMut(Move)) {
        let Self { pool, end, subsets, set, gap } = *self;
        for at in members(set).take_while(|&at| end.allows(pool[at], gap)) {
            // Of a number's copies, only the highest that is left is taken.
            if set >> at & 2 == 0 || pool[at + 1] != pool[at] {
                let plies =
                    if i64::from(pool[at]) >= gap { 0 } else { subsets.plies(end, set ^ 1 << at) };
                visit(Move::leaving(pool[at], plies.into()));
            }
        }
    }

    fn play(&mut self, pick: u32) {
        let up_to_pick = self.pool.partition_point(|&number| number <= pick);
        self.set ^= 1 << (self.set & first_numbers(up_to_pick)).ilog2();
        self.gap -= i64::from(pick);
    }
}
