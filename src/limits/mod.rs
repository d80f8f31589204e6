//! The bounds of a long computation: memory, time and cancelling. A caller sets [`Limits`], work is
//! planned as a [`Cost`], and loops check a [`Cancel`] as they go. This module imports no other.

mod error;
mod memory;

use std::{
    cell::Cell,
    fmt,
    num::NonZero,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

pub use error::SolveError;
pub(crate) use memory::{PROGRAM_BYTES, spare_memory};
#[cfg(feature = "full")]
pub(crate) use {error::shortfall, memory::machine_could_spare};

/// The most numbers that the walk takes, since it holds a set in one machine word.
pub(crate) const MAX_NUMBERS: usize = 64;
/// A Grundy value is at most the count of different picks, and must be a bit of a 32-bit code.
pub(crate) const MAX_GRUNDY_NUMBERS: usize = 31;

/// How many cores the machine has. More threads than that would only wait for each other.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

thread_local!(static STAYS_ON_THIS_THREAD: Cell<bool> = const { Cell::new(false) });

/// Plans and solves within `work` as if there were one thread, without starting rayon's global pool.
/// That pool's threads take address space, and are missing in a forked child.
pub fn on_this_thread<T>(work: impl FnOnce() -> T) -> T {
    let before = STAYS_ON_THIS_THREAD.replace(true);
    let result = work();
    STAYS_ON_THIS_THREAD.set(before);
    result
}

/// How many threads the current rayon pool has.
pub(crate) fn pool_threads() -> usize {
    if STAYS_ON_THIS_THREAD.get() { 1 } else { rayon::current_num_threads() }
}

/// How many threads may share some work: those of the current rayon pool, but no more than cores.
pub(crate) fn threads() -> usize {
    pool_threads().min(cores())
}

/// The bounds of one call. The default has none but the memory that is free.
///
/// ```
/// use std::time::Duration;
///
/// let show = |progress: can_i_win::Progress| eprintln!("{} of {}", progress.done, progress.total);
/// let limits = can_i_win::Limits::default()
///     .with_memory(1 << 30)
///     .with_time(Duration::from_secs(5))
///     .reporting_to(&show);
/// ```
#[derive(Clone, Default)]
pub struct Limits<'a> {
    pub(crate) memory: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) cancel: Option<Cancel>,
    report: Option<&'a dyn Fn(Progress)>,
    announce: Option<&'a dyn Fn(Cost)>,
}

impl<'a> Limits<'a> {
    /// Refuses work that needs more than `bytes`.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops work that takes longer than `time`. A question that is expected to is refused at once.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops with [`SolveError::Cancelled`] soon after `cancel` is called.
    #[must_use]
    pub fn cancelled_by(self, cancel: Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Calls `report` now and then during long work, on the calling thread.
    #[must_use]
    pub fn reporting_to(self, report: &'a dyn Fn(Progress)) -> Self {
        Self { report: Some(report), ..self }
    }

    /// Calls `announce` before work that is expected to take more than three seconds or 1 GiB.
    #[must_use]
    pub fn announcing_to(self, announce: &'a dyn Fn(Cost)) -> Self {
        Self { announce: Some(announce), ..self }
    }

    /// Drops the callbacks, for a part of some work whose caller reports the progress.
    pub(crate) fn silent<'b>(self) -> Limits<'b> {
        Limits { memory: self.memory, time: self.time, cancel: self.cancel, ..Limits::default() }
    }

    pub(crate) fn announce(&self, cost: Cost) {
        let is_notable = !cost.is_within(Cost { time: Duration::from_secs(3), bytes: 1 << 30 });
        self.announce.filter(|_| is_notable).inspect(|announce| announce(cost));
    }

    /// Starts the clock of the time limit.
    pub(crate) fn started(&self) -> Self {
        let Some(time) = self.time else { return self.clone() };
        let cancel = self.cancel.clone().unwrap_or_default().or_after(time);
        Self { time: None, cancel: Some(cancel), ..self.clone() }
    }

    pub(crate) fn check_cancel(&self) -> Result<(), SolveError> {
        self.cancel.as_ref().map_or(Ok(()), Cancel::check)
    }

    pub(crate) fn report(&self) -> &'a dyn Fn(Progress) {
        self.report.unwrap_or(&|_| ())
    }
}

