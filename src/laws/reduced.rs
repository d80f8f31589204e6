//! The reduced game of `docs/method.md`, in which every lemma is stated.

use crate::game::{Board, EndRule};

/// A pick must fit in the room, and a player with no such pick loses.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reduced<'a> {
    /// The numbers left, which are all different, ascending.
    pub numbers: &'a [u32],
    pub room: u32,
    /// What the numbers add up to beyond the room. It is positive, and no pick changes it.
    pub floor: u32,
}

impl<'a> Reduced<'a> {
    /// Reduces a board. There is no reduced game if one pick wins under the standard rule, or if
    /// all the numbers fit.
    pub fn of(board: &'a Board) -> Option<Self> {
        let (numbers, room) = match board.end {
            EndRule::Reach => (board.numbers.split_last()?.1, board.gap - board.largest() - 1),
            EndRule::Exact => (&board.numbers[..], board.gap),
        };
        let room = u32::try_from(room).ok()?;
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
