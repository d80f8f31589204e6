//! A sweep into a folder: resumable, and whole or in shares.

mod checkpoints;
mod folder;
mod in_the_way;
mod merge;
mod notice;
mod output;
mod part;
mod publish;
mod share;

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
pub use self::{notice::Notice, publish::Outputs, share::Share};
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
    share: Option<Share>,
    outputs: Outputs,
    writing: Cost,
    limits: Limits<'a>,
}

/// What a sweep has left in its folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The solved table. A share has none.
    pub table: Option<Table>,
    /// The new files.
    pub paths: Vec<PathBuf>,
}

impl<'a> Sweep<'a> {
    /// Plans a whole grid, or one share of it for `can-i-win merge` to join. Its time limit starts now.
    ///
    /// # Errors
    ///
    /// If it cannot fit in memory, or has a game that is too large for the search.
    pub fn plan(
        grid: &Grid,
        share: Option<Share>,
        outputs: Outputs,
        limits: &Limits<'a>,
    ) -> Result<Self, SweepError> {
        let writing = if share.is_none() { outputs.cost(grid) } else { Cost::default() };
        let select = share.map(|share| move |games: &Games| share.select(games));
        let select = select.as_ref().map(|select| select as _);
        let schedule =
            Schedule::new(grid.clone(), select, writing.bytes, &Solver::for_call(limits))?;
        Ok(Self { schedule, share, outputs, writing, limits: limits.clone() })
    }

    /// A rough time, and an upper bound on the memory of the whole process.
    pub fn cost(&self) -> Cost {
        self.schedule.cost(self.writing)
    }

    /// How many slacks there are to walk, and games to search. Each measure counts its own.
    pub(crate) fn pieces(&self) -> usize {
        self.schedule.pieces_left()
    }

    /// Takes in what earlier runs left in `out`, which it only reads, and plans the rest. A share's
    /// finished file counts too. Gives the checkpoints.
    pub(crate) fn resume(&mut self, out: &Path, notify: Notify) -> Result<Checkpoints, SweepError> {
        let (before, Schedule { grid, values, .. }) = (self.pieces(), &mut self.schedule);
        let mut checkpoints = Checkpoints::new(grid);
        checkpoints.load(folder::checkpoints(out, self.share)?, values, notify)?;
        let file = self.share.map(|share| out.join(merge::share_name(share)));
        let part = file.filter(|file| file.is_file()).map(|file| Part::read(&file)).transpose()?;
        let is_ours =
            |it: &Part| it.grid == *grid && it.share.as_ref().map(|it| it.0) == self.share;
        let is_finished = part.flatten().filter(is_ours).is_some_and(|part| part.fill(values));
        if is_finished || !checkpoints.paths.is_empty() {
            self.schedule.plan_the_rest()?;
        }
        match (self.share.filter(|_| is_finished), self.pieces()) {
            (Some(share), 0) => notify(Notice::AlreadySolved(share)),
            (_, left) if left < before => notify(Notice::Resuming { done: before - left, left }),
            _ => {}
        }
        Ok(checkpoints)
    }

    /// Goes on from any checkpoints in the folder `out`, solves the rest, and writes the files. A
    /// share whose finished file is there has nothing left to solve.
    ///
    /// # Errors
    ///
    /// If the folder is in use or cannot be written, or the solver stops. Finished slacks are saved.
    pub fn run(mut self, out: &Path, notify: &dyn Fn(Notice)) -> Result<Written, SweepError> {
        let folder = publish::claim(out, self.share, notify)?;
        let keep = self.share.map(|share| self.make_way_for(share, &folder)).transpose()?;
        let mut checkpoints = self.resume(out, notify)?;
        self.limits.announce(self.cost());
        let solved = self.schedule.solve(self.limits.report(), |measure, first, values| {
            checkpoints.add(&folder, StoredRun::new(measure, first, values.iter().copied()))
        });
        // What was delivered before a failure is sound.
        solved.and(checkpoints.save(&folder))?;

        let Some(share) = self.share else {
            let table = self.schedule.table();
            let paths = publish::write(&table, &self.outputs, folder, &checkpoints.paths, notify)?;
            return Ok(Written { table: Some(table), paths });
        };
        let name = merge::share_name(share);
        let file = (name.clone(), self.into_part(share).to_bytes());
        folder.finish(&[file], Vec::from_iter(keep.flatten()), &checkpoints.paths, notify)?;
        Ok(Written { table: None, paths: vec![out.join(name)] })
    }

    /// Refuses to take the place of another sweep's share. Anything else under the share's name,
    /// but the same share, is to be kept aside, and then this gives that name.
    fn make_way_for(&self, share: Share, folder: &Folder) -> Result<Option<String>, SweepError> {
        let name = merge::share_name(share);
        folder.check_free(&name)?;
        let path = folder.path().join(&name);
        match path.is_file().then(|| Part::read(&path)).transpose()?.flatten() {
            Some(Part { grid, .. }) if grid != self.schedule.grid => {
                Err(SweepError::Folder(format!(
                    "{} is a share of another sweep, `{grid}`; choose another --out",
                    path.display()
                )))
            }
            Some(Part { share: Some((same, _)), .. }) if same == share => Ok(None),
            _ => Ok(path.symlink_metadata().is_ok().then_some(name)),
        }
    }

    fn into_part(self, share: Share) -> Part {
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
        Part { runs: runs.collect(), grid, share: Some((share, self.outputs)) }
    }
}

impl fmt::Debug for Sweep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Sweep");
        fields
            .field("grid", &self.schedule.grid)
            .field("share", &self.share)
            .finish_non_exhaustive()
    }
}
