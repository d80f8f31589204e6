//! The batch job: a whole grid of games, in memory or resumably in a folder, whole or in shares.

mod checkpoints;
mod error;
mod estimate;
mod folder;
mod grid;
mod merge;
mod part;
mod run;
mod share;

pub use error::SweepError;
pub(crate) use folder::Folder;
pub use grid::Grid;
pub(crate) use merge::merge;
pub(crate) use part::{Format, Outputs};
pub(crate) use run::Run;
pub(crate) use share::Share;
