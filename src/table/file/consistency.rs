//! What can be checked about a row without solving its game.

use rayon::prelude::*;

use super::{Column, Row, Table};
use crate::{
    game::{self, Outcome},
    table::Datum::List,
};

/// Checking the chances of a larger pool could take minutes.
pub(crate) const MAX_CHANCE_NUMBERS: usize = 200;
/// How far a share may be off. A spreadsheet saves what it shows, which may be two decimals.
const ROUNDING: f64 = 0.005_001;

pub(super) fn at(row: &Row, problem: &str) -> String {
    format!("at M = {}, T = {}, {problem}", row.m, row.t)
}

/// Lists the rows that disagree with themselves. The last value of the game `unsure` may be cut
/// short.
pub(super) fn contradictions(table: &Table, unsure: Option<(u32, u32)>) -> Vec<String> {
    let check_pool = |rows: &[Row]| {
        let (mut pool, max_t) = (table.rules().pool(rows[0].m), rows[rows.len() - 1].t);
        pool.sort_unstable();
        let countable = table.has(Column::RandomWin) && pool.len() <= MAX_CHANCE_NUMBERS;
        let chances = if countable { game::random_wins(&pool, max_t) } else { Vec::new() };
        // A pool size may lack its plies or its Grundy values, but then in all of its games.
        let has_plies = rows.iter().any(|row| row.is_playable() && row.plies.is_some());
        let has_grundy = rows.iter().any(|row| row.grundy.is_some());
        let (sum, mut found, mut errors) = (pool.iter().sum(), Vec::new(), [0.0f64; 2]);
        for row in rows {
            let check = RowCheck { table, pool: &pool, sum, row };
            let error = &mut errors[usize::from(unsure == Some((row.m, row.t)))];
            let problem = (check.outcome().or_else(|| check.moves()))
                .or_else(|| check.shares(chances.get(row.t as usize).copied(), error))
                .or_else(|| check.plies(has_plies))
                .or_else(|| check.grundy(has_grundy));
            found.extend(problem.map(|problem| at(row, &problem)));
        }
        (found, errors)
    };
    let pools = Vec::from_iter(table.by_m()).into_par_iter().map(check_pool);
    let (found, errors): (Vec<_>, Vec<_>) = pools.unzip();
    // A share that is cut short looks like a rounded one, but then the others would be rounded too.
    let [others, own] = [0, 1].map(|at| errors.iter().map(|it| it[at]).fold(0.0, f64::max));
    let cut = unsure.and_then(|(m, t)| table.get(m, t)).filter(|_| own > 4.0 * others);
    let cut = cut.map(|row| {
        at(
            row,
            "the file's last fraction has fewer digits than the others, as if it were cut short",
        )
    });
    found.into_iter().flatten().chain(cut).collect()
}

struct RowCheck<'a> {
    table: &'a Table,
    /// The numbers, in ascending order.
    pool: &'a [u32],
    sum: u32,
    row: &'a Row,
}

impl RowCheck<'_> {
    fn outcome(&self) -> Option<String> {
        let Row { t, outcome, ref winning_moves, .. } = *self.row;
        let sum = self.sum;
        if (t > sum) != (outcome == Outcome::Draw) {
            return Some(format!("outcome is {outcome}, but the pool adds up to {sum}"));
        }
        let wins =
            !winning_moves.is_empty() || (t == 0 && self.table.rules().end().wins_without_a_pick());
        (wins != (outcome == Outcome::Win))
            .then(|| format!("outcome is {outcome}, but winning_moves is {}", List(winning_moves)))
    }

    fn moves(&self) -> Option<String> {
        let Row { t, ref winning_moves, .. } = *self.row;
        if !winning_moves.is_sorted_by(|a, b| a < b) {
            return Some(format!(
                "winning_moves is {}, which does not ascend",
                List(winning_moves)
            ));
        }
        let allowed = |pick| self.table.rules().end().allows(pick, t.into());
        let is_illegal = |&&pick: &&u32| !allowed(pick) || self.pool.binary_search(&pick).is_err();
        let pick = winning_moves.iter().find(is_illegal)?;
        Some(format!("winning_moves has {pick}, which is not a legal pick"))
    }

    /// Checks `advantage` and `random_win`, and raises `error` to how far they are off.
    fn shares(&self, true_chance: Option<f64>, error: &mut f64) -> Option<String> {
        let advantage = self.row.advantage;
        let share = self.row.share_of_winning_picks(self.table.rules());
        *error = error.max((advantage - share).abs());
        if (advantage - share).abs() > ROUNDING {
            return Some(format!("advantage is {advantage}, but winning_moves makes it {share}"));
        }
        let chance = self.row.random_win?;
        if !self.table.rules().end().has_random_play() {
            return Some(
                "random_win has a value, which it never has under the exact rule".to_owned(),
            );
        }
        let right = true_chance.unwrap_or(chance.clamp(0.0, 1.0));
        *error = error.max((chance - right).abs());
        ((chance - right).abs() > ROUNDING)
            .then(|| format!("random_win is {chance}, but the pool makes it {right}"))
    }

    fn plies(&self, is_known: bool) -> Option<String> {
        let Row { t, outcome, plies, .. } = *self.row;
        let possible = plies.map_or(outcome == Outcome::Draw || !is_known, |plies| {
            let (picks, can_end_short) = (plies as usize, self.table.rules().end().can_end_short());
            let most = self.pool.iter().rev().take(picks).sum::<u32>();
            let least_before_last = self.pool.iter().take(picks.saturating_sub(1)).sum::<u32>();
            match t {
                0 => plies == 0,
                _ => {
                    outcome == Outcome::decided(plies % 2 == 1)
                        && picks <= self.pool.len()
                        && least_before_last < t
                        && (can_end_short || most >= t)
                }
            }
        });
        (!possible).then(|| format!("plies is {}, which this {outcome} cannot have", shown(plies)))
    }

    fn grundy(&self, is_known: bool) -> Option<String> {
        let Row { m, t, outcome, grundy, .. } = *self.row;
        let possible = grundy.map_or(!self.row.is_playable() || !is_known, |grundy| {
            self.row.is_playable()
                && outcome == Outcome::decided(grundy > 0)
                && grundy as usize <= self.table.rules().first_picks(m, t).count()
        });
        (!possible)
            .then(|| format!("grundy is {}, which this {outcome} cannot have", shown(grundy)))
    }
}

fn shown(value: Option<u32>) -> String {
    value.map_or("empty".to_owned(), |value| value.to_string())
}
