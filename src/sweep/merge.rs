//! Joins the shares of a sweep.

use std::path::PathBuf;

use super::{
    Outputs, Shard, SweepError,
    part::{Part, UNSOLVED},
};
use crate::{files, solver::Measure, table::Table};

const SHARE_EXTENSION: &str = "share";
/// How many missing shares are named one by one.
const NAMED_MISSING: usize = 20;

pub(super) fn share_name(shard: Shard) -> String {
    format!("grid-{}.{SHARE_EXTENSION}", shard.label())
}

struct Share {
    path: PathBuf,
    shard: Shard,
    outputs: Outputs,
    part: Part,
}

impl Share {
    fn is_sibling(&self, other: &Self) -> bool {
        self.part.grid == other.part.grid && self.shard.count == other.shard.count
    }
}

/// The table of the shares in `folders`, and the files that any of them was asked to lead to.
pub(crate) fn merge(folders: &[PathBuf]) -> Result<(Table, Outputs), SweepError> {
    let mut problems = Vec::new();
    let shares = read_shares(folders, &mut problems)?;
    // The sweep is the one that most shares belong to; on a tie, the first given.
    let siblings = |share: &&Share| shares.iter().filter(|other| share.is_sibling(other)).count();
    let Some(model) = shares.iter().rev().max_by_key(siblings) else {
        return Err(SweepError::Shares(problems));
    };
    let (grid, count) = (&model.part.grid, model.shard.count);

    let openings = grid.openings();
    let mut values =
        vec![vec![UNSOLVED; openings.job(Measure::Outcome).probes.len()]; grid.measures().len()];
    let mut missing: Vec<u32> = (1..=count).collect();
    let mut outputs = Outputs::default();
    for share in &shares {
        let path = share.path.display();
        if !share.is_sibling(model) {
            let (shard, own) = (share.shard, &share.part.grid);
            problems.push(format!(
                "{path} is foreign: it is share {shard} of `{own}`, not one of {count} of `{grid}`"
            ));
        } else if share.part.fill(&mut values) {
            missing.retain(|&index| index != share.shard.index);
            outputs.formats.extend(&share.outputs.formats);
            outputs.plots |= share.outputs.plots;
        } else {
            problems.push(format!("{path} is damaged; run that share again"));
        }
    }
    for index in missing.iter().take(NAMED_MISSING) {
        problems.push(format!(
            "share {index}/{count} is missing; run `can-i-win sweep {grid} --shard {index}/{count}`"
        ));
    }
    if missing.len() > NAMED_MISSING {
        problems.push(format!("and {} more shares are missing", missing.len() - NAMED_MISSING));
    }
    if problems.is_empty() && values.iter().any(|values| values.contains(&UNSOLVED)) {
        problems
            .push("the shares leave a gap; make them all with one version of can-i-win".to_owned());
    }
    if problems.is_empty() {
        Ok((grid.assemble(&openings, &values), outputs))
    } else {
        Err(SweepError::Shares(problems))
    }
}

fn read_shares(folders: &[PathBuf], problems: &mut Vec<String>) -> Result<Vec<Share>, SweepError> {
    let mut shares = Vec::new();
    for folder in folders {
        let paths =
            if folder.is_dir() { files::list(folder, &[SHARE_EXTENSION])? } else { Vec::new() };
        if paths.is_empty() {
            let folder = folder.display();
            problems.push(format!(
                "{folder} is not a folder with a finished share; `sweep --shard I/N` writes one"
            ));
        }
        for path in paths {
            match Part::read(&path)?.and_then(|part| Some((part.share.clone()?, part))) {
                Some(((shard, outputs), part)) => shares.push(Share { path, shard, outputs, part }),
                None => {
                    problems.push(format!("{} is damaged; run that share again", path.display()))
                }
            }
        }
    }
    Ok(shares)
}
