//! A second opinion on a stored table. It solves the small games again with the plain solvers,
//! never with the walk, and holds the rest to the laws. It may import `analysis`, `table` and what
//! those import.

mod resolve;

use std::path::Path;

use crate::{
    analysis::Coverage,
    limits::Progress,
    table::{
        Column, Table,
        file::{Inspection, TableError, consistency::MAX_CHANCE_NUMBERS},
    },
};

/// Hears of the progress, from any thread.
type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// One thing that was checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// The check's name, as `docs/table.md` lists it.
    pub name: &'static str,
    /// What it covered.
    pub scope: String,
    /// What was wrong.
    pub problems: Vec<String>,
}

/// All that was found out about a table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The table, as it was read.
    pub table: Table,
    /// The checks, in the order that they were made.
    pub checks: Vec<Check>,
    /// What the checks leave open.
    pub unchecked: Vec<String>,
}

/// Checks a table in memory.
pub fn table(table: Table, report: OnProgress) -> Verification {
    verify(Inspection::of(table), report)
}

/// Checks a table's file, also one that [`Table::open`] would refuse as untrue.
///
/// # Errors
///
/// If it cannot be read as a table at all.
pub fn file(path: impl AsRef<Path>, report: OnProgress) -> Result<Verification, TableError> {
    Ok(verify(Table::inspect(path.as_ref())?, report))
}

fn verify(inspection: Inspection, report: OnProgress) -> Verification {
    let Inspection { table, hash_matches, contradictions } = inspection;
    let (mut checks, mut unchecked) = (Vec::new(), Vec::new());
    let mut check = |name, scope: String, problems| checks.push(Check { name, scope, problems });

    match hash_matches {
        Some(matches) => {
            let problem = "the contents do not match the hash that is stored with them".to_owned();
            check(
                "hash",
                "the content hash in the file".to_owned(),
                Vec::from_iter((!matches).then_some(problem)),
            );
        }
        None => unchecked.push(
            "The content hash: only a Parquet file straight from `sweep` has one.".to_owned(),
        ),
    }
    let (max_m, max_t) = (*table.m_range().end(), *table.t_range().end());
    check(
        "completeness",
        format!("a row for each M from 1 to {max_m} and T from 0 to {max_t}"),
        missing_rows(&table),
    );
    check(
        "consistency",
        format!("the columns of all {} rows against each other", table.rows().len()),
        contradictions,
    );
    let shares =
        if table.has(Column::RandomWin) { "advantage and random_win" } else { "advantage" };
    check("shares", format!("{shares} of every row, worked out again"), resolve::shares(&table));

    if table.has(Column::RandomWin) && !resolve::has_checked_chance(&table, max_m) {
        unchecked.push(format!("random_win in pools of more than {MAX_CHANCE_NUMBERS} numbers."));
    }

    for column in [Column::Plies, Column::Grundy] {
        if let Some(m) = table.first_m_without(column) {
            unchecked.push(format!("{column} where it is not known, first at M = {m}."));
        }
    }

    let coverage = Coverage::of(&table);
    let solved = resolve::solve_again(&table, report);
    if solved.small.cells > 0 {
        let (cells, numbers) = (solved.small.cells, resolve::MAX_DENSE_NUMBERS);
        let scope = format!(
            "every value of all {cells} playable cells with up to {numbers} numbers, by the plain solver"
        );
        check("solved again", scope, solved.small.problems);
    }
    if solved.short.cells > 0 {
        let scope = format!(
            "every value of {} short games with more numbers, by a plain search",
            solved.short.cells
        );
        check("searched", scope, solved.short.problems);
    }
    if table.rules().has_laws() {
        match coverage.settled_cells() {
            0 => unchecked.push("The laws: they cover no cell of this table.".to_owned()),
            cells => check(
                "laws",
                format!("the outcome of the {cells} cells that the proved laws cover"),
                broken_laws(&coverage),
            ),
        }
    } else {
        unchecked.push(format!(
            "The laws: they hold only for the pool 1 to M, and this table is under {}.",
            table.rules()
        ));
    }
    if let [first, ..] = solved.skipped[..] {
        let by_law = solved.skipped.iter().filter(|row| coverage.settles(row)).count();
        let (cells, from) = (solved.skipped.len(), first.m);
        unchecked.push(format!(
            "{cells} longer games, from M = {from} up, were not solved again. The laws give the outcome of {by_law} \
             of them. The other outcomes, and the winning moves and measures of all, were checked only for consistency."
        ));
    }
    Verification { table, checks, unchecked }
}

/// Reports the rows that a table lacks, as one problem however many they are.
fn missing_rows(table: &Table) -> Vec<String> {
    let (max_m, max_t) = (*table.m_range().end(), *table.t_range().end());
    let mut cells = (1..=max_m).flat_map(|m| (0..=max_t).map(move |t| (m, t)));
    let all = max_m as usize * (max_t as usize + 1);
    let problem = |(m, t)| {
        let missing = all - table.rows().len();
        format!("it lacks {missing} of its {all} rows, the first at M = {m}, T = {t}")
    };
    Vec::from_iter(cells.find(|&(m, t)| table.get(m, t).is_none()).map(problem))
}

fn broken_laws(coverage: &Coverage) -> Vec<String> {
    let mut problems = Vec::new();
    for law in &coverage.laws {
        for cell in &law.counterexamples {
            let (m, t, outcome) = (cell.m, cell.t, cell.outcome);
            problems.push(format!(
                "at M = {m}, T = {t}, outcome is {outcome}, against the law \"{}\"",
                law.statement
            ));
        }
    }
    problems
}
