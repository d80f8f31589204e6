//! The plain solvers: one game at a time, written to be read. They share no code with the
//! tuned solver, so they serve as its second opinion and as its baseline.
//!
//! ```
//! use can_i_win::{Game, reference::Puzzle};
//!
//! let puzzle = Puzzle::new(&Game::new(10, 11)?.start())?;
//! assert!(!puzzle.wins_memoised());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod grid;
pub(crate) mod values;

use crate::game::{EndRule, Position};

/// The most numbers that the plain solvers take. A byte for each position then makes a gibibyte.
const MAX_NUMBERS: usize = 30;

/// The position has more numbers left than the plain solvers take.
#[derive(Debug, thiserror::Error)]
#[error("{0} numbers are left, and the plain solvers take at most {MAX_NUMBERS}")]
pub struct TooLarge(usize);

/// A position as the plain solvers see it.
#[derive(Debug, Clone)]
pub struct Puzzle {
    /// The numbers left, ascending. Bit `i` of a set stands for `numbers[i]`.
    numbers: Vec<i64>,
    remaining: i64,
    exact: bool,
    /// The answer, where no play is needed to find it.
    settled: Option<bool>,
}

impl Puzzle {
    /// # Errors
    ///
    /// If more than 30 numbers are left.
    pub fn new(position: &Position) -> Result<Self, TooLarge> {
        let puzzle = Self::of_any_size(position);
        match puzzle.numbers.len() {
            count if count > MAX_NUMBERS => Err(TooLarge(count)),
            _ => Ok(puzzle),
        }
    }

    pub(crate) fn of_any_size(position: &Position) -> Self {
        let numbers: Vec<i64> = position.available().into_iter().map(i64::from).collect();
        let remaining = position.remaining();
        let exact = match position.game().rules().end() {
            EndRule::Reach => false,
            EndRule::Exact => true,
        };
        let settled = if remaining <= 0 {
            Some(!exact && position.picked().is_empty())
        } else {
            (numbers.iter().sum::<i64>() < remaining).then_some(false)
        };
        Self { numbers, remaining, exact, settled }
    }

    /// Whether the player to move wins, by the usual solution: a recursion that remembers each set.
    pub fn wins_memoised(&self) -> bool {
        self.settled.unwrap_or_else(|| {
            let mut memo = vec![0; 1 << self.numbers.len()];
            self.recall(&mut memo, self.everything(), self.remaining)
        })
    }

    fn recall(&self, memo: &mut [u8], set: u64, remaining: i64) -> bool {
        const UNKNOWN: u8 = 0;
        const LOSS: u8 = 1;
        const WIN: u8 = 2;
        if self.wins_at_once(set, remaining) {
            return true;
        }
        let wins = self.picks(set, remaining).any(|(rest, pick)| match memo[rest as usize] {
            UNKNOWN => !self.recall(memo, rest, remaining - pick),
            known => known == LOSS,
        });
        memo[set as usize] = if wins { WIN } else { LOSS };
        wins
    }

    fn wins_at_once(&self, set: u64, remaining: i64) -> bool {
        !self.exact && self.numbers[set.ilog2() as usize] >= remaining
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
