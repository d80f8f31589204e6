//! The batch job: a whole grid of games. `games` lists them, and `run` solves them a slack at a
//! time. `disk` adds checkpoints, shards and the files at the end. It may import `plot`, `table`
//! and what those import.

#[cfg(feature = "full")]
pub(crate) mod disk;
mod error;
mod estimate;
mod games;
mod grid;
mod run;

pub use error::SweepError;
pub use grid::Grid;
