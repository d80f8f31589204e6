//! Joins the shares of a sweep.

use std::path::PathBuf;

use super::{
    Share, SweepError,
    part::{Outputs, Part, all_solved},
};
use crate::{files, solver::Measure, table::Table};

const SHARE_EXTENSION: &str = "share";
/// How many missing shares are named one by one.
const NAMED_MISSING: usize = 20;

pub(in crate::sweep) fn share_name(share: Share) -> String {
    format!("grid-{}.{SHARE_EXTENSION}", share.label())
}

struct Finished {
    path: PathBuf,
    share: Share,
    outputs: Outputs,
    part: Part,
}

impl Finished {
    fn is_sibling(&self, other: &Self) -> bool {
        self.part.grid == other.part.grid && self.share.count == other.share.count
    }
}

/// The table of the shares in `folders`, and the files that any of them was asked to lead to.
pub(crate) fn merge(folders: &[PathBuf]) -> Result<(Table, Outputs), SweepError> {
    let mut problems = Vec::new();
    let shares = read_shares(folders, &mut problems)?;
    // The sweep is the one that most shares belong to; on a tie, the first given.
    let siblings = |file: &&Finished| shares.iter().filter(|other| file.is_sibling(other)).count();
    let Some(model) = shares.iter().rev().max_by_key(siblings) else {
        return Err(SweepError::Shares(problems));
    };
    let (grid, count) = (&model.part.grid, model.share.count);

    let openings = grid.openings();
    let mut values =
        vec![vec![None; openings.job(Measure::Outcome).probes.len()]; grid.measures().len()];
    let mut missing: Vec<u32> = (1..=count).collect();
    let mut outputs = Outputs::default();
    for file in &shares {
        let path = file.path.display();
        if !file.is_sibling(model) {
            let (share, own) = (file.share, &file.part.grid);
            problems.push(format!(
                "{path} is foreign: it is share {share} of `{own}`, not one of {count} of `{grid}`"
            ));
        } else if file.part.fill(&mut values) {
            missing.retain(|&index| index != file.share.index);
            outputs.formats.extend(&file.outputs.formats);
            outputs.plots |= file.outputs.plots;
        } else {
            problems.push(format!("{path} is damaged; run that share again"));
        }
    }
    // The share should join the others, and ask for the same files as they do.
    let folder = shell_word(&model.path.parent().unwrap_or(&model.path).to_string_lossy());
    let flags = model.outputs.flags();
    for index in missing.iter().take(NAMED_MISSING) {
        problems.push(format!(
            "share {index}/{count} is missing; run `can-i-win sweep {grid}{flags} --shard {index}/{count} --out {folder}`"
        ));
    }
    if missing.len() > NAMED_MISSING {
        problems.push(format!("and {} more shares are missing", missing.len() - NAMED_MISSING));
    }
    match all_solved(&values) {
        _ if !problems.is_empty() => Err(SweepError::Shares(problems)),
        Some(values) => Ok((grid.assemble(&openings, &values), outputs)),
        None => Err(SweepError::Shares(vec![
            "the shares leave a gap; make them all with one version of can-i-win".to_owned(),
        ])),
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn read_shares(
    folders: &[PathBuf],
    problems: &mut Vec<String>,
) -> Result<Vec<Finished>, SweepError> {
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
                Some(((share, outputs), part)) => {
                    shares.push(Finished { path, share, outputs, part })
                }
                None => {
                    problems.push(format!("{} is damaged; run that share again", path.display()))
                }
            }
        }
    }
    Ok(shares)
}
