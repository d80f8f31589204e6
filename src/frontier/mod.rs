//! The published table of the standard game, built in. `examples/embed_frontier.rs` writes it.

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

/// The first picks that win, ascending, for a positive target in reach.
pub(crate) fn winning_moves(m: u32, t: u32) -> Option<Vec<u32>> {
    let is_held = (1..=MAX_M).contains(&m) && (1..=m * (m + 1) / 2).contains(&t);
    let mask = is_held.then(|| u64::from_le_bytes(MASKS[games_up_to(m - 1) + t as usize - 1]))?;
    Some((1..=m).filter(|pick| mask >> (pick - 1) & 1 == 1).collect())
}
