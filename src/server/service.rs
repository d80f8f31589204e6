//! What the service knows.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::anyhow;
use axum::http::HeaderValue;
use tokio::sync::Semaphore;

use super::{
    budget::{Budget, Settings},
    error::ApiError,
    info::{Info, TableInfo},
    metrics::Metrics,
    responses::{CSV, Cached, PARQUET},
    solves::Solves,
};
use crate::{
    Grid, Measure, Oracle, Rules, Solver, Table,
    explorer::{Atlas, playable_m},
};

/// The grid that is served when none is given.
const DEFAULT_MAX_M: u32 = 20;

pub(crate) struct Service {
    pub(super) settings: Settings,
    rules: Rules,
    pub(super) solves: Arc<Solves>,
    /// A permit for each kibibyte.
    pub(super) batch_room: Arc<Semaphore>,
    pub(super) csv: Cached,
    pub(super) parquet: Cached,
    pub(super) atlas: Atlas,
    /// The large replies that few clients want, by name.
    made: Mutex<HashMap<String, Cached>>,
    pub(super) info: Info,
    /// A hash of the version and the table.
    pub(super) edition: HeaderValue,
    pub(super) metrics: Metrics,
}

impl Service {
    /// Precomputes every position of the small games, and the default grid unless given a table.
    pub fn prepare(given: Option<Table>, settings: Settings) -> anyhow::Result<Self> {
        let budget = Budget::divide(settings.memory, given.as_ref().map_or(0, Table::bytes))
            .map_err(|it| anyhow!(it))?;
        let is_given = given.is_some();
        let table = Arc::new(match given {
            Some(table) => table,
            None => Grid::new(Rules::default(), DEFAULT_MAX_M, None, &[Measure::Plies])?
                .solve(&Solver::with_memory(settings.memory))?,
        });
        let rules = table.rules().clone();
        let oracle = Oracle::keeping(budget.kept, Solver::with_memory(settings.memory), &rules);
        let oracle =
            oracle.with_table(is_given.then(|| table.clone())).map_err(anyhow::Error::msg)?;
        let (parquet, ()) = rayon::join(
            || table.to_parquet(),
            || oracle.kept.solve_all(&Solver::with_memory(budget.kept)),
        );

        let solves = Arc::new(Solves::new(oracle.clone(), budget, settings)?);
        let tables = vec![
            TableInfo::of(if is_given { "given" } else { "default" }, &table),
            TableInfo::of("frontier", &Table::frontier()),
        ];
        let batch_room = Arc::new(Semaphore::new((budget.batches >> 10) as usize));
        let csv = table.to_csv();
        let edition = [env!("CARGO_PKG_VERSION").as_bytes(), &[is_given.into()], &csv].concat();
        Ok(Self {
            edition: xxhash_rust::xxh3::xxh3_64(&edition).into(),
            csv: Cached::file(CSV, csv),
            parquet: Cached::file(PARQUET, parquet?),
            atlas: if is_given { Atlas::new(table) } else { Atlas::frontier(&table) },
            made: Mutex::default(),
            info: Info::new(
                &rules,
                tables,
                settings,
                oracle.kept.max_m(),
                playable_m(&oracle, &rules, &solves.limits()),
            ),
            metrics: Metrics::new(&solves, settings.memory),
            settings,
            rules,
            solves,
            batch_room,
        })
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// A reply that is made when it is first asked for, apart from the threads that serve requests.
    pub(super) async fn made_once(
        self: Arc<Self>,
        name: String,
        make: impl FnOnce(&Self) -> Result<Cached, ApiError> + Send + 'static,
    ) -> Result<Cached, ApiError> {
        let find = move || {
            // Holding the lock makes one at a time, which bounds their memory.
            let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
            if !made.contains_key(&name) {
                made.insert(name.clone(), make(&self)?);
            }
            Ok(made[&name].clone())
        };
        tokio::task::spawn_blocking(find).await.map_err(|_| ApiError::Internal)?
    }
}
