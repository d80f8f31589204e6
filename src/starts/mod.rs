//! The published table of the standard game, built in. `examples/embed_frontier.rs` writes it.

use crate::game::Outcome;

/// For each M from 1 and each T from 1 to the pool's sum: a bit for each first pick that wins.
const MASKS: &[[u8; 8]] = include_bytes!("winning_moves.bin").as_chunks().0;

pub(crate) const MAX_M: u32 = {
    let mut m = 0;
    while games_up_to(m) < MASKS.len() {
        m += 1;
    }
    assert!(games_up_to(m) == MASKS.len());
    m
};

const fn games_up_to(m: u32) -> usize {
    (m * (m + 1) * (m + 2) / 6) as usize
}

/// Who wins the start of a standard game, if it is built in. It takes a few nanoseconds.
///
/// ```
/// assert_eq!(can_i_win::built_in(10, 11), Some(can_i_win::Outcome::Loss));
/// assert_eq!(can_i_win::built_in(100, 1000), None);
/// ```
pub fn built_in(m: u32, t: i64) -> Option<Outcome> {
    (1..=MAX_M).contains(&m).then(|| match u32::try_from(t).ok().and_then(|t| mask(m, t)) {
        Some(mask) => Outcome::decided(mask != 0),
        None if t <= 0 => Outcome::Win,
        None => Outcome::Draw,
    })
}

/// The first picks that win, ascending, for a positive target in reach.
pub(crate) fn winning_moves(m: u32, t: u32) -> Option<Vec<u32>> {
    mask(m, t).map(|mask| (1..=m).filter(|pick| mask >> (pick - 1) & 1 == 1).collect())
}

fn mask(m: u32, t: u32) -> Option<u64> {
    let is_held = (1..=MAX_M).contains(&m) && (1..=m * (m + 1) / 2).contains(&t);
    is_held.then(|| u64::from_le_bytes(MASKS[games_up_to(m - 1) + t as usize - 1]))
}
