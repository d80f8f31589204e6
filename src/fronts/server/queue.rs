//! One queue of solves, with threads of its own, so that it never waits for another.

use std::{sync::Arc, time::Duration};

use tokio::sync::{Semaphore, oneshot};

use super::error::ApiError;

pub(super) const MAX_QUEUED: usize = 64;
pub(super) const QUEUE_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Queue {
    pub name: &'static str,
    /// The memory for the one solve that runs at a time.
    pub bytes: u64,
    threads: rayon::ThreadPool,
    turn: Arc<Semaphore>,
    places: Semaphore,
    max_queued: usize,
}

impl Queue {
    pub fn new(
        name: &'static str,
        bytes: u64,
        threads: usize,
        max_queued: usize,
    ) -> Result<Self, rayon::ThreadPoolBuildError> {
        // The panic hook has logged it, and the dropped sender tells the request.
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build()?;
        let (turn, places) = (Arc::new(Semaphore::new(1)), Semaphore::new(max_queued));
        Ok(Self { name, bytes, threads, turn, places, max_queued })
    }

    /// How many solves are waiting, and how many are running.
    pub fn load(&self) -> [usize; 2] {
        [self.max_queued - self.places.available_permits(), 1 - self.turn.available_permits()]
    }

    /// Waits for its turn, and runs the job on the queue's threads. A patient job is never turned
    /// away: those are parts of batches, whose number their memory bounds.
    pub async fn run<T: Send + 'static>(
        &self,
        is_patient: bool,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let place = (!is_patient)
            .then(|| self.places.try_acquire().map_err(|_| ApiError::Busy))
            .transpose()?;
        let patience = if is_patient { Duration::MAX } else { QUEUE_TIMEOUT };
        let turn = tokio::time::timeout(patience, self.turn.clone().acquire_owned());
        // The job holds its turn until it has ended, and so has given its memory back.
        let held = turn.await.map_err(|_| ApiError::Busy)?;
        drop(place);
        let (sender, receiver) = oneshot::channel();
        self.threads.spawn(move || {
            let result = job();
            drop(held);
            let _ = sender.send(result);
        });
        receiver.await.map_err(|_| ApiError::Internal)
    }
}
