//! The memory and time that a sweep takes outside the solver.

use std::time::Duration;

use super::Grid;
use crate::limits::{Cost, PROGRAM_BYTES};

// Resident memory: upper bounds on what was measured.
const THREAD_BYTES: u64 = 256 << 10;
const PROBE_BYTES: u64 = 48;
const CELL_BYTES: u64 = 400;

// Nanoseconds, on the machine of `docs/benchmarks.md`.
const START_TIME: u64 = 5_000_000;
const PROBE_TIME: u64 = 60;

impl Grid {
    /// Listing the probes, which stay in memory to the end.
    pub(super) fn listing_cost(&self) -> Cost {
        let threads = rayon::current_num_threads() as u64;
        Cost {
            time: Duration::from_nanos(START_TIME + PROBE_TIME * self.probe_count()),
            bytes: PROGRAM_BYTES + THREAD_BYTES * threads + PROBE_BYTES * self.probe_count(),
        }
    }

    /// The table, which is made once the solver has given its memory back.
    pub(super) fn table_bytes(&self) -> u64 {
        CELL_BYTES * self.cells()
    }
}
