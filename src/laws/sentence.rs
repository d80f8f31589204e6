//! The strategies in words. Each must win a standard game when it is followed to the letter.

use super::{catalogue::NESTED_PAIRS, lemma::Lemma, pairs::Pairing};
use crate::game::{Board, comma_list};

/// What the winner does after any opening, on the board that the loser then faces.
pub(super) fn strategy(lemma: Lemma, board: &Board) -> String {
    let slack = board.slack();
    let otherwise = match lemma {
        Lemma::OutOfReach => {
            return "answers any pick with the largest number left, which reaches the target"
                .to_owned();
        }
        Lemma::Pairs(pairing) => format!("answers {}", pairs(pairing, board.largest() as u32)),
        Lemma::SmallSlack => format!(
            "answers a pick i with {slack}-i if that is left, or else with the smallest number up \
             to {slack} that has no such partner, or else with the largest number"
        ),
        Lemma::Halving => "leaves the gap above the largest number by at most the smallest, or \
                           else takes half of the last pick"
            .to_owned(),
        Lemma::NestedPairs => return NESTED_PAIRS.strategy.to_owned(),
        Lemma::RaiseTheFloor => format!(
            "pairs the smallest number with the largest, and so on inwards, before each of the \
             loser's picks. If every inner pair plus the smallest number is above {slack}, the answer \
             is the pick's partner. If not, it is the smallest number, or the median where that \
             would leave an inner pair above {slack}"
        ),
    };
    format!("ends the game whenever a pick can, and otherwise {otherwise}")
}

/// `top` is the largest number, which the reduced game leaves out.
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
    if let Some(partner) = partner_of_top.filter(|partner| partner + top != sum) {
        answers.push(format!("{partner} and {top} with each other"));
    }
    if let [least, .., most] = pairs {
        let which = if answers.is_empty() { "each pick i" } else { "any other pick i" };
        answers.push(match partner_of_top {
            Some(_) => format!("{which} with its mirror image, {sum}-i"),
            None => format!(
                "a pick i from {least} to {most} with {sum}-i if that is left; and any other pick \
                 with the smallest number from {least} up"
            ),
        });
    }
    answers.join("; ")
}
