//! The lemmas of nested pairs. The smallest number is lone, and the others pair from the outside in.

use crate::game::Reduced;

/// The sum of each pair, of an odd count of ascending numbers.
pub(super) fn sums(numbers: &[u32]) -> impl Iterator<Item = u32> {
    let paired = &numbers[1..];
    paired.iter().zip(paired.iter().rev()).take(paired.len() / 2).map(|(a, b)| a + b)
}

/// Whether the numbers pair up, and no pair reaches the floor.
pub(super) fn is_capped(game: Reduced) -> bool {
    game.numbers.len() % 2 == 1 && sums(game.numbers).all(|sum| sum < game.floor)
}

/// Whether every pair reaches the floor with the lone number.
pub(super) fn is_raised(game: Reduced) -> bool {
    sums(game.numbers).all(|sum| sum + game.numbers[0] >= game.floor)
}

/// Whether the position could have come from some game of *Raise the floor*, by its strategy.
pub(super) fn will_be_raised(game: Reduced) -> bool {
    let slack = game.slack();
    let could_be = |m: u32| {
        // Each of the winner's picks so far was the smallest number.
        let winners_picks = (m - game.numbers.len() as u32) / 2;
        winners_picks < game.numbers[0] && has_floor_to_raise(m.into(), slack.into())
    };
    // A larger M needs more such picks, so only the first few that the slack allows can do.
    let least_m = (game.largest() + 1).max(2 * slack / 3);
    (least_m..least_m + 4).any(could_be)
}

pub(super) fn has_floor_to_raise(m: i64, slack: i64) -> bool {
    match m % 2 {
        0 => slack % 2 == 1 && (m + 1..3 * m / 2).contains(&slack),
        _ => m >= 5 && (m + 2..=(3 * m + 1) / 2).contains(&slack),
    }
}
