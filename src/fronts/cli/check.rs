use std::io::{self, Write};

use anyhow::ensure;
use serde::Serialize;

use super::{
    Finding,
    advice::unsolvable,
    console::{self, Out, counted, note},
    explain::reason,
    gather::Gathering,
    questions::{QuestionArgs, at, solve},
};
use crate::{
    Answer, Outcome, Position, Want,
    files::shown,
    game::comma_list,
    input::cases::{Case, Claim, Details},
    lookup::{Form, Variant},
    table::Datum::List,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print every case as it was read, and name the files that were passed over
    #[arg(long)]
    list: bool,

    /// Pass over the cases that cannot be read or are too large, and do not fail for them
    #[arg(long)]
    allow_unread: bool,

    #[command(flatten)]
    questions: QuestionArgs,
}

#[derive(Serialize)]
struct Checked<'a> {
    file: &'a str,
    line: u32,
    /// The case's number, counted from 1 over all the files.
    case: usize,
    m: u32,
    t: i64,
    picked: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Variant>,
    /// Both are missing where a case claims only details.
    claim: Option<Claim>,
    answer: Option<Claim>,
    right: bool,
    outcome: Outcome,
    winning_moves: Vec<u32>,
    /// Each of the other claims that is wrong, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wrong_details: Vec<String>,
    #[serde(skip)]
    position: &'a Position,
}

#[derive(Serialize)]
struct Unread<'a> {
    file: &'a str,
    line: usize,
    problem: String,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Finding> {
    let questions =
        args.questions.read(true, Gathering { names_every_file: args.list, keeps_bytes: false })?;
    let batch = questions.plan(want_of, Form::Columns)?;
    let mut unread = Vec::new();
    for file in &questions.files {
        let place = |error: &crate::input::text::LineError| Unread {
            file: &file.name,
            line: error.line,
            problem: error.problem.clone(),
        };
        unread.extend(file.found.unread.iter().map(place));
    }

    let (mut count, mut wrong) = (0, 0);
    let answers = solve(&batch, true).flat_map(|answers| {
        let batch = &batch;
        answers.rows.clone().map(move |row| (row + 1, batch.answer(&answers, row)))
    });
    let mut checks =
        questions.cases().zip(answers).filter_map(|((file, case), (number, answer))| {
            let checked = answer
                .map_err(|error| unsolvable(&case.position, want_of(case), &error))
                .and_then(|answer| check(file, case, number, &answer))
                .map_err(|problem| unread.push(Unread { file, line: case.line as usize, problem }))
                .ok()?;
            count += 1;
            wrong += usize::from(!checked.right);
            (args.list || !checked.right).then_some(checked)
        });
    console::print(|out| {
        out.write_all(if args.json { b"{\"cases\":[" } else { b"" })?;
        checks.by_ref().enumerate().try_for_each(|(shown, checked)| match args.json {
            true => write!(
                out,
                "{}{}",
                if shown > 0 { "," } else { "" },
                serde_json::to_string(&checked)?
            ),
            false => describe(out, &checked),
        })
    })?;
    // A closed pipe ends the printing, but the status must still speak of every case.
    checks.for_each(drop);
    unread
        .iter()
        .for_each(|it| note(at(it.file, it.line, format_args!("not read: {}", it.problem))));
    console::print(|out| match args.json {
        true => writeln!(
            out,
            "],\"unread\":{},\"checked\":{count},\"wrong\":{wrong}}}",
            serde_json::to_string(&unread)?
        ),
        false if count == 0 => Ok(()),
        false => writeln!(out, "{count} checked, {wrong} wrong"),
    })?;
    ensure!(count > 0, "no case could be checked");
    ensure!(
        unread.is_empty() || args.allow_unread,
        "{} could not be read; correct each, or add --allow-unread to pass over them",
        counted(unread.len(), "place")
    );
    Ok(if wrong == 0 { Finding::Answer } else { Finding::WrongValue })
}

/// What must be worked out for a case, which is no more than it claims.
fn want_of(case: &Case) -> Want {
    match case.details.as_deref() {
        Some(Details { plies, grundy, .. }) => {
            Want::Measures { plies: plies.is_some(), grundy: grundy.is_some() }
        }
        None => Want::Winner,
    }
}

fn check<'a>(
    file: &'a str,
    case: &'a Case,
    number: usize,
    truth: &Answer,
) -> Result<Checked<'a>, String> {
    let position = &case.position;
    let (claim, answer) = (case.claim, case.claim.map(|it| it.corrected(truth.outcome)));
    let wrong_details =
        case.details.as_deref().filter(|_| claim == answer).map(|it| differences(it, truth));
    let wrong_details = wrong_details.transpose()?.unwrap_or_default();
    Ok(Checked {
        file,
        line: case.line,
        case: number,
        m: position.game().m(),
        t: position.game().t(),
        picked: position.picked(),
        rules: Variant::of(position.game().rules()),
        claim,
        answer,
        right: claim == answer && wrong_details.is_empty(),
        outcome: truth.outcome,
        winning_moves: truth.winning_moves.clone(),
        wrong_details,
        position,
    })
}

fn differences(claimed: &Details, truth: &Answer) -> Result<Vec<String>, String> {
    let mut found = Vec::new();
    if let Some(picks) = &claimed.winning_moves {
        let all_win = picks.iter().all(|pick| truth.winning_moves.binary_search(pick).is_ok());
        let lacks_none =
            claimed.is_partial || truth.winning_moves.iter().all(|pick| picks.contains(pick));
        if !truth.complete && lacks_none && !(all_win && claimed.is_partial) {
            return Err("a law tells only some of this game's winning moves; drop them, or add complete = false".to_owned());
        }
        if !all_win || !lacks_none {
            found.push(format!(
                "winning_moves {}, but they are {}",
                List(picks),
                List(&truth.winning_moves)
            ));
        }
    }
    // An answer has no Grundy value at T = 0, but under the exact rule that is a loss like any other.
    let grundy = truth.grundy.flatten().or((truth.outcome == Outcome::Loss).then_some(0));
    for (name, claim, right) in
        [("plies", claimed.plies, truth.plies), ("grundy", claimed.grundy, grundy)]
    {
        let right_in_words = right.map_or("not defined".to_owned(), |it| it.to_string());
        found.extend(
            claim
                .filter(|_| claim != right)
                .map(|it| format!("{name} {it}, but it is {right_in_words}")),
        );
    }
    Ok(found)
}

fn describe(out: &mut Out, checked: &Checked) -> io::Result<()> {
    let Checked { file, line, case, m, t, picked, claim, answer, position, .. } = checked;
    write!(out, "{}: line {line} (case {case}): M = {m}, T = {t}", shown(file))?;
    if !picked.is_empty() {
        write!(out, ", after {}", comma_list(picked))?;
    }
    if checked.rules.is_some() {
        write!(out, ", under {}", position.game().rules())?;
    }
    match claim.zip(*answer) {
        Some((claim, answer)) if claim != answer => {
            let reason = reason(position, checked.outcome, &checked.winning_moves);
            writeln!(out, ": claims {claim}, but the answer is {answer}: {reason}")
        }
        _ if !checked.right => writeln!(out, ": claims {}", checked.wrong_details.join("; and ")),
        Some((claim, _)) => writeln!(out, ": claims {claim}, which is right"),
        None => writeln!(out, ": its claims are right"),
    }
}
