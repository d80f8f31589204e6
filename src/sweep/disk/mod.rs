//! A sweep in a folder: resumable, and whole or in shares.

pub(super) mod checkpoints;
pub(super) mod folder;
pub(super) mod merge;
pub(super) mod part;
pub(super) mod share;

use super::{Folder, Grid, Share, SweepError};
