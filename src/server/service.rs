//! What the service knows.

use std::sync::Arc;

use anyhow::anyhow;
use tokio::sync::Semaphore;

use super::{
    atlas::Atlas,
    budget::{Budget, Settings},
    error::ApiError,
    info::{Info, TableInfo},
    metrics::Metrics,
    responses::{CSV, Cached, PARQUET},
    solves::Solves,
};
use crate::{Answer, Extras, Grid, Measure, Oracle, Position, Rules, Solver, Table, Want};

/// The grid that is served when none is given.
const DEFAULT_MAX_M: u32 = 20;

pub(crate) struct Service {
    pub(super) settings: Settings,
    pub(super) oracle: Oracle,
    rules: Rules,
    pub(super) solves: Arc<Solves>,
    /// A permit for each kibibyte.
    pub(super) batch_room: Arc<Semaphore>,
    pub(super) csv: Cached,
    pub(super) parquet: Cached,
    pub(super) atlas: Atlas,
    pub(super) info: Info,
    pub(super) metrics: Metrics,
}

impl Service {
    /// Precomputes every position of the small games, and the default grid unless given a table.
    pub fn prepare(given: Option<Table>, settings: Settings) -> anyhow::Result<Self> {
        let budget = Budget::divide(settings.memory, given.as_ref().map_or(0, Table::bytes))
            .map_err(|it| anyhow!(it))?;
        let (is_given, frontier) = (given.is_some(), Table::frontier());
        let table = Arc::new(match given {
            Some(table) => table,
            None => Grid::new(Rules::default(), DEFAULT_MAX_M, None, &[Measure::Plies])?
                .solve(&Solver::with_memory(settings.memory))?,
        });
        let rules = table.rules().clone();
        let oracle =
            Oracle::new(Solver::with_memory(2 * budget.kept), &rules).with_table(table.clone());
        let (parquet, ()) = rayon::join(|| table.to_parquet(), || oracle.precompute());

        let solves = Arc::new(Solves::new(&oracle, budget, settings)?);
        let tables = vec![
            TableInfo::of(if is_given { "given" } else { "default" }, &table),
            TableInfo::of("frontier", &frontier),
        ];
        let batch_room = Arc::new(Semaphore::new((budget.batches >> 10) as usize));
        Ok(Self {
            csv: Cached::file(CSV, table.to_csv()),
            parquet: Cached::file(PARQUET, parquet?),
            atlas: Atlas::new(if is_given {
                table
            } else {
                Arc::new(frontier.with_plies_of(&table))
            }),
            info: Info::new(
                &rules,
                tables,
                settings,
                oracle.kept_m(),
                oracle.playable_m(&rules, &solves.limits()),
            ),
            metrics: Metrics::new(&solves, settings.memory),
            settings,
            oracle,
            rules,
            solves,
            batch_room,
        })
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) async fn answer(&self, position: &Position, want: Want) -> Result<Answer, ApiError> {
        match self.oracle.at_once(position, want) {
            Some(answer) => Ok(answer),
            None => self
                .solves
                .answer(position, want)
                .await
                .or_else(|error| self.without_solving(position, want).ok_or(error)),
        }
    }

    /// A busy service still knows its tables.
    pub(super) fn without_solving(&self, position: &Position, want: Want) -> Option<Answer> {
        self.oracle.at_once(position, want.with(Extras::Free))
    }

    pub(super) async fn can_play(&self, position: Position) -> Result<bool, ApiError> {
        let answer = match self.answer(&position, Want::default()).await {
            Err(ApiError::TooCostly(_)) => return Ok(false),
            answer => answer?,
        };
        let (oracle, solves) = (self.oracle.clone(), self.solves.clone());
        self.solves.lanes[0]
            .run(move || oracle.can_finish(&position, &answer, &solves.limits()))
            .await
    }
}
