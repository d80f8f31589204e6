//! Answers from a stored grid.

use super::{Answer, Move, Verdict};
use crate::{
    game::{Game, Outcome, Rules},
    table::{Row, Table},
};

/// Why a table has no answer for a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum NotInTable {
    #[error("the table was made under {table}, but the question is under {asked}")]
    OtherRules { table: Rules, asked: Rules },
    #[error("the table has no cell for M = {m}, T = {t}; it holds {extent}")]
    NoCell { m: u32, t: i64, extent: String },
}

/// The answer for the start of a game, as far as a stored table tells it.
pub fn look_up(table: &Table, game: &Game) -> Result<Answer, NotInTable> {
    let (row, start) = (row(table, game)?, game.start());
    let value = |pick| {
        let outcome = match row.outcome {
            Outcome::Draw => Outcome::Draw,
            _ => Outcome::decided(row.winning_moves.contains(&pick)),
        };
        Move { pick, outcome, plies: None }
    };
    let answer = Answer::new(&start, start.legal_picks().into_iter().map(value).collect(), None);
    Ok(Answer { plies: row.plies, ..answer })
}

impl Verdict {
    pub(crate) fn look_up(table: &Table, game: &Game) -> Result<Self, NotInTable> {
        row(table, game)
            .map(|row| Self { outcome: row.outcome, winning_moves: row.winning_moves.clone() })
    }
}

fn row<'a>(table: &'a Table, game: &Game) -> Result<&'a Row, NotInTable> {
    if table.rules() != game.rules() {
        return Err(NotInTable::OtherRules {
            table: table.rules().clone(),
            asked: game.rules().clone(),
        });
    }
    let row = u32::try_from(game.t().max(0)).ok().and_then(|t| table.get(game.m(), t));
    row.ok_or_else(|| NotInTable::NoCell {
        m: game.m(),
        t: game.t(),
        extent: table.describe_extent(),
    })
}
