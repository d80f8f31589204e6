//! What a table shows. It counts the outcomes, holds each law against the rows, and tries many
//! families of games for patterns that may be laws. It may import `table` and what that imports.

#![allow(missing_docs, reason = "the fields are those of `analyze --json`, and named for reading")]

mod conjectures;
mod families;
mod laws;
mod statistics;

use serde::Serialize;

pub(crate) use self::laws::Coverage;
pub use self::{
    conjectures::{Conjecture, Conjectures},
    laws::{LawResult, Status},
    statistics::{Example, GrundyValue, Opening, PerM, SingleMoveWins, Statistics},
};
use crate::table::Table;

pub(crate) const USUAL_CONJECTURES: u32 = 8;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub rules: String,
    pub min_m: u32,
    pub max_m: u32,
    pub cells: usize,
    /// The cells with a positive target in reach. Everything else in the report counts only these.
    pub playable_cells: usize,
    #[serde(flatten)]
    pub statistics: Statistics,
    /// How each law fares. Pools with copies or chosen numbers have none.
    pub laws: Vec<LawResult>,
    pub settled_cells: usize,
    pub settled_share: f64,
    pub conjectures: Conjectures,
}

/// Reports on a table. That takes a few seconds for a built-in one, mostly to try conjectures on
/// larger pools.
pub fn analyze(table: &Table) -> Report {
    with_conjectures(table, USUAL_CONJECTURES as usize)
}

/// The report, with at most the `top` conjectures that have the most evidence.
pub(crate) fn with_conjectures(table: &Table, top: usize) -> Report {
    let playable_cells = table.rows().iter().filter(|row| row.is_playable()).count();
    let coverage = Coverage::of(table);
    let settled_cells = coverage.settled_cells();
    let conjectures = conjectures::search(table, &coverage, top);
    Report {
        rules: table.rules().to_string(),
        min_m: *table.m_range().start(),
        max_m: *table.m_range().end(),
        cells: table.rows().len(),
        playable_cells,
        statistics: statistics::of(table),
        laws: coverage.laws,
        settled_cells,
        settled_share: settled_cells as f64 / playable_cells.max(1) as f64,
        conjectures,
    }
}
