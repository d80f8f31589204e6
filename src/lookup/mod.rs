//! Answers about positions, from the cheapest source that knows.
//!
//! Every front takes the same path. `policy` turns a position, a [`Want`] and its limits into a
//! [`Plan`]. The [`Oracle`] takes the plan's steps, each through one of the `sources`, and the
//! first that succeeds gives the [`Answer`]. A [`Batch`] does that for many questions. It may
//! import `table` and what that imports.

mod answer;
mod batch;
mod groups;
mod kept;
mod oracle;
mod packed;
mod plan;
mod policy;
#[cfg(feature = "explorer")]
mod request;
mod sources;
mod tablebase;
#[cfg(test)]
mod tests;
mod want;

#[cfg(feature = "full")]
pub(crate) use self::answer::copies_schema;
#[cfg(feature = "explorer")]
pub use self::request::Defaults;
#[cfg(feature = "explorer")]
pub(crate) use self::sources::is_in_the_book;
pub use self::{
    answer::{Answer, Move, Source, Variant},
    batch::{Answers, Batch},
    oracle::Oracle,
    plan::Plan,
    tablebase::{Masks, Tablebase},
    want::{Form, Want},
};
use crate::{
    game::Position,
    limits::{Limits, SolveError},
    solvers::walk::Solver,
};

/// Answers one position: the outcome of every pick, with the plies and the best line where they take
/// about a second. [`ask`] can find out more, or less.
///
/// # Errors
///
/// If no source can tell who wins within the memory that is free.
pub fn solve(position: &Position) -> Result<Answer, SolveError> {
    ask(position, Want::Usual, &Limits::default())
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
    let rules = position.game().rules();
    Oracle::keeping(0, Solver::for_call(limits), rules).ask(position, want, limits)
}
