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
//! A position's *excess* is its sum, as the cut-off weighs it, less the band's lowest slack. It is
//! in play at that slack while the excess is positive, at the next while it is above 1, and so on.

use super::{
    chunk::{CHUNK_NUMBERS, CHUNK_VECTORS, Chunk},
    cutoff::{Boundary, Cutoff},
    kernels::Kernel,
    shape::Shape,
};

pub(super) struct Band {
    pub kernel: &'static Kernel,
    /// Sorted, then padded with zeros to fill a chunk.
    numbers: Vec<u32>,
    pub shape: Shape,
    lowest_slack: u32,
    /// The excess of the empty set.
    base_excess: i32,
    pub cutoff: Cutoff,
    /// For the block with an empty name, and for all others.
    boundaries: [Boundary; 2],
    /// The sum of the numbers that select each vector of a chunk.
    pub vector_sums: [i32; CHUNK_VECTORS],
    /// The largest sum of a chunk's positions, before the numbers in its block's name.
    pub chunk_tops: Vec<i32>,
}

impl Band {
    pub fn new(
        kernel: &'static Kernel,
        sorted_pool: &[u32],
        shape: Shape,
        cutoff: Cutoff,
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
            base_excess: cutoff.grace() as i32 - lowest_slack as i32,
            vector_sums: std::array::from_fn(|vector| vector_sums[vector]),
            chunk_tops: subset_sums(&rest[..shape.column_numbers], chunk_top),
            cutoff,
            boundaries: [cutoff.for_empty_name(), cutoff]
                .map(|it| Boundary::new(it, kernel, lane_numbers)),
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

    /// The excess of the smallest set of a block whose name has this weight.
    #[inline(always)]
    pub fn block_excess(&self, weight: u32) -> i32 {
        self.base_excess + weight as i32
    }

    /// The least weight of a name whose block has its chunk at `column` in play.
    pub fn least_weight(&self, column: usize) -> u32 {
        (1 - self.base_excess - self.chunk_tops[column]).max(0) as u32
    }

    /// The boundary in the blocks whose names have this popcount.
    #[inline(always)]
    pub fn boundary(&self, popcount: usize) -> &Boundary {
        &self.boundaries[popcount.min(1)]
    }

    pub fn name_of(&self, set: u64) -> u64 {
        set >> self.block_numbers()
    }

    /// The value of a position that is out of play: in every measure 0 if it is over, else 1.
    pub fn known_value(&self, set: u64, slack: u32) -> Option<u8> {
        let (sum, name) = (sum_of(&self.numbers, set), self.name_of(set));
        let weight =
            sum - sum_of(self.name_numbers(), name) + self.cutoff.weight(self.name_numbers(), name);
        (weight + self.cutoff.grace() <= slack).then_some((sum > slack).into())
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
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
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
pub(super) fn subset_sums(numbers: &[u32], start: i32) -> Vec<i32> {
    let mut sums = vec![start];
    for &number in numbers {
        let half = sums.len();
        sums.extend_from_within(..);
        sums[half..].iter_mut().for_each(|sum| *sum += number as i32);
    }
    sums
}
