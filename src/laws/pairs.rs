//! The lemma of pairs: the other player answers each pick with its partner.

use crate::game::Board;

/// The lemma holds for any count, but more never turn up at the start of a game.
const MAX_SMALL: usize = 4;

/// A board as pairs with one sum, a few leftovers, and perhaps a top that is larger than all.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pairing<'a> {
    pub sum: u32,
    pairs: &'a [u32],
    pub leftovers: &'a [u32],
    pub top: Option<u32>,
}

impl<'a> Pairing<'a> {
    /// A pairing by which the player to move loses. No pick may reach the target.
    pub(super) fn find(board: &'a Board, slack: u32) -> Option<Self> {
        let numbers = board.numbers.as_slice();
        let (&top, below_top) = numbers.split_last()?;
        let with_small = |(numbers, top): (&'a [u32], _)| {
            (0..=MAX_SMALL).filter_map(move |count| {
                let (leftovers, pairs) = numbers.split_at_checked(count)?;
                Self::new(pairs, leftovers, top)
            })
        };
        let with_large = below_top.len().checked_sub(1).and_then(|count| {
            let (pairs, leftovers) = below_top.split_at(count);
            Self::new(pairs, leftovers, Some(top))
        });
        let small = [(numbers, None), (below_top, Some(top))].into_iter().flat_map(with_small);
        small.chain(with_large).find(|it| it.fits(board, slack) && it.pairs_up())
    }

    fn new(pairs: &'a [u32], leftovers: &'a [u32], top: Option<u32>) -> Option<Self> {
        let [least, .., most] = pairs else { return None };
        pairs.len().is_multiple_of(2).then(|| Self { sum: least + most, pairs, leftovers, top })
    }

    fn pairs_up(&self) -> bool {
        self.pairs.iter().zip(self.pairs.iter().rev()).all(|(a, b)| a + b == self.sum)
    }

    fn fits(&self, board: &Board, slack: u32) -> bool {
        let (sum, least) = (i64::from(self.sum), i64::from(self.pairs[0]));
        let margin = (board.gap - board.largest() - 1) % sum + 1;
        let total = i64::from(self.leftovers.iter().sum::<u32>());
        if margin > least || total > slack.into() {
            return false;
        }
        if self.leftovers.len().is_multiple_of(2) {
            return margin > total;
        }
        let median = i64::from(self.leftovers[self.leftovers.len() / 2]);
        self.top.is_some() && margin > total - median && (total - margin).rem_euclid(sum) < least
    }

    /// The answer to a pick, where no number would reach the target.
    pub(super) fn reply(&self, pick: u32) -> Option<u32> {
        match *self.leftovers {
            _ if self.pairs.contains(&pick) => Some(self.sum - pick),
            [last] if pick == last => self.top,
            [last] => Some(last),
            _ if self.top == Some(pick) => Some(self.pairs[0]),
            _ => self.leftovers.iter().copied().find(|&other| other != pick),
        }
    }
}
