//! Tables as a source of answers.

use crate::{
    game::{Game, Rules},
    lookup::{Answer, Stored, StoredGrid},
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
///
/// # Errors
///
/// If the table has other rules, or lacks the game's cell.
pub fn look_up(table: &Table, game: &Game) -> Result<Answer, NotInTable> {
    let (stored, start) = (stored(row(table, game)?), game.start());
    Ok(Answer { plies: stored.plies, ..Answer::new(&start, stored.evaluate(&start)) })
}

impl StoredGrid for Table {
    fn start_of(&self, game: &Game) -> Option<Stored> {
        cell(self, game).filter(|_| self.rules() == game.rules()).map(stored)
    }
}

fn stored(row: &Row) -> Stored {
    Stored { winning_moves: row.winning_moves.clone(), plies: row.plies }
}

fn cell<'a>(table: &'a Table, game: &Game) -> Option<&'a Row> {
    table.get(game.m(), game.t().max(0).try_into().ok()?)
}

fn row<'a>(table: &'a Table, game: &Game) -> Result<&'a Row, NotInTable> {
    if table.rules() != game.rules() {
        return Err(NotInTable::OtherRules {
            table: table.rules().clone(),
            asked: game.rules().clone(),
        });
    }
    cell(table, game).ok_or_else(|| NotInTable::NoCell {
        m: game.m(),
        t: game.t(),
        extent: table.describe_extent(),
    })
}
