//! Joins the shards of a sweep.

use std::path::{Path, PathBuf};

use super::{Outputs, Shard, part::Part};
use crate::table::file::Format;
use crate::{
    files,
    sweep::{Grid, SweepError, games::Games},
    table::Table,
};

const SHARD_EXTENSION: &str = "share";
/// How many missing shards are named one by one.
const NAMED_MISSING: usize = 20;

pub(super) fn shard_name(shard: Shard) -> String {
    format!("grid-{}.{SHARD_EXTENSION}", shard.label())
}

struct ShardFile {
    path: PathBuf,
    shard: Shard,
    outputs: Outputs,
    part: Part,
}

impl ShardFile {
    fn is_sibling(&self, other: &Self) -> bool {
        self.part.grid == other.part.grid && self.shard.count == other.shard.count
    }

    /// The command that makes another shard beside this one, and asks for the same files.
    fn command_for(&self, shard: Shard) -> String {
        let format = match self.outputs.formats[..] {
            [Format::Csv] => " --format csv",
            [Format::Parquet] => " --format parquet",
            _ => "",
        };
        let plots = if self.outputs.plots { "" } else { " --no-plots" };
        let mut folder =
            self.path.parent().unwrap_or(Path::new(".")).to_string_lossy().into_owned();
        if !folder.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
            folder = match cfg!(windows) {
                true => format!("\"{folder}\""),
                false => format!("'{}'", folder.replace('\'', r"'\''")),
            };
        }
        format!("can-i-win sweep {}{format}{plots} --shard {shard} --out {folder}", self.part.grid)
    }
}

/// The table of the shards in `folders`, and the files that any of them was asked to lead to.
///
/// # Errors
///
/// If any shard is missing, damaged or from another sweep. The error names them all.
pub(crate) fn merge(folders: &[PathBuf]) -> Result<(Table, Outputs), SweepError> {
    let mut problems = Vec::new();
    let shards = read_shards(folders, &mut problems)?;
    // The sweep is the one that most shards belong to; on a tie, the first given.
    let siblings = |file: &&ShardFile| shards.iter().filter(|other| file.is_sibling(other)).count();
    let Some(model) = shards.iter().rev().max_by_key(siblings) else {
        return Err(refusal(&problems));
    };
    let (grid, count) = (&model.part.grid, model.shard.count);

    let games = Games::new(grid);
    let mut values = vec![vec![None; games.places]; grid.measures().len()];
    let mut missing: Vec<u32> = (1..=count).collect();
    let mut outputs = Outputs::default();
    for file in &shards {
        let path = file.path.display();
        if !file.is_sibling(model) {
            let Grid { max_m, max_t, rules, .. } = &file.part.grid;
            problems.push(format!(
                "{path} is foreign: it is shard {} of another sweep, to M = {max_m} and T = {max_t} under {rules}",
                file.shard
            ));
        } else if file.part.fill(&mut values) {
            missing.retain(|&index| index != file.shard.index);
            outputs.formats.extend(&file.outputs.formats);
            outputs.plots |= file.outputs.plots;
        } else {
            problems.push(format!("{path} is damaged; run that shard again"));
        }
    }
    let named = missing.iter().take(NAMED_MISSING).map(|&index| Shard { index, count });
    problems.extend(
        named.map(|shard| format!("shard {shard} is missing; run `{}`", model.command_for(shard))),
    );
    if missing.len() > NAMED_MISSING {
        problems.push(format!("and {} more shards are missing", missing.len() - NAMED_MISSING));
    }
    match grid.assemble(&games, &values) {
        _ if !problems.is_empty() => Err(refusal(&problems)),
        Some(table) => Ok((table, outputs)),
        None => Err(refusal(&[
            "the shards leave a gap; make them all with one version of can-i-win".to_owned(),
        ])),
    }
}

fn refusal(problems: &[String]) -> SweepError {
    SweepError::Folder(format!("cannot merge:\n  {}", problems.join("\n  ")))
}

fn read_shards(
    folders: &[PathBuf],
    problems: &mut Vec<String>,
) -> Result<Vec<ShardFile>, SweepError> {
    let mut shards = Vec::new();
    for folder in folders {
        let paths =
            if folder.is_dir() { files::list(folder, &[SHARD_EXTENSION])? } else { Vec::new() };
        if paths.is_empty() {
            let folder = folder.display();
            problems.push(format!(
                "{folder} is not a folder with a finished shard; `sweep --shard I/N` writes one"
            ));
        }
        for path in paths {
            match Part::read(&path)?.and_then(|part| Some((part.shard.clone()?, part))) {
                Some(((shard, outputs), part)) => {
                    shards.push(ShardFile { path, shard, outputs, part })
                }
                None => {
                    problems.push(format!("{} is damaged; run that shard again", path.display()))
                }
            }
        }
    }
    Ok(shards)
}
