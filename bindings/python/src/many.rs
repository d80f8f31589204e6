//! A table of questions, answered as `batch` does.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, LargeStringArray};
use can_i_win::{
    Answer, Limits, Oracle, Position, Rules, SolveError, Want,
    internal::{Batch, Column, Datum, Field, Fields, Form},
};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    call::{Call, SMALLER_GAME, are_brief, unsolvable},
    frame::Frame,
    options::{RuleOptions, bad_input, measures_named},
    table::{Columns, array},
};

#[pyfunction]
pub fn solve_many(
    questions: &Bound<PyAny>,
    measures: Vec<String>,
    rules: RuleOptions,
    call: Call,
) -> PyResult<Columns> {
    let (py, want) = (questions.py(), Want::of(&measures_named(measures)?));
    let frame = Frame::read(questions, |name| Field::named(name).filter(|it| !it.is_claim()))?;
    let has = |field| frame.columns.iter().any(|(it, _)| *it == field);
    if let Some(name) =
        [("m", has(Field::M)), ("t", has(Field::T) || has(Field::Total))].iter().find(|it| !it.1)
    {
        return Err(bad_input(format!(
            "the column {} is missing; the questions need m and t",
            name.0
        )));
    }
    let (positions, rows) =
        positions(py, &frame, Some(rules.rules()?).filter(|it| !it.is_standard()))?;
    let solve = |oracle: &Oracle, limits: &Limits| {
        let at_row =
            |(index, error): (usize, SolveError)| (rows.iter().position(|&it| it == index), error);
        let asked = positions.iter().map(|position| (position, want));
        let mut batch =
            Batch::plan(oracle, asked, Form::Columns, limits).map_err(|it| (None, it))?;
        batch.solve(false, limits);
        batch
            .failures()
            .next()
            .map_or(Ok(()), |(index, error)| Err(at_row((index, error.clone()))))?;
        let answers =
            (0..positions.len()).map(|index| batch.answer(index).map_err(|it| at_row((index, it))));
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        let data = |column| {
            Vec::from_iter(
                positions
                    .iter()
                    .zip(&answers)
                    .map(|(it, answer)| Answer::datum(Some(answer), it, column)),
            )
        };
        Ok(Columns::new(
            batch
                .columns(want)
                .into_iter()
                .map(|it| (it.into(), for_each_row(it, &data(it), &rows))),
        ))
    };
    let is_brief = |oracle: &Oracle, limits: &Limits| {
        are_brief(oracle, &positions, (want, Form::Columns), limits)
    };
    call.run(py, is_brief, solve, |(row, error)| {
        unsolvable(
            &row.map_or("the questions".to_owned(), |row| format!("row {row}")),
            SMALLER_GAME,
            error,
        )
    })
}

/// The different positions, and which of them each row asks about. Rows with the same text are
/// read once.
fn positions(
    py: Python,
    frame: &Frame<Field>,
    rules: Option<Rules>,
) -> PyResult<(Vec<Position>, Vec<usize>)> {
    let (mut positions, mut rows) = (Vec::new(), Vec::with_capacity(frame.rows));
    let (mut known, mut key) = (FxHashMap::<String, usize>::default(), String::new());
    for row in 0..frame.rows {
        key.clear();
        key.extend(frame.columns.iter().flat_map(|(_, texts)| [texts.get(row), "\0"]));
        if let Some(&index) = known.get(&key) {
            rows.push(index);
            continue;
        }
        py.check_signals()?;
        let mut fields = Fields::default();
        frame
            .columns
            .iter()
            .for_each(|(field, texts)| fields.set(*field, &texts.name, texts.get(row)));
        known.insert(key.clone(), positions.len());
        rows.push(positions.len());
        positions.push(
            fields.position(rules.as_ref()).map_err(|it| bad_input(format!("row {row}: {it}")))?,
        );
    }
    Ok((positions, rows))
}

fn for_each_row(column: Column, data: &[Datum], rows: &[usize]) -> ArrayRef {
    let each = rows.iter().map(|&index| data[index]);
    match column {
        // A question's target may be far beyond that of any table.
        Column::T => Arc::new(Int64Array::from_iter_values(
            each.map(|it| if let Datum::Integer(t) = it { t } else { 0 }),
        )),
        // Unlimited copies have a word, and no count.
        Column::Copies if data.iter().any(|it| matches!(it, Datum::Word(_))) => {
            Arc::new(LargeStringArray::from_iter_values(each.map(|it| it.to_string())))
        }
        _ => array(column.collect(each)),
    }
}
