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
    Answer, Cancel, Cost, Game, Limits, Oracle, Plan, Position, SolveError, Want, game::comma_list,
};

/// The longest work in the quick lane and in the light one.
const LANE_TIMES: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(1)];
/// Every solve passes through the quick lane to be planned.
const MAX_QUEUED_TO_PLAN: usize = 16 * MAX_QUEUED;

/// The picks are in rising order, since their order makes no difference.
type Key = (Game, Vec<u32>, Want);
type Finished = Result<Answer, ApiError>;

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
    recent: HashMap<Key, Answer>,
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
            oracle: oracle.clone(),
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
        want: Want,
    ) -> Result<Answer, ApiError> {
        let mut key = (position.game().clone(), position.picked().to_vec(), want);
        key.1.sort_unstable();
        let as_asked = |answer| Answer { picked: position.picked().to_vec(), ..answer };
        let mut flight = {
            let mut state = self.state();
            if let Some(answer) = state.recent.get(&key) {
                self.counts.hits.inc();
                return Ok(as_asked(answer.clone()));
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
        finished.unwrap_or(Err(ApiError::Internal)).map(as_asked)
    }

    /// The most that a request may have.
    pub fn limits(&self) -> Limits<'static> {
        Limits::default().with_memory(self.lanes[2].bytes).with_time(self.timeout)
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
        if let Ok(answer) = &finished {
            self.remember(&mut state, key, answer);
        }
        sender.send_replace(Some(finished));
    }

    async fn solve(self: &Arc<Self>, position: Position, want: Want) -> Finished {
        let solves = self.clone();
        let plan = self.lanes[0].run(move || solves.oracle.plan(&position, want, &solves.limits()));
        let plan = plan.await?.map_err(|error| ApiError::unsolvable(&error, want))?;
        // Each stage waits only in the lane of its own cost, and most searches end in the first.
        let mut stages = plan.stages().peekable();
        while let Some(stage) = stages.next() {
            match self.follow(stage).await? {
                Err(SolveError::SearchGaveUp { .. }) if stages.peek().is_some() => {}
                result => return result.map_err(|error| ApiError::unsolvable(&error, want)),
            }
        }
        Err(ApiError::Internal)
    }

    async fn follow(self: &Arc<Self>, plan: Plan) -> Result<Result<Answer, SolveError>, ApiError> {
        let Cost { time, bytes } = plan.cost();
        let fits = |&at: &usize| time <= LANE_TIMES[at] && bytes <= self.lanes[at].bytes;
        let cheap_lane = (0..LANE_TIMES.len()).find(fits);
        let lane = &self.lanes[cheap_lane.unwrap_or(2)];
        let cancel = CancelOnDrop(Cancel::default());
        let (solves, switch, memory) = (self.clone(), cancel.0.clone(), lane.bytes);
        let job = move || {
            let started = Instant::now();
            let limits = solves.limits().with_memory(memory).cancelled_by(switch);
            let result = solves.oracle.follow(&plan, &limits);
            if cheap_lane.is_none() {
                let game = plan.position().game();
                let picked = comma_list(plan.position().picked());
                let end = result
                    .as_ref()
                    .map_or_else(ToString::to_string, |it| it.source.name().to_owned());
                tracing::info!(m = game.m(), t = game.t(), picked, end, time = ?started.elapsed(), memory = %ByteSize(bytes), "costly solve");
            }
            result
        };
        lane.run(job).await
    }

    fn remember(&self, state: &mut State, key: Key, answer: &Answer) {
        const ENTRY_BYTES: usize = 512;
        let line = answer.line.as_deref().unwrap_or_default();
        let lists = size_of_val(&answer.moves[..])
            + size_of_val(&answer.winning_moves[..])
            + size_of_val(line)
            + 3 * size_of_val(&answer.picked[..]);
        let bytes = (ENTRY_BYTES + lists) as i64;
        let gauge = &self.counts.recent_bytes;
        state.recent.insert(key.clone(), answer.clone());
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
