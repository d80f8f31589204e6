//! The batch job: a whole grid of games, in memory or resumably in a folder, whole or in shards.

#[cfg(feature = "full")]
pub(crate) mod disk;
mod error;
mod estimate;
mod games;
mod grid;
mod run;

pub use error::SweepError;
pub use grid::Grid;
