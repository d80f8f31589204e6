//! Answers about positions, from the cheapest source that knows.
//!
//! `route` decides which sources to try for a position, `oracle` tries them, and `sources` puts
//! each behind one face. Commands and the service ask the oracle, and hold no routing of their own.

mod answer;
mod batch;
mod kept;
mod oracle;
mod policy;
mod sources;
mod stored;

#[cfg(feature = "full")]
pub(crate) use answer::copies_schema;
pub use answer::{Answer, Move, Source, Variant, Verdict};
pub use batch::Unanswered;
pub use oracle::Oracle;
pub use stored::{NotInTable, look_up};
pub(crate) use {
    answer::Evaluation,
    batch::Worked,
    oracle::StoredGrid,
    policy::{Ask, Route},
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
