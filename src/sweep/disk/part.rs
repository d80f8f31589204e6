//! Part of a sweep's values, as a file: the format of both checkpoints and shards.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Outputs, Shard};
use crate::{
    files,
    game::{Measure, Rules, Value, comma_list},
    input::text,
    sweep::{Grid, SweepError, run::SweepValues},
};

const MAGIC: &str = "can-i-win-part";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub grid: Grid,
    /// Which shard this is, and the files that it is to lead to. A checkpoint has neither.
    #[serde(rename = "share")]
    pub shard: Option<(Shard, Outputs)>,
    #[serde(rename = "pieces")]
    pub runs: Vec<StoredRun>,
}

/// The values of a run of places, in the order of `Games`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRun {
    pub measure: Measure,
    pub first: usize,
    pub values: Vec<u8>,
}

impl StoredRun {
    pub fn new(measure: Measure, first: usize, values: impl Iterator<Item = Value>) -> Self {
        Self { measure, first, values: values.map(Value::number).collect() }
    }
}

impl Part {
    /// A line with the version and a hash, then a line of JSON.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = serde_json::to_string(self).expect("a part is plain data") + "\n";
        let hash = hash(FORMAT_VERSION, body.as_bytes());
        format!("{MAGIC} {FORMAT_VERSION} {hash}\n{body}").into_bytes()
    }

    /// Reads a checkpoint or a shard, and gives `None` if the file is damaged.
    pub fn read(path: &Path) -> Result<Option<Self>, SweepError> {
        let bytes = files::read(path)?;
        match unwrap_body(&bytes) {
            Some((found, _)) if found > FORMAT_VERSION => Err(SweepError::Folder(format!(
                "{} has format version {found}, which is newer than this program reads; upgrade can-i-win",
                files::shown(path)
            ))),
            Some((_, body)) => Ok(serde_json::from_str(body).ok()),
            None => Ok(None),
        }
    }

    /// Copies the runs into `values`. False, with nothing copied, if any does not fit.
    pub fn fill(&self, values: &mut SweepValues) -> bool {
        let place = |run: &StoredRun| {
            let measure = self.grid.measures().iter().position(|&it| it == run.measure)?;
            values[measure].get(run.first..)?.get(..run.values.len()).map(|_| measure)
        };
        let Some(measures) = self.runs.iter().map(place).collect::<Option<Vec<_>>>() else {
            return false;
        };
        for (run, measure) in self.runs.iter().zip(measures) {
            for (value, &number) in values[measure][run.first..].iter_mut().zip(&run.values) {
                *value = Some(run.measure.value(number));
            }
        }
        true
    }
}

/// The file's hash. It covers the version too, so that damage there is not taken for a newer
/// format.
fn hash(version: u32, body: &[u8]) -> String {
    format!("{:032x}", xxh3_128(&[version.to_string().as_bytes(), body].concat()))
}

fn unwrap_body(bytes: &[u8]) -> Option<(u32, &str)> {
    let (header, body) = std::str::from_utf8(bytes).ok()?.split_once('\n')?;
    let [MAGIC, version, stored_hash] = *header.split(' ').collect::<Vec<_>>() else { return None };
    let version = version.parse().ok()?;
    (stored_hash == hash(version, body.as_bytes())).then_some((version, body))
}

/// A grid as checkpoints and shards store it.
#[derive(Serialize, Deserialize)]
pub(in crate::sweep) struct StoredGrid {
    rule: String,
    copies: u32,
    numbers: Vec<u32>,
    max_m: u32,
    max_t: u32,
    measures: Vec<Measure>,
}

impl From<Grid> for StoredGrid {
    fn from(grid: Grid) -> Self {
        let measures = grid.measures().to_vec();
        let Grid { rules, max_m, max_t, .. } = grid;
        let numbers = rules.numbers().unwrap_or_default().to_vec();
        Self {
            rule: rules.end().to_string(),
            copies: rules.copies(),
            numbers,
            max_m,
            max_t,
            measures,
        }
    }
}

impl TryFrom<StoredGrid> for Grid {
    type Error = String;

    fn try_from(stored: StoredGrid) -> Result<Self, String> {
        let rules = text::rules(
            &Rules::default(),
            [&stored.rule, &stored.copies.to_string(), &comma_list(&stored.numbers)],
        )?;
        Self::new(rules, stored.max_m, Some(stored.max_t), &stored.measures)
            .map_err(|error| error.to_string())
    }
}
