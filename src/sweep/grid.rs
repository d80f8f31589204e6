use std::fmt;

use super::{
    SweepError,
    games::{Games, Openings},
    run::SweepValues,
};
use crate::{
    game::{self, MAX_T, Measure, Outcome, Rules, Value},
    solvers::walk::Solver,
    table::{Column, Row, Table},
};

/// The target up to which LeetCode asks.
const DEFAULT_MAX_T: u32 = 300;
/// A grid that outgrows the walk has only short games. In those, the search is the quicker from
/// about this many numbers on.
const MAX_WALKED_IN_SHORT_GAMES: u32 = 50;

/// Every game up to some M and T, and what to measure about them.
///
/// ```
/// use can_i_win::{Grid, Measure, Outcome, Rules, Solver};
///
/// let grid = Grid::new(Rules::default(), 12, None, &[Measure::Plies])?;
/// let table = grid.solve(&Solver::default())?;
/// assert_eq!(table.get(10, 11).map(|row| row.outcome), Some(Outcome::Loss));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "full", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "full",
    serde(into = "super::disk::StoredGrid", try_from = "super::disk::StoredGrid")
)]
pub struct Grid {
    pub(crate) rules: Rules,
    pub(crate) max_m: u32,
    pub(crate) max_t: u32,
    /// The measures to solve, each in a walk of its own. Any measure tells the outcome, so that is
    /// listed only when alone.
    measures: Vec<Measure>,
}

impl Grid {
    /// The games up to `max_m` and `max_t`, which defaults to 300, or to the largest pool's sum if
    /// that is more.
    ///
    /// # Errors
    ///
    /// If the largest pool or target is more than a table takes.
    pub fn new(
        rules: Rules,
        max_m: u32,
        max_t: Option<u32>,
        measures: &[Measure],
    ) -> Result<Self, SweepError> {
        if rules.has_unlimited_copies() {
            return Err(SweepError::Grid(
                "a table needs a count of copies; give one, or look up single games".to_owned(),
            ));
        }
        rules.check_size(max_m.into()).map_err(|error| SweepError::Grid(error.to_string()))?;
        let mut measures = measures.to_vec();
        measures.retain(|&measure| column_of(measure).is_some());
        measures.sort_unstable();
        measures.dedup();
        if measures.is_empty() {
            measures.push(Measure::Outcome);
        }
        match max_t.unwrap_or(rules.sum(max_m).max(DEFAULT_MAX_T)) {
            max_t if max_t > MAX_T => Err(SweepError::Grid(format!(
                "a table holds targets up to {MAX_T}, and not {max_t}; ask for a smaller one"
            ))),
            max_t => Ok(Self { rules, max_m, max_t, measures }),
        }
    }

    pub(crate) fn measures(&self) -> &[Measure] {
        &self.measures
    }

    pub(crate) fn cells(&self) -> u64 {
        u64::from(self.max_m) * u64::from(self.max_t + 1)
    }

    /// The largest M that goes to the walk. Larger pools go to the search. This is part of the
    /// format of checkpoints and shards.
    pub(super) fn walked_m(&self) -> u32 {
        let is_walkable = |&m: &u32| {
            self.measures.iter().all(|&it| Solver::check_pool(&self.rules.pool(m), it).is_ok())
        };
        match (1..=self.max_m).take_while(is_walkable).last().unwrap_or(0) {
            m if m == self.max_m => m,
            m => m.min(MAX_WALKED_IN_SHORT_GAMES / self.rules.copies()),
        }
    }

    /// An upper bound on how many values one measure has in the games up to `max_m`.
    pub(super) fn values_up_to(&self, max_m: u32) -> u64 {
        (1..=max_m).map(|m| u64::from(m + 1) * u64::from(self.last_target(m))).sum()
    }

    /// A game whose walk takes about the most memory, if any is walked. At slacks below the largest
    /// number, games get cheaper again.
    pub(super) fn hardest_walk(&self) -> Openings {
        let m = self.walked_m();
        let largest = self.rules.distinct(m).max().unwrap_or(0);
        let target = self.last_target(m).min(self.rules.sum(m) - largest);
        Openings::new(&self.rules, Vec::from_iter((target > 0).then_some((m, target))))
    }

    /// The table, from the values in each measure. `None` while any is unsolved.
    pub(super) fn assemble(&self, games: &Games, values: &SweepValues) -> Option<Table> {
        let values = values.iter().map(|values| values.iter().copied().collect());
        let values: Vec<Vec<Value>> = values.collect::<Option<_>>()?;
        let end = self.rules.end();
        let has_plies = self.measures.contains(&Measure::Plies);
        let mut rows = Vec::with_capacity(self.cells() as usize);
        for m in 1..=self.max_m {
            let chances =
                end.has_random_play().then(|| game::random_wins(&self.rules.pool(m), self.max_t));
            rows.extend((0..=self.max_t).map(|t| {
                let outcome = if t == 0 {
                    Outcome::decided(end.wins_without_a_pick())
                } else {
                    Outcome::Draw
                };
                Row {
                    random_win: chances.as_ref().map(|chances| chances[t as usize]),
                    plies: (has_plies && t == 0).then_some(0),
                    ..Row::new(&self.rules, m, t, outcome, Vec::new())
                }
            }));
        }
        for game in games.walked.games.iter().chain(&games.searched) {
            let (m, t, first) = (game.m, game.t, game.places.start);
            let board = game.board(&self.rules);
            let after_picks = board.picks().zip(&values[0][first + 1..]);
            let winning = after_picks.filter(|(_, after)| !after.wins()).map(|(pick, _)| pick);
            let outcome = Outcome::decided(values[0][first].wins());
            let row = &mut rows[(m - 1) as usize * (self.max_t + 1) as usize + t as usize];
            let solved = Row::new(&self.rules, m, t, outcome, winning.collect());
            *row = Row { random_win: row.random_win, ..solved };
            for values in &values {
                match values[first] {
                    Value::Outcome { .. } => {}
                    Value::Plies(plies) => row.plies = Some(plies.into()),
                    Value::Grundy(grundy) => row.grundy = Some(grundy.into()),
                }
            }
        }
        let chance = end.has_random_play().then_some(Column::RandomWin);
        let extras = chance.into_iter().chain(self.measures.iter().filter_map(|&it| column_of(it)));
        Some(Table::new(self.rules.clone(), extras.collect(), rows))
    }

    pub(super) fn last_target(&self, m: u32) -> u32 {
        self.max_t.min(self.rules.sum(m))
    }
}

/// The column that a measure adds to those of every table.
fn column_of(measure: Measure) -> Option<Column> {
    match measure {
        Measure::Outcome => None,
        Measure::Plies => Some(Column::Plies),
        Measure::Grundy => Some(Column::Grundy),
    }
}

/// The options of the sweep that makes this grid.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extras = self.measures.iter().filter(|&&measure| measure != Measure::Outcome);
        let extras: String = extras.map(|measure| format!(",{measure}")).collect();
        write!(f, "--max-m {} --max-t {} --measures outcome{extras}", self.max_m, self.max_t)?;
        self.rules.differences().iter().try_for_each(|difference| write!(f, " --{difference}"))
    }
}
