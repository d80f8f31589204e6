use std::{io, path::PathBuf};

use super::Shard;
use crate::input::text::counted;

/// Something that a sweep met in its folder, and that its user should hear of.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Notice {
    #[error("note: {0} cannot be locked ({1}), so take care that no other sweep writes to it")]
    NotLocked(PathBuf, io::Error),
    #[error("The checkpoint {0} is damaged, so its games are solved again.")]
    DamagedCheckpoint(PathBuf),
    #[error("Leaving alone {} of a sweep with other options.", counted(*.0, "checkpoint"))]
    ForeignCheckpoints(usize),
    #[error("Resuming from checkpoints: {} done, {left} to go.", counted(*done, "piece"))]
    Resuming { done: usize, left: usize },
    #[error("Shard {0} is already solved in this folder.")]
    AlreadySolved(Shard),
    #[error("note: these were in the way, and are kept in {folder}: {}", names.join(", "))]
    SetAside { folder: PathBuf, names: Vec<String> },
}
