//! The service's limits, and how its memory is divided.

use std::time::Duration;

use crate::limits::shortfall;

pub(super) const MAX_QUESTIONS: usize = 20_000;
pub(super) const MAX_BODY_BYTES: usize = 4 << 20;
/// How long a client may take over a request's body.
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

/// The program with its Parquet encoder, the built-in tables in all their forms, and connections.
const BASE_BYTES: u64 = 96 << 20;
/// A given table is also kept as CSV, as Parquet and as the explorer's JSON.
const TABLE_FORMS: u64 = 2;
const LEAST_SPARE_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The memory limit of the whole process.
    pub memory: u64,
    pub threads: usize,
    pub idle_timeout: Duration,
    pub solve_timeout: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The memory for the tables of every position of the small games.
    pub kept: u64,
    /// The memory for all the batches in flight together.
    pub batches: u64,
    /// The memory for the answers of recent solves.
    pub recent: u64,
    /// The memory of each queue, for the one solve that runs in it at a time.
    pub quick: u64,
    pub light: u64,
    pub heavy: u64,
}

impl Budget {
    pub fn divide(memory: u64, table_bytes: u64) -> anyhow::Result<Self> {
        let fixed = BASE_BYTES + TABLE_FORMS * table_bytes;
        let spare = memory.checked_sub(fixed).filter(|&spare| spare >= LEAST_SPARE_BYTES);
        let spare = spare.ok_or_else(|| {
            anyhow::anyhow!(
                "the service {}; raise --memory",
                shortfall(fixed + LEAST_SPARE_BYTES, memory)
            )
        })?;
        let part = |divisor: u64, most_mebibytes: u64| (spare / divisor).min(most_mebibytes << 20);
        let (kept, batches, recent) = (part(3, 212), part(6, 128), part(32, 16));
        let (quick, light) = (part(16, 8), part(6, 96));
        Ok(Self {
            kept,
            batches,
            recent,
            quick,
            light,
            heavy: spare - kept - batches - recent - quick - light,
        })
    }
}
