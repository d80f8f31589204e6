//! A table of questions, answered as `batch` does.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};
use can_i_win::{
    ColumnData, Detail, Extras, Game, Outcome, Position, Rules, Unanswered, Verdict, Want,
};
use numpy::PyReadonlyArray1;
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyString};
use rustc_hash::FxHashMap;

use crate::{
    call::Call,
    options::{RuleOptions, bad_input, measures_named, whole},
    table::{Columns, array},
};

/// The different positions that were asked, and which of them each row is.
#[derive(Default)]
struct Questions {
    positions: Vec<Position>,
    first_rows: Vec<usize>,
    rows: Vec<usize>,
}

#[pyfunction]
pub fn solve_many(
    m: PyReadonlyArray1<i64>,
    t: PyReadonlyArray1<i64>,
    picked: Option<Vec<Bound<PyAny>>>,
    measures: Vec<String>,
    rules: RuleOptions,
    call: Call,
) -> PyResult<Columns> {
    let py = m.py();
    let rules = rules.rules()?;
    let want = Want::of(&measures_named(measures)?).with(Extras::None);
    let mut questions = Questions::default();
    let mut known = FxHashMap::default();
    for (row, (&m, &t)) in m.as_slice()?.iter().zip(t.as_slice()?).enumerate() {
        py.check_signals()?;
        let picks = picked
            .as_ref()
            .and_then(|all| all.get(row))
            .map(|picks| picks_of(row, picks))
            .transpose()?;
        let key = (m, t, picks.unwrap_or_default());
        if let Some(&index) = known.get(&key) {
            questions.rows.push(index);
            continue;
        }
        let position = Game::from_input(m, t, rules.clone()).and_then(|game| game.after(&key.2));
        known.insert(key, questions.positions.len());
        questions.rows.push(questions.positions.len());
        questions.first_rows.push(row);
        questions
            .positions
            .push(position.map_err(|error| bad_input(format!("row {row}: {error}")))?);
    }

    let oracle = call.oracle()?;
    call.run(py, |limits| {
        let verdicts =
            oracle.verdicts_for(&questions.positions, want, limits).map_err(|mut failure| {
                failure.index = questions.first_rows[failure.index];
                failure
            })?;
        Ok::<_, Unanswered>(questions.columns(&verdicts, want, &rules))
    })
}

/// `None` is a row without picks.
fn picks_of(row: usize, picks: &Bound<PyAny>) -> PyResult<Vec<u32>> {
    if picks.is_none() {
        return Ok(Vec::new());
    }
    let items = picks.try_iter().ok().filter(|_| !picks.is_instance_of::<PyString>());
    let items = items.ok_or_else(|| {
        PyTypeError::new_err(format!(
            "row {row}: picked must be a list of integers, but it is {picks:?}"
        ))
    })?;
    let pick = |item: PyResult<Bound<PyAny>>| {
        let pick = whole(format_args!("row {row}: a pick"), &item?)?;
        u32::try_from(pick).map_err(|_| bad_input(format!("row {row}: {pick} is in no pool")))
    };
    items.map(pick).collect()
}

impl Questions {
    fn columns(&self, verdicts: &[Verdict], want: Want, rules: &Rules) -> Columns {
        use ColumnData::{Integers, Lists, Truths, Words};
        let asked = || self.rows.iter().map(|&index| &self.positions[index]);
        let found = || self.rows.iter().map(|&index| &verdicts[index]);
        let count = self.rows.len();
        let numbers = |value: fn(&Verdict) -> Option<u32>| {
            Integers(found().map(|it| value(it).map(u32::cast_signed)).collect())
        };
        let targets: ArrayRef =
            Arc::new(Int64Array::from_iter_values(asked().map(|it| it.game().t())));
        let mut columns = vec![
            ("m", array(Integers(asked().map(|it| Some(it.game().m().cast_signed())).collect()))),
            ("t", targets),
        ];
        let mut add = |name, data| columns.push((name, array(data)));
        add("can_win", Truths(found().map(|it| it.outcome == Outcome::Win).collect()));
        add("outcome", Words(found().map(|it| it.outcome.name()).collect()));
        add("winning_moves", Lists(found().map(|it| &it.winning_moves[..]).collect()));
        if want.detail == Detail::Plies {
            add("plies", numbers(|it| it.plies));
        }
        if want.grundy {
            add("grundy", numbers(|it| it.grundy));
        }
        if self.positions.iter().any(|position| !position.picked().is_empty()) {
            add("picked", Lists(asked().map(Position::picked).collect()));
        }
        if !rules.is_standard() {
            add("rule", Words(vec![rules.end().name(); count]));
            // Unlimited copies have no count.
            add("copies", Integers(vec![rules.copies().try_into().ok(); count]));
            add("numbers", Lists(vec![rules.numbers().unwrap_or_default(); count]));
        }
        if verdicts.iter().any(|verdict| !verdict.complete) {
            add("complete", Truths(found().map(|it| it.complete).collect()));
        }
        Columns::new(columns)
    }
}
