//! The plain solvers, written to be read. They share no code with the walk or the search, and so
//! give `verify` and the tests a second opinion.

pub(crate) mod grid;
pub(crate) mod values;

use crate::game::{EndRule, Position};

/// A position as the plain solvers see it.
pub(crate) struct Puzzle {
    /// The numbers left, ascending. Bit `i` of a set stands for `numbers[i]`.
    numbers: Vec<i64>,
    remaining: i64,
    exact: bool,
}

impl Puzzle {
    pub fn new(position: &Position) -> Self {
        let numbers = position.available().into_iter().map(i64::from).collect();
        let exact = position.game().rules().end() == EndRule::Exact;
        Self { numbers, remaining: position.remaining(), exact }
    }

    fn everything(&self) -> u64 {
        (0..self.numbers.len()).map(|index| 1 << index).sum()
    }

    /// Each legal pick: the set that it leaves, and its number.
    fn picks(&self, set: u64, remaining: i64) -> impl Iterator<Item = (u64, i64)> + '_ {
        let largest = if self.exact { remaining } else { i64::MAX };
        let mut untried = set;
        std::iter::from_fn(move || {
            let index = untried.trailing_zeros();
            let pick = *self.numbers.get(index as usize).filter(|&&pick| pick <= largest)?;
            untried &= untried - 1;
            Some((set ^ 1 << index, pick))
        })
    }
}
