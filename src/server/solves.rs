//! Solves on request: shared by identical requests, remembered for a while, and stopped when unwanted.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use prometheus_client::metrics::{counter::Counter, gauge::Gauge};
use tokio::sync::watch;

use super::{
    budget::{Budget, Settings},
    error::ApiError,
    lane::{Lane, MAX_QUEUED},
};
use crate::{
    game::{Game, Position, comma_list},
    limits::{Cancel, Cost},
    lookup::{Answer, Ask, Evaluation, Oracle, Route},
};

/// The longest work in the quick lane and in the light one.
const LANE_TIMES: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(1)];
/// Every solve passes through the quick lane to be planned.
const MAX_QUEUED_TO_PLAN: usize = 16 * MAX_QUEUED;

/// The picks are sorted, since their order makes no difference.
type Key = (Game, Vec<u32>, Ask);
type Finished = Result<Evaluation, ApiError>;

pub(super) struct Solves {
    oracle: Oracle,
    /// From the cheapest work to the dearest.
    pub lanes: [Lane; 3],
    timeout: Duration,
    recent_room: u64,
    state: Mutex<State>,
    pub counts: Counts,
}

#[derive(Default)]
pub(super) struct Counts {
    pub hits: Counter,
    pub shared: Counter,
    pub started: Counter,
    pub abandoned: Counter,
    pub recent_bytes: Gauge,
}

#[derive(Default)]
struct State {
    in_flight: HashMap<Key, watch::Sender<Option<Finished>>>,
    recent: HashMap<Key, Evaluation>,
    /// Oldest first, each with its size.
    ages: VecDeque<(Key, i64)>,
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Solves {
    pub fn new(
        oracle: &Oracle,
        budget: Budget,
        settings: Settings,
    ) -> Result<Self, rayon::ThreadPoolBuildError> {
        let lanes = [
            Lane::new("quick", budget.quick, settings.threads, MAX_QUEUED_TO_PLAN)?,
            Lane::new("light", budget.light, settings.threads, MAX_QUEUED)?,
            Lane::new("heavy", budget.heavy, settings.threads, MAX_QUEUED)?,
        ];
        Ok(Self {
            oracle: oracle.limited(budget.heavy, Cancel::default()),
            lanes,
            timeout: settings.solve_timeout,
            recent_room: budget.recent,
            state: Mutex::default(),
            counts: Counts::default(),
        })
    }

    pub async fn answer(
        self: &Arc<Self>,
        position: &Position,
        ask: Ask,
    ) -> Result<Answer, ApiError> {
        let mut key = (position.game().clone(), position.picked().to_vec(), ask);
        key.1.sort_unstable();
        let mut flight = {
            let mut state = self.state();
            if let Some(evaluation) = state.recent.get(&key) {
                self.counts.hits.inc();
                return Ok(Answer::new(position, evaluation.clone()));
            }
            let mut count = &self.counts.shared;
            let sender = state.in_flight.entry(key.clone()).or_insert_with(|| {
                let sender = watch::Sender::new(None);
                count = &self.counts.started;
                tokio::spawn(self.clone().fly(key, position.clone(), sender.clone()));
                sender
            });
            count.inc();
            sender.subscribe()
        };
        let finished = flight.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        Ok(Answer::new(position, finished.unwrap_or(Err(ApiError::Internal))?))
    }

    /// Whether every pick leaves a game that can be solved to its end. The smallest leaves the most.
    pub fn can_follow(&self, position: &Position) -> bool {
        let mut after = position.clone();
        let Some(&smallest) = position.legal_picks().first() else { return true };
        after.play(smallest).is_ok() && self.oracle.can_solve(&after, self.timeout)
    }

    /// Refuses what would pass the memory or the time that a request may have.
    fn route(&self, position: &Position, ask: Ask) -> Result<Route, ApiError> {
        let route = self.oracle.route(position, ask.within(self.timeout));
        route.map_err(|error| ApiError::unsolvable(&error, ask))
    }

    async fn fly(
        self: Arc<Self>,
        key: Key,
        position: Position,
        sender: watch::Sender<Option<Finished>>,
    ) {
        let mut work = std::pin::pin!(self.solve(position, key.2));
        let finished = loop {
            tokio::select! {
                finished = &mut work => break finished,
                () = sender.closed() => {
                    // Requests join under this lock, so none can slip in after the count.
                    let mut state = self.state();
                    if sender.receiver_count() == 0 {
                        self.counts.abandoned.inc();
                        return drop(state.in_flight.remove(&key));
                    }
                }
            }
        };
        let mut state = self.state();
        state.in_flight.remove(&key);
        if let Ok(evaluation) = &finished {
            self.remember(&mut state, key, evaluation);
        }
        sender.send_replace(Some(finished));
    }

    async fn solve(self: &Arc<Self>, position: Position, ask: Ask) -> Finished {
        let (solves, asked) = (self.clone(), position.clone());
        let route = self.lanes[0].run(move || solves.route(&asked, ask)).await??;
        let (Cost { time, bytes }, cancel) = (route.cost(), CancelOnDrop(Cancel::default()));
        let cheap = self
            .lanes
            .iter()
            .zip(LANE_TIMES)
            .find(|&(lane, most)| time <= most && bytes <= lane.bytes);
        let (lane, is_costly) = cheap.map_or((&self.lanes[2], true), |(lane, _)| (lane, false));
        let oracle = self.oracle.limited(lane.bytes, cancel.0.clone());
        let job = move || {
            let (started, result) = (Instant::now(), oracle.evaluate(&position, &route, &|_| ()));
            if is_costly {
                let (m, t, picked) =
                    (position.game().m(), position.game().t(), comma_list(position.picked()));
                let end = result
                    .as_ref()
                    .map_or_else(ToString::to_string, |it| it.source.name().to_owned());
                tracing::info!(m, t, picked, end, time = ?started.elapsed(), memory = %ByteSize(bytes), "costly solve");
            }
            result
        };
        let finished = tokio::time::timeout(self.timeout, lane.start(job).await?).await;
        let result = finished.map_err(|_| ApiError::too_slow())?.map_err(|_| ApiError::Internal)?;
        result.map_err(|error| ApiError::unsolvable(&error, ask))
    }

    fn remember(&self, state: &mut State, key: Key, evaluation: &Evaluation) {
        const ENTRY_BYTES: usize = 512;
        let line = evaluation.line.as_deref().unwrap_or_default();
        let lists =
            size_of_val(&evaluation.moves[..]) + size_of_val(line) + 2 * size_of_val(&key.1[..]);
        let (bytes, gauge) = ((ENTRY_BYTES + lists) as i64, &self.counts.recent_bytes);
        state.recent.insert(key.clone(), evaluation.clone());
        state.ages.push_back((key, bytes));
        gauge.inc_by(bytes);
        while let Some((oldest, bytes)) =
            state.ages.pop_front_if(|_| gauge.get() as u64 > self.recent_room)
        {
            state.recent.remove(&oldest);
            gauge.dec_by(bytes);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
