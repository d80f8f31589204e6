//! Where the walk stops: the positions that are out of play, whose value is known without solving.

use super::{
    Measure,
    band::{members, subset_sums, sum_of},
    chunk::{Chunk, Vector},
    kernels::Kernel,
};
use crate::game::EndRule;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Cutoff {
    /// The target is reached, so the player to move has lost.
    #[default]
    GameOver,
    /// The largest number reaches the target, so the player to move wins in one pick. This cuts
    /// a pick earlier than `GameOver`. It needs the largest number to be the same throughout a
    /// block, so the one block with an empty name falls back on `GameOver`.
    InstantWin,
    /// The total is past the target, so the pick that led here was no move at all.
    Overshoot,
}

impl Cutoff {
    pub fn new(end: EndRule, measure: Measure) -> Self {
        match (end, measure) {
            (EndRule::Exact, _) => Self::Overshoot,
            // Instant wins differ in their Grundy values.
            (EndRule::Reach, Measure::Grundy) => Self::GameOver,
            (EndRule::Reach, Measure::Outcome | Measure::Plies) => Self::InstantWin,
        }
    }

    pub fn for_empty_name(self) -> Self {
        if self == Self::InstantWin { Self::GameOver } else { self }
    }

    /// What is added to every position's sum: a total equal to the target is no overshoot.
    pub fn grace(self) -> u32 {
        u32::from(self == Self::Overshoot)
    }

    /// What is taken off the sum of a name whose largest number is `largest`.
    pub fn discount(self, largest: u32) -> u32 {
        if self == Self::InstantWin { largest } else { 0 }
    }

    /// What a block's name counts for towards staying in play. It never grows as numbers go.
    pub fn weight(self, sorted_numbers: &[u32], name: u64) -> u32 {
        let largest = name.checked_ilog2().map_or(0, |index| sorted_numbers[index as usize]);
        sum_of(sorted_numbers, name) - self.discount(largest)
    }
}

/// A cut-off, as lanes of one kernel.
pub(super) struct Boundary {
    /// What a position that is out of play looks like to its parents.
    pub out_of_play: Chunk,
    /// By the excess of a vector's largest set.
    edges: Vec<Edge>,
}

/// Where the cut-off runs through a vector.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub in_play: Vector,
    /// The lanes in play that no pick of a folded number wins outright. A measure that folds
    /// numbers cannot see the edge from inside its table, so it takes all other lanes for wins.
    pub undecided: Vector,
}

impl Boundary {
    pub fn new(cutoff: Cutoff, kernel: &Kernel, lane_numbers: &[u32]) -> Self {
        let sums = subset_sums(lane_numbers, 0);
        let top = sums[sums.len() - 1] as usize;
        let nothing = Edge { in_play: Vector([0; 8]), undecided: Vector([0; 8]) };
        let mut edges = vec![nothing; top + kernel.slacks() as usize + 1];
        // Mark each lane at the excess where it turns on; it stays on from there.
        for lane in 0..512 / kernel.bits as usize {
            let (slack, subset) = (lane >> kernel.inner, lane % sums.len());
            let enters = top - sums[subset] as usize + slack + 1;
            let folded = members(subset as u64).take_while(|&index| index < kernel.folded);
            let winning_pick = folded
                .map(|index| lane_numbers[index])
                .max()
                .filter(|_| cutoff == Cutoff::GameOver);
            let bit = lane * kernel.bits as usize;
            let ones = ((1 << kernel.bits) - 1) << (bit % 64);
            edges[enters].in_play.0[bit / 64] |= ones;
            edges[enters + winning_pick.unwrap_or(0) as usize].undecided.0[bit / 64] |= ones;
        }
        for excess in 1..edges.len() {
            for word in 0..8 {
                edges[excess].in_play.0[word] |= edges[excess - 1].in_play.0[word];
                edges[excess].undecided.0[word] |= edges[excess - 1].undecided.0[word];
            }
        }
        let word = match cutoff {
            Cutoff::GameOver => kernel.lost,
            Cutoff::InstantWin => kernel.won,
            Cutoff::Overshoot => !0,
        };
        Self { out_of_play: Chunk::filled(word), edges }
    }

    /// The edge in a vector whose largest set has this excess.
    #[inline(always)]
    pub fn edge(&self, top_excess: i32) -> &Edge {
        &self.edges[(top_excess.max(0) as usize).min(self.edges.len() - 1)]
    }
}
