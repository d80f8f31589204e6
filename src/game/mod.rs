//! Rules, games and positions, which are checked when they are built, so that no invalid one
//! exists. A `Board` is all that a solver needs of a position. This module imports no other.

mod board;
mod chance;
mod error;
mod measure;
mod outcome;
mod position;
mod reduced;
mod rules;
pub(crate) use board::{Board, merge_large_numbers};
pub(crate) use chance::random_wins;
pub use error::GameError;
pub use measure::Measure;
pub(crate) use measure::Value;
pub use outcome::{Outcome, Player};
pub use position::Position;
pub(crate) use reduced::{Reduced, Reduction};
#[cfg(any(feature = "csv", feature = "serde"))]
pub(crate) use rules::Copies;
pub use rules::{EndRule, Rules};

/// The most numbers that a pool may hold, and the largest of them.
pub(crate) const POOL_LIMIT: u32 = 1000;
/// The largest target of a table, and of a game with unlimited copies.
pub(crate) const MAX_T: u32 = 100_000;

/// One game: a pool of size M, a target T, and the rules.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Game {
    m: u32,
    t: i64,
    rules: Rules,
}

impl Game {
    /// The standard game with the numbers 1 to `m` and the target `t`.
    ///
    /// A negative target counts as reached before the first pick, like a target of 0.
    ///
    /// # Errors
    ///
    /// Unless `m` is from 1 to 1,000.
    pub fn new(m: u32, t: i64) -> Result<Self, GameError> {
        Self::with_rules(m, t, Rules::default())
    }

    /// A game with the first `m` numbers of `rules`.
    ///
    /// # Errors
    ///
    /// If the pool would be empty or hold more than 1,000 numbers, if the rules list fewer than
    /// `m`, or if copies are unlimited and `t` is above 100,000.
    pub fn with_rules(m: impl Into<i64>, t: i64, rules: Rules) -> Result<Self, GameError> {
        let m = rules.check_size(m.into())?;
        if rules.has_unlimited_copies() && t > MAX_T.into() {
            return Err(GameError::TargetTooLarge(t));
        }
        Ok(Self { m, t, rules })
    }

    /// How many different numbers the pool holds.
    pub fn m(&self) -> u32 {
        self.m
    }

    /// The target.
    pub fn t(&self) -> i64 {
        self.t
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The pool's sum less the target. It is negative in a draw, and no pick changes it.
    pub fn slack(&self) -> i64 {
        i64::from(self.rules.sum(self.m)) - self.t.max(0)
    }

    /// The position before the first pick.
    pub fn start(&self) -> Position {
        Position::start(self.clone(), 0)
    }

    /// The position after `picks`, made in that order.
    ///
    /// # Errors
    ///
    /// At the first pick that is not legal.
    pub fn after(&self, picks: &[u32]) -> Result<Position, GameError> {
        let mut position = Position::start(self.clone(), picks.len());
        picks.iter().try_for_each(|&pick| position.play(pick))?;
        Ok(position)
    }
}

/// Numbers as `1,2,3`, the way they are typed.
pub(crate) fn comma_list(numbers: &[u32]) -> String {
    let words: Vec<String> = numbers.iter().map(u32::to_string).collect();
    words.join(",")
}

/// Some items as a choice, such as `1`, `1 or 2` or `1, 2 or 5`.
#[cfg(any(test, feature = "explorer"))]
pub(crate) fn one_of(items: &[impl ToString]) -> String {
    let words = Vec::from_iter(items.iter().map(ToString::to_string));
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
