//! What is proved about pools of different numbers, of any size and under either end rule.
//!
//! `lemma` knows the positions that lose. A position wins by law if some pick leaves one of those.
//! `catalogue` names the laws, `strategy` plays them, and `sentence` puts that into words.

mod catalogue;
mod lemma;
mod nested;
mod pairs;
#[cfg(any(test, feature = "explorer"))]
mod sentence;
#[cfg(any(test, feature = "explorer"))]
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use catalogue::{LAWS, Law};
use {
    catalogue::{Idea, Verdict},
    lemma::Lemma,
};

use crate::game::{Board, EndRule, Reduced};

/// What the laws say about a board whose target is positive and in reach.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ruling {
    pub law: &'static Law,
    /// The pick with which the law wins, or `None` where it proves a loss.
    #[cfg_attr(not(feature = "explorer"), allow(dead_code, reason = "a strategy reads it"))]
    pub winning_pick: Option<u32>,
}

impl Ruling {
    /// Unless a formula gives the opening, it looks for a win only among `picks`. That costs a few
    /// passes over the numbers for each.
    pub fn among(board: &Board, picks: impl IntoIterator<Item = u32>) -> Option<Self> {
        if let Some((law, verdict)) =
            LAWS.into_iter().find_map(|law| Some((law, law.verdict(board)?)))
        {
            // Under the exact rule the pool lacks the largest number, which plays as the next does.
            let opening = if let Verdict::WinBy(pick) = verdict {
                Some(pick.min(board.largest()) as u32)
            } else {
                None
            };
            return Some(Self { law, winning_pick: opening });
        }
        if let Some(lemma) = lemma(board) {
            return Some(Self { law: law_of(lemma, catalogue::OUT_OF_REACH), winning_pick: None });
        }
        let opening = |pick| {
            let law = match board.end == EndRule::Reach && i64::from(pick) >= board.gap {
                true => catalogue::ONE_PICK,
                false => law_of(lemma(&board.after(pick))?, catalogue::THREE_PICKS),
            };
            Some(Self { law, winning_pick: Some(pick) })
        };
        // A game that several laws win is credited to nested pairs last.
        let mut openings = picks.into_iter().filter_map(opening).peekable();
        let first = *openings.peek()?;
        Some(openings.find(|it| it.law.idea != Idea::NestedPairs).unwrap_or(first))
    }

    pub fn of(board: &Board) -> Option<Self> {
        Self::among(board, board.picks())
    }
}

fn lemma(board: &Board) -> Option<Lemma<'_>> {
    Lemma::find(Reduced::of(board)?)
}

/// The law that a lemma proves. A position just out of reach has one law for its loser and another
/// for the player who leaves it, so the caller names that one.
fn law_of(lemma: Lemma, out_of_reach: &'static Law) -> &'static Law {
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

impl Law {
    /// What its formula says of a board, if that is the start of a game which it covers.
    fn verdict(&self, board: &Board) -> Option<Verdict> {
        let formula = self.formula.filter(|_| board.numbers.len() as i64 == board.largest())?;
        let (m, t) = match board.end {
            EndRule::Reach => (board.largest(), board.gap),
            EndRule::Exact => (board.largest() + 1, board.gap + board.largest() + 2),
        };
        // Under the exact rule, a target of the whole pool's sum has no twin that is in reach.
        let slack = Some(m * (m + 1) / 2 - t).filter(|&slack| slack >= 0)?;
        formula(m, t, slack)
    }

    /// Whether the first player wins, if this law covers the start of the game that has this ruling.
    #[cfg(any(test, feature = "full"))]
    pub fn wins(&self, start: &Board, ruling: Ruling) -> Option<bool> {
        match self.verdict(start) {
            Some(verdict) => Some(matches!(verdict, Verdict::WinBy(_))),
            None => (ruling.law.name == self.name).then_some(ruling.winning_pick.is_some()),
        }
    }
}
