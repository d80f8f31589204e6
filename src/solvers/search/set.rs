//! Sets of numbers as bits, in as many machine words as the pool needs.

use std::array;

/// Bit `x` stands for the number `x`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const BITS: u32 = 64 * WORDS as u32;

    /// Adds a number that is absent, or removes one that is present.
    #[inline(always)]
    pub fn toggled(self, number: u32) -> Self {
        let word = number as usize / 64;
        Self(array::from_fn(|at| self.0[at] ^ u64::from(at == word) << (number % 64)))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    #[inline(always)]
    pub fn up_to(self, most: u32) -> Self {
        let above = |at: usize| u64::MAX.unbounded_shl((most + 1).saturating_sub(64 * at as u32));
        self.without(Self(array::from_fn(above)))
    }

    /// Lowers every member by `step`, which may be negative. Those that leave the set's range go.
    #[inline(always)]
    pub fn lowered(self, step: i32) -> Self {
        let word = |at: i32| u128::from(self.0.get(at as usize).copied().unwrap_or(0));
        Self(array::from_fn(|at| {
            let from = at as i32 + (step >> 6);
            ((word(from + 1) << 64 | word(from)) >> (step & 63)) as u64
        }))
    }

    #[inline(always)]
    pub fn has(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn smallest(&self) -> Option<u32> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at as u32 + self.0[at].trailing_zeros())
    }

    #[inline(always)]
    pub fn largest(&self) -> Option<u32> {
        let at = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * at as u32 + self.0[at].ilog2())
    }

    #[inline(always)]
    pub fn descending(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || self.largest().inspect(|&number| self = self.toggled(number)))
    }
}
