//! A tablebase for the game "Can I Win".
//!
//! Two players take turns picking unused numbers from 1 to M and adding them to one total.
//! Whoever brings the total to T or more wins.
//!
//! # Look up
//!
//! ```
#![doc = include_str!("../examples/look_up.rs")]
//! ```
//!
//! [`ask`] answers one [`Position`]: a [`Want`] says how much to find out, and [`Limits`] what it may
//! cost. An [`Oracle`] shares the work among many questions, and a [`Tablebase`] holds every position
//! of one game. [`Rules`] describes the game's relatives.
//!
//! # Sweep and save
//!
#![cfg_attr(feature = "full", doc = concat!("```no_run\n", include_str!("../examples/sweep_and_save.rs"), "```"))]
//!
//! A [`Grid`] is solved into a [`Table`]. `Sweep` does that in a folder, resumably or in shards, and the
//! modules `verify` and `analysis` examine the result.
//!
//! # Plot
//!
#![cfg_attr(feature = "plot", doc = concat!("```no_run\n", include_str!("../examples/plot.rs"), "```"))]
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Every solver and lookup, the built-in tables, and sweeps in memory |
//! | `serde` | `Serialize` for answers |
//! | `csv` | Tables as CSV text |
//! | `files` | Opening CSV tables, with every check |
//! | `plot` | Heatmaps |
//! | `explorer` | The back end of the explorer's page |
//! | `full`, the default | All of those, Parquet through polars, sweeps into a folder, `verify`, `analysis`, and the binary |
//!
//! Unoptimised, the solver is hundreds of times slower: use `--release`, or give this crate an
//! `opt-level` of its own.

#![deny(unsafe_code)]
#![warn(missing_docs, unnameable_types)]
#![warn(missing_debug_implementations)]

mod game;
mod limits;
mod lookup;
mod solvers;
mod sweep;
mod table;

pub use game::{EndRule, Game, GameError, Measure, Outcome, Player, Position, Rules};
pub use limits::{Cancel, Cost, Limits, Progress, SolveError};
pub use lookup::{Answer, Masks, Move, Oracle, Source, Tablebase, Variant, Want, ask, solve};
pub use solvers::{starts::built_in, walk::Solver};
pub use sweep::{Grid, SweepError};
pub use table::{Row, Table};

/// What the Python package and the WebAssembly module need. It may change with any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "files")]
    pub use crate::files::{FileError, write_output};
    #[cfg(feature = "csv")]
    pub use crate::input::text::{Field, Fields, plain_name};
    #[cfg(feature = "explorer")]
    pub use crate::{
        fronts::explorer::{Explorer, USUAL_MEMORY},
        lookup::Defaults,
    };
    pub use crate::{
        limits::{cores, on_this_thread},
        lookup::{Answers, Batch, Form, Plan},
        solvers::starts::trials::{mixed_games, rising_games},
        table::{BuiltIn, Column, ColumnData, Datum},
    };
}

#[cfg(feature = "full")]
pub mod analysis;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "explorer")]
mod fronts;
#[cfg(feature = "csv")]
mod input;
#[cfg(any(feature = "plot", feature = "explorer"))]
pub mod plot;
#[cfg(feature = "full")]
pub mod verify;

#[cfg(feature = "full")]
#[doc(hidden)]
pub use fronts::cli;
#[cfg(feature = "files")]
pub use table::file::TableError;
#[cfg(feature = "full")]
pub use {
    sweep::disk::{Notice, Outputs, Shard, Sweep, Written},
    table::file::Format,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
