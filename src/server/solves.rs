//! Solves on request: shared by identical requests, remembered for a while, and stopped when unwanted.

use std::{
    collections::HashMap,
    future::ready,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use futures_util::future::{BoxFuture, FutureExt, WeakShared};
use prometheus_client::metrics::counter::Counter;
use quick_cache::{Weighter, sync::Cache};

use super::{
    budget::{Budget, Settings},
    error::ApiError,
    lane::{Lane, MAX_QUEUED},
};
use crate::{
    game::{Game, Position, comma_list},
    limits::{Cancel, Cost, Limits},
    lookup::{Answer, Form, Oracle, Plan, Step, Want},
};

/// The longest work in the quick lane and in the light one.
const LANE_TIMES: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(1)];
/// The quick lane empties fast, so it takes a longer queue.
const MAX_QUEUED_QUICK: usize = 16 * MAX_QUEUED;
const USUAL_ANSWER_BYTES: u64 = 1 << 10;

/// What tells questions apart. The picks are sorted, since their order makes no difference.
type Key = (Game, Vec<u32>, Want);
type Finished = Result<Answer, ApiError>;

pub(super) struct Solves {
    pub oracle: Oracle,
    /// The queues of solves, from that of the cheapest work to that of the dearest.
    pub lanes: [Lane; 3],
    timeout: Duration,
    /// The solves that are running. Only its requests keep a solve alive, so it ends with the last
    /// of them.
    in_flight: Mutex<HashMap<Key, WeakShared<BoxFuture<'static, Finished>>>>,
    pub recent: Cache<Key, Answer, ByBytes>,
    pub counts: SolveCounters,
}

#[derive(Default)]
pub(super) struct SolveCounters {
    pub hits: Counter,
    pub shared: Counter,
    pub started: Counter,
    pub abandoned: Counter,
}

#[derive(Clone)]
pub(super) struct ByBytes;

impl Weighter<Key, Answer> for ByBytes {
    fn weight(&self, _: &Key, answer: &Answer) -> u64 {
        answer.bytes() as u64
    }
}

/// Stops a solve that is dropped before its end, and counts it.
struct StopIfDropped(Cancel, Option<Counter>);

impl Drop for StopIfDropped {
    fn drop(&mut self) {
        self.0.cancel();
        self.1.as_ref().map(Counter::inc);
    }
}

impl Solves {
    pub fn new(
        oracle: Oracle,
        budget: Budget,
        settings: Settings,
    ) -> Result<Self, rayon::ThreadPoolBuildError> {
        let lanes = [
            Lane::new("quick", budget.quick, settings.threads, MAX_QUEUED_QUICK)?,
            Lane::new("light", budget.light, settings.threads, MAX_QUEUED)?,
            Lane::new("heavy", budget.heavy, settings.threads, MAX_QUEUED)?,
        ];
        let answers = (budget.recent / USUAL_ANSWER_BYTES) as usize;
        Ok(Self {
            oracle,
            lanes,
            timeout: settings.solve_timeout,
            in_flight: Mutex::default(),
            recent: Cache::with_weighter(answers, budget.recent, ByBytes),
            counts: SolveCounters::default(),
        })
    }

    /// The most that a request may have.
    pub fn limits(&self) -> Limits<'static> {
        Limits::default().with_memory(self.lanes[2].bytes).with_time(self.timeout)
    }

    /// Answers a question. Unless `may_solve`, it uses only what is already in memory.
    pub async fn answer(
        self: &Arc<Self>,
        position: &Position,
        want: Want,
        may_solve: bool,
    ) -> Finished {
        let plan = self.oracle.plan(position, want, Form::Whole, &self.limits());
        let plan = plan.map_err(|error| ApiError::unsolvable(&error, want))?;
        let from_memory =
            |step| ready(self.read(position, want, step).unwrap_or(Err(ApiError::BatchTimeUsed)));
        if plan.cost() == Cost::default() {
            return plan.follow(from_memory, ApiError::is_too_costly).await;
        }
        let mut key = (position.game().clone(), position.picked().to_vec(), want);
        key.1.sort_unstable();
        let answer = match self.recent.get(&key) {
            Some(answer) => {
                self.counts.hits.inc();
                answer
            }
            None if may_solve => self.join(key, position, plan).await?,
            None => plan.follow(from_memory, ApiError::is_too_costly).await?,
        };
        Ok(Answer { picked: position.picked().to_vec(), ..answer })
    }

    /// The solve of this question that is in flight, or else a new one.
    fn join(
        self: &Arc<Self>,
        key: Key,
        position: &Position,
        plan: Plan,
    ) -> impl Future<Output = Finished> {
        let mut in_flight = self.in_flight.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(solve) = in_flight.get(&key).and_then(WeakShared::upgrade) {
            self.counts.shared.inc();
            return solve;
        }
        self.counts.started.inc();
        let solve = self.clone().solve(key.clone(), position.clone(), plan).boxed().shared();
        in_flight.retain(|_, other| other.upgrade().is_some());
        in_flight.extend(solve.downgrade().map(|solve| (key, solve)));
        solve
    }

    async fn solve(self: Arc<Self>, key: Key, position: Position, plan: Plan) -> Finished {
        let mut stop = StopIfDropped(Cancel::default(), Some(self.counts.abandoned.clone()));
        // The time limit is for all the steps together, from when the first gets its turn.
        let timed = Arc::new(OnceLock::new());
        let run = async |step: Step| {
            if let Some(answer) = self.read(&position, key.2, step) {
                return answer;
            }
            let fits = |&at: &usize| {
                step.cost.is_within(Cost { time: LANE_TIMES[at], bytes: self.lanes[at].bytes })
            };
            let cheap_lane = (0..LANE_TIMES.len()).find(fits);
            let lane = &self.lanes[cheap_lane.unwrap_or(LANE_TIMES.len())];
            let (solves, position, memory) = (self.clone(), position.clone(), lane.bytes);
            let (switch, timed) = (stop.0.clone(), timed.clone());
            let job = move || {
                let started = Instant::now();
                let cancel = timed.get_or_init(|| switch.or_after(solves.timeout)).clone();
                let limits = Limits::default().with_memory(memory).cancelled_by(cancel);
                let answer = solves.oracle.take(&position, step, &limits);
                if cheap_lane.is_none() {
                    let (game, picked) = (position.game(), comma_list(position.picked()));
                    let failure = answer.as_ref().err().map(ToString::to_string);
                    let (time, memory) = (started.elapsed(), ByteSize(step.cost.bytes));
                    tracing::info!(m = game.m(), t = game.t(), picked, failure, ?time, %memory, "costly solve");
                }
                answer
            };
            let answer = lane.run(job).await?.map_err(|it| ApiError::unsolvable(&it, key.2))?;
            self.recent.insert(key.clone(), answer.clone());
            Ok(answer)
        };
        let finished = plan.follow(run, ApiError::is_too_costly).await;
        stop.1 = None;
        finished
    }

    /// Takes a step that needs no solving, and so no lane.
    fn read(&self, position: &Position, want: Want, step: Step) -> Option<Finished> {
        let answer =
            step.is_free().then(|| self.oracle.take(position, step, &Limits::default()))?;
        Some(answer.map_err(|error| ApiError::unsolvable(&error, want)))
    }
}
