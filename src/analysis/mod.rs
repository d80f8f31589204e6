//! What a table shows: its statistics, the laws that it obeys, and patterns that may be laws.

mod conjectures;
mod families;
mod laws;
mod statistics;

use serde::Serialize;

pub(crate) use self::{
    conjectures::Conjectures,
    laws::{Coverage, LawResult},
    statistics::Statistics,
};
use crate::table::Table;

#[derive(Serialize)]
pub(crate) struct Report {
    pub rules: String,
    pub min_m: u32,
    pub max_m: u32,
    pub cells: usize,
    /// Those with a positive target in reach. Everything else in the report counts only these.
    pub playable_cells: usize,
    #[serde(flatten)]
    pub statistics: Statistics,
    /// Empty under other rules than the standard ones.
    pub laws: Vec<LawResult>,
    pub settled_cells: usize,
    pub settled_share: f64,
    pub conjectures: Conjectures,
}

pub(crate) fn analyze(table: &Table) -> polars_core::error::PolarsResult<Report> {
    let playable_cells = table.rows().iter().filter(|row| row.is_playable()).count();
    let coverage = Coverage::of(table);
    let (settled_cells, conjectures) =
        (coverage.settled_cells(), conjectures::search(table, &coverage));
    Ok(Report {
        rules: table.rules().to_string(),
        min_m: *table.m_range().start(),
        max_m: *table.m_range().end(),
        cells: table.rows().len(),
        playable_cells,
        statistics: statistics::of(table)?,
        laws: coverage.laws,
        settled_cells,
        settled_share: settled_cells as f64 / playable_cells.max(1) as f64,
        conjectures,
    })
}
