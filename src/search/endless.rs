//! Games in which no number can run out, so that a position is nothing but its gap.

use crate::{
    game::{Board, EndRule},
    limits::{Cancel, SolveError},
};

/// The plies of every gap up to a board's.
pub(crate) struct Endless {
    numbers: Vec<u32>,
    end: EndRule,
    plies: Vec<u32>,
    gap: usize,
}

impl Endless {
    /// Whether each number has enough copies to fill the gap.
    pub fn suits(board: &Board) -> bool {
        let fills = |copies: &[u32]| i64::from(copies[0]) * copies.len() as i64 >= board.gap;
        board.numbers.chunk_by(PartialEq::eq).all(fills)
    }

    /// Costs the gap times the count of different numbers.
    pub fn solve(board: &Board, cancel: &Cancel) -> Result<Self, SolveError> {
        let mut game =
            Self { numbers: board.picks().collect(), end: board.end, plies: vec![0], gap: 0 };
        for gap in 1..=board.gap as usize {
            cancel.check()?;
            game.gap = gap;
            let (mut quickest_win, mut slowest) = (u32::MAX, 0);
            for (_, plies) in game.moves() {
                quickest_win = quickest_win.min(if plies % 2 == 0 { plies + 1 } else { u32::MAX });
                slowest = slowest.max(plies + 1);
            }
            game.plies.push(if quickest_win < u32::MAX { quickest_win } else { slowest });
        }
        Ok(game)
    }

    /// Each legal pick, ascending, with the plies of the position that it leaves.
    pub fn moves(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let legal = self.numbers.iter().filter(|&&pick| self.end.allows(pick, self.gap as i64));
        legal.map(|&pick| (pick, self.plies[self.gap.saturating_sub(pick as usize)]))
    }

    pub fn play(&mut self, pick: u32) {
        self.gap = self.gap.saturating_sub(pick as usize);
    }
}