impl fmt::Debug for Limits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Limits");
        fields.field("memory", &self.memory).field("time", &self.time).finish_non_exhaustive()
    }
}

/// About how long some work takes, and the most memory that it needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The time that it takes on the threads of the current rayon pool.
    pub time: Duration,
    /// The memory that it takes at its peak.
    pub bytes: u64,
}

impl Cost {
    pub(crate) const ANY: Self = Self { time: Duration::MAX, bytes: u64::MAX };

    /// The cost of this and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self { time: self.time.saturating_add(next.time), bytes: self.bytes.max(next.bytes) }
    }

    pub(crate) fn is_within(self, most: Self) -> bool {
        self.time <= most.time && self.bytes <= most.bytes
    }
}

/// As in `about 12 s and 1.9 GiB of memory`.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = bytesize::ByteSize(self.bytes.max(PROGRAM_BYTES));
        write!(f, "about {} and {memory} of memory", duration(self.time))
    }
}

/// A time in words, in the unit that suits it.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..10.0 => format!("{seconds:.2} s"),
        seconds @ ..120.0 => format!("{seconds:.0} s"),
        seconds @ ..7200.0 => format!("{:.1} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}

/// How far a solve has come. Both counts are in one unit of work, so their ratio tracks the time.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The work done so far.
    pub done: u64,
    /// All the work. For a search it is an estimate, which may grow.
    pub total: u64,
}

impl Progress {
    pub(crate) const FINISHED: Self = Self { done: 1, total: 1 };

    /// Restates this as the progress of a work of `count` equal parts, of which `before` are done.
    pub(crate) fn part(self, before: u32, count: u32) -> Self {
        let [before, own, all] = [before, 1, count].map(|it| Duration::from_secs(it.into()));
        self.within(before, own, all)
    }

    /// Restates this as the progress of a work that takes `all`, in which this part takes `own` and
    /// comes after `before`.
    pub(crate) fn within(self, before: Duration, own: Duration, all: Duration) -> Self {
        let done = before + own.mul_f64((self.done as f64 / self.total.max(1) as f64).min(1.0));
        Self { done: done.as_nanos() as u64, total: all.as_nanos().max(1) as u64 }
    }
}

/// Stops a solve from another thread, or from a progress report. Clones share one switch.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    switch: Arc<AtomicBool>,
    /// When the work began, and how long it may take.
    clock: Option<(Instant, Duration)>,
}

impl Cancel {
    /// Stops every solve that was given this switch.
    pub fn cancel(&self) {
        self.switch.store(true, Ordering::Relaxed);
    }

    /// The same switch, which also stops the work once `time` has passed from now.
    pub(crate) fn or_after(&self, time: Duration) -> Self {
        Self { switch: self.switch.clone(), clock: Some((Instant::now(), time)) }
    }

    pub(crate) fn check(&self) -> Result<(), SolveError> {
        match self.clock {
            _ if self.switch.load(Ordering::Relaxed) => Err(SolveError::Cancelled),
            Some((start, limit)) if start.elapsed() > limit => Err(SolveError::TooSlow { limit }),
            _ => Ok(()),
        }
    }
}

/// Where a long loop reports its progress, and learns whether it has been cancelled.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    pub cancel: &'a Cancel,
    pub report: &'a dyn Fn(Progress),
}

impl Watch<'_> {
    /// A watch that ignores all progress, and never stops the work.
    #[cfg(any(test, feature = "full"))]
    pub fn none() -> Self {
        static NEVER: LazyLock<Cancel> = LazyLock::new(Cancel::default);
        Self { cancel: &NEVER, report: &|_| () }
    }

    /// Reports the progress, and tells whether to go on.
    pub fn note(self, done: u64, total: u64) -> Result<(), SolveError> {
        (self.report)(Progress { done, total });
        self.cancel.check()
    }
}
