//! What to tell a user about work that is costly or has failed, in terms of the flags.

use strum::VariantArray;

use super::console::note;
use crate::{
    Grid, Measure, Rules, SweepError, Want,
    game::Position,
    limits::{Cost, SolveError, machine_could_spare},
    table::BuiltIn,
};

/// Says what a costly solve will take.
pub(super) fn announce(cost: Cost) {
    note(format!("note: this will take {cost}"));
}

pub(super) fn unsolvable(position: &Position, want: Want, error: &SolveError) -> String {
    let remedy = match *error {
        SolveError::OutOfMemory { needed, .. } if machine_could_spare(needed) => "raise --memory",
        SolveError::Allocation { .. } => "free some memory, or raise the system's limit on it",
        SolveError::SelfCheck { .. } => "ask again, and report it if it fails again",
        _ => "ask about fewer numbers, or about a target nearer to 0 or to the pool's sum",
    };
    let wants_more = want.needs_plies() || want.needs_grundy();
    let less = if wants_more { ", or try --measures outcome" } else { "" };
    let game = position.game();
    format!("cannot solve M = {}, T = {}: {error}; {remedy}{less}", game.m(), game.t())
}

/// The name of a built-in table that has every cell of a grid, in each of its measures.
pub(super) fn built_in_table(grid: &Grid) -> Option<String> {
    let holds = |table: &&BuiltIn| table.holds(grid.max_m, grid.max_t, grid.measures());
    let table = BuiltIn::VARIANTS.iter().find(holds).filter(|_| grid.rules == Rules::default())?;
    Some(format!("@{}", <&str>::from(table)))
}

pub(super) fn built_in_remedy(grid: &Grid) -> Option<String> {
    let command = format!("can-i-win export {} --out grid.csv", built_in_table(grid)?);
    Some(format!("a built-in table has all these cells, and `{command}` writes it at once"))
}

/// Names the changes that would let a refused sweep run, the mildest first.
pub(super) fn smaller_sweeps(
    grid: &Grid,
    error: &SweepError,
    can_run: impl Fn(&Grid) -> bool,
) -> String {
    let Grid { max_m, max_t, .. } = *grid;
    let runs = |max_m, max_t, measures: &[Measure]| {
        Grid::new(grid.rules.clone(), max_m, Some(max_t), measures).is_ok_and(|it| can_run(&it))
    };
    let largest = |below: u32, runs: &dyn Fn(u32) -> bool| {
        Some(Vec::from_iter(1..below).partition_point(|&it| runs(it))).filter(|&it| it > 0)
    };
    if runs(max_m, max_t, &[Measure::Outcome]) {
        return "it fits with --measures outcome".to_owned();
    }
    let more_memory = match *error {
        SweepError::Solve(SolveError::OutOfMemory { needed, .. }) => machine_could_spare(needed),
        _ => false,
    };
    let remedies = [
        more_memory.then(|| "a higher --memory".to_owned()),
        largest(max_t, &|t| runs(max_m, t, grid.measures())).map(|t| format!("--max-t {t}")),
        largest(max_m, &|m| runs(m, max_t, grid.measures())).map(|m| format!("--max-m {m}")),
    ];
    match Vec::from_iter(remedies.into_iter().flatten()) {
        remedies if remedies.is_empty() => "lower both --max-m and --max-t".to_owned(),
        remedies => format!("it would run with {}", remedies.join(", or with ")),
    }
}
