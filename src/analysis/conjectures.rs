//! Searches a table for straight lines of one outcome that no law explains.
//!
//! A family is found on the smaller M and must then hold on the larger. It is ranked by its
//! chance under luck alone: each open cell losing as often as the open cells of its row do.

use std::collections::HashMap;

use serde::Serialize;

use super::laws::{self, Status};
use crate::{
    game::Outcome,
    table::{Row, Table},
};

const SHOWN: usize = 5;
const SLOPES: std::ops::RangeInclusive<i64> = 0..=8;
const OFFSETS: std::ops::RangeInclusive<i64> = -12..=12;
const MAX_MODULUS: u32 = 4;
const LEAST_FOUND_ON: usize = 3;
const LEAST_TESTED_ON: usize = 2;

#[derive(Serialize)]
pub(crate) struct Conjectures {
    /// Families are found on M up to this, and tested on the rest.
    pub found_up_to_m: u32,
    /// The families with enough open cells on both sides.
    pub families_tried: usize,
    /// Those with one outcome on the smaller M.
    pub families_found: usize,
    /// Those that kept it on the larger M.
    pub families_confirmed: usize,
    pub best: Vec<Conjecture>,
}

#[derive(Serialize)]
pub(crate) struct Conjecture {
    pub statement: String,
    pub status: Status,
    #[serde(flatten)]
    family: Family,
    pub outcome: Outcome,
    /// The M of its cells that no law covers.
    pub found_on: Vec<u32>,
    pub tested_on: Vec<u32>,
    /// The chance that luck gives all those cells this outcome.
    pub chance: f64,
    /// That chance times the families tried: about how many this unlikely luck would give.
    pub expected_by_luck: f64,
}

/// The cells where T, or the slack, is `a * M + b`, for M in one residue class.
#[derive(Clone, Copy, Serialize)]
struct Family {
    axis: Axis,
    a: i64,
    b: i64,
    modulus: u32,
    residue: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    T,
    Slack,
}

pub(super) fn search(table: &Table) -> Conjectures {
    let is_open = |row: &Row| row.is_playable() && !laws::settles(table.rules(), row);
    let loss_rate = |rows: &[Row]| {
        let count = |outcome| {
            rows.iter().filter(|row| row.outcome == outcome && is_open(row)).count() as f64
        };
        (rows[0].m, count(Outcome::Loss) / (count(Outcome::Loss) + count(Outcome::Win)))
    };
    let loss_rates: HashMap<u32, f64> = table.by_m().map(loss_rate).collect();
    let (min_m, max_m) = table.m_range().into_inner();
    let found_up_to_m = min_m + (max_m - min_m) * 2 / 3;

    let (mut families_tried, mut families_found, mut confirmed) = (0, 0, Vec::new());
    for family in Family::all() {
        let cells: Vec<&Row> = family.cells(table).skip_while(|row| !is_open(row)).collect();
        let open_ms = cells.iter().filter(|row| is_open(row)).map(|row| row.m);
        let (found_on, tested_on): (Vec<u32>, Vec<u32>) =
            open_ms.partition(|&m| m <= found_up_to_m);
        if found_on.len() < LEAST_FOUND_ON || tested_on.len() < LEAST_TESTED_ON {
            continue;
        }
        let outcome = cells[0].outcome;
        let first_exception = cells.iter().find(|row| row.outcome != outcome);
        families_tried += 1;
        families_found += usize::from(first_exception.is_none_or(|row| row.m > found_up_to_m));
        if first_exception.is_none() {
            let chance_of =
                |m| if outcome == Outcome::Loss { loss_rates[m] } else { 1.0 - loss_rates[m] };
            let chance = found_on.iter().chain(&tested_on).map(chance_of).product();
            let (statement, status) = (family.statement(outcome, found_on[0]), Status::Observed);
            confirmed.push(Conjecture {
                statement,
                status,
                family,
                outcome,
                found_on,
                tested_on,
                chance,
                expected_by_luck: 0.0,
            });
        }
    }

    let families_confirmed = confirmed.len();
    confirmed.sort_by(|a, b| a.chance.total_cmp(&b.chance));
    let mut best: Vec<Conjecture> = Vec::new();
    for conjecture in confirmed {
        if best.len() < SHOWN
            && !best.iter().any(|better| better.family.contains(conjecture.family))
        {
            best.push(Conjecture {
                expected_by_luck: conjecture.chance * families_tried as f64,
                ..conjecture
            });
        }
    }
    Conjectures { found_up_to_m, families_tried, families_found, families_confirmed, best }
}

impl Family {
    fn all() -> impl Iterator<Item = Self> {
        let classes = (1..=MAX_MODULUS)
            .flat_map(|modulus| (0..modulus).map(move |residue| (modulus, residue)));
        classes.flat_map(|(modulus, residue)| {
            let lines = SLOPES.flat_map(|a| OFFSETS.map(move |b| (a, b)));
            lines.flat_map(move |(a, b)| {
                [Axis::T, Axis::Slack].map(|axis| Self { axis, a, b, modulus, residue })
            })
        })
    }

    /// Its playable cells, by rising M.
    fn cells(self, table: &Table) -> impl Iterator<Item = &Row> {
        let cell = move |m: u32| {
            let value = self.a * i64::from(m) + self.b;
            let t =
                if self.axis == Axis::T { value } else { i64::from(table.rules().sum(m)) - value };
            table.get(m, t.try_into().ok()?).filter(|row| row.is_playable())
        };
        table.m_range().filter(move |m| m % self.modulus == self.residue).filter_map(cell)
    }

    fn contains(self, other: Self) -> bool {
        (self.axis, self.a, self.b) == (other.axis, other.a, other.b)
            && other.modulus.is_multiple_of(self.modulus)
            && other.residue % self.modulus == self.residue
    }

    fn statement(self, outcome: Outcome, first_m: u32) -> String {
        let axis = if self.axis == Axis::T { "T =" } else { "Slack" };
        let offset = if self.b == 0 { String::new() } else { format!("{:+}", self.b) };
        let line = match self.a {
            0 => self.b.to_string(),
            1 => format!("M{offset}"),
            a => format!("{a}M{offset}"),
        };
        let class = match (self.modulus, self.residue) {
            (1, _) => format!("M >= {first_m}"),
            (2, 0) => format!("even M >= {first_m}"),
            (2, _) => format!("odd M >= {first_m}"),
            (modulus, residue) => format!("M = {residue} mod {modulus}, M >= {first_m}"),
        };
        format!(
            "{axis} {line} {} for {class}",
            if outcome == Outcome::Win { "wins" } else { "loses" }
        )
    }
}
