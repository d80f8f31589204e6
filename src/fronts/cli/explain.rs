//! An answer in plain words.

use std::{
    cmp::Reverse,
    io::{self, Write},
    time::Duration,
};

use super::console::{Out, counted, either, listed};
use crate::{
    Answer, Limits, Measure, Oracle, Outcome, Position, Source, Want,
    game::comma_list,
    lookup::{Form, Plan},
    solvers::laws::Ruling,
};

/// A longer line is shown by its two ends.
const MAX_LINE_PICKS: usize = 30;
/// More replies would not fit a screen.
const MAX_REPLIES: usize = 40;
const REPLIES_TIME: Duration = Duration::from_secs(1);

pub(super) fn explain(
    out: &mut Out,
    oracle: &Oracle,
    position: &Position,
    answer: &Answer,
    plan: &Plan,
) -> io::Result<()> {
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
    match answer.grundy {
        Some(Some(grundy)) => writeln!(out, "The Grundy value is {grundy}.")?,
        Some(None) => writeln!(out, "There is no Grundy value in a draw, or for a target of 0.")?,
        None => {}
    }
    if answer.moves.is_empty() || answer.outcome == Outcome::Draw {
        return Ok(());
    }

    let board = position.lawful_board();
    let ruling =
        board.as_ref().and_then(|it| Ruling::among(it, answer.winning_moves.iter().copied()));
    match ruling.zip(board.as_ref()) {
        Some((ruling, board)) => {
            let strategy = ruling.strategy(board).map(|it| format!(" {it}")).unwrap_or_default();
            writeln!(out, "The law \"{}\" covers this position.{strategy}", ruling.law.name)?;
        }
        None if answer.source == Source::Rules => {}
        None => {
            let stored = plan.stored_source().filter(|_| answer.source == Source::Table);
            let how = stored.map_or("was found by solving the game".to_owned(), |it| {
                format!("comes from {it}")
            });
            writeln!(out, "No law covers this position. The answer {how}.")?;
        }
    }

    let heading = match answer.line {
        _ if !answer.complete => " whose outcome is known",
        Some(_) => ", best first",
        None => "",
    };
    writeln!(out, "\nThe {} player's moves{heading}:", answer.to_move)?;
    for alike in answer.moves.chunk_by(|a, b| (a.outcome, a.plies) == (b.outcome, b.plies)) {
        let value = format!("{}{}", alike[0].outcome, within_picks(alike[0].plies));
        let picks: Vec<u32> = alike.iter().map(|step| step.pick).collect();
        writeln!(out, "  {value:<16}  {}", listed(&picks).join(", "))?;
    }
    if answer.outcome == Outcome::Loss {
        write_replies(out, &replies(oracle, position, answer, ruling), answer)?;
    }
    if let Some(line) = &answer.line {
        write_line(out, line, answer.total)?;
    }
    let lacks = [
        (!answer.complete, Measure::Outcome, "every pick's outcome"),
        (answer.line.is_none(), Measure::Plies, "the length after each pick, and the best line"),
    ];
    for (_, measure, what) in lacks.into_iter().filter(|lack| lack.0) {
        let plan = oracle.plan(position, measure.into(), Form::Whole, &Limits::default());
        if let Some(cost) = plan.ok().filter(|plan| !plan.rests_on_a_law()).map(|plan| plan.cost())
        {
            writeln!(out, "\nFor {what}, add --measures {measure}. That takes {cost}.")?;
        }
    }
    Ok(())
}

/// A winning reply to the picks of a lost position that hold out longest, as far as a second finds
/// them. Where the plies are known, each is the quickest.
fn replies(
    oracle: &Oracle,
    position: &Position,
    answer: &Answer,
    ruling: Option<Ruling>,
) -> Vec<(u32, u32)> {
    let after = |pick| position.game().after(&[position.picked(), &[pick]].concat()).ok();
    let mut picks = Vec::from_iter(answer.moves.iter().map(|step| step.pick));
    if answer.line.is_none() {
        // Of the picks that do not lose at once, the larger ones leave less to solve.
        let loses_at_once = |pick| {
            after(pick).is_some_and(|it| it.has_any_left(|left| i64::from(left) >= it.remaining()))
        };
        picks.sort_by_cached_key(|&pick| (loses_at_once(pick), Reverse(pick)));
    }
    let (by_law, mut time_left) = (ruling.zip(position.lawful_board()), REPLIES_TIME);
    let mut reply = |pick| match (answer.line.as_deref(), &by_law) {
        (Some(&[best, reply, ..]), _) if best == pick => Some(reply),
        (None, Some((ruling, board))) => ruling.reply(board, pick),
        (line, _) => {
            let want = if line.is_some() { Measure::Plies.into() } else { Want::Winner };
            let (after, limits) = (after(pick)?, Limits::default().with_time(time_left / 8));
            let plan = oracle.plan(&after, want, Form::Whole, &limits).ok()?;
            time_left = time_left.saturating_sub(plan.cost().time);
            Some(oracle.follow(&after, &plan, &Limits::default()).ok()?.moves.first()?.pick)
        }
    };
    let picks = picks.into_iter().take(MAX_REPLIES);
    let mut replies = Vec::from_iter(picks.filter_map(|pick| Some((pick, reply(pick)?))));
    replies.sort_unstable();
    replies
}

