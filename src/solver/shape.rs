//! Where a block's chunks lie in memory.
//!
//! A block is cut into strips of columns, which threads take one at a time, and each strip has a
//! spare chunk. The column pass writes each new column over the old one beside it, which it has
//! just read and still has in cache. So the columns shuffle one place left at one tier and one
//! place right at the next, and nothing is ever copied.

/// Narrower strips would spend too much on their spare chunks.
const LEAST_STRIP_NUMBERS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// How many numbers select a column.
    pub column_numbers: usize,
    strip_numbers: usize,
}

impl Shape {
    /// Has about eight strips for each thread, to even out their unequal work.
    pub fn new(column_numbers: usize, threads: usize) -> Self {
        let strips = (8 * threads).next_power_of_two().ilog2() as usize;
        let strip_numbers = column_numbers.saturating_sub(strips).max(LEAST_STRIP_NUMBERS);
        Self { column_numbers, strip_numbers: strip_numbers.min(column_numbers) }
    }

    /// For a block that no column pass touches: each column lies at its own index.
    pub fn one_strip(column_numbers: usize) -> Self {
        Self { column_numbers, strip_numbers: column_numbers }
    }

    pub fn strips(self) -> usize {
        1 << (self.column_numbers - self.strip_numbers)
    }

    pub fn strip_width(self) -> usize {
        1 << self.strip_numbers
    }

    /// Chunks from one block to the next. Odd, so that a column spreads over the cache's sets.
    pub fn stride(self) -> usize {
        (self.strips() * (self.strip_width() + 1)) | 1
    }

    /// How many places from the left the columns of this tier lie: 0 or 1.
    #[inline(always)]
    pub fn offset(popcount: usize) -> usize {
        popcount % 2
    }

    /// The place of a column in its block, before the tier's offset.
    #[inline(always)]
    pub fn place(self, column: usize) -> usize {
        column + (column >> self.strip_numbers)
    }
}
