//! Counts and records over the playable cells.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::{
    game::Outcome,
    table::{Column, Row, Table},
};

const RECORDS: usize = 5;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    pub per_m: Vec<PerM>,
    /// The longest of the games whose plies are known, or `None` if the table has no plies.
    pub longest_games: Option<Vec<Example>>,
    pub single_move_wins: SingleMoveWins,
    /// Every first pick, from the one that wins the largest share of its games.
    pub openings: Vec<Opening>,
    /// Each Grundy value that occurs, rising. `None` if the table has none.
    pub grundy_values: Option<Vec<GrundyValue>>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GrundyValue {
    pub grundy: u32,
    pub cells: usize,
    /// The game of the least M, and then T, that has it.
    pub first: Example,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PerM {
    pub m: u32,
    pub wins: u64,
    pub losses: u64,
    pub loss_rate: f64,
    pub mean_advantage: f64,
    pub single_move_wins: u64,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SingleMoveWins {
    pub count: u64,
    /// The longest such games of the largest pools.
    pub examples: Vec<Example>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Opening {
    pub pick: u32,
    /// The games in which it is a legal first pick.
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    pub m: u32,
    pub t: u32,
    pub outcome: Outcome,
    pub plies: Option<u32>,
    pub winning_moves: Vec<u32>,
}

impl From<&Row> for Example {
    fn from(row: &Row) -> Self {
        Self {
            m: row.m,
            t: row.t,
            outcome: row.outcome,
            plies: row.plies,
            winning_moves: row.winning_moves.clone(),
        }
    }
}

pub(super) fn of(table: &Table) -> Statistics {
    let playable: Vec<&Row> = table.rows().iter().filter(|row| row.is_playable()).collect();
    let per_m: Vec<PerM> = playable.chunk_by(|a, b| a.m == b.m).map(per_m).collect();

    // Of equally long games, the one with the smallest target is the most remarkable.
    let mut longest = Vec::from_iter(playable.iter().copied().filter(|row| row.plies.is_some()));
    longest.sort_by_key(|row| (Reverse(row.plies), row.t));
    let single_moves = playable.iter().rev().filter(|row| row.winning_moves.len() == 1);
    Statistics {
        longest_games: table
            .has(Column::Plies)
            .then(|| longest.into_iter().take(RECORDS).map(Example::from).collect()),
        single_move_wins: SingleMoveWins {
            count: per_m.iter().map(|row| row.single_move_wins).sum(),
            examples: single_moves.take(RECORDS).map(|&row| Example::from(row)).collect(),
        },
        openings: openings(table, &playable),
        grundy_values: table.has(Column::Grundy).then(|| grundy_values(&playable)),
        per_m,
    }
}

fn per_m(rows: &[&Row]) -> PerM {
    let count = |is: fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count() as u64;
    let losses = count(|row| row.outcome == Outcome::Loss);
    PerM {
        m: rows[0].m,
        wins: rows.len() as u64 - losses,
        losses,
        loss_rate: losses as f64 / rows.len() as f64,
        mean_advantage: rows.iter().map(|row| row.advantage).sum::<f64>() / rows.len() as f64,
        single_move_wins: count(|row| row.winning_moves.len() == 1),
    }
}

fn openings(table: &Table, playable: &[&Row]) -> Vec<Opening> {
    let mut by_pick = BTreeMap::<u32, (u64, u64)>::new();
    for row in playable {
        for pick in table.rules().first_picks(row.m, row.t) {
            let (games, wins) = by_pick.entry(pick).or_default();
            *games += 1;
            *wins += u64::from(row.winning_moves.contains(&pick));
        }
    }
    let opening =
        |(pick, (games, wins))| Opening { pick, games, wins, win_rate: wins as f64 / games as f64 };
    let mut openings: Vec<Opening> = by_pick.into_iter().map(opening).collect();
    openings.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
    openings
}

fn grundy_values(playable: &[&Row]) -> Vec<GrundyValue> {
    let mut values = BTreeMap::new();
    for (row, grundy) in playable.iter().filter_map(|&row| Some((row, row.grundy?))) {
        values
            .entry(grundy)
            .or_insert_with(|| GrundyValue { grundy, cells: 0, first: row.into() })
            .cells += 1;
    }
    values.into_values().collect()
}
