//! Laws of the standard game. Each has its proof in `docs/patterns.md`, under the same name.

use serde::Serialize;

use super::Cell;
use crate::{
    game::{Outcome, Rules},
    table::{Row, Table},
};

/// How far a statement is known to hold.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Proved,
    Observed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
        }
    }
}

struct Law {
    name: &'static str,
    statement: &'static str,
    /// From M, T and the slack: whether the first player wins, if the law covers the game.
    wins: fn(i64, i64, i64) -> Option<bool>,
}

const LAWS: [Law; 10] = [
    Law { name: "One pick", statement: "T <= M wins", wins: |m, t, _| (t <= m).then_some(true) },
    Law {
        name: "Just out of reach",
        statement: "T = M+1 loses, for M >= 2",
        wins: |m, t, _| (t == m + 1).then_some(false),
    },
    Law {
        name: "Three picks",
        statement: "M+2 <= T <= 2M wins",
        wins: |m, t, _| (m + 2..=2 * m).contains(&t).then_some(true),
    },
    Law {
        name: "Mirror",
        statement: "For even M, every positive multiple of M+1 loses",
        wins: |m, t, _| (m % 2 == 0 && t % (m + 1) == 0).then_some(false),
    },
    Law {
        name: "Middle, then mirror",
        statement: "For odd M, (M+1)/2 plus any multiple of M+1 wins",
        wins: |m, t, _| (m % 2 == 1 && t % (m + 1) == (m + 1) / 2).then_some(true),
    },
    Law {
        name: "Small slack",
        statement: "Slack <= M-3 wins exactly when M is odd",
        wins: |m, _, slack| (slack <= m - 3).then_some(m % 2 == 1),
    },
    Law {
        name: "Slack M-2",
        statement: "Slack M-2 wins, for M >= 3",
        wins: |m, _, slack| (m >= 3 && slack == m - 2).then_some(true),
    },
    Law {
        name: "Slack M-1",
        statement: "Slack M-1 loses for odd M >= 3, and wins for even M",
        wins: |m, _, slack| (m >= 2 && slack == m - 1).then_some(m % 2 == 0),
    },
    Law {
        name: "Halving M",
        statement: "For M >= 4, T = 2M+1 loses exactly when 2 divides M an even number of times",
        wins: |m, t, _| (m >= 4 && t == 2 * m + 1).then_some(m.trailing_zeros() % 2 == 1),
    },
    Law {
        name: "Halving M+1",
        statement: "For M >= 4, T = 2M+2 loses exactly when 2 divides M+1 an even number of times",
        wins: |m, t, _| (m >= 4 && t == 2 * m + 2).then_some((m + 1).trailing_zeros() % 2 == 1),
    },
];

impl Law {
    fn predict(&self, row: &Row) -> Option<Outcome> {
        let (m, t) = (i64::from(row.m), i64::from(row.t));
        (self.wins)(m, t, m * (m + 1) / 2 - t).filter(|_| row.is_playable()).map(Outcome::decided)
    }
}

#[derive(Serialize)]
pub(crate) struct LawResult {
    pub name: &'static str,
    pub statement: &'static str,
    pub status: Status,
    /// How many of the table's cells it covers.
    pub cells: usize,
    pub counterexamples: Vec<Cell>,
}

/// Holds every law against every cell that it covers. Other rules have no laws.
pub(crate) fn test(table: &Table) -> Vec<LawResult> {
    let test = |law: &Law| {
        let covered = || table.rows().iter().filter_map(|row| Some((row, law.predict(row)?)));
        let broken = covered().filter(|&(row, predicted)| row.outcome != predicted);
        LawResult {
            name: law.name,
            statement: law.statement,
            status: Status::Proved,
            cells: covered().count(),
            counterexamples: broken.map(|(row, _)| Cell::from(row)).collect(),
        }
    };
    LAWS.iter().filter(|_| table.rules().is_standard()).map(test).collect()
}

/// Whether some law gives this cell's outcome.
pub(crate) fn settles(rules: &Rules, row: &Row) -> bool {
    rules.is_standard() && LAWS.iter().any(|law| law.predict(row).is_some())
}