fn write_replies(out: &mut Out, replies: &[(u32, u32)], answer: &Answer) -> io::Result<()> {
    let which = match replies.len() {
        0 => return Ok(()),
        all if all == answer.moves.len() => "each pick",
        MAX_REPLIES if answer.line.is_some() => "the picks that hold out longest",
        _ => "some of the picks",
    };
    let kind = if answer.line.is_some() { "quickest winning" } else { "winning" };
    writeln!(out, "\nThe {} player's {kind} reply to {which}:", answer.to_move.other())?;
    let pairs: Vec<String> =
        replies.iter().map(|(pick, reply)| format!("{pick} -> {reply}")).collect();
    pairs.chunks(8).try_for_each(|pairs| writeln!(out, "  {}", pairs.join(", ")))
}

fn write_line(out: &mut Out, line: &[u32], mut total: u32) -> io::Result<()> {
    let step = |pick: &u32| {
        total += pick;
        format!("{pick} ({total})")
    };
    let mut steps: Vec<String> = line.iter().map(step).collect();
    if line.len() > MAX_LINE_PICKS {
        steps.splice(MAX_LINE_PICKS / 2..line.len() - MAX_LINE_PICKS / 2, ["...".to_owned()]);
    }
    writeln!(
        out,
        "\nBest line, with the total after each pick. Of equally good picks it takes the smallest:"
    )?;
    writeln!(out, "  {}", steps.join(", "))
}

/// Why a position has its outcome, as a clause.
pub(super) fn reason(position: &Position, outcome: Outcome, winning_moves: &[u32]) -> String {
    match (outcome, winning_moves) {
        (Outcome::Draw, _) => "the whole pool falls short of the target",
        (Outcome::Loss, _) if position.legal_picks().is_empty() => "there is no pick left to make",
        (Outcome::Loss, _) => "every pick loses",
        (Outcome::Win, []) => "the target is reached before any pick",
        (Outcome::Win, picks) => return format!("picking {} wins", either(picks)),
    }
    .to_owned()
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
        (Outcome::Win, false) => win(answer),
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

/// The verdict on a win. Its length is that of the quickest pick, so the slower picks are named
/// apart.
fn win(answer: &Answer) -> String {
    let (mover, length, all) =
        (answer.to_move, within_picks(answer.plies), either(&answer.winning_moves));
    let wins = answer.moves.iter().filter(|step| step.outcome == Outcome::Win);
    let is_quickest =
        |pick: &u32| wins.clone().any(|it| (it.pick, it.plies) == (*pick, answer.plies));
    let (quickest, slower): (Vec<u32>, Vec<u32>) =
        answer.winning_moves.iter().copied().partition(is_quickest);
    match (&quickest[..], &slower[..]) {
        _ if !answer.complete => {
            format!("The {mover} player wins. Picking {all} wins, and other picks may too.")
        }
        ([_], []) | ([], [_]) if answer.moves.len() > 1 => {
            format!("The {mover} player wins{length}, and only by picking {all}.")
        }
        (every, []) if every.len() == answer.moves.len() && every.len() > 2 => {
            format!("The {mover} player wins{length}, with any pick.")
        }
        (_, []) => format!("The {mover} player wins{length}, by picking {all}."),
        ([], _) => format!(
            "The {mover} player wins, by picking {all}. The quickest of those wins{length}."
        ),
        (quickest, slower) => format!(
            "The {mover} player wins{length}, by picking {}. Picking {} wins too, but takes longer.",
            either(quickest),
            either(slower)
        ),
    }
}

fn within_picks(plies: Option<u32>) -> String {
    plies.map(|plies| format!(" in {}", counted(plies as usize, "pick"))).unwrap_or_default()
}
