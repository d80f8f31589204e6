//! Sets of a pool's numbers, as bit masks.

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

/// A set's sum and its largest number. Both are 0 for the empty set.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub sum: u32,
    pub largest: u32,
}

impl Weight {
    pub fn with(self, number: u32) -> Self {
        Self { sum: self.sum + number, largest: self.largest.max(number) }
    }
}
