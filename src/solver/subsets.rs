//! Every position of a small pool at one slack, kept in memory.

use super::{
    lanes::Plies,
    measure::Measure,
    reduction::Reduction,
    tile::ROW_BYTES,
    walk::{Shape, Walker},
};
use crate::{game::EndRule, limits::SolveError};

/// Enough names to fill most lanes.
const NAME_NUMBERS: usize = 10;

/// The plies of every subset of a pool. It takes a byte for each set that the walk solves.
pub(crate) struct Subsets {
    end: EndRule,
    codes: Vec<u8>,
}

impl Subsets {
    pub(super) fn solve(
        mut walker: Walker,
        sorted_pool: &[u32],
        end: EndRule,
        slack: u32,
    ) -> Result<Self, SolveError> {
        let measure = Measure::Plies;
        let reduction = Reduction::unmerged(sorted_pool, end, measure, slack);
        let count = reduction.numbers().len();
        let shape =
            Shape::new(&reduction, count.saturating_sub(measure.row_numbers() + NAME_NUMBERS));
        let bytes = ROW_BYTES.max(1 << count);
        let mut codes =
            bytemuck::allocation::try_zeroed_vec(bytes).map_err(|()| SolveError::Allocation {
                bytes: bytes as u64,
                source: std::io::ErrorKind::OutOfMemory.into(),
            })?;
        if shape.numbers.iter().sum::<u32>() >= reduction.floor {
            walker.walk(&shape, reduction.floor, &mut |solved| {
                solved.for_each_row(|set, row| {
                    codes[set as usize..][..ROW_BYTES].copy_from_slice(&row.0)
                });
            })?;
        }
        Ok(Self { end, codes })
    }

    pub fn bytes(&self) -> u64 {
        self.codes.len() as u64
    }

    /// For a game that is not over. Of a number's copies, `set` must hold the lowest.
    #[inline]
    pub fn plies(&self, set: u64) -> u8 {
        match self.end {
            EndRule::Exact => Plies::decode(self.codes[set as usize]),
            EndRule::Reach => match self.codes[(set ^ 1 << set.ilog2()) as usize] {
                // Without its largest number it is below the floor, so that number wins.
                0 => 1,
                code => Plies::decode(code) + 2,
            },
        }
    }
}
