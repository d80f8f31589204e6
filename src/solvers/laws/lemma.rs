//! The kinds of position in which the player to move is proved to lose. `docs/laws.md` has the proofs.

use super::{catalogue::Idea, nested, pairs::Pairing};
use crate::game::Reduced;

#[derive(Debug, Clone, Copy)]
pub(super) enum Lemma<'a> {
    OutOfReach,
    #[cfg_attr(not(feature = "explorer"), allow(dead_code, reason = "a strategy reads it"))]
    Pairs(Pairing<'a>),
    SmallSlack,
    Halving,
    NestedPairs,
    RaiseTheFloor,
}

impl<'a> Lemma<'a> {
    /// Why the player to move loses, if some lemma tells. Costs a few passes over the numbers.
    pub fn find(game: Reduced<'a>) -> Option<Self> {
        let ideas =
            [Idea::ShortGame, Idea::Pairs, Idea::SmallSlack, Idea::Halving, Idea::NestedPairs];
        ideas.into_iter().find_map(|idea| Self::by(idea, game))
    }

    /// The lemma of one idea, if it tells that the player to move loses.
    pub fn by(idea: Idea, game: Reduced<'a>) -> Option<Self> {
        match idea {
            _ if game.room < game.numbers[0] => Some(Self::OutOfReach),
            Idea::ShortGame => None,
            Idea::Pairs => Pairing::find(game).map(Self::Pairs),
            Idea::SmallSlack => has_small_slack(game).then_some(Self::SmallSlack),
            Idea::Halving => loses_by_halving(game).then_some(Self::Halving),
            Idea::NestedPairs if !nested::is_capped(game) => None,
            Idea::NestedPairs if nested::is_raised(game) => Some(Self::NestedPairs),
            Idea::NestedPairs => nested::will_be_raised(game).then_some(Self::RaiseTheFloor),
        }
    }
}

/// The other number that makes up the slack with this one.
pub(super) fn partner(game: Reduced, number: u32) -> Option<u32> {
    game.slack().checked_sub(number).filter(|&other| other != number && game.has(other))
}

/// The numbers up to the slack that have no partner.
pub(super) fn spares(game: Reduced) -> impl Iterator<Item = u32> {
    let small = game.numbers.iter().copied().take_while(move |&number| number < game.floor);
    small.filter(move |&number| partner(game, number).is_none())
}

fn has_small_slack(game: Reduced) -> bool {
    let large = game.numbers.iter().rev().take_while(|&&number| number >= game.floor).count();
    game.numbers.len() % 2 == 1 && large > 0 && spares(game).count() < large
}

fn loses_by_halving(game: Reduced) -> bool {
    let room = game.room;
    // The number just below the room may be gone too, once the room is 4 or more.
    let needed = if room >= 4 { room - 2 } else { room - 1 };
    let has_all = needed == 0 || game.numbers.get(needed as usize - 1) == Some(&needed);
    has_all && !game.has(room) && room.trailing_zeros().is_multiple_of(2)
}
