use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use anyhow::{bail, ensure};
use serde_json::json;

use super::{
    console::{self, Out, counted, json_line},
    questions::{Answers, QuestionArgs, Questions, at},
    remembered::Remembered,
};
use crate::{
    game::{Copies, List, Measure, Outcome, Position},
    lookup::{Detail, Extras, Verdict, Want},
};

const SHOWN_REFUSALS: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each whole answer as a line of JSON, in place of CSV
    #[arg(long)]
    json: bool,

    /// What to work out [default: outcome; with --json, plies too if they fit]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Mark the questions that are too large or cannot be read, and answer the rest
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions = args.questions.read(false, false)?;
    let want = Want::of(&args.measures).with(match args.json {
        true if args.measures.is_empty() => Extras::All,
        true => Extras::Free,
        false => Extras::None,
    });
    let unread = || {
        questions.files.iter().flat_map(|it| {
            it.found.unread.iter().map(|error| at(&it.name, error.line, &error.problem))
        })
    };
    if !args.keep_going {
        refuse(unread())?;
    }
    let answers =
        questions.solve(questions.cases().map(|(_, case)| &case.position), want, args.keep_going);
    let refused = questions.cases().take_while(|_| !answers.refusals.is_empty()).filter_map(
        |(file, case)| Some(at(file, case.line as usize, answers.refusals.get(&case.position)?)),
    );
    if !args.keep_going {
        refuse(refused.clone())?;
    }
    console::print(|out| match args.json {
        true => rows(&questions).try_for_each(|row| write_json(out, row, &answers)),
        false => write_csv(out, &questions, &answers, want, args.keep_going),
    })?;
    let failures = unread().count() + refused.count();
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

/// Each question in the order of its file, or else why its place could not be read.
fn rows(questions: &Questions) -> impl Iterator<Item = Result<&Position, String>> {
    questions.files.iter().flat_map(|file| {
        let mut cases = file.found.cases.iter().peekable();
        let mut unread = file.found.unread.iter().peekable();
        std::iter::from_fn(move || {
            let next_line = cases.peek().map_or(usize::MAX, |case| case.line as usize);
            match unread.next_if(|error| error.line < next_line) {
                Some(error) => Some(Err(at(&file.name, error.line, &error.problem))),
                None => cases.next().map(|case| Ok(&case.position)),
            }
        })
    })
}

fn write_json(out: &mut Out, row: Result<&Position, String>, answers: &Answers) -> io::Result<()> {
    match row.map(|position| (position.game(), position.picked(), answers.answer(position))) {
        Ok((_, _, Ok(answer))) => json_line(out, &answer),
        Ok((game, picked, Err(error))) => {
            json_line(out, &json!({"m": game.m(), "t": game.t(), "picked": picked, "error": error}))
        }
        Err(error) => json_line(out, &json!({"error": error})),
    }
}

fn write_csv(
    out: &mut Out,
    questions: &Questions,
    answers: &Answers,
    want: Want,
    has_errors: bool,
) -> io::Result<()> {
    let positions = || questions.cases().map(|(_, case)| &case.position);
    let has_picks = positions().any(|position| !position.picked().is_empty());
    let has_rules = positions().any(|position| !position.game().rules().is_standard());
    let columns = [
        ("m", true),
        ("t", true),
        ("can_win", true),
        ("outcome", true),
        ("winning_moves", true),
        ("plies", want.detail == Detail::Plies),
        ("grundy", want.grundy),
        ("picked", has_picks),
        ("rule", has_rules),
        ("copies", has_rules),
        ("numbers", has_rules),
        ("complete", !answers.are_complete()),
        ("error", has_errors),
    ];
    let mut writer = csv::WriterBuilder::new();
    writer.buffer_capacity(256);
    let mut text = String::new();
    let mut row = |cells: [&dyn Display; 13]| {
        let mut writer = writer.from_writer(Vec::new());
        for (cell, _) in cells.iter().zip(columns).filter(|(_, (_, is_shown))| *is_shown) {
            text.clear();
            write!(text, "{cell}").map_err(io::Error::other)?;
            writer.write_field(&text)?;
        }
        writer.write_record(None::<&[u8]>)?;
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    out.write_all(&row(columns.each_ref().map(|(name, _)| name as &dyn Display))?)?;

    let mut remembered = Remembered::new();
    for asked in rows(questions) {
        let position = match asked {
            Ok(position) => position,
            Err(error) => {
                // A spreadsheet would take a name that starts with `=` for a formula.
                let error = format!("not read: {error}");
                let mut cells: [&dyn Display; 13] = [&""; 13];
                cells[12] = &error;
                out.write_all(&row(cells)?)?;
                continue;
            }
        };
        let bytes = remembered.get_or_make(position, want, || {
            let game = position.game();
            let rules = game.rules();
            let verdict = answers.verdict(position);
            let numbers = verdict.as_ref().map(|it| [it.plies, it.grundy]).unwrap_or_default();
            let [plies, grundy] = numbers.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
            let [can_win, outcome, winning_moves, complete, error]: [&dyn Display; 5] =
                match &verdict {
                    Ok(Verdict { outcome, winning_moves, complete, .. }) => {
                        [&(*outcome == Outcome::Win), outcome, &List(winning_moves), complete, &""]
                    }
                    Err(error) if has_errors => [&"", &"", &"", &"", error],
                    Err(error) => return Err(io::Error::other(error.clone())),
                };
            row([
                &game.m(),
                &game.t(),
                can_win,
                outcome,
                winning_moves,
                &plies,
                &grundy,
                &List(position.picked()),
                &rules.end(),
                &Copies(rules.copies()),
                &List(rules.numbers().unwrap_or_default()),
                complete,
                error,
            ])
        })?;
        out.write_all(bytes)?;
    }
    Ok(())
}
