//! The native half of the Python package. `can_i_win/` has the documented names, and checks types.

#![deny(unsafe_code)]

mod call;
mod figure;
mod frame;
mod many;
mod options;
mod table;
mod tablebase;

use std::path::PathBuf;

use can_i_win::{
    Answer, Game, Limits, Oracle, Outcome, Position, Rules, Want,
    internal::{Form, mixed_games, rising_games, write_output},
};
use pyo3::prelude::*;

use self::{
    call::{Call, are_brief, unsolvable_game},
    options::{RuleOptions, bad_input, file_error, measures_named, whole},
};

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
    let start = Game::with_rules(m, t, Rules::default()).map_err(bad_input)?.start();
    Ok(ask(py, &start, Want::Winner, &Call::default())?.can_win)
}

fn ask(py: Python, position: &Position, want: Want, call: &Call) -> PyResult<Answer> {
    let is_brief = |oracle: &Oracle, limits: &Limits| {
        are_brief(oracle, [position], (want, Form::Whole), limits)
    };
    call.run(py, is_brief, |oracle, limits| oracle.ask(position, want, limits), unsolvable_game)
}

/// The games that a solution is tested on: the rising ones, and then the mixed ones.
#[pyfunction]
fn trials(max_m: u32) -> [Vec<(u32, u32)>; 2] {
    [rising_games(max_m), mixed_games(max_m)]
}

/// Writes a file as the command line does: whole or not at all, and never over `source`.
#[pyfunction]
fn write(path: PathBuf, contents: &[u8], source: Option<PathBuf>) -> PyResult<()> {
    write_output(&path, contents, source.as_deref()).map_err(file_error)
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
    let want = Want::of(&measures_named(measures.unwrap_or_default())?);
    Ok(json(&ask(py, &position, want, &call)?))
}

fn json(answer: &Answer) -> String {
    serde_json::to_string(answer).expect("an answer is plain data")
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        figure::{Figure, csv_for_plot, is_plotted, scene},
        first_player_wins,
        many::{is_part_of_a_question, solve_many},
        solve,
        table::{Columns, Table},
        tablebase::Tablebase,
        trials, write,
    };
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
