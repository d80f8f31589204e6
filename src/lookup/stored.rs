//! Tables as a source of answers.

use super::answer::{Evaluation, Move, Source};
use crate::{
    frontier,
    game::{EndRule, Outcome, Position},
    table::Table,
};

/// The start of a game, as a table has it.
#[derive(Debug, Clone)]
pub(super) struct Stored {
    pub winning_moves: Vec<u32>,
    pub plies: Option<u32>,
}

impl Stored {
    pub fn in_table(table: Option<&Table>, position: &Position) -> Option<Self> {
        let row = table.filter(|_| position.picked().is_empty())?.start_of(position.game())?;
        Some(Self { winning_moves: row.winning_moves.clone(), plies: row.plies })
    }

    /// A position whose numbers are 1 to k is the start of a smaller game.
    pub fn in_frontier(position: &Position) -> Option<Self> {
        let game = position.game();
        let m = game.m().saturating_sub(position.picked().len() as u32);
        let is_start = game.rules().has_laws() && position.picked().iter().all(|&pick| pick > m);
        let gap = u32::try_from(position.remaining()).ok().filter(|&gap| is_start && gap > 0)?;
        let winning_moves = match game.rules().end() {
            EndRule::Reach => frontier::winning_moves(m, gap)?,
            // The same game under the standard rule has one number more, which is no pick here.
            EndRule::Exact => {
                let twin = frontier::winning_moves(m + 1, gap.checked_add(m + 2)?)?;
                twin.into_iter().filter(|&pick| pick <= m).collect()
            }
        };
        Some(Self { winning_moves, plies: None })
    }

    pub fn evaluate(&self, position: &Position) -> Evaluation {
        let is_draw = position.game().slack() < 0;
        let value = |pick| match is_draw {
            true => Move { pick, outcome: Outcome::Draw, plies: None },
            false => Move::decided(pick, self.winning_moves.contains(&pick)),
        };
        let moves = position.legal_picks().into_iter().map(value).collect();
        Evaluation { plies: self.plies, ..Evaluation::new(Source::Table, moves) }
    }
}
