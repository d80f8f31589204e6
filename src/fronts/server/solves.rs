//! Solves on request: shared by identical requests, remembered for a while, and stopped when unwanted.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use futures_util::future::{BoxFuture, FutureExt, WeakShared};
use prometheus_client::metrics::counter::Counter;
use quick_cache::{Weighter, sync::Cache};

use super::{
    budget::{Budget, Settings},
    error::ApiError,
    queue::{MAX_QUEUED, Queue},
};
use crate::{
    game::{Game, Position, comma_list},
    limits::{Cancel, Cost, Limits, SolveError},
    lookup::{Answer, Form, Oracle, Plan, Want},
};

/// The longest work in the quick queue and in the light one.
const QUEUE_TIMES: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(1)];
/// Work that overruns its queue's time by this factor starts again in the last queue.
const OVERRUN: u32 = 10;
/// The quick queue empties fast, so more solves may wait in it.
const MAX_QUEUED_QUICK: usize = 16 * MAX_QUEUED;
const USUAL_ANSWER_BYTES: u64 = 1 << 10;

/// Equal keys have equal answers. The picks are sorted, since their order makes no difference.
type QuestionKey = (Game, Vec<u32>, Want);
type SolveResult = Result<Answer, ApiError>;

pub(super) struct Solves {
    pub oracle: Oracle,
    /// The queues of solves, from that of the cheapest work to that of the dearest.
    pub queues: [Queue; 3],
    pub timeout: Duration,
    /// The solves that are running. Only its requests keep a solve alive, so it ends with the last
    /// of them.
    in_flight: Mutex<HashMap<QuestionKey, WeakShared<BoxFuture<'static, SolveResult>>>>,
    pub recent: Cache<QuestionKey, Answer, ByBytes>,
    pub counts: SolveCounters,
}

/// Some solving that needs a queue.
pub(super) struct QueuedWork {
    /// The name under which the log shows the work.
    pub what: String,
    pub cost: Cost,
    /// How long it may take, from when it gets its turn.
    pub time: Duration,
    /// Whether it waits for its turn however long that takes.
    pub is_patient: bool,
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

impl Weighter<QuestionKey, Answer> for ByBytes {
    fn weight(&self, _: &QuestionKey, answer: &Answer) -> u64 {
        answer.bytes() as u64
    }
}

/// Stops a solve that is dropped before its end, and counts it.
#[derive(Default)]
pub(super) struct StopIfDropped(pub Cancel, Option<Counter>);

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
        let queues = [
            Queue::new("quick", budget.quick, settings.threads, MAX_QUEUED_QUICK)?,
            Queue::new("light", budget.light, settings.threads, MAX_QUEUED)?,
            Queue::new("heavy", budget.heavy, settings.threads, MAX_QUEUED)?,
        ];
        let answers = (budget.recent / USUAL_ANSWER_BYTES) as usize;
        Ok(Self {
            oracle,
            queues,
            timeout: settings.solve_timeout,
            in_flight: Mutex::default(),
            recent: Cache::with_weighter(answers, budget.recent, ByBytes),
            counts: SolveCounters::default(),
        })
    }

    /// The most that a request may have.
    pub fn limits(&self) -> Limits<'static> {
        Limits::default().with_memory(self.queues[2].bytes).with_time(self.timeout)
    }

    pub async fn answer(self: &Arc<Self>, position: &Position, want: Want) -> SolveResult {
        let unsolvable = |error| ApiError::unsolvable(&error, want);
        let plan =
            self.oracle.plan(position, want, Form::Whole, &self.limits()).map_err(unsolvable)?;
        if plan.is_free() {
            return self.oracle.follow(position, &plan, &Limits::default()).map_err(unsolvable);
        }
        let mut key = (position.game().clone(), position.picked().to_vec(), want);
        key.1.sort_unstable();
        let answer = match self.recent.get(&key) {
            Some(answer) => {
                self.counts.hits.inc();
                answer
            }
            None => self.join(key, position, plan).await?,
        };
        Ok(Answer { picked: position.picked().to_vec(), ..answer })
    }

    /// The solve of this question that is in flight, or else a new one.
    fn join(
        self: &Arc<Self>,
        key: QuestionKey,
        position: &Position,
        plan: Plan,
    ) -> impl Future<Output = SolveResult> {
        let mut in_flight = self.in_flight.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(solve) = in_flight.get(&key).and_then(WeakShared::upgrade) {
            self.counts.shared.inc();
            return solve;
        }
        let solve = self.clone().solve(key.clone(), position.clone(), plan).boxed().shared();
        in_flight.retain(|_, other| other.upgrade().is_some());
        in_flight.extend(solve.downgrade().map(|solve| (key, solve)));
        solve
    }

    async fn solve(
        self: Arc<Self>,
        key: QuestionKey,
        position: Position,
        plan: Plan,
    ) -> SolveResult {
        let (game, picked) = (position.game(), comma_list(position.picked()));
        let what = format!("m={} t={} picked={picked}", game.m(), game.t());
        let (oracle, cost) = (self.oracle.clone(), plan.cost());
        let job = move |limits: &Limits| {
            let answer = oracle.follow(&position, &plan, limits);
            (answer.as_ref().err().cloned(), answer)
        };
        let (answer, _) =
            self.run(QueuedWork { what, cost, time: self.timeout, is_patient: false }, job).await?;
        let answer = answer.map_err(|error| ApiError::unsolvable(&error, key.2))?;
        self.recent.insert(key, answer.clone());
        Ok(answer)
    }

    /// Runs a job in the queue of its cost, and also tells how long it took. The job gives its first
    /// failure beside its result. If it outgrows a cheap queue, it starts again in that of costly work.
    pub async fn run<T: Send + 'static>(
        &self,
        QueuedWork { what, cost, time, is_patient }: QueuedWork,
        job: impl Fn(&Limits) -> (Option<SolveError>, T) + Send + Sync + 'static,
    ) -> Result<(T, Duration), ApiError> {
        self.counts.started.inc();
        let mut stop = StopIfDropped(Cancel::default(), Some(self.counts.abandoned.clone()));
        let (job, [cheap @ .., costly]) = (Arc::new(job), &self.queues);
        let run = |queue: &'_ Queue, time| {
            let (job, memory, cancel) = (job.clone(), queue.bytes, stop.0.clone());
            move || {
                let limits =
                    Limits::default().with_memory(memory).with_time(time).cancelled_by(cancel);
                let started = Instant::now();
                (job(&limits), started.elapsed())
            }
        };
        let finished = async {
            let mut queues = cheap.iter().zip(QUEUE_TIMES);
            if let Some((queue, most)) =
                queues.find(|&(queue, time)| cost.is_within(Cost { time, bytes: queue.bytes }))
            {
                let ((failure, done), time) =
                    queue.run(is_patient, run(queue, time.min(OVERRUN * most))).await?;
                if !failure.is_some_and(|failure| failure.is_too_costly()) {
                    return Ok((done, time));
                }
            }
            let ((failure, done), time) = costly.run(is_patient, run(costly, time)).await?;
            let (failure, memory) = (failure.map(|it| it.to_string()), ByteSize(cost.bytes));
            tracing::info!(%what, failure, ?time, %memory, "costly solve");
            Ok((done, time))
        };
        let finished = finished.await;
        stop.1 = None;
        finished
    }
}
