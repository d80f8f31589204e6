//! The checkpoints of one sweep, in a folder that may hold those of others.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Notice, Notify,
    folder::Folder,
    part::{Part, StoredRun},
};
use crate::sweep::{Grid, SweepError, run::SweepValues};

/// Values that are solved within this time share a file.
const SAVE_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Checkpoints {
    /// The grid's id. It ends the name of each file, so that even a damaged one shows whose it is.
    grid_id: String,
    unsaved: Part,
    /// The name that the first unsaved run gives its file.
    name: String,
    saved_at: Instant,
    /// The files to remove when the sweep is finished.
    pub paths: Vec<PathBuf>,
}

impl Checkpoints {
    pub fn new(grid: &Grid) -> Self {
        Self {
            grid_id: format!("{:016x}", xxh3_64(grid.to_string().as_bytes())),
            unsaved: Part { grid: grid.clone(), shard: None, runs: Vec::new() },
            name: String::new(),
            saved_at: Instant::now(),
            paths: Vec::new(),
        }
    }

    /// Copies in what earlier runs of the same grid saved.
    pub(super) fn load(
        &mut self,
        paths: Vec<PathBuf>,
        values: &mut SweepValues,
        notify: Notify,
    ) -> Result<(), SweepError> {
        let mut foreign = 0;
        for path in paths {
            let part = Part::read(&path)?;
            let has_our_name = path.to_string_lossy().contains(&self.grid_id);
            if !part.as_ref().map_or(has_our_name, |part| part.grid == self.unsaved.grid) {
                foreign += 1;
                continue;
            }
            if !part.is_some_and(|part| part.fill(values)) {
                notify(Notice::DamagedCheckpoint(path.clone()));
            }
            self.paths.push(path);
        }
        if foreign > 0 {
            notify(Notice::ForeignCheckpoints(foreign));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, folder: &Folder, run: StoredRun) -> Result<(), SweepError> {
        if self.unsaved.runs.is_empty() {
            self.name = format!("{}-from-{}-{}", run.measure, run.first, self.grid_id);
        }
        self.unsaved.runs.push(run);
        if self.saved_at.elapsed() < SAVE_INTERVAL { Ok(()) } else { self.save(folder) }
    }

    pub(super) fn save(&mut self, folder: &Folder) -> Result<(), SweepError> {
        if !self.unsaved.runs.is_empty() {
            self.paths.push(folder.save_checkpoint(&self.name, &self.unsaved.to_bytes())?);
            self.unsaved.runs.clear();
        }
        self.saved_at = Instant::now();
        Ok(())
    }
}
