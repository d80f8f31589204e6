//! Answers about positions: solved on demand, or read from a stored table.

mod answer;
#[cfg(feature = "full")]
mod json;
mod oracle;
#[cfg(feature = "full")]
mod stored;
mod tablebase;
mod verdicts;

pub use answer::{Answer, Move, Variant, Verdict};
pub use oracle::Oracle;
#[cfg(feature = "full")]
pub use stored::{NotInTable, look_up};
pub use verdicts::Unanswered;

use crate::{game::Position, limits::SolveError, solver::Solver};

/// Solves one position, with the value of every move and the best line.
///
/// For many positions, one [`Oracle`] shares the work among them.
pub fn solve(position: &Position) -> Result<Answer, SolveError> {
    Oracle::forgetful(Solver::default()).answer(position)
}
