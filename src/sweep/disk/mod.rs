//! A sweep into a folder: resumable, and whole or in shards.

mod checkpoints;
mod folder;
mod in_the_way;
mod merge;
mod notice;
mod output;
mod part;
mod publish;
mod shard;

use std::{
    fmt,
    path::{Path, PathBuf},
};

pub(super) use self::part::StoredGrid;
use self::{
    checkpoints::Checkpoints,
    folder::Folder,
    part::{Part, StoredRun},
};
pub(crate) use self::{merge::merge, publish::publish};
pub use self::{notice::Notice, publish::Outputs, shard::Shard};
use super::{Grid, SweepError, games::Games, run::Schedule};
use crate::{
    limits::{Cost, Limits},
    solvers::walk::Solver,
    table::Table,
};

type Notify<'a> = &'a dyn Fn(Notice);

/// A sweep that is planned, and known to fit in memory.
///
/// ```
/// use can_i_win::{Format, Grid, Limits, Outputs, Rules, Sweep};
///
/// let grid = Grid::new(Rules::default(), 12, None, &[])?;
/// let outputs = Outputs { formats: vec![Format::Csv], plots: false };
/// # let out = tempfile::tempdir()?;
/// # let out = out.path();
/// let written = Sweep::plan(&grid, None, outputs, &Limits::default())?.run(out, &|_| ())?;
/// assert_eq!(written.paths, [out.join("grid.csv")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sweep<'a> {
    schedule: Schedule,
    shard: Option<Shard>,
    outputs: Outputs,
    writing: Cost,
    limits: Limits<'a>,
}

/// What a sweep has left in its folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The solved table. A shard has none.
    pub table: Option<Table>,
    /// The new files.
    pub paths: Vec<PathBuf>,
}

impl<'a> Sweep<'a> {
    /// Plans a whole grid, or one shard of it for `can-i-win merge` to join. Its time limit starts now.
    ///
    /// # Errors
    ///
    /// If it cannot fit in memory, or has a game that is too large for the search.
    pub fn plan(
        grid: &Grid,
        shard: Option<Shard>,
        outputs: Outputs,
        limits: &Limits<'a>,
    ) -> Result<Self, SweepError> {
        let writing = if shard.is_none() { outputs.cost(grid) } else { Cost::default() };
        let select = shard.map(|shard| move |games: &Games| shard.select(games));
        let select = select.as_ref().map(|select| select as _);
        let schedule =
            Schedule::new(grid.clone(), select, writing.bytes, &Solver::for_call(limits))?;
        Ok(Self { schedule, shard, outputs, writing, limits: limits.clone() })
    }

    /// A rough time, and an upper bound on the memory of the whole process.
    pub fn cost(&self) -> Cost {
        self.schedule.cost(self.writing)
    }

    /// How many slacks there are to walk, and games to search. Each measure counts its own.
    pub(crate) fn pieces(&self) -> usize {
        self.schedule.pieces_left()
    }

    /// Takes in what earlier runs left in `out`, which it only reads, and plans the rest. A shard's
    /// finished file counts too. Gives the checkpoints.
    pub(crate) fn resume(&mut self, out: &Path, notify: Notify) -> Result<Checkpoints, SweepError> {
        let (before, Schedule { grid, values, .. }) = (self.pieces(), &mut self.schedule);
        let mut checkpoints = Checkpoints::new(grid);
        checkpoints.load(folder::checkpoints(out, self.shard)?, values, notify)?;
        let file = self.shard.map(|shard| out.join(merge::shard_name(shard)));
        let part = file.filter(|file| file.is_file()).map(|file| Part::read(&file)).transpose()?;
        let is_ours =
            |it: &Part| it.grid == *grid && it.shard.as_ref().map(|it| it.0) == self.shard;
        let is_finished = part.flatten().filter(is_ours).is_some_and(|part| part.fill(values));
        if is_finished || !checkpoints.paths.is_empty() {
            self.schedule.plan_the_rest()?;
        }
        match (self.shard.filter(|_| is_finished), self.pieces()) {
            (Some(shard), 0) => notify(Notice::AlreadySolved(shard)),
            (_, left) if left < before => notify(Notice::Resuming { done: before - left, left }),
            _ => {}
        }
        Ok(checkpoints)
    }

    /// Goes on from any checkpoints in the folder `out`, solves the rest, and writes the files. A
    /// shard whose finished file is there has nothing left to solve.
    ///
    /// # Errors
    ///
    /// If the folder is in use or cannot be written, or the solver stops. Finished slacks are saved.
    pub fn run(mut self, out: &Path, notify: &dyn Fn(Notice)) -> Result<Written, SweepError> {
        let folder = publish::claim(out, self.shard, notify)?;
        let keep = self.shard.map(|shard| self.make_way_for(shard, &folder)).transpose()?;
        let mut checkpoints = self.resume(out, notify)?;
        self.limits.announce(self.cost());
        let solved = self.schedule.solve(self.limits.report(), |measure, first, values| {
            checkpoints.add(&folder, StoredRun::new(measure, first, values.iter().copied()))
        });
        // What was delivered before a failure is sound.
        solved.and(checkpoints.save(&folder))?;

        let Some(shard) = self.shard else {
            let table = self.schedule.table();
            let paths = publish::write(&table, &self.outputs, folder, &checkpoints.paths, notify)?;
            return Ok(Written { table: Some(table), paths });
        };
        let name = merge::shard_name(shard);
        let file = (name.clone(), self.into_part(shard).to_bytes());
        folder.finish(&[file], Vec::from_iter(keep.flatten()), &checkpoints.paths, notify)?;
        Ok(Written { table: None, paths: vec![out.join(name)] })
    }

    /// Refuses to take the place of another sweep's shard. Anything else under the shard's name,
    /// but the same shard, is to be kept aside, and then this gives that name.
    fn make_way_for(&self, shard: Shard, folder: &Folder) -> Result<Option<String>, SweepError> {
        let name = merge::shard_name(shard);
        folder.check_free(&name)?;
        let path = folder.path().join(&name);
        match path.is_file().then(|| Part::read(&path)).transpose()?.flatten() {
            Some(Part { grid, .. }) if grid != self.schedule.grid => {
                Err(SweepError::Folder(format!(
                    "{} is a shard of another sweep, `{grid}`; choose another --out",
                    path.display()
                )))
            }
            Some(Part { shard: Some((same, _)), .. }) if same == shard => Ok(None),
            _ => Ok(path.symlink_metadata().is_ok().then_some(name)),
        }
    }

    fn into_part(self, shard: Shard) -> Part {
        let Schedule { grid, games, selection, values, .. } = self.schedule;
        let searched = selection.searched.iter().map(|&at| games.searched[at].places.clone());
        let stretches = Vec::from_iter([selection.walked_places].into_iter().chain(searched));
        let runs = grid.measures().iter().zip(&values).flat_map(|(&measure, values)| {
            stretches.iter().map(move |places| {
                StoredRun::new(
                    measure,
                    places.start,
                    values[places.clone()].iter().flatten().copied(),
                )
            })
        });
        Part { runs: runs.collect(), grid, shard: Some((shard, self.outputs)) }
    }
}

impl fmt::Debug for Sweep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Sweep");
        fields
            .field("grid", &self.schedule.grid)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
