//! Searches a table for families of one outcome that no law explains.
//!
//! A family is found on the smaller M and must then hold on the larger. It is ranked by its
//! chance under luck alone: each open cell behaving as the open cells of its row do on average.

use std::{collections::HashSet, time::Duration};

use serde::Serialize;

use super::{
    families::{Family, Line},
    laws::{Coverage, Status},
};
use crate::{
    game::{Board, Measure, Outcome, Rules},
    limits::{Cost, Watch},
    solvers::search::Search,
    table::{Row, Table},
};

const LEAST_FOUND_ON: usize = 3;
const LEAST_TESTED_ON: usize = 2;
/// The search tries the first pool of a family from each of these sizes on.
const LARGER_POOLS: [u32; 7] = [40, 42, 48, 56, 64, 90, 124];
/// The search tries the games whose target is at most this many times M.
const SHORT_GAME_PICKS: u32 = 4;
const SEARCH_BOUNDS: Cost = Cost { time: Duration::from_millis(400), bytes: 128 << 20 };

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Conjectures {
    /// Families are found on M up to this, and tested on the rest.
    pub found_up_to_m: u32,
    /// The families with enough open cells on both sides.
    pub families_tried: usize,
    /// The families with one outcome on the last few of the smaller M.
    pub families_found: usize,
    /// The families that kept their outcome on the larger M.
    pub families_confirmed: usize,
    pub best: Vec<Conjecture>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Conjecture {
    pub statement: String,
    pub status: Status,
    #[serde(flatten)]
    family: Family,
    pub outcome: Outcome,
    /// A first pick that wins every one of its games.
    opening: Option<Line>,
    /// From this M on, the conjecture holds on every cell, those under a law included.
    least_m: u32,
    /// The M at which it has cells that no law covers.
    pub found_on: Vec<u32>,
    pub tested_on: Vec<u32>,
    /// The M beyond the table at which a search has confirmed its short games.
    pub searched_on: Vec<u32>,
    pub open_cells: usize,
    /// The chance that luck gives all those cells this outcome.
    pub chance: f64,
    /// The chance times the families tried: about how many conjectures as good as this one luck
    /// would give.
    pub expected_by_luck: f64,
}

/// The playable cells of one M.
struct PoolCells<'a> {
    m: u32,
    sum: u32,
    /// The cell of each T, and whether no law settles it.
    cells: Vec<Option<(&'a Row, bool)>>,
    loss_rate: f64,
    mean_advantage: f64,
}

impl<'a> PoolCells<'a> {
    fn new(table: &Table, rows: &'a [Row], coverage: &Coverage) -> Self {
        let (m, sum) = (rows[0].m, table.rules().sum(rows[0].m));
        let mut cells = vec![None; 1 + rows[rows.len() - 1].t.min(sum) as usize];
        for row in rows.iter().filter(|row| row.is_playable()) {
            cells[row.t as usize] = Some((row, !coverage.settles(row)));
        }
        let open = || cells.iter().flatten().filter(|cell| cell.1).map(|cell| cell.0);
        let mean = |value: fn(&Row) -> f64| open().map(value).sum::<f64>() / open().count() as f64;
        let (loss_rate, mean_advantage) =
            (mean(|row| (row.outcome == Outcome::Loss).into()), mean(|row| row.advantage));
        Self { m, sum, cells, loss_rate, mean_advantage }
    }

    fn cells(&self, family: Family) -> impl Iterator<Item = (&'a Row, bool)> {
        family.targets(self.m, self.sum).filter_map(|t| *self.cells.get(t as usize)?)
    }

    fn cell(&self, t: i64) -> Option<&'a Row> {
        Some((*self.cells.get(usize::try_from(t).ok()?)?)?.0)
    }

    fn open(&self, family: Family) -> impl Iterator<Item = &'a Row> {
        self.cells(family).filter(|cell| cell.1).map(|cell| cell.0)
    }
}

