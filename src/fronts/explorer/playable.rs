//! How far the page can follow a game.

use serde::Serialize;

use crate::{
    game::{Game, Position, Rules},
    limits::Limits,
    lookup::{Form, Oracle, Want, is_in_the_book},
    solvers::{book, laws::Ruling},
};

/// The single file takes more memory than this only once the player has agreed.
pub const USUAL_MEMORY: u64 = 200 << 20;
/// Every game has left the book after this many picks.
const BOOK_PICKS: usize = 4;

/// Which of the picks that may still be made can be followed to the game's end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "follows", rename_all = "lowercase")]
pub(super) enum Play {
    /// Every pick. `bytes` is the memory that this takes, if that is more than the usual.
    All {
        bytes: Option<u64>,
    },
    /// Every pick of the loser's, and those of the winner's that keep to a law, such as `pick`.
    Law {
        pick: Option<u32>,
    },
    None,
}

pub(super) fn in_usual_memory<'a>(limits: &Limits<'a>) -> Limits<'a> {
    limits.clone().with_memory(USUAL_MEMORY.min(limits.memory.unwrap_or(u64::MAX)))
}

pub(super) fn play(oracle: &Oracle, position: &Position, limits: &Limits) -> Play {
    let by_law = || Some(Play::Law { pick: Ruling::of(&position.lawful_board()?)?.winning_pick });
    let all = peak_bytes(oracle, position, &in_usual_memory(limits)).map(|_| None);
    let all = all.or_else(|| peak_bytes(oracle, position, limits).map(Some));
    all.map(|bytes| Play::All { bytes }).or_else(by_law).unwrap_or(Play::None)
}

/// Up to this M, every pick of every game under `rules` can be followed.
pub(super) fn playable_m(oracle: &Oracle, rules: &Rules, limits: &Limits) -> u32 {
    let is_playable = |&m: &u32| {
        // Games are dearest at a slack just above their largest number.
        let game = rules.check_size(m.into()).and_then(|m| {
            let largest = rules.distinct(m).max().map_or(0, i64::from);
            Game::with_rules(m, i64::from(rules.sum(m)) - largest - 3, rules.clone())
        });
        game.is_ok_and(|game| peak_bytes(oracle, &game.start(), limits).is_some())
    };
    // The answer is usually where the book ends, so starting there takes the fewest plans.
    let from_the_book_up = (book::MAX_M..).take_while(is_playable).last();
    from_the_book_up
        .unwrap_or_else(|| Vec::from_iter(1..book::MAX_M).partition_point(is_playable) as u32)
}

/// The most memory that the position or any later one takes. `None` if one passes the limits.
///
/// The smallest picks leave the most to solve. But at a small slack the large numbers count as
/// copies of one, and then the largest picks do. So it tries each mix of the two.
fn peak_bytes(oracle: &Oracle, position: &Position, limits: &Limits) -> Option<u64> {
    let mut peak = oracle.plan(position, Want::Usual, Form::Whole, limits).ok()?.cost().bytes;
    for small_picks in 0..=BOOK_PICKS {
        let (mut after, mut picks) = (position.clone(), 0);
        while picks == 0 || is_in_the_book(&after) {
            let legal = after.legal_picks();
            let Some(&pick) = (if picks < small_picks { legal.first() } else { legal.last() })
            else {
                break;
            };
            after.play(pick).ok()?;
            picks += 1;
        }
        peak = peak.max(oracle.solving_cost(&after, limits)?.bytes);
        if picks <= small_picks {
            break;
        }
    }
    Some(peak)
}
