//! What the service knows, and how much work it takes on.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::Semaphore;

use super::{
    error::ApiError,
    requests::{self, Question},
    responses::{BatchItem, Cached},
};
use crate::{
    game::{Position, Rules},
    lookup::{self, Answer, Oracle},
    solver::{Measure, Solver},
    sweep::Grid,
    table::Table,
};

/// What a request may solve. The memory bounds the time too: this is any position with up to 27
/// numbers left, and the shortest and longest games of larger pools.
const SOLVE_BYTES: u64 = 40 << 20;
const BATCH_SOLVING_TIME: Duration = Duration::from_secs(5);
/// Holds a full batch of games with up to 50 numbers. An answer grows with its pool.
const MAX_REPLY_BYTES: usize = 48 << 20;
const QUEUE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_QUEUED: usize = 64;

pub(crate) struct Service {
    oracle: Oracle,
    table: Table,
    pub(super) csv: Cached,
    pub(super) parquet: Cached,
    pub(super) solves: Gate,
    /// Apart from `solves`, so that neither kind of request can starve the other.
    pub(super) batches: Gate,
}

impl Service {
    /// Precomputes every position of the small games, and the default grid unless given a table.
    pub fn prepare(table: Option<Table>) -> anyhow::Result<Self> {
        let rules = table.as_ref().map(|table| table.rules().clone()).unwrap_or_default();
        let oracle = Oracle::new(Solver::with_memory(SOLVE_BYTES), &rules);
        let table = match table {
            Some(table) => table,
            None => Grid::new(rules, oracle.max_kept_m(), None, &[Measure::Plies])?
                .solve(&Solver::default())?,
        };
        let (parquet, ()) = rayon::join(|| table.to_parquet(), || oracle.precompute());
        Ok(Self {
            csv: Cached::file("text/csv; charset=utf-8", table.to_csv()),
            parquet: Cached::file("application/vnd.apache.parquet", parquet?),
            oracle,
            table,
            solves: Gate::new(1),
            batches: Gate::new(2),
        })
    }

    pub(super) fn rules(&self) -> &Rules {
        self.table.rules()
    }

    /// The answer, if it takes no solving.
    pub(super) fn look_up(&self, position: &Position) -> Option<Answer> {
        if self.oracle.is_quick(position) {
            return self.oracle.answer(position).ok();
        }
        position.picked().is_empty().then(|| lookup::look_up(&self.table, position.game()).ok())?
    }

    pub(super) fn solve(&self, position: &Position) -> Result<Answer, ApiError> {
        Ok(self.oracle.answer(position)?)
    }

    /// A JSON array with an item for each of the body's.
    pub(super) fn answer_batch(&self, body: &[u8]) -> Result<Vec<u8>, ApiError> {
        let deadline = Instant::now() + BATCH_SOLVING_TIME;
        let answer = |item| {
            let position = Question::from_json(item)?.position(self.rules())?;
            match self.look_up(&position) {
                Some(answer) => Ok(answer),
                None if Instant::now() < deadline => self.solve(&position),
                None => Err(ApiError::BatchTimeUsed),
            }
        };
        let mut reply = vec![b'['];
        for (index, item) in requests::batch_items(body)?.into_iter().enumerate() {
            reply.extend((index > 0).then_some(b','));
            let item = answer(item)
                .map_or_else(|error| BatchItem::Failure(error.into()), BatchItem::Answer);
            serde_json::to_writer(&mut reply, &item).map_err(|_| ApiError::Internal)?;
            if reply.len() > MAX_REPLY_BYTES {
                let limit = MAX_REPLY_BYTES >> 20;
                return Err(ApiError::TooLarge(format!(
                    "the answers come to more than the limit of {limit} MiB"
                )));
            }
        }
        reply.push(b']');
        Ok(reply)
    }
}

/// Runs a few blocking jobs at a time, off the request threads, and turns away a long queue.
pub(super) struct Gate {
    running: Arc<Semaphore>,
    queue: Semaphore,
}

impl Gate {
    fn new(at_once: usize) -> Self {
        Self { running: Arc::new(Semaphore::new(at_once)), queue: Semaphore::new(MAX_QUEUED) }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let _place = self.queue.try_acquire().map_err(|_| ApiError::Busy)?;
        let turn = tokio::time::timeout(QUEUE_TIMEOUT, self.running.clone().acquire_owned());
        let turn = turn.await.map_err(|_| ApiError::Busy)?;
        // The job holds its turn, since it runs on even if the client hangs up.
        let finished = tokio::task::spawn_blocking(move || (job(), turn).0);
        finished.await.map_err(|_| ApiError::Internal)?
    }
}
