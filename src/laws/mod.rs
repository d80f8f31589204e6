//! What is proved about pools of different numbers, of any size and under either end rule.
//!
//! `lemma` knows the positions that lose, and how to beat them. A position wins by law if some
//! pick leaves one of those. `catalogue` names the laws, most of which are corollaries.

mod catalogue;
mod lemma;
mod nested;
mod pairs;
mod reduced;
mod sentence;
#[cfg(test)]
mod tests;

pub(crate) use catalogue::{LAWS, Law};
use {catalogue::Idea, lemma::Lemma, reduced::Reduced};

use crate::game::{Board, EndRule};

/// What the laws say about a board whose target is positive and in reach.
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
        let opening = |pick| match board.end == EndRule::Reach && i64::from(pick) >= board.gap {
            true => Some((Some(pick), catalogue::ONE_PICK)),
            false => Some((Some(pick), basis(lemma(&board.after(pick))?, catalogue::THREE_PICKS))),
        };
        let (winning_pick, basis) = match lemma(board) {
            Some(lemma) => (None, basis(lemma, catalogue::OUT_OF_REACH)),
            None => {
                // A game that several laws win is credited to nested pairs last.
                let mut openings = picks.into_iter().filter_map(opening).peekable();
                let first = *openings.peek()?;
                openings.find(|(_, law)| law.idea != Idea::NestedPairs).unwrap_or(first)
            }
        };
        let ruling = Self { law: basis, winning_pick, basis };
        let is_start = board.numbers.len() as i64 == board.largest();
        let named = LAWS.into_iter().find(|law| is_start && law.wins(board, ruling).is_some());
        Some(Self { law: named.unwrap_or(basis), ..ruling })
    }

    pub fn of(board: &Board) -> Option<Self> {
        Self::among(board, board.picks())
    }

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
        Some(format!("The winner {opening}{}.", sentence::strategy(lemma(&faced)?, &faced)))
    }
}

fn lemma(board: &Board) -> Option<Lemma<'_>> {
    Lemma::find(Reduced::of(board)?)
}

/// A position that is just out of reach has one name for each player.
fn basis(lemma: Lemma, out_of_reach: &'static Law) -> &'static Law {
    match lemma {
        Lemma::OutOfReach => out_of_reach,
        Lemma::Pairs(_) => catalogue::PAIRS,
        Lemma::SmallSlack => catalogue::SMALL_SLACK,
        Lemma::Halving => catalogue::HALVING,
        Lemma::NestedPairs => catalogue::NESTED_PAIRS,
        Lemma::RaiseTheFloor => catalogue::RAISE_THE_FLOOR,
    }
}

/// Whether some lemma proves that the player to move loses.
pub(crate) fn is_lost(board: &Board) -> bool {
    lemma(board).is_some()
}

/// The winner's answer to a pick, on a board that loses by law.
pub(crate) fn reply(board: &Board, pick: u32) -> Option<u32> {
    let before = Reduced::of(board)?;
    let after = board.after(pick);
    match Reduced::of(&after) {
        // Picking the largest number counts as picking the second largest.
        Some(after) => Lemma::find(before)?.reply(before, pick.min(before.largest()), after),
        None => after.picks().find(|&last| i64::from(last) >= after.gap),
    }
}

impl Law {
    /// Whether the first player wins, if this law covers the start of the game that has this ruling.
    pub fn wins(&self, start: &Board, ruling: Ruling) -> Option<bool> {
        let Some(formula) = self.formula else {
            return (ruling.basis.name == self.name).then_some(ruling.winning_pick.is_some());
        };
        let (m, t) = match start.end {
            EndRule::Reach => (start.largest(), start.gap),
            EndRule::Exact => (start.largest() + 1, start.gap + start.largest() + 2),
        };
        formula(m, t, m * (m + 1) / 2 - t)
    }
}
