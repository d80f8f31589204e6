//! The memory and time that a sweep takes outside the solver.

use std::time::Duration;

use super::{Format, Grid, Outputs};
use crate::limits::PROGRAM_BYTES;

// Resident memory: upper bounds on what was measured.
const THREAD_BYTES: u64 = 256 << 10;
const PROBE_BYTES: u64 = 48;
const CELL_BYTES: u64 = 400;
const PARQUET_BYTES: u64 = 30 << 20;
const PLOT_BYTES: u64 = 20 << 20;

// Nanoseconds, on the machine of `docs/benchmarks.md`.
const START_TIME: u64 = 10_000_000;
const PROBE_TIME: u64 = 60;
const CSV_CELL_TIME: u64 = 750;
const PARQUET_CELL_TIME: u64 = 3_000;
const PLOTS_TIME: u64 = 50_000_000;

pub(super) struct Overhead {
    /// While the solver runs.
    pub solving_bytes: u64,
    /// While the files are written, once the solver has given its memory back.
    pub writing_bytes: u64,
    pub time: Duration,
}

impl Overhead {
    /// A share has no `outputs`.
    pub fn of(grid: &Grid, outputs: Option<&Outputs>) -> Self {
        let (probes, cells) = (grid.probe_count(), grid.cells());
        let threads = rayon::current_num_threads() as u64;
        let solving_bytes = PROGRAM_BYTES + THREAD_BYTES * threads + PROBE_BYTES * probes;
        let (mut writing_bytes, mut time) = (solving_bytes, START_TIME + PROBE_TIME * probes);
        if let Some(outputs) = outputs {
            let wants = |format| u64::from(outputs.formats.contains(&format));
            let (csv, parquet, plots) =
                (wants(Format::Csv), wants(Format::Parquet), u64::from(outputs.plots));
            writing_bytes += CELL_BYTES * cells + PARQUET_BYTES * parquet + PLOT_BYTES * plots;
            time +=
                (CSV_CELL_TIME * csv + PARQUET_CELL_TIME * parquet) * cells + PLOTS_TIME * plots;
        }
        Self { solving_bytes, writing_bytes, time: Duration::from_nanos(time) }
    }
}
