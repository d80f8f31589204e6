//! Answers about positions, from the cheapest source that knows.
//!
//! `route` decides which sources to try for a position, `oracle` tries them, and `sources` puts
//! each behind one face. Commands and the service ask the oracle, and hold no routing of their own.

mod answer;
mod kept;
mod many;
mod oracle;
mod route;
mod sources;

#[cfg(feature = "full")]
pub(crate) use answer::copies_schema;
pub use answer::{Answer, Move, Source, Variant, Verdict};
pub use many::Unanswered;
pub use oracle::Oracle;
pub(crate) use {
    answer::Evaluation,
    many::Worked,
    oracle::StoredGrid,
    route::{Ask, Route},
    sources::Stored,
};

use crate::{game::Position, limits::SolveError, solver::Solver};

/// Answers one position, with the value of every move and the best line where memory allows.
///
/// For many positions, one [`Oracle`] shares the work among them.
///
/// # Errors
///
/// If no source can tell who wins within the memory that is free.
pub fn solve(position: &Position) -> Result<Answer, SolveError> {
    Oracle::forgetful(Solver::default()).answer(position)
}
