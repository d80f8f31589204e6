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
    call::{Call, SMALLER_GAME, are_brief, unsolvable, unsolvable_in_words},
    frame::Frame,
    options::{RuleOptions, bad_input, measures_named},
    table::{Columns, array},
};

/// What a row asks, or why it cannot be read.
type Question = Result<Position, String>;

fn question_field(name: &str) -> Option<Field> {
    Field::named(name).filter(|field| !field.is_claim())
}

/// Whether `solve_many` reads a column of this name.
#[pyfunction]
pub fn is_part_of_a_question(name: &str) -> bool {
    question_field(name).is_some()
}

#[pyfunction]
pub fn solve_many(
    questions: &Bound<PyAny>,
    measures: Vec<String>,
    keep_going: bool,
    rules: RuleOptions,
    call: Call,
) -> PyResult<Columns> {
    let (py, want) = (questions.py(), Want::of(&measures_named(measures)?));
    let frame = Frame::read(questions, question_field)?;
    let has = |field| frame.columns.iter().any(|(it, _)| *it == field);
    if let Some(name) =
        [("m", has(Field::M)), ("t", has(Field::T) || has(Field::Total))].iter().find(|it| !it.1)
    {
        return Err(bad_input(format!(
            "the column {} is missing; the questions need m and t",
            name.0
        )));
    }
    let rules = Some(rules.rules()?).filter(|it| !it.is_standard());
    let (questions, rows) = read_questions(py, &frame, rules, keep_going)?;
    let positions = || questions.iter().flatten();
    let solve = |oracle: &Oracle, limits: &Limits| {
        let asked = positions().map(|position| (position, want));
        let batch =
            Batch::plan(oracle, asked, Form::Columns, limits, None).map_err(|it| (None, it))?;
        let refuse = |failure: Option<(usize, &SolveError)>| match failure.filter(|_| !keep_going) {
            Some((index, error)) => Err((rows.iter().position(|&it| it == index), error.clone())),
            None => Ok(()),
        };
        refuse(batch.refusals().next())?;
        let mut solved = Vec::new();
        for answers in batch.windows().map(|window| batch.solve(window, keep_going, limits)) {
            refuse(batch.failures(&answers).next())?;
            solved.extend(answers.rows.clone().map(|index| batch.answer(&answers, index)));
        }
        let mut solved = solved.into_iter();
        let answer = |question: &Question| {
            question.as_ref().map_err(|problem| format!("not read: {problem}"))?;
            let answer = solved.next().expect("each position has its answer");
            answer.map_err(|error| unsolvable_in_words("this game", SMALLER_GAME, &error))
        };
        let answers = Vec::from_iter(questions.iter().map(answer));
        let array_of = |column| {
            let data = questions.iter().zip(&answers).map(|(question, answer)| match question {
                Ok(position) => Answer::datum(answer.as_deref().ok(), position, column),
                Err(_) => Datum::Empty,
            });
            for_each_row(column, &Vec::from_iter(data), &rows)
        };
        let errors = || -> ArrayRef {
            Arc::new(LargeStringArray::from_iter(rows.iter().map(|&it| answers[it].as_ref().err())))
        };
        let columns = batch.columns(want).into_iter().map(|it| (it.into(), array_of(it)));
        Ok(Columns::new(columns.chain(keep_going.then(|| ("error", errors())))))
    };
    let is_brief = |oracle: &Oracle, limits: &Limits| {
        are_brief(oracle, positions(), (want, Form::Columns), limits)
    };
    call.run(py, is_brief, solve, |(row, error)| {
        unsolvable(
            &row.map_or("the questions".to_owned(), |row| format!("row {row}")),
            SMALLER_GAME,
            error,
        )
    })
}

/// The different questions, and which of them each row asks. Rows with the same text are read once.
fn read_questions(
    py: Python,
    frame: &Frame<Field>,
    rules: Option<Rules>,
    keep_going: bool,
) -> PyResult<(Vec<Question>, Vec<usize>)> {
    let (mut questions, mut rows) = (Vec::new(), Vec::with_capacity(frame.rows));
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
        known.insert(key.clone(), questions.len());
        rows.push(questions.len());
        match fields.position(rules.as_ref(), "select or rename the columns") {
            Err(problem) if !keep_going => return Err(bad_input(format!("row {row}: {problem}"))),
            question => questions.push(question),
        }
    }
    Ok((questions, rows))
}

fn for_each_row(column: Column, data: &[Datum], rows: &[usize]) -> ArrayRef {
    let each = rows.iter().map(|&index| data[index]);
    match column {
        // A question's target may be far beyond that of any table.
        Column::T => Arc::new(Int64Array::from_iter(
            each.map(|it| if let Datum::Integer(t) = it { Some(t) } else { None }),
        )),
        // Unlimited copies have a word, and no count.
        Column::Copies if data.iter().any(|it| matches!(it, Datum::Word(_))) => {
            Arc::new(LargeStringArray::from_iter(
                each.map(|it| (it != Datum::Empty).then(|| it.to_string())),
            ))
        }
        _ => array(column.collect(each), |row| data[rows[row]] != Datum::Empty),
    }
}
