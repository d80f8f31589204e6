use bytemuck::{cast_slice, cast_vec};
use can_i_win::{Limits, Masks, Oracle};
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::{
    call::{Call, unsolvable_game},
    json,
    options::{RuleOptions, bad_input},
};

/// A tablebase of more numbers than this is solved on threads.
const FEW_NUMBERS: u32 = 24;

type Positions<'py> = PyReadonlyArray1<'py, i64>;
type Values<'py, T> = PyResult<Bound<'py, PyArray1<T>>>;

#[pyclass(frozen, module = "can_i_win._native")]
pub struct Tablebase(can_i_win::Tablebase);

#[pymethods]
impl Tablebase {
    #[new]
    fn new(py: Python, game: (i64, i64), rules: RuleOptions, call: Call) -> PyResult<Self> {
        let game = rules.game(game)?;
        let solve = |_: &Oracle, limits: &Limits| can_i_win::Tablebase::new(game.clone(), limits);
        let is_small = game.m().saturating_mul(game.rules().copies()) <= FEW_NUMBERS;
        call.run(py, |_, _| is_small, solve, unsolvable_game).map(Self)
    }

    /// The answer, as JSON.
    fn solve(&self, picked: Vec<u32>) -> PyResult<String> {
        Ok(json(&self.0.answer(&picked).map_err(bad_input)?))
    }

    fn wins<'py>(&self, masks: Positions<'py>) -> Values<'py, bool> {
        self.map(masks, |table, masks| table.wins(masks))
    }

    fn plies<'py>(&self, masks: Positions<'py>) -> Values<'py, i8> {
        self.map(masks, |table, masks| cast_vec(table.plies(masks)))
    }

    fn best_moves<'py>(&self, masks: Positions<'py>) -> Values<'py, i32> {
        self.map(masks, |table, masks| cast_vec(table.best_moves(masks)))
    }

    fn winning_moves<'py>(&self, masks: Positions<'py>) -> Values<'py, i64> {
        self.map(masks, |table, masks| cast_vec(table.winning_moves(masks)))
    }
}

impl Tablebase {
    fn map<'py, T: Element>(
        &self,
        masks: Positions<'py>,
        values: impl Fn(&Masks, &[u64]) -> Vec<T> + Send,
    ) -> Values<'py, T> {
        let py = masks.py();
        let masks = masks.as_slice()?;
        let m = self.0.game().m();
        let table = self.0.masks().ok_or_else(|| {
            bad_input("a mask cannot tell copies apart, or hold more than 64 numbers; use `solve(picked)`")
        })?;
        let is_stray = |mask: i64| mask.cast_unsigned().unbounded_shr(m) != 0;
        match masks.iter().position(|&mask| is_stray(mask)) {
            Some(row) => Err(bad_input(format!(
                "row {row}: the mask {} has a bit above M = {m}; set bit i-1 for each number i that is picked",
                masks[row]
            ))),
            None => {
                Ok(PyArray1::from_vec(py, py.detach(move || values(&table, cast_slice(masks)))))
            }
        }
    }
}
