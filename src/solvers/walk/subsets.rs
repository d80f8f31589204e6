//! Every position of a pool at one floor, in memory at once.

use std::fmt;

use super::{
    arena::Arena,
    codes::Plies,
    reduction::ReducedPool,
    tile::{ROW_BYTES, Tile},
    walker::{Shape, Walker},
};
use crate::{
    game::{EndRule, Measure, Reduction, Value},
    limits::{Progress, SolveError},
};

/// This many numbers make a name, which gives enough names to fill most lanes.
const NAME_NUMBERS: usize = 10;

/// The plies of every subset of a reduced pool, at a byte each. It serves both end rules.
pub(crate) struct Subsets {
    /// How many of the pool's smallest numbers it holds.
    count: usize,
    codes: Arena,
}

impl Subsets {
    /// The memory that the table of a pool takes.
    pub fn bytes_for(numbers: usize, end: EndRule) -> u64 {
        let count = numbers.saturating_sub(reduction(end).drops_largest.into());
        2u64.saturating_pow(count as u32).max(size_of::<Tile>() as u64)
    }

    pub(super) fn solve(
        mut walker: Walker,
        sorted_pool: &[u32],
        end: EndRule,
        slack: u32,
        report: &dyn Fn(Progress),
    ) -> Result<Self, SolveError> {
        let measure = Measure::Plies;
        let pool = ReducedPool::unmerged(sorted_pool, end, measure, slack);
        let count = pool.numbers().len();
        let shape = Shape::new(&pool, count.saturating_sub(measure.row_numbers() + NAME_NUMBERS));
        let bytes = Self::bytes_for(sorted_pool.len(), end);
        let mut codes = Arena::new(bytes / size_of::<Tile>() as u64)
            .map_err(|_| SolveError::Allocation { bytes })?;
        if shape.numbers.iter().sum::<u32>() >= pool.floor {
            let codes = codes.tiles().as_flattened_mut().as_flattened_mut();
            walker.walk(&shape, pool.floor, &mut |solved| {
                solved.for_each_row(|set, row| {
                    codes[set as usize..][..ROW_BYTES].copy_from_slice(&row.0)
                });
                report(Progress { done: solved.tier as u64, total: NAME_NUMBERS as u64 });
            })?;
        }
        Ok(Self { count, codes })
    }

    /// Whether it holds the position with the numbers of `set`, and all that follow from it.
    pub fn holds(&self, end: EndRule, set: u64) -> bool {
        reduction(end).set(set) >> self.count == 0
    }

    /// The plies of a position whose game is not over. Of a number's copies, `set` must hold the
    /// lowest.
    pub fn plies(&self, end: EndRule, set: u64) -> u8 {
        decode(end, self.codes.bytes()[reduction(end).set(set) as usize])
    }

    /// The plies of many positions. The reads have a loop of their own, so that their waits
    /// overlap.
    pub fn plies_of_each(&self, end: EndRule, sets: impl Iterator<Item = u64>) -> Vec<u8> {
        let table = self.codes.bytes();
        let places: Vec<usize> = sets.map(|set| reduction(end).set(set) as usize).collect();
        let codes: Vec<u8> = places.iter().map(|&at| table[at]).collect();
        codes.into_iter().map(|code| decode(end, code)).collect()
    }
}

fn decode(end: EndRule, code: u8) -> u8 {
    match reduction(end) {
        // Without its largest number it is below the floor, so that number wins.
        reduction if reduction.drops_largest && code == 0 => 1,
        reduction => reduction.value(Value::Plies(Plies::decode(code))).number(),
    }
}

#[inline]
fn reduction(end: EndRule) -> Reduction {
    Reduction::new(end, Measure::Plies)
}

impl fmt::Debug for Subsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Subsets of {} numbers", self.count)
    }
}
