//! The four kinds of position in which the player to move is proved to lose, with the strategy that
//! beats them. Boards are those of the standard game: different numbers, and a target in reach.

use super::pairs::Pairing;
use crate::game::Board;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Lemma<'a> {
    OutOfReach,
    Pairs(Pairing<'a>),
    SmallSlack,
    Halving,
}

impl<'a> Lemma<'a> {
    /// Why the player to move loses, if some lemma tells. Costs a few passes over the numbers.
    pub fn find(board: &'a Board) -> Option<Self> {
        let (margin, slack) = (board.gap - board.largest(), board.slack());
        if margin <= 0 {
            return None;
        }
        if margin <= (*board.numbers.first()?).into() {
            return Some(Self::OutOfReach);
        }
        (Pairing::find(board, slack).map(Self::Pairs))
            .or_else(|| has_small_slack(board, slack).then_some(Self::SmallSlack))
            .or_else(|| loses_by_halving(board).then_some(Self::Halving))
    }

    /// The winning answer to `pick`. It ends the game, or leaves a position that a lemma covers.
    pub fn reply(&self, board: &Board, pick: u32) -> Option<u32> {
        let after = board.after(pick);
        if let Some(last) = after.picks().find(|&last| i64::from(last) >= after.gap) {
            return Some(last);
        }
        match self {
            Self::OutOfReach => None,
            Self::Pairs(pairing) => pairing.reply(pick),
            Self::SmallSlack => {
                let slack = board.slack();
                let partner = partner(board, slack, pick);
                partner.or_else(|| spares(&after, slack).next()).or(after.numbers.last().copied())
            }
            Self::Halving => match (board.gap - board.largest() - 1) as u32 {
                _ if i64::from(pick) == board.largest() => Some(1),
                faced if 2 * pick == faced => Some(pick / 2),
                faced => faced.checked_sub(pick).map(|rest| rest.max(1)),
            },
        }
    }
}

/// The other number on the board that makes up the slack with this one.
fn partner(board: &Board, slack: u32, number: u32) -> Option<u32> {
    slack.checked_sub(number).filter(|&other| other != number && board.has(other.into()))
}

fn spares(board: &Board, slack: u32) -> impl Iterator<Item = u32> + '_ {
    let small = board.numbers.iter().copied().take_while(move |&number| number <= slack);
    small.filter(move |&number| partner(board, slack, number).is_none())
}

fn has_small_slack(board: &Board, slack: u32) -> bool {
    let large = board.numbers.iter().rev().take_while(|&&number| number > slack).count();
    board.numbers.len().is_multiple_of(2) && large >= 2 && spares(board, slack).count() + 2 <= large
}

fn loses_by_halving(board: &Board) -> bool {
    let (largest, faced) = (board.largest(), board.gap - board.largest() - 1);
    let is_start = board.numbers.len() as i64 == largest && largest >= 4;
    let is_faced = if is_start {
        faced == largest || faced == largest + 1
    } else {
        let below = board.numbers.partition_point(|&number| i64::from(number) <= faced) as i64;
        faced <= largest - 2 && below == faced - 1 && !board.has(faced) && board.has(largest - 1)
    };
    is_faced && faced.trailing_zeros().is_multiple_of(2)
}
