//! The batch job: a whole grid of games, in memory or resumably in a folder, whole or in shares.

mod disk;
mod error;
mod estimate;
mod grid;
mod run;

use disk::{checkpoints, folder, merge, part, share};
pub use error::SweepError;
pub(crate) use folder::Folder;
pub use grid::Grid;
pub(crate) use merge::merge;
pub(crate) use part::{Format, Outputs};
pub(crate) use run::Run;
pub(crate) use share::Share;
