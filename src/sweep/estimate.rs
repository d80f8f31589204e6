//! The memory and time that a sweep takes outside the solver.

use std::time::Duration;

use super::Grid;
use crate::limits::{Cost, MAX_NUMBERS, PROGRAM_BYTES, pool_threads};

// Resident memory: upper bounds on what was measured.
const THREAD_BYTES: u64 = 256 << 10;
const PROBE_BYTES: u64 = 48;
const SEARCHED_VALUE_BYTES: u64 = 16;
/// A cell's memory, with the winning moves of up to 64 numbers. Each further number may add a
/// winning move.
const CELL_BYTES: u64 = 400;
const WINNING_MOVE_BYTES: u64 = 16;

// Nanoseconds, on an AMD Zen 3.
const START_TIME: u64 = 5_000_000;
const PROBE_TIME: u64 = 60;

impl Grid {
    /// The cost of listing the games and their values, which stay in memory to the end.
    pub(super) fn listing_cost(&self) -> Cost {
        let probes = self.values_up_to(self.walked_m());
        let searched = self.values_up_to(self.max_m) - probes;
        let lists = PROBE_BYTES * probes + SEARCHED_VALUE_BYTES * searched;
        Cost {
            time: Duration::from_nanos(START_TIME + PROBE_TIME * (probes + searched)),
            bytes: PROGRAM_BYTES + THREAD_BYTES * pool_threads() as u64 + lists,
        }
    }

    /// The memory for the table, which is made once the solver has given its memory back.
    pub(super) fn table_bytes(&self) -> u64 {
        let more_numbers = self.max_m.saturating_sub(MAX_NUMBERS as u32);
        (CELL_BYTES + WINNING_MOVE_BYTES * u64::from(more_numbers)) * self.cells()
    }
}
