//! The laws, held against a table.

use std::collections::HashSet;

use serde::Serialize;

use super::statistics::Example;
use crate::{
    game::Outcome,
    solvers::laws::{LAWS, Ruling},
    table::{Row, Table},
};

/// How far a statement is known to hold.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Observed,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LawResult {
    pub name: &'static str,
    pub statement: &'static str,
    pub strategy: &'static str,
    pub status: Status,
    /// How many of the table's cells it covers.
    pub cells: usize,
    pub counterexamples: Vec<Example>,
}

/// Which cells of a table each law settles. Pools with copies or chosen numbers have no laws.
#[derive(Default)]
pub(crate) struct Coverage {
    pub laws: Vec<LawResult>,
    settled: HashSet<(u32, u32)>,
}

impl Coverage {
    /// Holds every law against every cell that it covers.
    pub fn of(table: &Table) -> Self {
        if !table.rules().has_laws() {
            return Self::default();
        }
        let laws = LAWS.map(|law| LawResult {
            name: law.name,
            statement: law.statement,
            strategy: law.strategy,
            status: Status::Proved,
            cells: 0,
            counterexamples: Vec::new(),
        });
        let mut coverage = Self { laws: laws.into(), settled: HashSet::new() };
        for row in table.rows().iter().filter(|row| (1..=table.rules().sum(row.m)).contains(&row.t))
        {
            let start = table.rules().start(row.m, row.t);
            let Some(ruling) = Ruling::of(&start) else { continue };
            coverage.settled.insert((row.m, row.t));
            for (law, result) in LAWS.iter().zip(&mut coverage.laws) {
                let Some(wins) = law.wins(&start, ruling) else { continue };
                result.cells += 1;
                result
                    .counterexamples
                    .extend((row.outcome != Outcome::decided(wins)).then(|| Example::from(row)));
            }
        }
        coverage
    }

    /// Whether some law gives this cell's outcome.
    pub fn settles(&self, row: &Row) -> bool {
        self.settled.contains(&(row.m, row.t))
    }

    pub fn settled_cells(&self) -> usize {
        self.settled.len()
    }
}
