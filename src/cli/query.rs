use std::io::{self, Write};

use anyhow::{Context, anyhow};

use super::{
    console::{self, Bar, Out, counted, either, json_line, note},
    options::{Source, SourceArgs, within},
    questions::{NO_CELL_REMEDY, unsolvable},
};
use crate::{
    game::{Game, Outcome, POOL_LIMIT, Position, comma_list},
    lookup::{self, Answer, Oracle},
    text,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The pool's size: its numbers are 1 to M
    #[arg(value_parser = within(1, POOL_LIMIT), allow_negative_numbers = true)]
    m: u32,

    /// The target
    #[arg(allow_negative_numbers = true)]
    t: i64,

    /// The picks made so far, in order
    #[arg(long, value_name = "3,7", allow_hyphen_values = true)]
    picked: Option<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let Source { solver, table, rules } = args.source.open()?;
    let game = Game::with_rules(args.m, args.t, rules.unwrap_or_default())?;
    let picks = text::number_list(args.picked.as_deref().unwrap_or_default());
    let picks =
        picks.map_err(|problem| anyhow!("--picked: {problem}; write the picks as in 3,7"))?;
    let position = game.after(&picks).context("--picked")?;
    let answer = match table {
        Some(table) if picks.is_empty() => {
            lookup::look_up(&table, &game).map_err(|error| anyhow!("{error}; {NO_CELL_REMEDY}"))?
        }
        _ => {
            if table.is_some() {
                note(
                    "note: a table holds only the starts of games, so this position is solved on the spot",
                );
            }
            let bar = Bar::new("Solving");
            let answer = Oracle::forgetful(solver)
                .answer_with_progress(&position, &|progress| bar.show(progress));
            answer.map_err(|error| unsolvable(&position, &error))?
        }
    };
    console::print(|out| {
        if args.json { json_line(out, &answer) } else { explain(out, &position, &answer) }
    })
}

fn explain(out: &mut Out, position: &Position, answer: &Answer) -> io::Result<()> {
    writeln!(out, "{}", verdict(position, answer))?;
    let (game, rules) = (position.game(), position.game().rules());
    write!(out, "\nPool {}, target {}", rules.describe_pool(game.m()), game.t())?;
    if !rules.is_standard() {
        write!(out, ", under {rules}")?;
    }
    if !answer.picked.is_empty() {
        write!(out, ". Picked {}, for a total of {}", comma_list(&answer.picked), answer.total)?;
    }
    writeln!(out, ".")?;
    if answer.moves.is_empty() || answer.outcome == Outcome::Draw {
        return Ok(());
    }

    writeln!(out, "\nThe {} player's moves, best first:", answer.to_move)?;
    for alike in answer.moves.chunk_by(|a, b| (a.outcome, a.plies) == (b.outcome, b.plies)) {
        let value = format!("{}{}", alike[0].outcome, within_picks(alike[0].plies));
        let picks: Vec<String> = alike.iter().map(|step| step.pick.to_string()).collect();
        writeln!(out, "  {value:<16}  {}", picks.join(", "))?;
    }
    if let Some(line) = &answer.line {
        let steps = line.iter().scan(answer.total, |total, pick| {
            *total += pick;
            Some(format!("{pick} ({total})"))
        });
        writeln!(
            out,
            "\nBest line, with the total after each pick:\n  {}",
            steps.collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(())
}

fn verdict(position: &Position, answer: &Answer) -> String {
    let (game, mover, other) = (position.game(), answer.to_move, answer.to_move.other());
    let length = within_picks(answer.plies);
    match (answer.outcome, answer.moves.is_empty()) {
        (Outcome::Draw, _) => {
            let sum = game.rules().sum(game.m());
            format!("Nobody wins: this is a draw, as the whole pool adds up to only {sum}.")
        }
        (Outcome::Win, true) => {
            "The first player wins before any pick: the target is already reached.".to_owned()
        }
        (Outcome::Win, false) => {
            let picks = either(&answer.winning_moves);
            match answer.winning_moves.len() {
                1 if answer.moves.len() > 1 => {
                    format!("The {mover} player wins{length}, and only by picking {picks}.")
                }
                // The length is that of the quickest win, which not all of them need be.
                _ => format!("The {mover} player wins{length}. Picking {picks} wins."),
            }
        }
        (Outcome::Loss, true) if game.rules().end().can_end_short() => {
            format!("The {other} player has won: the {mover} player has no legal pick.")
        }
        (Outcome::Loss, true) => {
            format!("The {other} player has won: the total has reached the target.")
        }
        (Outcome::Loss, false) => {
            format!("The {mover} player loses{length}: every pick lets the {other} player win.")
        }
    }
}

fn within_picks(plies: Option<u32>) -> String {
    plies.map(|plies| format!(" in {}", counted(plies as usize, "pick"))).unwrap_or_default()
}
