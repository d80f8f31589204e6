use std::{borrow::Cow, io::Write};

use anyhow::{bail, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::{
    advice::unsolvable,
    console::{self, counted},
    gather::Gathering,
    join::{Join, Style},
    questions::{QuestionArgs, Questions, at},
};
use crate::{
    Answer, Measure, Position, Want,
    lookup::{Batch, Form},
    table::{Column, Datum},
};

const SHOWN_REFUSALS: usize = 20;
/// About how many bytes of output are made at one time.
const BYTES_AT_ONCE: usize = 2 << 20;
const TASKS_AT_ONCE: usize = 16;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each whole answer as a line of JSON, in place of CSV
    #[arg(long)]
    json: bool,

    /// What to work out [default: outcome; with --json, also the plies if they take about a second]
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

/// A question with its row in the batch, or why a place could not be read.
type Place<'a> = Result<(usize, &'a Position), String>;
/// One line of the output: a question unless it could not be read, and its answer or what is wrong.
type Line<'a> = (Option<&'a Position>, Result<Cow<'a, Answer>, String>);

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions =
        args.questions.read(false, Gathering { keeps_bytes: args.join, ..Gathering::default() })?;
    let want = Want::of(&args.measures);
    if !args.keep_going {
        refuse(questions.files.iter().flat_map(|file| {
            file.found.unread.iter().map(|error| at(&file.name, error.line, &error.problem))
        }))?;
    }
    let mut join = args.join.then(|| join(&questions, args)).transpose()?;
    let form = if args.json { Form::Whole } else { Form::Columns };
    let batch = questions.solve(|_| want, form, args.keep_going)?;
    if !args.keep_going {
        let mut cases = questions.cases().enumerate();
        refuse(batch.failures().filter_map(|(row, error)| {
            let (_, (file, case)) = cases.find(|(index, _)| *index == row)?;
            Some(at(file, case.line as usize, unsolvable(&case.position, want, error)))
        }))?;
    }
    let mut columns = batch.columns(want);
    columns.retain(|column| !args.join || column.is_of_the_answer());
    let style = join.as_ref().map_or(Style::CSV, |join| join.style);
    let text = |places: &[Place]| {
        let lines = places.iter().map(|place| line(place, &batch, want));
        if args.json {
            json_lines(lines)
        } else {
            csv_rows(&columns, style, args.keep_going, lines)
        }
    };
    let names = columns.iter().map(<&str>::from).chain(args.keep_going.then_some("error"));
    let names = names.map(|name| join.as_mut().map_or(name.to_owned(), |it| it.add_column(name)));
    let mut header = style.writer();
    header.write_record(names)?;
    let header = header.into_inner()?;
    let tasks = if batch.solves_again() { 1 } else { TASKS_AT_ONCE };
    console::print(|out| {
        let mut write = |lines: &[u8]| match &mut join {
            Some(join) => join.write(out, lines),
            None => out.write_all(lines),
        };
        write(if args.json { b"" } else { &header })?;
        blocks(places(&questions), args.json).try_for_each(|block| {
            let tasks = block.par_chunks(block.len().div_ceil(tasks));
            tasks.map(text).collect::<Vec<_>>().iter().try_for_each(|text| write(text))
        })?;
        join.map_or(Ok(()), |join| join.finish(out))
    })?;
    let unread: usize = questions.files.iter().map(|file| file.found.unread.len()).sum();
    let failures = unread + batch.failures().count();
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
fn places(questions: &Questions) -> impl Iterator<Item = Place<'_>> {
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
    let mut rows = 0..;
    places.map(move |place| place.map(|position| (rows.next().unwrap_or_default(), position)))
}

fn blocks<'a>(
    mut places: impl Iterator<Item = Place<'a>>,
    is_json: bool,
) -> impl Iterator<Item = Vec<Place<'a>>> {
    // JSON lists every move and the best line, and CSV only the winning moves.
    let most_bytes = move |(_, position): &(usize, &Position)| {
        let (game, m) = (position.game(), position.game().m() as usize);
        let plies = m.saturating_mul(game.rules().copies() as usize).min(game.t().max(0) as usize);
        if is_json { 300 + 50 * m + 5 * plies } else { 80 + 5 * m }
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

fn line<'a>(place: &Place<'a>, batch: &'a Batch, want: Want) -> Line<'a> {
    match *place {
        Ok((row, position)) => {
            (Some(position), batch.answer(row).map_err(|it| unsolvable(position, want, &it)))
        }
        // A spreadsheet would take a file's name that starts with `=` for a formula.
        Err(ref problem) => (None, Err(format!("not read: {problem}"))),
    }
}

fn json_lines<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<u8> {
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
    mut lines: impl Iterator<Item = Line<'a>>,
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
