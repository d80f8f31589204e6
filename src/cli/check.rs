use std::io::Write;

use super::{
    Finding,
    console::{self, either},
    questions::QuestionArgs,
};
use crate::{
    game::{Outcome, Position, comma_list},
    lookup::Verdict,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    questions: QuestionArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let questions = args.questions.read()?;
    if let Some(case) = questions.cases.iter().find(|case| case.expected.is_none()) {
        let problem =
            "this case has no expected value to check; add one, or use `batch` to get the answers";
        return Err(questions.at(case, problem));
    }
    let verdicts = questions.verdicts()?;
    let numbered = (1..).zip(questions.cases.iter().zip(&verdicts));
    let wrong: Vec<_> = numbered
        .filter(|(_, (case, verdict))| case.expected != Some(verdict.outcome == Outcome::Win))
        .collect();
    console::print(|out| {
        for (number, (case, verdict)) in &wrong {
            let (right, place) = (verdict.outcome == Outcome::Win, &questions.name);
            let (line, game, reason) =
                (case.line, describe(&case.position), reason(&case.position, verdict));
            writeln!(
                out,
                "{place}: line {line} (case {number}): {game}: claims {}, but the answer is {right}: {reason}",
                !right
            )?;
        }
        writeln!(out, "{} checked, {} wrong", verdicts.len(), wrong.len())
    })?;
    Ok(if wrong.is_empty() { Finding::Answer } else { Finding::WrongValue })
}

fn describe(position: &Position) -> String {
    let game = format!("M = {}, T = {}", position.game().m(), position.game().t());
    match position.picked() {
        [] => game,
        picks => format!("{game}, after {}", comma_list(picks)),
    }
}

fn reason(position: &Position, verdict: &Verdict) -> String {
    match (verdict.outcome, verdict.winning_moves.as_slice()) {
        (Outcome::Draw, _) => "the whole pool falls short of the target".to_owned(),
        (Outcome::Loss, _) if position.legal_picks().is_empty() => {
            "there is no pick left to make".to_owned()
        }
        (Outcome::Loss, _) => "every pick loses".to_owned(),
        (Outcome::Win, []) => "the target is reached before any pick".to_owned(),
        (Outcome::Win, picks) => format!("picking {} wins", either(picks)),
    }
}