pub(super) fn search(table: &Table, coverage: &Coverage, top: usize) -> Conjectures {
    let all_pools: Vec<PoolCells> =
        table.by_m().map(|rows| PoolCells::new(table, rows, coverage)).collect();
    let rules = table.rules();
    let (min_m, max_m) = table.m_range().into_inner();
    let found_up_to_m = min_m + (max_m - min_m) * 2 / 3;

    let (mut families_tried, mut families_found, mut confirmed) = (0, 0, Vec::new());
    // The families are shapes in M, which says little about a pool of chosen numbers.
    for family in Family::all().into_iter().filter(|_| rules.numbers().is_none()) {
        let has_cells =
            |pool: &&PoolCells| family.has_pool(pool.m) && pool.cells(family).next().is_some();
        let pools: Vec<&PoolCells> = all_pools.iter().filter(has_cells).collect();
        let (small, large) = pools.split_at(pools.partition_point(|pool| pool.m <= found_up_to_m));
        if open_ms(small, family).len() < LEAST_FOUND_ON
            || open_ms(large, family).len() < LEAST_TESTED_ON
        {
            continue;
        }
        families_tried += 1;
        let Some(outcome) = small[small.len() - 1].cells(family).map(|cell| cell.0.outcome).next()
        else {
            continue;
        };
        let holds = |pool: &&PoolCells| pool.cells(family).all(|cell| cell.0.outcome == outcome);
        let first =
            small.iter().rposition(|pool| !holds(pool)).map_or(0, |exception| exception + 1);
        if open_ms(&small[first..], family).len() >= LEAST_FOUND_ON {
            families_found += 1;
            confirmed.extend(
                large
                    .iter()
                    .all(holds)
                    .then(|| Conjecture::new(family, outcome, &pools[first..], found_up_to_m)),
            );
        }
    }

    // A table that stops short of its pools' sums has no evidence of the longer games.
    let max_t = *table.t_range().end();
    let limit_on_t =
        if max_t < rules.sum(max_m) { format!(", up to T = {max_t}") } else { String::new() };
    let families_confirmed = confirmed.len();
    confirmed.sort_by(|a, b| a.chance.total_cmp(&b.chance));
    let mut best = Vec::new();
    let mut explained = HashSet::new();
    // A line through a region of one outcome is no finding, even if the region's ends are unknown.
    let mut in_wedges = HashSet::new();
    for mut conjecture in confirmed {
        if best.len() == top {
            break;
        }
        let family = conjecture.family;
        let pools =
            all_pools.iter().filter(|pool| family.has_pool(pool.m) && pool.m >= conjecture.least_m);
        let cells: Vec<(u32, u32)> =
            pools.flat_map(|pool| pool.open(family)).map(|row| (row.m, row.t)).collect();
        let is_mostly_in = |known: &HashSet<_>| {
            2 * cells.iter().filter(|&cell| known.contains(cell)).count() >= cells.len()
        };
        let is_new = !is_mostly_in(&explained) && (family.is_wedge() || !is_mostly_in(&in_wedges));
        if family.is_wedge() && !conjecture.has_its_ends_in(&all_pools) {
            in_wedges.extend(cells);
        } else if is_new && (!rules.has_laws() || conjecture.survives_search(max_m, rules)) {
            explained.extend(cells);
            conjecture.statement += &limit_on_t;
            best.push(Conjecture {
                expected_by_luck: conjecture.chance * families_tried as f64,
                ..conjecture
            });
        }
    }
    Conjectures { found_up_to_m, families_tried, families_found, families_confirmed, best }
}

fn open_ms(pools: &[&PoolCells], family: Family) -> Vec<u32> {
    pools.iter().filter(|pool| pool.open(family).next().is_some()).map(|pool| pool.m).collect()
}

