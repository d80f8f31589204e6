use std::io::{self, Write};

use anyhow::bail;
use serde::Serialize;

use super::{
    Finding,
    console::{self, Out, either},
    questions::{Answers, QuestionArgs, Questions, at},
};
use crate::{
    cases::Claim,
    game::{Outcome, Position, comma_list},
    lookup::{Detail, Extras, Variant, Verdict, Want},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print every case as it was read, and not only the wrong ones
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

#[derive(Serialize)]
struct Checked<'a> {
    file: &'a str,
    line: u32,
    /// From 1, over all the files.
    case: usize,
    m: u32,
    t: i64,
    picked: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Variant>,
    claim: Claim,
    answer: Claim,
    right: bool,
    outcome: Outcome,
    winning_moves: Vec<u32>,
    #[serde(skip)]
    position: &'a Position,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let questions = args.questions.read(true)?;
    if let Some((file, case)) = questions.cases().find(|(_, case)| case.claim.is_none()) {
        bail!(at(
            file,
            case,
            "this case has no expected value to check; add one, or use `batch` to get the answers"
        ));
    }
    let answers = questions.solve(Want::new(Detail::Winner, Extras::None), false)?;
    let (mut wrong, mut shown) = (0, 0);
    // A closed pipe ends the printing, but the status must still speak of every case.
    let mut checks = checks(&questions, &answers)
        .inspect(|it| wrong += usize::from(!it.as_ref().is_ok_and(|it| it.right)));
    console::print(|out| {
        out.write_all(if args.json { b"{\"cases\":[" } else { b"" })?;
        for checked in checks.by_ref() {
            let checked = checked.map_err(io::Error::other)?;
            if args.list || !checked.right {
                out.write_all(if args.json && shown > 0 { b"," } else { b"" })?;
                if args.json {
                    serde_json::to_writer(&mut *out, &checked)?
                } else {
                    describe(out, &checked)?
                }
                shown += 1;
            }
        }
        Ok(())
    })?;
    checks.for_each(drop);
    let count = questions.cases().count();
    console::print(|out| match args.json {
        true => writeln!(out, "],\"checked\":{count},\"wrong\":{wrong}}}"),
        false => writeln!(out, "{count} checked, {wrong} wrong"),
    })?;
    Ok(if wrong == 0 { Finding::Answer } else { Finding::WrongValue })
}

fn checks<'a>(
    questions: &'a Questions,
    answers: &Answers,
) -> impl Iterator<Item = Result<Checked<'a>, String>> {
    questions.cases().zip(1..).map(|((file, case), number)| {
        let (position, game) = (&case.position, case.position.game());
        let Verdict { outcome, winning_moves, .. } = answers.verdict(position)?;
        let claim = case.claim.expect("every case has a claim");
        Ok(Checked {
            file,
            line: case.line,
            case: number,
            m: game.m(),
            t: game.t(),
            picked: position.picked(),
            rules: Variant::of(game.rules()),
            claim,
            answer: claim.corrected(outcome),
            right: claim == claim.corrected(outcome),
            outcome,
            winning_moves,
            position,
        })
    })
}

fn describe(out: &mut Out, checked: &Checked) -> io::Result<()> {
    let Checked { file, line, case, m, t, picked, claim, answer, position, .. } = checked;
    write!(out, "{file}: line {line} (case {case}): M = {m}, T = {t}")?;
    if !picked.is_empty() {
        write!(out, ", after {}", comma_list(picked))?;
    }
    if checked.rules.is_some() {
        write!(out, ", under {}", position.game().rules())?;
    }
    let reason = match (checked.outcome, checked.winning_moves.as_slice()) {
        _ if checked.right => return writeln!(out, ": claims {claim}, which is right"),
        (Outcome::Draw, _) => "the whole pool falls short of the target".to_owned(),
        (Outcome::Loss, _) if position.legal_picks().is_empty() => {
            "there is no pick left to make".to_owned()
        }
        (Outcome::Loss, _) => "every pick loses".to_owned(),
        (Outcome::Win, []) => "the target is reached before any pick".to_owned(),
        (Outcome::Win, picks) => format!("picking {} wins", either(picks)),
    };
    writeln!(out, ": claims {claim}, but the answer is {answer}: {reason}")
}
