//! Counts and records over the playable cells, aggregated with polars.

use std::cmp::Reverse;

use polars_core::prelude::{Column, DataFrame, DataType, PolarsResult};
use serde::Serialize;

use crate::{
    game::Outcome,
    table::{Row, Table},
};

const RECORDS: usize = 5;

#[derive(Serialize)]
pub(crate) struct Statistics {
    pub per_m: Vec<PerM>,
    /// `None` if the table has no plies.
    pub longest_games: Option<Vec<Example>>,
    pub single_move_wins: SingleMoveWins,
    /// Every first pick, from the one that wins the largest share of its games.
    pub openings: Vec<Opening>,
}

#[derive(Serialize)]
pub(crate) struct PerM {
    pub m: u32,
    pub wins: u64,
    pub losses: u64,
    pub loss_rate: f64,
    pub mean_advantage: f64,
    pub single_move_wins: u64,
}

#[derive(Serialize)]
pub(crate) struct SingleMoveWins {
    pub count: u64,
    /// The longest of the largest pools.
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
pub(crate) struct Opening {
    pub pick: u32,
    /// The games in which it is a legal first pick.
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
}

#[derive(Serialize)]
pub(crate) struct Example {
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

pub(super) fn of(table: &Table) -> PolarsResult<Statistics> {
    let playable: Vec<&Row> = table.rows().iter().filter(|row| row.is_playable()).collect();
    let per_m = per_m(&playable)?;

    // Of equally long games, the one with the smallest target is the most remarkable.
    let mut longest = playable.clone();
    longest.sort_by_key(|row| (Reverse(row.plies), row.t));
    let single_moves = playable.iter().rev().filter(|row| row.winning_moves.len() == 1);
    Ok(Statistics {
        longest_games: table
            .has(crate::table::Column::Plies)
            .then(|| longest.into_iter().take(RECORDS).map(Example::from).collect()),
        single_move_wins: SingleMoveWins {
            count: per_m.iter().map(|row| row.single_move_wins).sum(),
            examples: single_moves.take(RECORDS).map(|&row| Example::from(row)).collect(),
        },
        openings: openings(table, &playable)?,
        per_m,
    })
}

fn per_m(playable: &[&Row]) -> PolarsResult<Vec<PerM>> {
    let record = |row: &&Row| {
        let flags = [
            row.outcome == Outcome::Win,
            row.outcome == Outcome::Loss,
            row.winning_moves.len() == 1,
        ];
        let [win, loss, single_move] = flags.map(f64::from);
        (row.m, [win, loss, single_move, row.advantage])
    };
    let summarise = |(m, [wins, losses, single_moves, advantage]): (u32, [f64; 4])| PerM {
        m,
        wins: wins as u64,
        losses: losses as u64,
        loss_rate: losses / (wins + losses),
        mean_advantage: advantage / (wins + losses),
        single_move_wins: single_moves as u64,
    };
    Ok(sum_by_key(&Vec::from_iter(playable.iter().map(record)))?
        .into_iter()
        .map(summarise)
        .collect())
}

fn openings(table: &Table, playable: &[&Row]) -> PolarsResult<Vec<Opening>> {
    let records = playable.iter().flat_map(|row| {
        let record = |pick| (pick, [1.0, f64::from(row.winning_moves.contains(&pick))]);
        table.rules().first_picks(row.m, row.t).map(record)
    });
    let summarise = |(pick, [games, wins]): (u32, [f64; 2])| Opening {
        pick,
        games: games as u64,
        wins: wins as u64,
        win_rate: wins / games,
    };
    let mut openings: Vec<Opening> =
        sum_by_key(&Vec::from_iter(records))?.into_iter().map(summarise).collect();
    openings.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
    Ok(openings)
}

/// The sum of each column for each key, by rising key.
fn sum_by_key<const N: usize>(records: &[(u32, [f64; N])]) -> PolarsResult<Vec<(u32, [f64; N])>> {
    let keys = Column::new("key".into(), Vec::from_iter(records.iter().map(|record| record.0)));
    let values = (0..N).map(|at| {
        Column::new(
            at.to_string().into(),
            Vec::from_iter(records.iter().map(|record| record.1[at])),
        )
    });
    let frame = DataFrame::new(records.len(), [keys].into_iter().chain(values).collect())?;
    #[allow(deprecated, reason = "its successor needs the lazy engine, which doubles the build")]
    let sums = frame.group_by_stable(["key"])?.sum()?;

    let floats =
        |column: &Column| Ok(column.cast(&DataType::Float64)?.f64()?.iter().flatten().collect());
    let columns: Vec<Vec<f64>> = sums.columns().iter().map(floats).collect::<PolarsResult<_>>()?;
    let group =
        |row: usize| (columns[0][row] as u32, std::array::from_fn(|at| columns[at + 1][row]));
    let mut groups: Vec<_> = (0..sums.height()).map(group).collect();
    groups.sort_by_key(|&(key, _)| key);
    Ok(groups)
}
