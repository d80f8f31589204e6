use std::{
    collections::HashMap,
    fmt::{Display, Write as _},
    io::{self, Write},
};

use super::{
    console::{self, Bar, Out, json_line},
    questions::{QuestionArgs, Questions, unsolvable},
};
use crate::{
    cases::Case,
    game::{Outcome, Position},
    lookup::{self, Answer, Verdict},
    table::List,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print each whole answer as a line of JSON, in place of CSV
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let questions = args.questions.read()?;
    if args.json {
        return print_json(&questions);
    }
    let verdicts = questions.verdicts()?;
    console::print(|out| {
        write_csv(out, &questions.cases, &verdicts).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    })
}

fn write_csv(out: impl Write, cases: &[Case], verdicts: &[Verdict]) -> csv::Result<()> {
    let has_picks = cases.iter().any(|case| !case.position.picked().is_empty());
    let has_rules = cases.iter().any(|case| !case.position.game().rules().is_standard());
    let shown = [true, true, true, true, true, has_picks, has_rules, has_rules, has_rules];
    let names =
        ["m", "t", "can_win", "outcome", "winning_moves", "picked", "rule", "copies", "numbers"];
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(names.iter().zip(shown).filter_map(|(name, shown)| shown.then_some(name)))?;
    let mut text = String::new();
    for (Case { position, .. }, Verdict { outcome, winning_moves }) in cases.iter().zip(verdicts) {
        let (game, rules) = (position.game(), position.game().rules());
        let cells: [&dyn Display; 9] = [
            &game.m(),
            &game.t(),
            &(*outcome == Outcome::Win),
            outcome,
            &List(winning_moves),
            &List(position.picked()),
            &rules.end(),
            &rules.copies(),
            &List(rules.numbers().unwrap_or_default()),
        ];
        for (cell, _) in cells.iter().zip(shown).filter(|&(_, shown)| shown) {
            text.clear();
            write!(text, "{cell}").map_err(io::Error::other)?;
            writer.write_field(&text)?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.flush()?)
}

/// Whatever can fail is answered before the first line is printed. The rest is made as it is
/// printed, so that answers are never all in memory.
fn print_json(questions: &Questions) -> anyhow::Result<()> {
    let mut answered: HashMap<&Position, Answer> = HashMap::new();
    for case in &questions.cases {
        let (position, table) = (&case.position, questions.table_for(case));
        if table.is_none() && questions.oracle.is_quick(position) || answered.contains_key(position)
        {
            continue;
        }
        let answer = match table {
            Some(table) => lookup::look_up(table, position.game())
                .map_err(|error| questions.no_cell(case, error))?,
            None => {
                let bar = Bar::new("Solving");
                let answer =
                    questions.oracle.answer_with_progress(position, &|progress| bar.show(progress));
                answer.map_err(|error| questions.at(case, unsolvable(position, &error)))?
            }
        };
        answered.insert(position, answer);
    }
    let print = |out: &mut Out, Case { position, .. }: &Case| match answered.get(position) {
        Some(answer) => json_line(out, answer),
        None => json_line(out, &questions.oracle.answer(position).map_err(io::Error::other)?),
    };
    console::print(|out| questions.cases.iter().try_for_each(|case| print(out, case)))
}
