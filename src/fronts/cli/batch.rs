use std::{borrow::Cow, io::Write};

use anyhow::{bail, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::{
    advice::unsolvable,
    console::{self, counted},
    gather::Gathering,
    join::{Join, Style},
    questions::{QuestionArgs, Questions, at, solve},
};
use crate::{
    Answer, Measure, Position, SolveError, Want,
    lookup::{Answers, Batch, Form},
    table::{Column, Datum},
};

const SHOWN_REFUSALS: usize = 20;
/// About how many bytes of output are made at one time.
const BYTES_AT_ONCE: usize = 2 << 20;
const TASKS_AT_ONCE: usize = 16;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each answer in full, as a line of JSON
    #[arg(long)]
    json: bool,

    /// What to find out [default: who wins; with --json, also the length of the game if that takes about a second]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Mark the questions that are too large or cannot be read, and answer the rest
    #[arg(long)]
    keep_going: bool,

    /// Print the rows of one sheet as they are, each followed by its answer
    #[arg(long, conflicts_with = "json")]
    join: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

/// A row of the batch, or why a place could not be read.
type Place = Result<usize, String>;
/// One line of the output: a question unless it could not be read, and its answer or what is wrong.
type OutputLine<'a> = (Option<&'a Position>, Result<Cow<'a, Answer>, String>);

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions =
        args.questions.read(false, Gathering { keeps_bytes: args.join, ..Gathering::default() })?;
    let want = Want::of(&args.measures);
    let refuse_rows = |failures: &mut dyn Iterator<Item = (usize, &SolveError)>| {
        let mut cases = questions.cases().enumerate();
        refuse(failures.filter(|_| !args.keep_going).filter_map(|(row, error)| {
            let (_, (file, case)) = cases.find(|(index, _)| *index == row)?;
            Some(at(file, case.line as usize, unsolvable(&case.position, want, error)))
        }))
    };
    if !args.keep_going {
        refuse(places(&questions).filter_map(Result::err))?;
    }
    let mut join = args.join.then(|| join(&questions, args)).transpose()?;
    let batch = questions.plan(|_| want, if args.json { Form::Whole } else { Form::Columns })?;
    refuse_rows(&mut batch.refusals())?;

    let mut columns = batch.columns(want);
    columns.retain(|column| !args.join || column.is_of_the_answer());
    let style = join.as_ref().map_or(Style::CSV, |join| join.style);
    let names = columns.iter().map(<&str>::from).chain(args.keep_going.then_some("error"));
    let names = names.map(|name| join.as_mut().map_or(name.to_owned(), |it| it.add_column(name)));
    let mut header = style.writer();
    header.write_record(names)?;
    let mut header = if args.json { Vec::new() } else { header.into_inner()? };

    let unread: usize = questions.files.iter().map(|file| file.found.unread.len()).sum();
    let (mut failures, mut stop) = (unread + batch.refusals().count(), Ok(()));
    let mut places = places(&questions).peekable();
    console::print(|out| {
        for answers in solve(&batch, args.keep_going) {
            failures += batch.failures(&answers).count();
            stop = refuse_rows(&mut batch.failures(&answers));
            if stop.is_err() {
                return Ok(());
            }
            let text = |places: &[Place]| {
                let lines = places.iter().map(|place| line(place, &batch, &answers, want));
                if args.json {
                    json_lines(lines)
                } else {
                    csv_rows(&columns, style, args.keep_going, lines)
                }
            };
            let mut write = |lines: &[u8]| match &mut join {
                Some(join) => join.write(out, lines),
                None => out.write_all(lines),
            };
            write(&std::mem::take(&mut header))?;
            let is_in_window =
                |place: &Place| !place.as_ref().is_ok_and(|&row| row >= answers.rows.end);
            for block in
                blocks(std::iter::from_fn(|| places.next_if(is_in_window)), &batch, args.json)
            {
                let tasks = block.par_chunks(block.len().div_ceil(TASKS_AT_ONCE));
                tasks.map(text).collect::<Vec<_>>().iter().try_for_each(|text| write(text))?;
            }
        }
        join.map_or(Ok(()), |join| join.finish(out))
    })?;
    stop?;
    ensure!(
        failures == 0,
        "{} could not be answered; `error` says why",
        counted(failures, "question")
    );
    Ok(())
}

