//! The reduced game, which every solver, law and book works in.
//!
//! A pick is legal if it fits in some *room*, and a player with no legal pick loses. That is the
//! exact rule as it stands. Under the standard rule, a pick that brings the target within reach of
//! the largest number loses at once. So that game is the exact one without its largest number, and
//! with as much room as keeps the target out of that number's reach. `docs/method.md` has the proof.

use super::{Board, EndRule, Measure, Value};

/// The way from a game to its reduced game, and back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reduction {
    end: EndRule,
    pub drops_largest: bool,
}

impl Reduction {
    #[inline]
    pub fn new(end: EndRule, measure: Measure) -> Self {
        // A Grundy value counts the picks that hand over the win too, so it needs every number.
        Self { end, drops_largest: end == EndRule::Reach && measure != Measure::Grundy }
    }

    /// Whether a pick that does not fit may still be made, and ends the game.
    pub fn has_final_picks(self) -> bool {
        self.end == EndRule::Reach && !self.drops_largest
    }

    /// The numbers of the reduced game, out of a board's ascending numbers.
    pub fn numbers(self, numbers: &[u32]) -> &[u32] {
        &numbers[..numbers.len().saturating_sub(self.drops_largest.into())]
    }

    /// The set of the reduced game, out of a set whose bits stand for ascending numbers.
    #[inline]
    pub fn set(self, set: u64) -> u64 {
        set & !(u64::from(self.drops_largest) << (set | 1).ilog2())
    }

    /// The room, which is negative if the game is over or one pick wins it.
    pub fn room(self, board: &Board) -> i64 {
        let dropped = if self.drops_largest { board.largest() } else { 0 };
        board.gap - dropped - i64::from(self.end == EndRule::Reach)
    }

    /// The room after a pick, without a copy of the board.
    pub fn room_after(self, board: &Board, pick: u32) -> i64 {
        let is_largest = self.drops_largest && i64::from(pick) == board.largest();
        let second_largest = || board.numbers.iter().nth_back(1).copied().unwrap_or(0);
        self.room(board) - i64::from(if is_largest { second_largest() } else { pick })
    }

    /// A position's value, from that of its reduced game.
    #[inline]
    pub fn value(self, reduced: Value) -> Value {
        match reduced {
            // The loser must still make a pick that hands over the win, and the winner take it.
            Value::Plies(plies) if self.drops_largest => Value::Plies(plies + 2),
            _ => reduced,
        }
    }
}

/// A position of the reduced game.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reduced<'a> {
    /// The numbers left, ascending.
    pub numbers: &'a [u32],
    pub room: u32,
    /// What the numbers add up to beyond the room. It is positive, and no pick changes it.
    pub floor: u32,
}

impl<'a> Reduced<'a> {
    /// Reduces a board. There is no reduced game if one pick wins under the standard rule, or if
    /// all the numbers fit.
    pub fn of(board: &'a Board) -> Option<Self> {
        let reduction = Reduction::new(board.end, Measure::Outcome);
        let numbers = reduction.numbers(&board.numbers);
        let room = u32::try_from(reduction.room(board)).ok()?;
        let floor = numbers.iter().sum::<u32>().checked_sub(room).filter(|&floor| floor > 0)?;
        Some(Self { numbers, room, floor })
    }

    pub fn has(&self, number: u32) -> bool {
        self.numbers.binary_search(&number).is_ok()
    }

    pub fn largest(&self) -> u32 {
        self.numbers[self.numbers.len() - 1]
    }

    /// The slack of the standard game that this one stands for.
    pub fn slack(&self) -> u32 {
        self.floor - 1
    }
}
