//! What the service knows.

use std::{collections::HashMap, sync::Arc};

use axum::http::HeaderValue;
use strum::VariantArray;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use super::{
    budget::{Budget, Settings},
    error::ApiError,
    info::{Info, TableInfo},
    metrics::Metrics,
    responses::Cached,
    solves::Solves,
};
use crate::{
    Grid, Measure, Oracle, Rules, Solver, Table, fronts::explorer::Explorer, lookup::Defaults,
    table::BuiltIn,
};

/// The grid that is served when none is given.
const DEFAULT_MAX_M: u32 = 20;

pub(crate) struct Service {
    pub(super) settings: Settings,
    pub(super) defaults: Defaults,
    pub(super) grid: Arc<Table>,
    pub(super) solves: Arc<Solves>,
    /// A permit for each kibibyte that the batches in flight may take.
    batch_memory: Arc<Semaphore>,
    /// All the permits, which are enough for any one batch.
    most_permits: usize,
    pub(super) explorer: Explorer,
    /// The large replies, by path, and the turn to make one more.
    files: (std::sync::RwLock<HashMap<String, Cached>>, Arc<Mutex<()>>),
    pub(super) info: Info,
    /// A hash of the version and the table.
    pub(super) edition: HeaderValue,
    pub(super) metrics: Metrics,
}

impl Service {
    /// Precomputes every position of the small games, and the default grid unless given a table.
    pub fn prepare(given: Option<Table>, settings: Settings) -> anyhow::Result<Self> {
        let budget = Budget::divide(settings.memory, given.as_ref().map_or(0, Table::bytes))?;
        let (given, solver) = (given.map(Arc::new), Solver::with_memory(settings.memory));
        let grid = match &given {
            Some(table) => table.clone(),
            None => Arc::new(
                Grid::new(Rules::default(), DEFAULT_MAX_M, None, &[Measure::Plies])?
                    .solve(&solver)?,
            ),
        };
        let rules = grid.rules().clone();
        let oracle = Oracle::keeping(budget.kept, solver.clone(), &rules);
        let oracle = oracle.with_table(given.clone()).map_err(anyhow::Error::msg)?;
        oracle.kept.solve_all(&solver);

        let solves = Arc::new(Solves::new(oracle.clone(), budget, settings)?);
        let own = TableInfo::of(if given.is_some() { "given" } else { "default" }, &grid);
        let built_in = BuiltIn::VARIANTS.iter().copied().map(TableInfo::built_in);
        let tables = [own].into_iter().chain(built_in).collect();
        let csv = given.as_deref().map(Table::to_csv).unwrap_or_default();
        let edition =
            xxhash_rust::xxh3::xxh3_64(&[env!("CARGO_PKG_VERSION").as_bytes(), &csv].concat());
        let explorer = Explorer::new(oracle.clone(), given);
        let playable_m = explorer.playable_m(&solves.limits());
        Ok(Self {
            info: Info::new(&rules, tables, settings, oracle.kept.max_m(), playable_m),
            metrics: Metrics::new(),
            batch_memory: Arc::new(Semaphore::new((budget.batches >> 10) as usize)),
            most_permits: (budget.batches >> 10) as usize,
            files: Default::default(),
            edition: edition.into(),
            settings,
            defaults: Defaults { rules, ..Defaults::default() },
            grid,
            solves,
            explorer,
        })
    }

    /// Some of the memory that the batches in flight share.
    pub(super) fn batch_memory(&self, bytes: usize) -> Result<OwnedSemaphorePermit, ApiError> {
        let permits = (bytes >> 10).min(self.most_permits) as u32;
        self.batch_memory.clone().try_acquire_many_owned(permits).map_err(|_| ApiError::Busy)
    }

    /// A file that is made when it is first asked for, apart from the threads that serve requests.
    pub(super) async fn file(
        self: Arc<Self>,
        path: &str,
        make: impl FnOnce(&Self) -> Result<Cached, ApiError> + Send + 'static,
    ) -> Result<Cached, ApiError> {
        if let Some(file) = self.made(path) {
            return Ok(file);
        }
        // One at a time, which bounds the memory of their making.
        let (turn, path) = (self.files.1.clone().lock_owned().await, path.to_owned());
        let make = move || {
            let file = self.made(&path).map_or_else(|| make(&self), Ok)?;
            self.files.0.write().map_err(|_| ApiError::Internal)?.insert(path, file.clone());
            drop(turn);
            Ok(file)
        };
        tokio::task::spawn_blocking(make).await.map_err(|_| ApiError::Internal)?
    }

    fn made(&self, path: &str) -> Option<Cached> {
        self.files.0.read().ok()?.get(path).cloned()
    }
}
