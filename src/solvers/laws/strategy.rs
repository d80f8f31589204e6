//! The winner's replies in a game that a law covers.

use super::{
    Ruling,
    lemma::{Lemma, partner, spares},
    nested::sums,
    pairs::Pairing,
    sentence,
};
use crate::game::{Board, EndRule, Reduced};

impl Ruling {
    /// How the winner plays, in a sentence. `None` under the exact rule.
    pub fn strategy(&self, board: &Board) -> Option<String> {
        let (opening, faced) = match self.winning_pick {
            _ if board.end == EndRule::Exact => return None,
            Some(pick) if i64::from(pick) >= board.gap => {
                return Some(format!("The winner picks {pick}, which reaches the target."));
            }
            Some(pick) => (format!("picks {pick}, then "), board.after(pick)),
            None => (String::new(), board.clone()),
        };
        let (lemma, listed) =
            (self.lemma(&faced)?, sentence::listed(&faced, |board, pick| self.reply(board, pick)));
        let words = listed.unwrap_or_else(|| sentence::strategy(lemma, &faced));
        Some(format!("The winner {opening}{words}."))
    }

    /// The winner's answer to a pick on a board that is ruled lost, as its sentence has it.
    pub fn reply(&self, board: &Board, pick: u32) -> Option<u32> {
        let after = board.after(pick);
        let by_lemma = Reduced::of(&after)
            .and_then(|it| self.lemma(board)?.reply(Reduced::of(board)?, pick, it));
        by_lemma.or(after.picks().next_back())
    }

    /// The lemma that covers the board which the loser faces. Of several, it takes the law's own.
    fn lemma<'a>(&self, faced: &'a Board) -> Option<Lemma<'a>> {
        Lemma::by(self.law.idea, Reduced::of(faced)?).or_else(|| super::lemma(faced))
    }
}

impl Lemma<'_> {
    /// The winning answer to a pick that fits, which leaves a position that a lemma covers. `None`
    /// stands for the largest number.
    ///
    /// Under the standard rule the pick may be the number that the reduced game leaves out. That is
    /// the partner of the number which the largest answers, or else it counts as the second largest.
    pub fn reply(&self, before: Reduced, pick: u32, after: Reduced) -> Option<u32> {
        let is_top = pick > before.largest();
        let pick = pick.min(before.largest());
        match self {
            Self::OutOfReach => None,
            Self::Pairs(pairing) => {
                pairing.partner_of_top().filter(|_| is_top).or_else(|| pairing.partner(pick))
            }
            Self::SmallSlack => partner(before, pick).or_else(|| spares(after).next()),
            Self::Halving if 2 * pick == before.room => Some(pick / 2),
            Self::Halving => after.numbers.iter().copied().rfind(|&number| number <= after.room),
            Self::NestedPairs if is_top => Some(before.numbers[0]),
            Self::NestedPairs => nested_partner(before, pick),
            Self::RaiseTheFloor => Some(raising_pick(after)),
        }
    }
}

impl Pairing<'_> {
    /// The number that answers the one which the reduced game leaves out, if there is one.
    pub fn partner_of_top(&self) -> Option<u32> {
        if let [only] = *self.leftovers { Some(only) } else { self.lone }
    }

    /// The answer to a pick. The lone number and the last leftover have none, and the largest
    /// number answers them.
    pub fn partner(&self, pick: u32) -> Option<u32> {
        match self.leftovers.contains(&pick) {
            true => self.leftovers.iter().copied().find(|&other| other != pick),
            false => self.pairs.contains(&pick).then(|| self.sum() - pick),
        }
    }
}

/// A pick's partner among nested pairs. The lone number has none, and the largest number answers it.
fn nested_partner(game: Reduced, pick: u32) -> Option<u32> {
    let at = game.numbers.binary_search(&pick).ok()?;
    game.numbers.get(game.numbers.len() - at).copied()
}

/// The smallest number, or the median if that would leave a pair that reaches the floor.
fn raising_pick(game: Reduced) -> u32 {
    let stays_capped = sums(&game.numbers[1..]).all(|sum| sum < game.floor);
    game.numbers[if stays_capped { 0 } else { game.numbers.len() / 2 }]
}
