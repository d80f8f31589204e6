//! Options that several subcommands share.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use anyhow::{Context, anyhow, bail};
use bytesize::ByteSize;

use crate::{
    game::{EndRule, POOL_LIMIT, Rules},
    input::text,
    limits::{PROGRAM_BYTES, cores},
    solvers::walk::Solver,
    table::{BuiltIn, Table, file::TableError},
};

pub(super) const MAX_THREADS: u32 = 1024;
/// The least memory for a lookup. It holds the table of a small pool, and what it takes to solve
/// that.
const LEAST_WORKING_BYTES: u64 = 2 << 20;

/// A table's file, or `@` and the name of a built-in one.
#[derive(Clone)]
pub(super) struct TableArg(pub PathBuf);

impl From<OsString> for TableArg {
    fn from(name: OsString) -> Self {
        Self(name.into())
    }
}

impl TableArg {
    pub fn built_in(&self) -> Option<Table> {
        self.0.to_str()?.strip_prefix('@')?.parse().ok().map(BuiltIn::make)
    }

    pub fn open(&self) -> Result<Table, TableError> {
        self.built_in().map_or_else(|| Table::open(&self.0), Ok)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleArgs {
    /// Under reach, whoever brings the total to T or more wins. Under exact, no pick may pass T, and a player with no legal pick loses [default: reach]
    #[arg(long, value_name = "reach|exact")]
    rule: Option<EndRule>,

    /// Put each number in the pool K times, or `unlimited` times [default: 1]
    #[arg(long, value_name = "K", value_parser = text::copies, allow_negative_numbers = true)]
    copies: Option<u32>,

    /// Make the pool from the first M of these numbers, in place of 1 to M
    #[arg(long, value_name = "2,3,5,7", value_delimiter = ',', value_parser = within(1, POOL_LIMIT), allow_hyphen_values = true)]
    numbers: Option<Vec<u32>>,
}

impl RuleArgs {
    /// `base`, with whatever the flags change.
    pub fn over(&self, base: Rules) -> anyhow::Result<Rules> {
        let numbers = self.numbers.as_deref().unwrap_or_default();
        base.with_options(self.rule, self.copies, numbers).context("--numbers")
    }

    fn any_given(&self) -> bool {
        self.rule.is_some() || self.copies.is_some() || self.numbers.is_some()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub(super) struct ResourceArgs {
    /// The most threads to solve on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = within(1, MAX_THREADS), allow_negative_numbers = true)]
    threads: Option<u32>,

    /// The most memory to use, such as 512M or 4GiB [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    memory: Option<u64>,
}

impl ResourceArgs {
    /// Starts the threads, and gives a solver with the memory limit.
    pub fn start(&self) -> anyhow::Result<Solver> {
        if let Some(threads) = self.threads {
            start_threads(threads as usize)?;
        }
        Ok(self.memory.map_or_else(Solver::default, Solver::with_memory))
    }
}

pub(super) fn start_threads(threads: usize) -> anyhow::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(cores()));
    pool.build_global().context("cannot start the threads; lower --threads")
}

/// Where answers come from, and under which rules.
#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// Also answer from this table, and follow its rules
    #[arg(long)]
    table: Option<TableArg>,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    resources: ResourceArgs,
}

pub(super) struct Sources {
    /// The solver, with the memory that the program and the table leave.
    pub solver: Solver,
    pub table: Option<Arc<Table>>,
    /// The rules, if a flag or a table names any.
    pub rules: Option<Rules>,
}

impl SourceArgs {
    pub fn open(&self) -> anyhow::Result<Sources> {
        let solver = self.resources.start()?;
        let table = self.table.as_ref().map(TableArg::open).transpose()?;
        let rules = self
            .rules
            .over(table.as_ref().map(|table| table.rules().clone()).unwrap_or_default())?;
        if let Some(stored) = table.as_ref().map(Table::rules).filter(|&stored| *stored != rules) {
            let flag = if stored.end() != rules.end() {
                "--rule"
            } else if stored.copies() != rules.copies() {
                "--copies"
            } else {
                "--numbers"
            };
            bail!(
                "the table was made under {stored}, but {flag} says otherwise; drop {flag} or --table"
            );
        }
        let rules = (self.rules.any_given() || table.is_some()).then_some(rules);
        let solver = solver.reserving(PROGRAM_BYTES + table.as_ref().map_or(0, Table::bytes));
        let fits = solver.check_fits(LEAST_WORKING_BYTES);
        fits.map_err(|error| anyhow!("cannot look anything up: {error}; raise --memory"))?;
        Ok(Sources { solver, table: table.map(Arc::new), rules })
    }
}

/// A parser whose every refusal names the limits.
pub(super) fn within(low: u32, high: u32) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("it must be a whole number from {low} to {high}"))
    }
}

pub(super) fn size(text: &str) -> Result<u64, &'static str> {
    match text.parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err("write a size such as 512M or 4GiB"),
    }
}
