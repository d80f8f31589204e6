//! Works a table's values out again with the plain solvers.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::OnProgress;
use crate::{
    game::{Game, Outcome},
    limits::Progress,
    solvers::reference::{
        Puzzle,
        grid::{Pass, SLACKS_AT_ONCE},
        values::{self, Replies, Worth},
    },
    table::{Column, Row, Table, file::consistency::MAX_CHANCE_NUMBERS},
};

pub(super) const MAX_DENSE_NUMBERS: u32 = 20;
/// The most numbers that the plain search takes, since it holds a set in one machine word.
const MAX_SEARCH_NUMBERS: u32 = 64;
/// A game is short if play can reach no more positions than this.
const MAX_SEARCH_POSITIONS: usize = 100_000;
/// How far a float may be off. Spreadsheets keep 15 digits, and some keep 10.
const TOLERANCE: f64 = 1e-9;

#[derive(Default)]
pub(super) struct Tally {
    pub cells: usize,
    pub problems: Vec<String>,
}

#[derive(Default)]
pub(super) struct SolvedAgain<'a> {
    pub small: Tally,
    pub short: Tally,
    pub skipped: Vec<&'a Row>,
}

pub(super) fn solve_again<'a>(table: &'a Table, report: OnProgress) -> SolvedAgain<'a> {
    let rules = table.rules();
    let size = |row: &Row| row.m * rules.copies();
    let in_reach = |row: &&Row| (1..=rules.sum(row.m)).contains(&row.t);
    let (mut small, large): (Vec<&Row>, Vec<&Row>) =
        table.rows().iter().filter(in_reach).partition(|row| size(row) <= MAX_DENSE_NUMBERS);
    let puzzle = |row: &Row| {
        let game =
            Game::with_rules(row.m, row.t.into(), rules.clone()).expect("a table's rows are games");
        Puzzle::new(&game.start())
    };

    // One pass over the subsets of the largest small pool serves every game at a few slacks.
    let slack = |row: &Row| rules.sum(row.m) - row.t;
    let first_slack = |row: &&Row| slack(row) - slack(row) % SLACKS_AT_ONCE as u32;
    small.sort_by_key(first_slack);
    let passes: Vec<&[&Row]> = small.chunk_by(|a, b| first_slack(a) == first_slack(b)).collect();
    let large_by_m: Vec<&[&Row]> = large.chunk_by(|a, b| a.m == b.m).collect();
    let (total, done) = ((passes.len() + large_by_m.len()) as u64, AtomicU64::new(0));
    let advance = || report(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });

    let solve = |rows: &&[&Row]| {
        let pool = rules.pool(rows[rows.len() - 1].m);
        let pass = Pass::solve(&pool, rules.end(), first_slack(&rows[0]));
        advance();
        let check =
            |row: &&Row| differences(table, row, &pass.replies(size(row) as usize, slack(row)));
        Vec::from_iter(rows.iter().flat_map(check))
    };
    let problems = passes.par_iter().with_max_len(1).flat_map_iter(solve).collect();
    let mut solved =
        SolvedAgain { small: Tally { cells: small.len(), problems }, ..SolvedAgain::default() };

    // A larger target reaches more positions, so each M is searched until the first that is too long.
    let search = |rows: &&[&Row]| {
        let searchable = rows.iter().take_while(|row| size(row) <= MAX_SEARCH_NUMBERS);
        let search = |row: &&Row| {
            Some(differences(table, row, &puzzle(row).replies_by_search(MAX_SEARCH_POSITIONS)?))
        };
        let results: Vec<Vec<String>> = searchable.map_while(search).collect();
        advance();
        results
    };
    let searched: Vec<_> = large_by_m.par_iter().with_max_len(1).map(search).collect();
    for (rows, results) in large_by_m.into_iter().zip(searched) {
        solved.skipped.extend(&rows[results.len()..]);
        solved.short.cells += results.len();
        solved.short.problems.extend(results.into_iter().flatten());
    }
    solved
}

fn differences(table: &Table, row: &Row, replies: &Replies) -> Vec<String> {
    let value = Worth::from_children(replies.iter().map(|&(_, value)| value));
    let right = Row {
        outcome: Outcome::decided(value.wins),
        winning_moves: replies
            .iter()
            .filter(|(_, value)| !value.wins)
            .map(|&(pick, _)| pick)
            .collect(),
        plies: Some(value.plies.into()),
        grundy: Some(value.grundy.into()),
        ..row.clone()
    };
    let difference = |column: Column| {
        let [found, right] = [row, &right].map(|it| column.of_row(table.rules(), it).to_string());
        (!found.is_empty() && found != right).then(|| wrong(row, column, &found, &right))
    };
    [Column::Outcome, Column::WinningMoves, Column::Plies, Column::Grundy]
        .into_iter()
        .filter_map(difference)
        .collect()
}

pub(super) fn has_checked_chance(table: &Table, m: u32) -> bool {
    (m * table.rules().copies()) as usize <= MAX_CHANCE_NUMBERS
}

/// Wrong values of `advantage` and `random_win`, which take no solving.
pub(super) fn shares(table: &Table) -> Vec<String> {
    let rules = table.rules();
    let mut problems = Vec::new();
    for rows in table.by_m() {
        let last_t = rows[rows.len() - 1].t.min(rules.sum(rows[0].m));
        let chances = (table.has(Column::RandomWin) && has_checked_chance(table, rows[0].m))
            .then(|| values::random_wins(&rules.pool(rows[0].m), last_t as usize));
        for row in rows {
            let advantage = match rules.first_picks(row.m, row.t).count() {
                0 => f64::from(row.outcome == Outcome::Win),
                picks => row.winning_moves.len() as f64 / picks as f64,
            };
            let chance =
                chances.as_ref().map(|chances| chances.get(row.t as usize).copied().unwrap_or(0.0));
            let pairs = [
                (Column::Advantage, Some((row.advantage, advantage))),
                (Column::RandomWin, row.random_win.zip(chance)),
            ];
            for (column, pair) in pairs {
                let differing = pair.filter(|&(found, right)| !is_close(found, right));
                problems.extend(differing.map(|(found, right)| {
                    wrong(row, column, &found.to_string(), &format!("{right:.9}"))
                }));
            }
        }
    }
    problems
}

/// Whether a value is right, also if a data tool has saved it as a 32-bit float.
fn is_close(found: f64, right: f64) -> bool {
    (found - right).abs() <= TOLERANCE || found as f32 == right as f32
}

fn wrong(row: &Row, column: Column, found: &str, right: &str) -> String {
    format!("at M = {}, T = {}, {column} is {found}, but should be {right}", row.m, row.t)
}
