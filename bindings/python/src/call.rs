//! Work apart from the interpreter, within its limits, and stopped by Ctrl-C.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        LazyLock, Once, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use can_i_win::{
    Cancel, Cost, Limits, Oracle, Position, Progress, Rules, SolveError, Solver, Want,
    internal::{Form, cores, on_this_thread},
};
use pyo3::{
    exceptions::{PyMemoryError, PyRuntimeError},
    prelude::*,
};
use rayon::ThreadPoolBuilder;

use crate::options::bad_input;

/// How often the waiting thread looks for Ctrl-C, and shows the progress. Work that ends within
/// this time starts no thread.
const PULSE: Duration = Duration::from_millis(50);
/// Even a free answer may first need its slack of the small games solved.
const LEAST_QUESTION_TIME: Duration = Duration::from_micros(100);
/// Work that was expected to be quicker is logged once it has taken this long.
const NOTABLE_TIME: Duration = Duration::from_secs(3);
const KEPT_BYTES: u64 = 128 << 20;

/// Keeps the small games, for every call that sets no limit.
static ORACLE: LazyLock<Oracle> = LazyLock::new(|| {
    Oracle::keeping(KEPT_BYTES, on_this_thread(Solver::default), &Rules::default())
});

/// The keywords `memory` and `threads`, and a function that shows the share of the work done.
#[derive(Default, FromPyObject)]
pub struct Call(Option<String>, Option<usize>, Option<Py<PyAny>>);

/// Whether the plans for all these questions are sure to end within a pulse, on one thread.
pub fn are_brief<'a>(
    oracle: &Oracle,
    positions: impl IntoIterator<Item = &'a Position>,
    (want, form): (Want, Form),
    limits: &Limits,
) -> bool {
    let spend = |left: Duration, position| {
        let plan = oracle.plan(position, want, form, limits).ok()?;
        left.checked_sub(plan.sure_time()?.max(LEAST_QUESTION_TIME))
    };
    positions.into_iter().try_fold(PULSE, spend).is_some()
}

impl Call {
    /// Runs `work` on this thread if it `is_brief`, and otherwise on threads that end with the call.
    /// `raise` gives its error the terms of the call.
    pub fn run<T: Send, E: Send>(
        &self,
        py: Python,
        is_brief: impl Fn(&Oracle, &Limits) -> bool + Sync,
        work: impl Fn(&Oracle, &Limits) -> Result<T, E> + Sync,
        raise: impl FnOnce(E) -> PyErr,
    ) -> PyResult<T> {
        let memory = self.0.as_deref().map(size).transpose()?;
        // The shared oracle's tables would not count against a call's own limit.
        let own =
            memory.map(|bytes| Oracle::keeping(0, Solver::with_memory(bytes), &Rules::default()));
        let oracle = own.as_ref().unwrap_or(&ORACLE);
        let briefly = || {
            let limits = memory.into_iter().fold(Limits::default(), Limits::with_memory);
            is_brief(oracle, &limits).then(|| work(oracle, &limits))
        };
        if let Some(done) = py.detach(|| on_this_thread(briefly)) {
            return done.map_err(raise);
        }
        let memory = memory.unwrap_or_else(|| on_this_thread(Solver::default).memory());
        self.on_threads(py, |limits| work(oracle, &limits.with_memory(memory)))?.map_err(raise)
    }

    /// Runs `work` on a rayon pool that ends with the call.
    pub fn on_threads<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Limits) -> T + Send,
    ) -> PyResult<T> {
        let Self(_, threads, show) = self;
        let builder =
            || ThreadPoolBuilder::new().num_threads(threads.unwrap_or(usize::MAX).min(cores()));
        let (cancel, share_done) = (Cancel::default(), AtomicU64::new(0));
        let (expected, started, has_logged) = (OnceLock::new(), Instant::now(), Once::new());
        let work = || {
            let announce = |cost| _ = expected.set(cost);
            let report = |it: Progress| {
                share_done.store((it.done as f64 / it.total.max(1) as f64).to_bits(), Relaxed)
            };
            work(
                Limits::default()
                    .cancelled_by(cancel.clone())
                    .reporting_to(&report)
                    .announcing_to(&announce),
            )
        };
        let pulse = |py: Python| {
            py.check_signals()?;
            if expected.get().is_some() || started.elapsed() > NOTABLE_TIME {
                let mut logged = Ok(());
                has_logged.call_once(|| logged = log(py, expected.get()));
                logged?;
            }
            let share = f64::from_bits(share_done.load(Relaxed));
            show.iter().try_for_each(|show| show.call1(py, (share,)).map(drop))
        };
        let wait = |pool: &rayon::ThreadPool| {
            let (sender, receiver) = mpsc::channel();
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
                loop {
                    if let Ok(finished) = receiver.recv_timeout(PULSE) {
                        return PyResult::Ok(finished);
                    }
                    Python::attach(pulse).inspect_err(|_| cancel.cancel())?;
                }
            })
        };
        let finished = py.detach(|| builder().build_scoped(rayon::ThreadBuilder::run, wait));
        let finished = finished
            .map_err(|it| bad_input(format!("cannot start the threads: {it}; lower `threads`")))?;
        finished?.map_err(|_| PyRuntimeError::new_err("a bug in can-i-win, worth reporting"))
    }
}

/// Logs what some work will take. It is a warning, since a script shows nothing less by default.
fn log(py: Python, expected: Option<&Cost>) -> PyResult<()> {
    let message = match expected {
        Some(cost) => format!("can_i_win: this will take {cost}"),
        None => "can_i_win: this takes longer than expected; Ctrl-C stops it".to_owned(),
    };
    let logger = py.import("logging")?.call_method1("getLogger", ("can_i_win",))?;
    logger.call_method1("warning", (message,)).map(drop)
}

fn size(text: &str) -> PyResult<u64> {
    match text.parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err(bad_input(format!(
            "memory is {text}; give a count of bytes, or a size such as '512M' or '4GiB'"
        ))),
    }
}

/// `remedy` makes the work smaller.
pub fn unsolvable_in_words(what: &str, remedy: &str, error: &SolveError) -> String {
    let message = format!("cannot solve {what}: {error}");
    match error {
        SolveError::OutOfMemory { .. } => {
            format!("{message}; {remedy}, or raise `memory` if the machine has it")
        }
        SolveError::TooLarge | SolveError::Allocation { .. } => format!("{message}; {remedy}"),
        _ => message,
    }
}

pub fn unsolvable(what: &str, remedy: &str, error: SolveError) -> PyErr {
    let message = unsolvable_in_words(what, remedy, &error);
    match error {
        SolveError::OutOfMemory { .. } | SolveError::TooLarge | SolveError::Allocation { .. } => {
            PyMemoryError::new_err(message)
        }
        _ => PyRuntimeError::new_err(message),
    }
}

pub const SMALLER_GAME: &str = "use a smaller M, or a target nearer to 0 or to the pool's sum";

pub fn unsolvable_game(error: SolveError) -> PyErr {
    unsolvable("this game", SMALLER_GAME, error)
}
