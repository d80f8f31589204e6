//! Every position of a small pool at one slack, kept in memory.

use super::{
    cutoff::Cutoff,
    lanes::Plies,
    measure::Measure,
    tile::ROW_BYTES,
    walk::{Shape, Walker},
};
use crate::{game::EndRule, limits::SolveError};

/// Enough names to fill most lanes.
const NAME_NUMBERS: usize = 10;

/// The plies of every subset of a pool, a byte for each.
pub(crate) struct Subsets(Vec<u8>);

impl Subsets {
    pub(super) fn solve(
        mut walker: Walker,
        sorted_pool: &[u32],
        end: EndRule,
        slack: u32,
    ) -> Result<Self, SolveError> {
        let (measure, bytes) = (Measure::Plies, ROW_BYTES.max(1 << sorted_pool.len()));
        let shape = Shape {
            measure,
            cutoff: Cutoff::new(end, measure),
            numbers: sorted_pool.to_vec(),
            column_numbers: sorted_pool.len().saturating_sub(measure.row_numbers() + NAME_NUMBERS),
        };
        let mut codes =
            bytemuck::allocation::try_zeroed_vec(bytes).map_err(|()| SolveError::Allocation {
                bytes: bytes as u64,
                source: std::io::ErrorKind::OutOfMemory.into(),
            })?;
        walker.walk(&shape, slack, &mut |solved| {
            solved.for_each_row(|set, row| {
                codes[set as usize..][..ROW_BYTES].copy_from_slice(&row.0)
            });
        })?;
        Ok(Self(codes))
    }

    /// For a game that is not over. Of a number's copies, `set` must hold the lowest.
    #[inline]
    pub fn plies(&self, set: u64) -> u8 {
        Plies::decode(self.0[set as usize])
    }
}