fn join<'a>(questions: &'a Questions, args: &Args) -> anyhow::Result<Join<'a>> {
    let [file] = &questions.files[..] else { bail!("--join takes one sheet; run it for each") };
    let (cases, unread) = (&file.found.cases, &file.found.unread);
    let lines = cases.iter().map(|it| it.line as usize).chain(unread.iter().map(|it| it.line));
    let mut lines = Vec::from_iter(lines.map(|line| line as u32));
    lines.sort_unstable();
    Join::new(&file.bytes, &lines, args.questions.reading())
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

/// Every question in the order of the files, with each place that could not be read where it
/// stands.
fn places(questions: &Questions) -> impl Iterator<Item = Place> {
    let places = questions.files.iter().flat_map(|file| {
        let mut cases = file.found.cases.iter().peekable();
        let mut unread = file.found.unread.iter().peekable();
        std::iter::from_fn(move || {
            let next_line = cases.peek().map_or(usize::MAX, |case| case.line as usize);
            match unread.next_if(|error| error.line < next_line) {
                Some(error) => Some(Err(at(&file.name, error.line, &error.problem))),
                None => cases.next().map(|_| Ok(())),
            }
        })
    });
    let mut rows = 0..;
    places.map(move |place| place.map(|()| rows.next().unwrap_or_default()))
}

fn blocks(
    mut places: impl Iterator<Item = Place>,
    batch: &Batch<&Position>,
    is_json: bool,
) -> impl Iterator<Item = Vec<Place>> {
    // CSV lists only the winning moves.
    let most_bytes = move |&row: &usize| match batch.position(row) {
        position if is_json => Answer::most_json_bytes(position),
        position => 80 + 5 * position.game().m() as usize,
    };
    std::iter::from_fn(move || {
        let (mut block, mut bytes) = (Vec::new(), 0);
        while bytes < BYTES_AT_ONCE
            && let Some(place) = places.next()
        {
            bytes += place.as_ref().map_or_else(String::len, most_bytes);
            block.push(place);
        }
        Some(block).filter(|block| !block.is_empty())
    })
}

fn line<'a>(
    place: &Place,
    batch: &'a Batch<&Position>,
    answers: &Answers,
    want: Want,
) -> OutputLine<'a> {
    match *place {
        Ok(row) => {
            let position = batch.position(row);
            (
                Some(position),
                batch.answer(answers, row).map_err(|it| unsolvable(position, want, &it)),
            )
        }
        // A spreadsheet would take a file's name that starts with `=` for a formula.
        Err(ref problem) => (None, Err(format!("not read: {problem}"))),
    }
}

fn json_lines<'a>(lines: impl Iterator<Item = OutputLine<'a>>) -> Vec<u8> {
    let mut text = Vec::new();
    for line in lines {
        let written = match line {
            (_, Ok(answer)) => serde_json::to_writer(&mut text, &answer),
            (Some(position), Err(error)) => {
                let (game, picked) = (position.game(), position.picked());
                let failure =
                    json!({"m": game.m(), "t": game.t(), "picked": picked, "error": error});
                serde_json::to_writer(&mut text, &failure)
            }
            (None, Err(error)) => serde_json::to_writer(&mut text, &json!({"error": error})),
        };
        written.expect("an answer is plain data");
        text.push(b'\n');
    }
    text
}

fn csv_rows<'a>(
    columns: &[Column],
    style: Style,
    has_errors: bool,
    mut lines: impl Iterator<Item = OutputLine<'a>>,
) -> Vec<u8> {
    let mut writer = style.writer();
    let mut cell = String::new();
    // A whole record is written faster than its fields one by one.
    let mut record = csv::ByteRecord::new();
    let written = lines.try_for_each(|(position, answer)| {
        record.clear();
        for &column in columns {
            let datum = position.map(|it| Answer::datum(answer.as_deref().ok(), it, column));
            record.push_field(datum.unwrap_or(Datum::Empty).write_to(&mut cell).as_bytes());
        }
        record.extend(has_errors.then(|| style.message(&answer.err().unwrap_or_default())));
        writer.write_byte_record(&record)
    });
    written.ok().and_then(|()| writer.into_inner().ok()).expect("memory takes any record")
}
