//! A tablebase for the game "Can I Win".
//!
//! Two players take turns picking unused numbers from 1 to M and adding them to one total.
//! Whoever brings the total to T or more wins.
//!
//! ```
//! let game = can_i_win::Game::new(4, 6)?;
//! let answer = can_i_win::solve(&game.start())?;
//! assert_eq!(answer.winning_moves, [1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`solve`] answers one [`Position`], and an [`Oracle`] shares the work among many. [`Rules`]
//! describes the game's relatives.
//!
//! The default feature, `full`, adds `Grid`, which solves every game up to some size, and `Table`,
//! which stores the result. Without it the crate has few dependencies and a short build.

#![deny(unsafe_code)]
#![warn(missing_docs)]
#![warn(missing_debug_implementations)]

mod frontier;
mod game;
mod laws;
mod limits;
mod lookup;
pub mod reference;
mod search;
mod solver;
mod sweep;
mod table;

pub use frontier::built_in;
pub use game::{EndRule, Game, GameError, Outcome, Player, Position, Rules};
pub use limits::{Cancel, Cost, ErrorKind, Limits, Progress, SolveError};
pub use lookup::{
    Answer, Batch, Detail, Extras, Masks, Move, NotInTable, Oracle, Plan, Source, Tablebase,
    Unanswered, Variant, Verdict, Want, ask, look_up, solve,
};
pub use solver::{Measure, Solver};
pub use sweep::{Grid, SweepError};
pub use table::{ColumnData, Row, Table};

#[cfg(feature = "full")]
pub mod analysis;
#[cfg(feature = "full")]
mod cases;
#[cfg(feature = "full")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "explorer")]
#[doc(hidden)]
pub mod explorer;
#[cfg(feature = "full")]
mod files;
#[cfg(any(feature = "plot", feature = "explorer"))]
pub mod plot;
#[cfg(feature = "full")]
mod server;
#[cfg(feature = "full")]
mod text;
#[cfg(feature = "full")]
pub mod verify;

#[cfg(feature = "full")]
pub use {
    files::FileError,
    sweep::disk::{Format, MissingShares, Notice, Outputs, Share, Sweep, Written, merge, publish},
    table::file::TableError,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
