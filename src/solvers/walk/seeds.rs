//! The summaries that rows start from. The floor enters the passes only here.
//!
//! A position's sum is that of its name and its column, which its row shares, plus that of its
//! subset of the row numbers. So a row's seed depends only on how much the subset must add.

use super::{sets::Weight, tile::CodeRow};
use crate::game::Measure;

/// A summary that finishes as the code 0 in every measure.
const OFFERS_NOTHING: u32 = !0;
/// The code of the Grundy value 0.
const GRUNDY_ZERO: u32 = 1;

/// Marks the positions that are below the floor, or those that one pick can take below it.
pub(super) struct Seeds {
    floor: u32,
    /// The pool's largest number, if a position's own largest is to be left out of its sum.
    largest_pick: Option<u32>,
    /// `rows[n]` serves where the row numbers must add n to reach the floor. It marks the subsets
    /// that add less.
    rows: Vec<CodeRow>,
    /// This serves the one row with no other numbers, in which the largest number is a row number.
    alone: CodeRow,
}

impl Seeds {
    /// The one or two layers whose rows, folded together, start each summary.
    ///
    /// A final pick leads to the Grundy value 0. Its position is out of play and offers nothing,
    /// so a second layer offers that value in its stead.
    pub fn layers(measure: Measure, pool: &[u32], floor: u32, has_final_picks: bool) -> Vec<Self> {
        // Each number doubles the subsets. A short pool is filled up with zeros.
        let mut weights = vec![Weight::default()];
        for at in 0..measure.row_numbers() {
            let (half, number) = (weights.len(), pool.get(at).copied().unwrap_or(0));
            weights.extend_from_within(..);
            weights[half..].iter_mut().for_each(|weight| *weight = weight.with(number));
        }
        let layer =
            |largest_pick, mark| Self::new(measure.bits(), &weights, floor, largest_pick, mark);
        let mut layers = vec![layer(None, OFFERS_NOTHING)];
        layers.extend(has_final_picks.then(|| layer(pool.last().copied(), GRUNDY_ZERO)));
        layers
    }

    fn new(
        bits: usize,
        weights: &[Weight],
        floor: u32,
        largest_pick: Option<u32>,
        mark: u32,
    ) -> Self {
        // A subset's code is the `bits` bits from `subset * bits` on, lowest byte first.
        let mark = mark & u32::MAX >> (32 - bits);
        let put = |row: &mut CodeRow, subset: usize| {
            let (bit, bytes) = (subset * bits, mark.to_le_bytes());
            for (byte, mark) in row.0[bit / 8..].iter_mut().zip(&bytes[..bits.div_ceil(8)]) {
                *byte |= mark << (bit % 8);
            }
        };
        let rows = vec![CodeRow::EMPTY; weights[weights.len() - 1].sum as usize + 2];
        let mut seeds = Self { floor, largest_pick, rows, alone: CodeRow::EMPTY };
        // A subset first falls short where one more than its sum is needed, and then always does.
        for (subset, &weight) in weights.iter().enumerate() {
            put(&mut seeds.rows[weight.sum as usize + 1], subset);
            if seeds.counted(weight) < floor {
                put(&mut seeds.alone, subset);
            }
        }
        for needed in 1..seeds.rows.len() {
            let before = seeds.rows[needed - 1].0;
            seeds.rows[needed].0.iter_mut().zip(before).for_each(|(byte, before)| *byte |= before);
        }
        seeds
    }

    #[inline(always)]
    fn counted(&self, weight: Weight) -> u32 {
        weight.sum - self.largest_pick.map_or(0, |_| weight.largest)
    }

    /// Whether some position is marked, in this column and a name of at least this sum.
    #[inline(always)]
    pub fn may_mark(&self, name_sum: u32, column: Weight) -> bool {
        name_sum + column.sum < self.floor + self.largest_pick.unwrap_or(0)
    }

    #[inline(always)]
    pub fn row(&self, name: Weight, column: Weight) -> &CodeRow {
        let outer =
            Weight { sum: name.sum + column.sum, largest: name.largest.max(column.largest) };
        let needed = self.floor.saturating_sub(self.counted(outer)) as usize;
        if outer.sum == 0 { &self.alone } else { &self.rows[needed.min(self.rows.len() - 1)] }
    }
}
