//! Part of a sweep's values, as a file: the format of both checkpoints and shares.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Grid, Shard, SweepError};
use crate::{files, solver::Measure};

const MAGIC: &str = "can-i-win-part";
const FORMAT_VERSION: u32 = 1;
/// No measure has this value.
pub(super) const UNSOLVED: u8 = u8::MAX;

/// A file format of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Csv,
    Parquet,
}

/// The files that a sweep is to leave.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outputs {
    pub formats: Vec<Format>,
    pub plots: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub grid: Grid,
    /// Only in a share.
    pub share: Option<(Shard, Outputs)>,
    pub pieces: Vec<Piece>,
}

/// The values of a run of probes, in the order of `Openings`.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub measure: Measure,
    pub first: usize,
    pub values: Vec<u8>,
}

impl Part {
    /// A line with the version and a hash, then a line of JSON.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = serde_json::to_string(self).expect("a part is plain data") + "\n";
        let hash = hash(FORMAT_VERSION, body.as_bytes());
        format!("{MAGIC} {FORMAT_VERSION} {hash}\n{body}").into_bytes()
    }

    /// `None` for a damaged file.
    pub fn read(path: &Path) -> Result<Option<Self>, SweepError> {
        let bytes = files::read(path)?;
        match unwrap_body(&bytes) {
            Some((found, _)) if found > FORMAT_VERSION => {
                Err(SweepError::NewerFormat { path: path.to_owned(), found })
            }
            Some((_, body)) => Ok(serde_json::from_str(body).ok()),
            None => Ok(None),
        }
    }

    /// Copies the pieces into the values of each of the grid's measures. False if any does not fit.
    pub fn fill(&self, values: &mut [Vec<u8>]) -> bool {
        self.pieces.iter().all(|piece| {
            let walk = self.grid.measures().iter().position(|&measure| measure == piece.measure);
            let place = walk.and_then(|walk| {
                values[walk].get_mut(piece.first..)?.get_mut(..piece.values.len())
            });
            place.map(|place| place.copy_from_slice(&piece.values)).is_some()
        })
    }
}

/// Covers the version, so that damage to the version is not taken for a newer format.
fn hash(version: u32, body: &[u8]) -> String {
    format!("{:032x}", xxh3_128(&[version.to_string().as_bytes(), body].concat()))
}

fn unwrap_body(bytes: &[u8]) -> Option<(u32, &str)> {
    let (header, body) = std::str::from_utf8(bytes).ok()?.split_once('\n')?;
    let [MAGIC, version, stored_hash] = *header.split(' ').collect::<Vec<_>>() else { return None };
    let version = version.parse().ok()?;
    (stored_hash == hash(version, body.as_bytes())).then_some((version, body))
}
