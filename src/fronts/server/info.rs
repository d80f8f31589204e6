//! What the service says about itself.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    budget::{MAX_BODY_BYTES, MAX_QUESTIONS, Settings},
    queue::{MAX_QUEUED, QUEUE_TIMEOUT},
};
use crate::{
    game::Rules,
    lookup::Variant,
    table::{BuiltIn, Column, Table},
};

/// The version, the rules, the tables loaded and the limits in force.
#[derive(Serialize, ToSchema)]
pub(super) struct Info {
    /// The version of can-i-win.
    version: &'static str,
    /// The rules of a request that names none.
    rules: Variant,
    /// The tables that it serves.
    tables: Vec<TableInfo>,
    /// What a request may use.
    pub limits: LimitsInForce,
}

#[derive(Serialize, ToSchema)]
pub(super) struct TableInfo {
    /// The grid routes serve the first, `given` or `default`. The others are built in.
    name: &'static str,
    /// How many rows the table has.
    cells: usize,
    /// Its largest M.
    max_m: u32,
    /// Its largest T.
    max_t: u32,
    /// The names of its columns.
    columns: Vec<&'static str>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct LimitsInForce {
    /// The memory limit of the whole process.
    memory_bytes: u64,
    /// The threads of one solve.
    threads: usize,
    /// Up to this M, every position is in memory.
    kept_m: u32,
    /// Up to this M, every game can be played to its end.
    pub playable_m: u32,
    /// The longest that a solve may take.
    solve_seconds: u64,
    /// The longest that a connection may wait without a request.
    idle_seconds: u64,
    /// The longest that a solve may wait for its turn.
    queue_seconds: u64,
    /// The longest queue of costly solves.
    queued_solves: usize,
    /// The most questions in a batch.
    batch_questions: usize,
    /// The largest body of a batch.
    batch_bytes: usize,
}

impl Info {
    pub fn new(
        rules: &Rules,
        tables: Vec<TableInfo>,
        settings: Settings,
        kept_m: u32,
        playable_m: u32,
    ) -> Self {
        let limits = LimitsInForce {
            memory_bytes: settings.memory,
            threads: settings.threads,
            kept_m,
            playable_m,
            solve_seconds: settings.solve_timeout.as_secs(),
            idle_seconds: settings.idle_timeout.as_secs(),
            queue_seconds: QUEUE_TIMEOUT.as_secs(),
            queued_solves: MAX_QUEUED,
            batch_questions: MAX_QUESTIONS,
            batch_bytes: MAX_BODY_BYTES,
        };
        Self { version: env!("CARGO_PKG_VERSION"), rules: Variant::spelling(rules), tables, limits }
    }
}

impl TableInfo {
    /// Describes a built-in table without making it, which would slow the start.
    pub fn built_in(table: BuiltIn) -> Self {
        let (max_m, max_t, extras) = table.extent();
        let columns = Column::all().filter(|it| it.is_of_table(&Rules::default(), extras));
        let (cells, columns) = ((max_m * (max_t + 1)) as usize, columns.map(Into::into).collect());
        Self { name: table.into(), cells, max_m, max_t, columns }
    }

    pub fn of(name: &'static str, table: &Table) -> Self {
        let columns = table.columns().into_iter().map(Into::into).collect();
        Self {
            name,
            cells: table.rows().len(),
            max_m: *table.m_range().end(),
            max_t: *table.t_range().end(),
            columns,
        }
    }
}
