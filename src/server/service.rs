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
    responses::Cached,
    solves::Solves,
};
use crate::{
    game::{Game, Position, Rules},
    lookup::{Answer, Ask, Oracle, Source},
    solver::{Measure, Solver},
    sweep::Grid,
    table::Table,
};

/// The grid that is served when none is given.
const DEFAULT_MAX_M: u32 = 20;

pub(crate) struct Service {
    pub(super) settings: Settings,
    oracle: Oracle,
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
        let oracle = Oracle::new(Solver::with_memory(2 * budget.kept), &rules)
            .with_grid(Some(table.clone()));
        let (parquet, ()) = rayon::join(|| table.to_parquet(), || oracle.precompute());

        let solves = Arc::new(Solves::new(&oracle, budget, settings)?);
        let tables = vec![
            TableInfo::of(if is_given { "given" } else { "default" }, &table),
            TableInfo::of("frontier", &frontier),
        ];
        let batch_room = Arc::new(Semaphore::new((budget.batches >> 10) as usize));
        Ok(Self {
            csv: Cached::file("text/csv; charset=utf-8", table.to_csv()),
            parquet: Cached::file("application/vnd.apache.parquet", parquet?),
            atlas: Atlas::new(if is_given {
                table
            } else {
                Arc::new(frontier.with_plies_of(&table))
            }),
            info: Info::new(&rules, tables, settings, oracle.kept_m(), playable_m(&solves, &rules)),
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

    /// The answer, if it takes no solving.
    pub(super) fn look_up(&self, position: &Position, ask: Ask) -> Option<Answer> {
        self.oracle
            .instant(position)
            .or_else(|| self.oracle.stored(position).filter(|_| ask == Ask::OUTCOME))
    }

    pub(super) async fn answer(&self, position: &Position, ask: Ask) -> Result<Answer, ApiError> {
        match self.look_up(position, ask) {
            Some(answer) => Ok(answer),
            None => self
                .solves
                .answer(position, ask)
                .await
                .or_else(|error| self.stored_in_place_of(error, position, ask)),
        }
    }

    /// A busy service still knows its tables.
    pub(super) fn stored_in_place_of(
        &self,
        error: ApiError,
        position: &Position,
        ask: Ask,
    ) -> Result<Answer, ApiError> {
        self.oracle.stored(position).filter(|_| ask != Ask::PLIES).ok_or(error)
    }

    /// Whether every position that can follow this one will get the value of every pick.
    pub(super) async fn can_play(&self, position: &Position) -> Result<bool, ApiError> {
        let (solves, here) = (self.solves.clone(), position.clone());
        if self.solves.lanes[0].run(move || solves.can_follow(&here)).await? {
            return Ok(true);
        }
        // A search that has finished here finishes later on too.
        match self.answer(position, Ask::CHEAP_PLIES).await {
            Err(ApiError::TooCostly(_)) => Ok(false),
            answer => Ok(matches!(answer?.source, Source::Search | Source::Rules)),
        }
    }
}

/// Games are dearest at a slack just above their largest number.
fn playable_m(solves: &Solves, rules: &Rules) -> u32 {
    let is_playable = |&m: &u32| {
        let dearest = |_| i64::from(rules.sum(m)) - rules.distinct(m).max().map_or(0, i64::from);
        let game = rules
            .check_size(m.into())
            .map(dearest)
            .and_then(|t| Game::with_rules(m, t, rules.clone()));
        game.is_ok_and(|game| solves.can_follow(&game.start()))
    };
    (1..).take_while(is_playable).last().unwrap_or(0)
}
