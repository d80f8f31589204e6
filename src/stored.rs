//! Tables as a source of answers, and the built-in frontier as a table.

use crate::{
    frontier,
    game::{self, Game, Outcome, Rules},
    lookup::{Answer, Stored, StoredGrid},
    table::{Column, Row, Table},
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

/// The built-in frontier, as `sweep` wrote it.
pub(crate) fn frontier_table() -> Table {
    let (rules, mut rows) = (Rules::default(), Vec::new());
    let max_t = rules.sum(frontier::MAX_M);
    for m in 1..=frontier::MAX_M {
        let chances = game::random_wins(&rules.pool(m), max_t);
        rows.extend((0..=max_t).map(|t| {
            let (outcome, winning_moves) = match frontier::winning_moves(m, t) {
                Some(picks) => (Outcome::decided(!picks.is_empty()), picks),
                None => (if t == 0 { Outcome::Win } else { Outcome::Draw }, Vec::new()),
            };
            Row {
                random_win: Some(chances[t as usize]),
                ..Row::new(&rules, m, t, outcome, winning_moves)
            }
        }));
    }
    Table::new(rules, vec![Column::RandomWin], rows)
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