impl Conjecture {
    fn new(family: Family, outcome: Outcome, pools: &[&PoolCells], found_up_to_m: u32) -> Self {
        let wins_all = |opening: &Line| {
            let wins = |row: &Row| {
                row.winning_moves.iter().any(|&pick| i64::from(pick) == opening.at(row.m))
            };
            pools.iter().all(|pool| pool.cells(family).all(|cell| wins(cell.0)))
        };
        let opening = Line::openings().find(wins_all);
        let (verdict, rate): (String, fn(&PoolCells) -> f64) = match (outcome, opening) {
            (Outcome::Win, Some(opening)) => {
                (format!("wins by opening with {opening}"), |pool| pool.mean_advantage)
            }
            (Outcome::Win, None) => ("wins".to_owned(), |pool| 1.0 - pool.loss_rate),
            (Outcome::Loss | Outcome::Draw, _) => ("loses".to_owned(), |pool| pool.loss_rate),
        };
        let rates = || pools.iter().flat_map(|pool| pool.open(family).map(|_| rate(pool)));
        let (found_on, tested_on) =
            open_ms(pools, family).into_iter().partition(|&m| m <= found_up_to_m);
        Self {
            statement: family.statement(&verdict, pools[0].m),
            status: Status::Observed,
            family,
            outcome,
            opening,
            least_m: pools[0].m,
            found_on,
            tested_on,
            searched_on: Vec::new(),
            open_cells: rates().count(),
            chance: rates().product(),
            expected_by_luck: 0.0,
        }
    }

    /// Whether the table shows where a wedge ends, so that its ends are not just those of the search:
    /// every tested pool has both ends, and past each, the pattern breaks or the games run out.
    fn has_its_ends_in(&self, pools: &[PoolCells]) -> bool {
        let tested = || pools.iter().filter(|pool| self.tested_on.contains(&pool.m));
        let holds = |row: &Row| {
            let wins = |opening: Line| {
                row.winning_moves.iter().any(|&it| i64::from(it) == opening.at(row.m))
            };
            row.outcome == self.outcome && self.opening.is_none_or(wins)
        };
        (0..2).all(|side| {
            let ends = || tested().map(|pool| (pool, self.family.ends(pool.m, pool.sum)[side]));
            let breaks = |(pool, (_, past)): (&PoolCells, (i64, i64))| match pool.cell(past) {
                Some(row) => !holds(row),
                None => past == 0 || past == i64::from(pool.sum) + 1,
            };
            ends().all(|(pool, (end, _))| pool.cell(end).is_some()) && ends().any(breaks)
        })
    }

    /// Tries its short games on larger pools, until the search gives up.
    fn survives_search(&mut self, max_m: u32, rules: &Rules) -> bool {
        let family = self.family;
        for m in LARGER_POOLS
            .into_iter()
            .filter_map(|least| (least..).find(|&m| family.has_pool(m)))
            .filter(|&m| m > max_m)
        {
            let short = family.targets(m, m * (m + 1) / 2).filter(|&t| t <= SHORT_GAME_PICKS * m);
            let Some(results) = short
                .map(|t| self.holds_by_search(&rules.start(m, t)))
                .collect::<Option<Vec<bool>>>()
            else {
                break;
            };
            if results.contains(&false) {
                return false;
            }
            self.searched_on
                .extend(Some(m).filter(|m| !results.is_empty() && !self.searched_on.contains(m)));
        }
        true
    }

    fn holds_by_search(&self, board: &Board) -> Option<bool> {
        let m = board.numbers.len() as u32;
        let search = Search::new(board, Measure::Outcome).ok()?;
        let is_tried = |&pick: &u32| self.opening.is_none_or(|it| it.at(m) == i64::from(pick));
        let picks = Vec::from_iter(board.picks().filter(is_tried));
        let values = search.values(&picks, SEARCH_BOUNDS, Watch::none()).ok()?;
        Some(self.outcome == Outcome::decided(Measure::Outcome.value_before(&values).wins()))
    }
}
