//! The strategies in words. Each must win a standard game when it is followed to the letter.

use std::collections::{BTreeMap, HashSet};

use super::{
    catalogue::{ENDS_THE_GAME, NESTED_PAIRS},
    lemma::{self, Lemma},
    pairs::Pairing,
};
use crate::game::Reduced;
use crate::game::{Board, comma_list, one_of};

/// A sentence lists no more numbers than this.
const MAX_LISTED: usize = 20;

/// The strategy as a list, if it answers each of a few picks in the same way throughout the game.
/// It is found by playing `reply` against every line, so it has no entry that cannot occur.
pub(super) fn listed(board: &Board, reply: impl Fn(&Board, u32) -> Option<u32>) -> Option<String> {
    let (mut replies, mut seen, mut open) = (BTreeMap::new(), HashSet::new(), vec![board.clone()]);
    while let Some(board) = open.pop() {
        for pick in board.picks() {
            let after = board.after(pick);
            if after.largest() >= after.gap {
                continue;
            }
            let answer = reply(&board, pick)?;
            if *replies.entry(pick).or_insert(answer) != answer || replies.len() > MAX_LISTED {
                return None;
            }
            let next = after.after(answer);
            open.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    let mut picks_by_reply = BTreeMap::<u32, Vec<u32>>::new();
    replies.iter().for_each(|(&pick, &reply)| picks_by_reply.entry(reply).or_default().push(pick));
    let mut entries = Vec::from_iter(picks_by_reply.iter().map(|(reply, picks)| (picks, reply)));
    entries.sort();
    let answers = if replies.iter().all(|(pick, reply)| replies.get(reply) == Some(pick)) {
        partners(replies.iter().map(|(&pick, &reply)| (pick, reply)))
    } else {
        let entry = |(picks, reply): &(&Vec<u32>, _)| format!("{} with {reply}", one_of(picks));
        Vec::from_iter(entries.iter().map(entry)).join("; ")
    };
    (!replies.is_empty()).then(|| format!("{ENDS_THE_GAME}answers {answers}"))
}

/// What the winner does after any opening, on the board that the loser then faces.
pub(super) fn strategy(lemma: Lemma, board: &Board) -> String {
    let (slack, numbers) = (board.slack(), &board.numbers);
    let otherwise = match lemma {
        Lemma::OutOfReach => {
            return "answers any pick with the largest number left, which reaches the target"
                .to_owned();
        }
        Lemma::Pairs(pairing) => format!("answers {}", pairs(pairing, board.largest() as u32)),
        Lemma::SmallSlack => format!("answers {}", small_slack(board)),
        Lemma::Halving => {
            let can_be_halved = Reduced::of(board).is_some_and(|it| it.room.is_multiple_of(2));
            format!(
                "picks so that no one number left reaches the target, but the largest and any other do{}",
                if can_be_halved { ", or else takes half of the last pick" } else { "" }
            )
        }
        Lemma::NestedPairs if numbers.len() <= MAX_LISTED => {
            format!("answers {}", partners(from_both_ends(numbers)))
        }
        Lemma::NestedPairs => return NESTED_PAIRS.strategy.to_owned(),
        Lemma::RaiseTheFloor => format!(
            "pairs the smallest number with the largest, and so on inwards, before each of the \
             loser's picks. If every inner pair plus the smallest number is above {slack}, the answer \
             is the pick's partner. If not, it is the smallest number, or the median where that \
             would leave an inner pair above {slack}"
        ),
    };
    format!("{ENDS_THE_GAME}{otherwise}")
}

fn small_slack(board: &Board) -> String {
    let (slack, game) = (board.slack(), Reduced::of(board).expect("a lemma covers it"));
    let paired =
        Vec::from_iter(game.numbers.iter().filter_map(|&it| Some((it, lemma::partner(game, it)?))));
    let spare = match Vec::from_iter(lemma::spares(game))[..] {
        [] => "the largest number".to_owned(),
        [only] => format!("{only} if that is left, or else with the largest number"),
        ref spares => format!(
            "the first of {} that is left, or else with the largest number",
            comma_list(spares)
        ),
    };
    match paired.len() {
        0 => format!("each pick with {spare}"),
        1..=MAX_LISTED => {
            format!("{}; and any other pick with {spare}", partners(paired.into_iter()))
        }
        _ => format!("a pick i with {slack}-i if that is left; and any other pick with {spare}"),
    }
}

fn from_both_ends(numbers: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    numbers.iter().copied().zip(numbers.iter().copied().rev())
}

/// Words the answers within some pairs, each of which is given in both orders.
fn partners(pairs: impl Iterator<Item = (u32, u32)>) -> String {
    let pairs = Vec::from_iter(pairs.filter(|(a, b)| a < b));
    match pairs[..] {
        [(a, b)] => format!("{a} and {b} with each other"),
        _ => {
            let pairs = Vec::from_iter(pairs.iter().map(|(a, b)| format!("({a}, {b})")));
            format!("a pick with its partner in the pairs {}", pairs.join(", "))
        }
    }
}

/// How a pairing answers each pick. `top` is the largest number, which the reduced game leaves out.
fn pairs(pairing: Pairing, top: u32) -> String {
    let Pairing { pairs, leftovers, .. } = pairing;
    let sum = pairing.sum();
    let mut answers = Vec::new();
    if leftovers.len() > 1 {
        answers.push(format!("one of {} with the smallest other one", comma_list(leftovers)));
        if leftovers.len() % 2 == 1 {
            answers.push("the last of them with the largest number".to_owned());
        }
    }
    let partner_of_top = pairing.partner_of_top();
    if let Some(partner) =
        partner_of_top.filter(|partner| partner + top != sum || pairs.len() <= MAX_LISTED)
    {
        answers.push(format!("{partner} and {top} with each other"));
    }
    if let [least, .., most] = pairs {
        let which = if answers.is_empty() { "each pick i" } else { "any other pick i" };
        let named = (pairs.len() <= MAX_LISTED).then(|| partners(from_both_ends(pairs)));
        answers.push(match partner_of_top {
            Some(_) => named.unwrap_or(format!("{which} with its mirror image, {sum}-i")),
            None => format!(
                "{} if that is left; and any other pick with the smallest number{}",
                named.unwrap_or(format!("a pick i from {least} to {most} with {sum}-i")),
                if leftovers.iter().any(|it| it < least) {
                    format!(" from {least} up")
                } else {
                    String::new()
                }
            ),
        });
    }
    answers.join("; ")
}
