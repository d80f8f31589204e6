//! What is proved about the standard game, for a pool of any size.
//!
//! `lemma` knows the positions that lose, and how to beat them. A position wins by law if some
//! pick leaves one of those. `catalogue` names the laws, most of which are corollaries.

mod catalogue;
mod lemma;
mod pairs;
#[cfg(test)]
mod tests;

pub(crate) use catalogue::{Kind, LAWS, Law};
use lemma::Lemma;

use crate::game::Board;

/// What the laws say about a board of the standard game, whose target is positive and in reach.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ruling {
    pub law: &'static Law,
    /// `None` for a loss.
    pub winning_pick: Option<u32>,
    /// The law about positions that the strategy follows.
    basis: &'static Law,
}

impl Ruling {
    /// Looks for a win only among `picks`. Costs a few passes over the numbers for each.
    pub fn among(board: &Board, picks: impl IntoIterator<Item = u32>) -> Option<Self> {
        let opening = |pick| match i64::from(pick) >= board.gap {
            true => Some((Some(pick), catalogue::ONE_PICK)),
            false => Lemma::find(&board.after(pick))
                .map(|it| (Some(pick), basis(it, catalogue::THREE_PICKS))),
        };
        let (winning_pick, basis) = match Lemma::find(board) {
            Some(lemma) => (None, basis(lemma, catalogue::OUT_OF_REACH)),
            None => picks.into_iter().find_map(opening)?,
        };
        let is_start = board.numbers.len() as i64 == board.largest();
        let named = LAWS.into_iter().find(|law| is_start && law.formula_wins(board).is_some());
        Some(Self { law: named.unwrap_or(basis), winning_pick, basis })
    }

    pub fn of(board: &Board) -> Option<Self> {
        Self::among(board, board.picks())
    }

    /// How the winner plays, in a sentence.
    pub fn strategy(&self, board: &Board) -> String {
        let after = self.winning_pick.map(|pick| board.after(pick));
        let opening =
            self.winning_pick.map(|pick| format!("picks {pick}, and then ")).unwrap_or_default();
        match Lemma::find(after.as_ref().unwrap_or(board)) {
            _ if self.law.formula.is_some() => format!("The winner {}.", self.law.strategy),
            Some(Lemma::Pairs(pairing)) => {
                let leftovers = match (pairing.leftovers, pairing.top) {
                    ([], None) => String::new(),
                    ([last], Some(top)) => format!(", and {last} or {top} with the other"),
                    ([], Some(top)) => format!(", and {top} with the smallest number"),
                    (small, top) => {
                        let top = top.map(|top| format!("{top} with the smallest of a pair, and "));
                        format!(
                            ", {}a number below {} with another",
                            top.unwrap_or_default(),
                            small[small.len() - 1] + 1
                        )
                    }
                };
                format!(
                    "The winner {opening}answers each pick i with {}-i{leftovers}.",
                    pairing.sum
                )
            }
            _ => format!("The winner {opening}{}.", self.law.strategy),
        }
    }
}

/// A position that is just out of reach has one name for each player.
fn basis(lemma: Lemma, out_of_reach: &'static Law) -> &'static Law {
    match lemma {
        Lemma::OutOfReach => out_of_reach,
        Lemma::Pairs(_) => catalogue::PAIRS,
        Lemma::SmallSlack => catalogue::SMALL_SLACK,
        Lemma::Halving => catalogue::HALVING,
    }
}

/// The winner's answer to a pick, on a board that loses by law.
pub(crate) fn reply(board: &Board, pick: u32) -> Option<u32> {
    Lemma::find(board)?.reply(board, pick)
}

impl Law {
    /// Whether the first player wins, if this law covers the start of the game that has this ruling.
    pub fn wins(&self, start: &Board, ruling: Option<Ruling>) -> Option<bool> {
        let own = ruling.filter(|ruling| self.formula.is_none() && ruling.basis.name == self.name);
        self.formula_wins(start).or(own.map(|ruling| ruling.winning_pick.is_some()))
    }

    fn formula_wins(&self, start: &Board) -> Option<bool> {
        let m = start.largest();
        self.formula?(m, start.gap, m * (m + 1) / 2 - start.gap)
    }
}
