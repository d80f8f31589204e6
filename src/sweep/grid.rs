use std::fmt;

use super::{SweepError, run::Values};
use crate::{
    game::{self, MAX_T, Measure, Outcome, Rules, Value},
    solver::{Openings, Solver},
    table::{Column, Row, Table},
};

/// The target up to which LeetCode asks.
const DEFAULT_MAX_T: u32 = 300;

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
    pub(super) rules: Rules,
    pub(super) max_m: u32,
    pub(super) max_t: u32,
    /// One walk for each. Any measure tells the outcome, so that is walked only when alone.
    measures: Vec<Measure>,
}

impl Grid {
    /// `max_t` defaults to 300, or to the largest pool's sum where that is more.
    ///
    /// # Errors
    ///
    /// If the largest pool or target is more than the solver or a table takes.
    pub fn new(
        rules: Rules,
        max_m: u32,
        max_t: Option<u32>,
        measures: &[Measure],
    ) -> Result<Self, SweepError> {
        if rules.has_unlimited_copies() {
            return Err(SweepError::UnlimitedCopies);
        }
        rules.check_size(max_m.into()).map_err(SweepError::Size)?;
        let mut measures = measures.to_vec();
        measures.retain(|&measure| column_of(measure).is_some());
        measures.sort_unstable();
        measures.dedup();
        if measures.is_empty() {
            measures.push(Measure::Outcome);
        }
        let pool = rules.pool(max_m);
        measures
            .iter()
            .try_for_each(|&measure| Solver::check_pool(&pool, measure))
            .map_err(SweepError::Solve)?;
        match max_t.unwrap_or(rules.sum(max_m).max(DEFAULT_MAX_T)) {
            max_t if max_t > MAX_T => Err(SweepError::TargetTooLarge(max_t)),
            max_t => Ok(Self { rules, max_m, max_t, measures }),
        }
    }

    pub(super) fn measures(&self) -> &[Measure] {
        &self.measures
    }

    pub(crate) fn cells(&self) -> u64 {
        u64::from(self.max_m) * u64::from(self.max_t + 1)
    }

    /// At least as many as the probes of [`Grid::openings`].
    pub(super) fn probe_count(&self) -> u64 {
        (1..=self.max_m).map(|m| u64::from(m + 1) * u64::from(self.last_target(m))).sum()
    }

    /// The games that take solving.
    pub(super) fn openings(&self) -> Openings {
        let games = (1..=self.max_m).flat_map(|m| (1..=self.last_target(m)).map(move |t| (m, t)));
        Openings::new(&self.rules, games.collect())
    }

    /// A game that takes about the most memory, if any takes solving. At slacks below the largest
    /// number, games get cheaper again.
    pub(super) fn hardest_opening(&self) -> Openings {
        let largest = self.rules.pool(self.max_m).into_iter().max().unwrap_or(0);
        let target = self.last_target(self.max_m).min(self.rules.sum(self.max_m) - largest);
        let game = (self.max_m, target);
        Openings::new(&self.rules, Vec::from_iter((game.1 > 0).then_some(game)))
    }

    /// The table, from the values of the probes in each measure. `None` while any is unsolved.
    pub(super) fn assemble(&self, openings: &Openings, values: &Values) -> Option<Table> {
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
        for opening in values.iter().flat_map(|values| openings.read(values)) {
            let (m, t, outcome) = (opening.m, opening.t, Outcome::decided(opening.value.wins()));
            let row = &mut rows[(m - 1) as usize * (self.max_t + 1) as usize + t as usize];
            let Row { advantage, winning_moves, .. } =
                Row::new(&self.rules, m, t, outcome, opening.winning_moves);
            *row = Row { outcome, advantage, winning_moves, ..*row };
            match opening.value {
                Value::Outcome { .. } => {}
                Value::Plies(plies) => row.plies = Some(plies.into()),
                Value::Grundy(grundy) => row.grundy = Some(grundy.into()),
            }
        }
        let chance = end.has_random_play().then_some(Column::RandomWin);
        let extras = chance.into_iter().chain(self.measures.iter().filter_map(|&it| column_of(it)));
        Some(Table::new(self.rules.clone(), extras.collect(), rows))
    }

    fn last_target(&self, m: u32) -> u32 {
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
