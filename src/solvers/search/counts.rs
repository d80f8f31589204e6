//! Games with few positions, valued one by one. A position is how many of each number have been
//! taken. Where no number can run out, it is nothing but their total.

use std::time::Duration;

use crate::{
    game::{Board, EndRule, Measure, Value},
    limits::{Cost, SolveError, Watch},
};

const MAX_POSITIONS: u64 = 1 << 38;
/// This is the speed that was measured on an AMD Zen 3.
const NANOSECONDS_PER_PICK: u64 = 4;
const POSITIONS_BETWEEN_CHECKS: usize = 1 << 12;

/// One different number. Taking it adds `stride` to a position's index.
#[derive(Debug)]
struct Stack {
    number: u32,
    copies: usize,
    stride: usize,
}

/// A value for every position that can follow a board, which itself has the index 0.
#[derive(Debug)]
pub(crate) struct Counts {
    stacks: Vec<Stack>,
    end: EndRule,
    gap: i64,
    is_endless: bool,
    positions: usize,
    values: Vec<u32>,
}

impl Counts {
    /// Lays the positions out, and values none yet.
    pub fn new(board: &Board) -> Self {
        let is_endless = board.is_endless();
        let board = if is_endless { board } else { &board.merged() };
        let gap = board.gap.max(0) as usize;
        let mut positions = if is_endless { gap + 1 } else { 1 };
        let mut stacks = Vec::new();
        for alike in board.numbers.chunk_by(PartialEq::eq) {
            let number = alike[0];
            let copies = alike.len().min(gap.div_ceil(number as usize));
            let stride = if is_endless { number as usize } else { positions };
            stacks.push(Stack { number, copies, stride });
            positions = positions.saturating_mul(if is_endless { 1 } else { copies + 1 });
        }
        Self { stacks, end: board.end, gap: board.gap, is_endless, positions, values: Vec::new() }
    }

    /// Refuses more positions than any machine could hold.
    pub fn cost(&self) -> Result<Cost, SolveError> {
        let positions =
            Some(self.positions as u64).filter(|&it| it < MAX_POSITIONS.min(usize::MAX as u64));
        let positions = positions.ok_or(SolveError::TooLarge)?;
        let time =
            Duration::from_nanos(NANOSECONDS_PER_PICK * positions * self.stacks.len() as u64);
        Ok(Cost { time, bytes: positions * size_of::<u32>() as u64 })
    }

    pub fn with_plies(self, watch: Watch) -> Result<Self, SolveError> {
        self.fill(watch, |children| {
            let quickest_win = children.iter().filter(|&plies| plies % 2 == 0).min();
            quickest_win.or_else(|| children.iter().max()).map_or(0, |plies| plies + 1)
        })
    }

    pub fn with_grundy_values(self, watch: Watch) -> Result<Self, SolveError> {
        let mut is_taken = vec![false; self.stacks.len() + 1];
        self.fill(watch, |children| {
            is_taken.fill(false);
            children.iter().for_each(|&value| is_taken[value as usize] = true);
            is_taken.iter().take_while(|&&is_taken| is_taken).count() as u32
        })
    }

    /// The value of the position after each legal pick, ascending. Each must fit a byte.
    pub fn values(board: &Board, measure: Measure, watch: Watch) -> Result<Vec<Value>, SolveError> {
        let counts = match measure {
            Measure::Grundy => Self::new(board).with_grundy_values(watch)?,
            Measure::Outcome | Measure::Plies => Self::new(board).with_plies(watch)?,
        };
        let value = |pick| match counts.value(counts.after(0, pick)) {
            plies if measure == Measure::Outcome => Value::Outcome { wins: plies % 2 == 1 },
            number => measure.value(number as u8),
        };
        Ok(board.picks().map(value).collect())
    }

    /// The index of the position that a pick leads to.
    pub fn after(&self, index: usize, pick: u32) -> usize {
        let stack = &self.stacks[self.stacks.partition_point(|stack| stack.number <= pick) - 1];
        (index + stack.stride).min(self.positions - 1)
    }

    pub fn value(&self, index: usize) -> u32 {
        self.values[index]
    }

    /// Values every position. A pick raises the index, so going down meets each position after its
    /// children.
    fn fill(
        mut self,
        watch: Watch,
        mut from_children: impl FnMut(&[u32]) -> u32,
    ) -> Result<Self, SolveError> {
        let bytes = self.cost()?.bytes;
        let mut values = bytemuck::allocation::try_zeroed_vec(self.positions)
            .map_err(|()| SolveError::Allocation { bytes })?;
        let last = self.positions - 1;
        let most_taken = |stack: &Stack| if self.is_endless { 0 } else { stack.copies };
        let mut taken: Vec<usize> = self.stacks.iter().map(most_taken).collect();
        let mut children = Vec::new();
        for index in (0..=last).rev() {
            if index.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
                watch.note((last - index) as u64, last as u64)?;
            }
            let stacks = self.stacks.iter().zip(&taken);
            let total = match self.is_endless {
                true => index,
                false => stacks.clone().map(|(stack, taken)| stack.number as usize * taken).sum(),
            };
            let legal = stacks.filter(|&(stack, &taken)| {
                taken < stack.copies && self.end.allows(stack.number, self.gap - total as i64)
            });
            children.clear();
            children.extend(legal.map(|(stack, _)| values[last.min(index + stack.stride)]));
            values[index] = from_children(&children);
            // The counts are the digits of the index, so they count down with it.
            if let Some(lowest) = taken.iter().position(|&taken| taken > 0) {
                taken[lowest] -= 1;
                taken
                    .iter_mut()
                    .zip(&self.stacks[..lowest])
                    .for_each(|(it, stack)| *it = stack.copies);
            }
        }
        self.values = values;
        Ok(self)
    }
}
