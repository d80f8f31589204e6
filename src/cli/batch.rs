use std::{borrow::Cow, io};

use anyhow::{bail, ensure};
use serde_json::json;

use super::{
    advice::unsolvable,
    console::{self, Out, counted, json_line},
    questions::{QuestionArgs, Questions, at},
};
use crate::{
    Answer, Measure, Position, Want,
    lookup::{Batch, Form},
    table::{Column, Datum},
};

const SHOWN_REFUSALS: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each whole answer as a line of JSON, in place of CSV
    #[arg(long)]
    json: bool,

    /// What to work out [default: outcome; with --json, also the plies if they fit in memory]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Mark the questions that are too large or cannot be read, and answer the rest
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

/// One line of the output: a question unless it could not be read, and its answer or what is wrong.
type Line<'a> = (Option<&'a Position>, Result<Cow<'a, Answer>, String>);

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions = args.questions.read(false, false)?;
    let is_thorough = args.json && args.measures.is_empty();
    let want = if is_thorough { Want::Thorough } else { Want::of(&args.measures) };
    if !args.keep_going {
        refuse(questions.files.iter().flat_map(|file| {
            file.found.unread.iter().map(|error| at(&file.name, error.line, &error.problem))
        }))?;
    }
    let form = if args.json { Form::Whole } else { Form::Columns };
    let batch = questions.solve(|_| want, form, args.keep_going)?;
    if !args.keep_going {
        let mut cases = questions.cases().enumerate();
        refuse(batch.failures().filter_map(|(row, error)| {
            let (_, (file, case)) = cases.find(|(index, _)| *index == row)?;
            Some(at(file, case.line as usize, unsolvable(&case.position, want, error)))
        }))?;
    }
    let mut failures = 0;
    let mut lines =
        lines(&questions, &batch, want).inspect(|it| failures += usize::from(it.1.is_err()));
    console::print(|out| match args.json {
        true => lines.try_for_each(|line| write_json(out, line)),
        false => write_csv(out, &batch.columns(want), args.keep_going, &mut lines),
    })?;
    drop(lines);
    ensure!(
        failures == 0,
        "{} could not be answered; `error` says why",
        counted(failures, "question")
    );
    Ok(())
}

fn refuse(mut problems: impl Iterator<Item = String>) -> anyhow::Result<()> {
    let mut lines = Vec::from_iter(problems.by_ref().take(SHOWN_REFUSALS));
    lines.extend(
        Some(problems.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")),
    );
    if !lines.is_empty() {
        bail!("{}\n       --keep-going answers the rest", lines.join("\n       "));
    }
    Ok(())
}

/// In the order of the files, with each place that could not be read where it stands.
fn lines<'a>(
    questions: &'a Questions,
    batch: &'a Batch,
    want: Want,
) -> impl Iterator<Item = Line<'a>> {
    let places = questions.files.iter().flat_map(|file| {
        let mut cases = file.found.cases.iter().peekable();
        let mut unread = file.found.unread.iter().peekable();
        std::iter::from_fn(move || {
            let next_line = cases.peek().map_or(usize::MAX, |case| case.line as usize);
            match unread.next_if(|error| error.line < next_line) {
                Some(error) => Some(Err(at(&file.name, error.line, &error.problem))),
                None => cases.next().map(|case| Ok(&case.position)),
            }
        })
    });
    let mut row = 0;
    places.map(move |place| match place {
        Ok(position) => {
            row += 1;
            (Some(position), batch.answer(row - 1).map_err(|it| unsolvable(position, want, &it)))
        }
        // A spreadsheet would take a file's name that starts with `=` for a formula.
        Err(problem) => (None, Err(format!("not read: {problem}"))),
    })
}

fn write_json(out: &mut Out, line: Line) -> io::Result<()> {
    match line {
        (_, Ok(answer)) => json_line(out, &answer),
        (Some(position), Err(error)) => {
            let (game, picked) = (position.game(), position.picked());
            json_line(out, &json!({"m": game.m(), "t": game.t(), "picked": picked, "error": error}))
        }
        (None, Err(error)) => json_line(out, &json!({"error": error})),
    }
}

fn write_csv<'a>(
    out: &mut Out,
    columns: &[Column],
    has_errors: bool,
    lines: impl Iterator<Item = Line<'a>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let write = || {
        let names = columns.iter().map(<&str>::from);
        writer.write_record(names.chain(has_errors.then_some("error")))?;
        let mut text = String::new();
        for (position, answer) in lines {
            for &column in columns {
                let datum = position.map(|it| Answer::datum(answer.as_deref().ok(), it, column));
                writer.write_field(datum.unwrap_or(Datum::Empty).write_to(&mut text))?;
            }
            writer.write_record(has_errors.then(|| answer.err().unwrap_or_default()))?;
        }
        Ok(writer.flush()?)
    };
    // The cause must come through, since a closed pipe is no failure.
    write().map_err(|error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}
