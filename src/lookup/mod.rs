//! Answers about positions, from the cheapest source that knows.
//!
//! A question is a position, a [`Want`] and its limits. `policy` turns it into a [`Plan`], which
//! the [`Oracle`] follows through `sources`. No front routes, merges or retries answers itself.

mod answer;
mod batch;
mod kept;
mod oracle;
mod plan;
mod policy;
mod sources;
mod stored;
mod tablebase;
#[cfg(test)]
mod tests;
mod want;

use std::sync::Arc;

#[cfg(feature = "full")]
pub(crate) use self::answer::copies_schema;
pub use self::{
    answer::{Answer, Move, Source, Variant, Verdict},
    batch::{Batch, Unanswered},
    oracle::Oracle,
    plan::Plan,
    tablebase::{Masks, Tablebase},
    want::{Detail, Extras, Want},
};
use crate::{
    game::{Game, Position, Rules},
    limits::{Limits, SolveError},
    solver::Solver,
    table::Table,
};

/// Answers one position, with the value of every move and the best line where memory allows.
///
/// That can take all the memory that is free. [`ask`] takes no more than is wanted.
///
/// # Errors
///
/// If no source can tell who wins within the memory that is free.
pub fn solve(position: &Position) -> Result<Answer, SolveError> {
    ask(position, Want::default().with(Extras::All), &Limits::default())
}

/// Answers one question. For many, one [`Oracle`] shares the work among them.
///
/// # Errors
///
/// If no source can give what is wanted within the limits.
pub fn ask(
    position: &Position,
    want: impl Into<Want>,
    limits: &Limits,
) -> Result<Answer, SolveError> {
    Oracle::forgetful(Solver::for_call(limits)).ask(position, want, limits)
}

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
    let rules = table.rules().clone();
    if rules != *game.rules() {
        return Err(NotInTable::OtherRules { table: rules, asked: game.rules().clone() });
    }
    let answer = table.start_of(game).and_then(|row| {
        let only_row = Arc::new(Table::new(rules, Vec::new(), vec![row.clone()]));
        let oracle = Oracle::forgetful(Solver::with_memory(0)).with_table(only_row);
        let answer = oracle.at_once(&game.start(), Want::default().with(Extras::None))?;
        Some(Answer { plies: row.plies, ..answer })
    });
    answer.ok_or_else(|| NotInTable::NoCell {
        m: game.m(),
        t: game.t(),
        extent: table.describe_extent(),
    })
}
