use super::Follower;
use crate::{
    game::{Board, EndRule},
    lookup::answer::{Move, Source},
    solvers::search::Counts,
};

/// A position among [`Counts`] that hold plies.
pub struct InCounts<'a> {
    counts: &'a Counts,
    index: usize,
    /// Each different number with how many are left, ascending.
    left: Vec<(u32, usize)>,
    gap: i64,
    end: EndRule,
}

impl<'a> InCounts<'a> {
    /// Starts at the board that the counts were made for.
    pub fn new(counts: &'a Counts, board: &Board) -> Self {
        let left = board.numbers.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len()));
        Self { counts, index: 0, left: left.collect(), gap: board.gap, end: board.end }
    }
}

impl Follower for InCounts<'_> {
    fn source(&self) -> Source {
        Source::Search
    }

    fn moves(&mut self, mut visit: impl FnMut(Move)) {
        for &(pick, left) in &self.left {
            if left > 0 && self.end.allows(pick, self.gap) {
                visit(Move::leaving(pick, self.counts.value(self.counts.after(self.index, pick))));
            }
        }
    }

    fn play(&mut self, pick: u32) {
        let at = self.left.partition_point(|&(number, _)| number < pick);
        self.left[at].1 -= 1;
        self.index = self.counts.after(self.index, pick);
        self.gap -= i64::from(pick);
    }
}
