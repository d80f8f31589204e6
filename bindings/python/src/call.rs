//! Long work: apart from the interpreter, within its limits, and stopped by Ctrl-C.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use bytesize::ByteSize;
use can_i_win::{
    Cancel, ErrorKind, Limits, Oracle, Progress, SolveError, Solver, SweepError, Unanswered,
};
use pyo3::{
    exceptions::{PyMemoryError, PyRuntimeError},
    prelude::*,
};

use crate::{ORACLE, options::bad_input};

/// How often the waiting thread looks for Ctrl-C, and shows the progress.
const PULSE: Duration = Duration::from_millis(50);

/// The keywords `memory` and `threads`, and a function that shows the share of the work done.
#[derive(Default, FromPyObject)]
pub struct Call(Option<String>, Option<usize>, Option<Py<PyAny>>);

impl Call {
    fn memory(&self) -> PyResult<Option<u64>> {
        let parse = |text: &String| match text.parse() {
            Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
            _ => Err(bad_input(format!(
                "memory is {text}; give a count of bytes, or a size such as '512M' or '4GiB'"
            ))),
        };
        self.0.as_ref().map(parse).transpose()
    }

    /// The shared oracle's tables would not count against a call's own limit.
    pub fn oracle(&self) -> PyResult<Oracle> {
        Ok(self
            .memory()?
            .map_or_else(|| ORACLE.clone(), |bytes| Oracle::forgetful(Solver::with_memory(bytes))))
    }

    /// Runs `work` on threads of its own. A pool that outlived the call would hang a forked child.
    pub fn run<T: Send, E: Failure>(
        &self,
        py: Python,
        work: impl FnOnce(&Limits) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let Self(_, threads, show) = self;
        let memory = self.memory()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(|error| {
            bad_input(format!("cannot start the threads: {error}; lower `threads`"))
        })?;
        let cancel = Cancel::default();
        let share_done = AtomicU64::new(0);
        let work = || {
            let report = |it: Progress| {
                share_done.store((it.done as f64 / it.total.max(1) as f64).to_bits(), Relaxed)
            };
            let memory = memory.unwrap_or_else(|| Solver::default().memory());
            let limits = Limits::default().with_memory(memory).cancelled_by(cancel.clone());
            work(&limits.reporting_to(&report))
        };
        let pulse = |py: Python| {
            py.check_signals()?;
            show.iter().try_for_each(|show| {
                show.call1(py, (f64::from_bits(share_done.load(Relaxed)),)).map(drop)
            })
        };
        let finished = py.detach(|| {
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
        });
        let bug = |_| PyRuntimeError::new_err("a bug in can-i-win, worth reporting");
        finished?.map_err(bug)?.map_err(Failure::raise)
    }
}

/// An error of the library, with its remedy in Python's terms.
pub trait Failure: Send {
    fn raise(self) -> PyErr;
}

fn raise(what: &str, error: &SolveError) -> PyErr {
    let message = format!("cannot solve {what}: {error}");
    match (error.kind(), error) {
        (_, SolveError::OutOfMemory { .. }) => PyMemoryError::new_err(format!(
            "{message}; use a smaller M, or raise `memory` if the machine has it"
        )),
        (ErrorKind::TooLarge, _) => PyMemoryError::new_err(format!(
            "{message}; use a smaller M, or a target nearer to 0 or to the pool's sum"
        )),
        _ => PyRuntimeError::new_err(message),
    }
}

impl Failure for SolveError {
    fn raise(self) -> PyErr {
        raise("this game", &self)
    }
}

impl Failure for Unanswered {
    fn raise(self) -> PyErr {
        raise(&format!("row {}", self.index), &self.source)
    }
}

impl Failure for SweepError {
    fn raise(self) -> PyErr {
        match self {
            Self::Solve(error) => raise("this grid", &error),
            Self::OutOfMemory { .. } => PyMemoryError::new_err(format!(
                "{self}; lower `max_m` or `max_t`, or raise `memory`"
            )),
            _ => bad_input(self),
        }
    }
}
