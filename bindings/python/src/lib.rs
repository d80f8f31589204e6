//! The native half of the Python package. `can_i_win/` has the documented names, and checks types.

#![deny(unsafe_code)]

mod call;
mod figure;
mod many;
mod options;
mod table;
mod tablebase;

use std::sync::LazyLock;

use can_i_win::{Answer, Detail, Extras, Game, Oracle, Outcome, Rules, Solver, Want};
use pyo3::prelude::*;

use self::{
    call::Call,
    options::{RuleOptions, bad_input, measures_named, whole},
};

/// Keeps the small games, in at most half of this memory, for every call that sets no limit.
static ORACLE: LazyLock<Oracle> =
    LazyLock::new(|| Oracle::new(Solver::with_memory(256 << 20), &Rules::default()));

/// Whether the first player can force a win, with the numbers 1 to `m` and the target `t`.
///
/// >>> can_i_win(10, 11), can_i_win(4, 6)
/// (False, True)
#[pyfunction(name = "can_i_win")]
fn first_player_wins(m: &Bound<PyAny>, t: &Bound<PyAny>) -> PyResult<bool> {
    let (py, m, t) = (m.py(), whole("m", m)?, whole("t", t)?);
    if let Some(outcome) = u32::try_from(m).ok().and_then(|m| can_i_win::built_in(m, t)) {
        return Ok(outcome == Outcome::Win);
    }
    let start = Game::from_input(m, t, Rules::default()).map_err(bad_input)?.start();
    let want = Want::new(Detail::Winner, Extras::None);
    Ok(Call::default().run(py, |limits| ORACLE.ask(&start, want, limits))?.can_win)
}

/// The answer, as JSON.
#[pyfunction]
fn solve(
    py: Python,
    game: (i64, i64),
    picked: Vec<u32>,
    measures: Option<Vec<String>>,
    rules: RuleOptions,
    call: Call,
) -> PyResult<String> {
    let position = rules.game(game)?.after(&picked).map_err(bad_input)?;
    let want =
        measures.map(measures_named).transpose()?.map_or(Want::default(), |it| Want::of(&it));
    let oracle = call.oracle()?;
    let answer = match oracle.at_once(&position, want) {
        Some(answer) => answer,
        None => call.run(py, |limits| oracle.ask(&position, want, limits))?,
    };
    Ok(json(&answer))
}

fn json(answer: &Answer) -> String {
    serde_json::to_string(answer).expect("an answer is plain data")
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        figure::Figure,
        first_player_wins,
        many::solve_many,
        solve,
        table::{Columns, Table},
        tablebase::Tablebase,
    };
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
