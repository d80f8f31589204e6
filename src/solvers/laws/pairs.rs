//! The lemma of pairs: the other player answers each pick with its partner.

use crate::game::Reduced;

/// The most leftovers that are looked for. The lemma holds for more, but no start of a game has
/// more.
const MAX_LEFTOVERS: usize = 4;

/// Numbers as pairs with one sum, a few leftovers, and perhaps a lone number below the pairs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pairing<'a> {
    /// The numbers that pair up, ascending. There may be none only if there is a lone number.
    pub pairs: &'a [u32],
    pub leftovers: &'a [u32],
    pub lone: Option<u32>,
}

impl<'a> Pairing<'a> {
    /// A pairing by which the player to move loses.
    pub fn find(game: Reduced<'a>) -> Option<Self> {
        let with_small_leftovers = (0..=MAX_LEFTOVERS).filter_map(|count| {
            let (leftovers, rest) = game.numbers.split_at_checked(count)?;
            let (&least, above) = rest.split_first()?;
            Some(match rest.len() % 2 {
                0 => Self { pairs: rest, leftovers, lone: None },
                _ => Self { pairs: above, leftovers, lone: Some(least) },
            })
        });
        let (pairs, leftovers) = game.numbers.split_at(game.numbers.len() - 1);
        let with_a_large_one = (pairs.len() % 2 == 0 && !pairs.is_empty()).then_some(Self {
            pairs,
            leftovers,
            lone: None,
        });
        with_small_leftovers.chain(with_a_large_one).find(|it| it.fits(game) && it.pairs_up())
    }

    /// What each pair adds up to. With no pair, it is more than any room.
    pub fn sum(&self) -> u32 {
        if let [least, .., most] = self.pairs { least + most } else { u32::MAX }
    }

    fn pairs_up(&self) -> bool {
        self.pairs.iter().zip(self.pairs.iter().rev()).all(|(a, b)| a + b == self.sum())
    }

    fn fits(&self, game: Reduced) -> bool {
        let least = self.lone.unwrap_or_else(|| self.pairs[0]);
        let excess = game.room % self.sum();
        let total: u32 = self.leftovers.iter().sum();
        if excess >= least || total >= game.floor {
            return false;
        }
        if self.leftovers.len().is_multiple_of(2) {
            return total <= excess;
        }
        let median = self.leftovers[self.leftovers.len() / 2];
        self.lone.is_none()
            && total - median <= excess
            && (total + self.sum() - excess - 1) % self.sum() < least
    }
}
