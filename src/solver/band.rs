//! A band of slacks over one pool: where each position lives, and which are still in play.
//!
//! The pool is sorted, and a set of its numbers is a bit mask. From the lowest bit up:
//!
//! | bits              | select                                            |
//! |-------------------|---------------------------------------------------|
//! | `kernel.inner`    | a lane, among the lanes of one slack in a vector  |
//! | `CHUNK_NUMBERS`   | a vector of a chunk, which is solved in registers |
//! | `column_numbers`  | a chunk of a block, which is solved in cache      |
//! | the rest          | a block: its name                                 |
//!
//! A position's *excess* is its sum less the band's lowest slack. It is in play at that slack
//! while the excess is positive, and at the band's next slack while the excess is above 1.

use super::{
    chunk::{CHUNK_NUMBERS, CHUNK_VECTORS, Chunk, Vector},
    kernels::Kernel,
    shape::Shape,
};
use crate::game::EndRule;

pub(super) struct Band {
    pub kernel: &'static Kernel,
    /// Sorted, then padded with zeros to fill a chunk.
    numbers: Vec<u32>,
    pub shape: Shape,
    lowest_slack: u32,
    /// The excess of the empty set.
    base_excess: i32,
    /// What a position that is out of play looks like to its parents.
    pub out_of_play: Chunk,
    /// The sum of the numbers that select each vector of a chunk.
    pub vector_sums: [i32; CHUNK_VECTORS],
    /// The largest sum of a chunk's positions, before the numbers in its block's name.
    pub chunk_tops: Vec<i32>,
    /// By the excess of a vector's largest set.
    edges: Vec<Edge>,
}

/// Where the end of the game cuts through a vector.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub in_play: Vector,
    /// The lanes in play that no pick of a folded number wins outright. A measure that folds
    /// numbers cannot see the edge from inside its table, so it takes all other lanes for wins.
    pub undecided: Vector,
}

/// How much longer than under the reach rule a position stays in play.
pub(super) fn grace(end: EndRule) -> u32 {
    match end {
        EndRule::Reach => 0,
        // A total equal to the target is legal; it just has no legal pick.
        EndRule::Exact => 1,
    }
}

impl Band {
    pub fn new(
        kernel: &'static Kernel,
        sorted_pool: &[u32],
        shape: Shape,
        end: EndRule,
        lowest_slack: u32,
    ) -> Self {
        let mut numbers = sorted_pool.to_vec();
        numbers.resize(numbers.len().max(kernel.chunk_numbers()), 0);
        let (lane_numbers, rest) = numbers.split_at(kernel.inner);
        let (vector_numbers, rest) = rest.split_at(CHUNK_NUMBERS);
        let vector_sums = subset_sums(vector_numbers, 0);
        let chunk_top = numbers[..kernel.chunk_numbers()].iter().sum::<u32>() as i32;
        Self {
            kernel,
            shape,
            lowest_slack,
            base_excess: grace(end) as i32 - lowest_slack as i32,
            out_of_play: Chunk::filled(match end {
                EndRule::Reach => kernel.lost,
                // An overshoot is no move at all.
                EndRule::Exact => !0,
            }),
            vector_sums: std::array::from_fn(|vector| vector_sums[vector]),
            chunk_tops: subset_sums(&rest[..shape.column_numbers], chunk_top),
            edges: edges(kernel, lane_numbers, end),
            numbers,
        }
    }

    /// The numbers that select a chunk within a block.
    #[inline(always)]
    pub fn column_numbers(&self) -> &[u32] {
        &self.numbers[self.kernel.chunk_numbers()..self.block_numbers()]
    }

    /// The numbers that name a block.
    pub fn name_numbers(&self) -> &[u32] {
        &self.numbers[self.block_numbers()..]
    }

    /// The excess of the smallest set of a block whose name adds up to `name_sum`.
    #[inline(always)]
    pub fn block_excess(&self, name_sum: u32) -> i32 {
        self.base_excess + name_sum as i32
    }

    /// The least that a block's name must add up to for the chunk at `column` to be in play.
    pub fn least_name_sum(&self, column: usize) -> u32 {
        (1 - self.base_excess - self.chunk_tops[column]).max(0) as u32
    }

    /// The edge in a vector whose largest set has this excess.
    #[inline(always)]
    pub fn edge(&self, top_excess: i32) -> &Edge {
        &self.edges[(top_excess.max(0) as usize).min(self.edges.len() - 1)]
    }

    pub fn name_of(&self, set: u64) -> u64 {
        set >> self.block_numbers()
    }

    pub fn is_in_play(&self, set: u64, slack: u32) -> bool {
        self.block_excess(sum_of(&self.numbers, set)) > (slack - self.lowest_slack) as i32
    }

    /// The value of a position that is in play, from its solved block.
    pub fn read(&self, block: &[Chunk], set: u64, slack: u32) -> u8 {
        let Kernel { inner, bits, decode, .. } = *self.kernel;
        let field = |from: usize, count: usize| (set >> from) as usize & ((1 << count) - 1);
        let chunk =
            &block[self.shape.place(field(inner + CHUNK_NUMBERS, self.shape.column_numbers))];
        let lane = ((slack - self.lowest_slack) as usize) << inner | field(0, inner);
        let bit = lane * bits as usize;
        let word = chunk.0[field(inner, CHUNK_NUMBERS)].0[bit / 64];
        decode(word >> (bit % 64) & ((1 << bits) - 1))
    }

    #[inline(always)]
    fn block_numbers(&self) -> usize {
        self.kernel.chunk_numbers() + self.shape.column_numbers
    }
}

/// The indices of the set bits, ascending.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The set of the first `count` numbers of a pool.
pub(crate) fn first_numbers(count: usize) -> u64 {
    ((1u128 << count) - 1) as u64
}

pub(super) fn sum_of(numbers: &[u32], set: u64) -> u32 {
    members(set).map(|index| numbers[index]).sum()
}

/// `start` plus the sum of each subset, indexed by mask.
fn subset_sums(numbers: &[u32], start: i32) -> Vec<i32> {
    let mut sums = vec![start];
    for &number in numbers {
        let half = sums.len();
        sums.extend_from_within(..);
        sums[half..].iter_mut().for_each(|sum| *sum += number as i32);
    }
    sums
}

fn edges(kernel: &Kernel, lane_numbers: &[u32], end: EndRule) -> Vec<Edge> {
    let sums = subset_sums(lane_numbers, 0);
    let top = sums[sums.len() - 1] as usize;
    let nothing = Edge { in_play: Vector([0; 8]), undecided: Vector([0; 8]) };
    let mut edges = vec![nothing; top + kernel.slacks() as usize + 1];
    // Mark each lane at the excess where it turns on; it stays on from there.
    for lane in 0..512 / kernel.bits as usize {
        let (slack, subset) = (lane >> kernel.inner, lane % sums.len());
        let enters = top - sums[subset] as usize + slack + 1;
        let folded = members(subset as u64).take_while(|&index| index < kernel.folded);
        let winning_pick =
            folded.map(|index| lane_numbers[index]).max().filter(|_| end == EndRule::Reach);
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
    edges
}
