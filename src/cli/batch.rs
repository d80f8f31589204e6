use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use anyhow::ensure;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{
    console::{self, Out, counted, json_line},
    questions::{Answers, QuestionArgs, Questions},
};
use crate::{
    game::{Copies, List, Outcome, Position},
    lookup::{Detail, Extras, Verdict, Want},
    solver::Measure,
};

/// Files ask about the same few games again and again, so this many rows are remembered.
const REMEMBERED_ROWS: usize = 1 << 13;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each whole answer as a line of JSON, in place of CSV
    #[arg(long)]
    json: bool,

    /// What to work out [default: outcome; with --json, plies too if they fit]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    measures: Vec<Measure>,

    /// Mark the questions that are too large, and answer the rest
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions = args.questions.read(false)?;
    let want = Want::of(&args.measures).with(match args.json {
        true if args.measures.is_empty() => Extras::All,
        true => Extras::Free,
        false => Extras::None,
    });
    let answers = questions.solve(want, args.keep_going)?;
    console::print(|out| match args.json {
        true => {
            questions.cases().try_for_each(|(_, case)| write_json(out, &case.position, &answers))
        }
        false => write_csv(out, &questions, &answers, want, args.keep_going),
    })?;
    let refused = answers.refusals.len();
    ensure!(
        refused == 0,
        "{} could not be answered; `error` says why",
        counted(refused, "question")
    );
    Ok(())
}

fn write_json(out: &mut Out, position: &Position, answers: &Answers) -> io::Result<()> {
    let (game, picked) = (position.game(), position.picked());
    match answers.answer(position) {
        Ok(answer) => json_line(out, &answer),
        Err(error) => {
            json_line(out, &json!({"m": game.m(), "t": game.t(), "picked": picked, "error": error}))
        }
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

    let mut remembered: FxHashMap<&Position, Vec<u8>> = FxHashMap::default();
    for position in positions() {
        if let Some(bytes) = remembered.get(position) {
            out.write_all(bytes)?;
            continue;
        }
        let game = position.game();
        let rules = game.rules();
        let verdict = answers.verdict(position);
        let numbers = verdict.as_ref().map(|it| [it.plies, it.grundy]).unwrap_or_default();
        let [plies, grundy] = numbers.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let [can_win, outcome, winning_moves, complete, error]: [&dyn Display; 5] = match &verdict {
            Ok(Verdict { outcome, winning_moves, complete, .. }) => {
                [&(*outcome == Outcome::Win), outcome, &List(winning_moves), complete, &""]
            }
            Err(error) if has_errors => [&"", &"", &"", &"", error],
            Err(error) => return Err(io::Error::other(error.clone())),
        };
        let bytes = row([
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
        ])?;
        out.write_all(&bytes)?;
        if remembered.len() < REMEMBERED_ROWS {
            remembered.insert(position, bytes);
        }
    }
    Ok(())
}
