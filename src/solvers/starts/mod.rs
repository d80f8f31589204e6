//! The starts of standard games that are built in. `scripts/make_tables.py` writes the data.
//!
//! Each file has one record of fixed width for each game, by M and then T. A record begins with a
//! bit for each first pick, which is set if that pick wins.

pub(crate) mod trials;

use crate::game::Outcome;

/// Every game up to this M is built in.
pub(crate) const FRONTIER_MAX_M: u32 = 40;
/// Every game up to this M and `WIDE_MAX_T` is built in too.
pub(crate) const WIDE_MAX_M: u32 = 150;
pub(crate) const WIDE_MAX_T: u32 = 300;

/// The records of each M, for T from 1 to the pool's sum. The last two bytes of a record are the
/// plies and the Grundy value.
const FRONTIER: &[[u8; 7]] = include_bytes!("frontier.bin").as_chunks().0;
/// The records of each M past the frontier, for T from 1 to `WIDE_MAX_T`.
const WIDE: &[[u8; 19]] = include_bytes!("wide.bin").as_chunks().0;
const NOT_KNOWN: u8 = u8::MAX;

const _: () = assert!(FRONTIER.len() == games_up_to(FRONTIER_MAX_M));
const _: () = assert!(WIDE.len() == ((WIDE_MAX_M - FRONTIER_MAX_M) * WIDE_MAX_T) as usize);

const fn games_up_to(m: u32) -> usize {
    (m * (m + 1) * (m + 2) / 6) as usize
}

/// The start of a game whose target is positive and in reach.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    winning_bits: &'static [u8],
    /// The picks that reach the target at once, where the record has no bits for them.
    finishing: Option<(u32, u32)>,
    pub plies: Option<u32>,
    pub grundy: Option<u32>,
}

impl Start {
    pub fn of(m: u32, t: u32) -> Option<Self> {
        let plain =
            |winning_bits| Self { winning_bits, finishing: None, plies: None, grundy: None };
        if m <= FRONTIER_MAX_M {
            let is_playable = (1..=m * (m + 1) / 2).contains(&t);
            let record = is_playable.then(|| &FRONTIER[games_up_to(m - 1) + t as usize - 1])?;
            let [winning_bits @ .., plies, grundy] = record;
            let [plies, grundy] =
                [*plies, *grundy].map(|it| (it != NOT_KNOWN).then_some(it.into()));
            return Some(Self { plies, grundy, ..plain(winning_bits) });
        }
        if (1..=m).contains(&t) {
            // A smaller pick leaves a gap that the largest number fills.
            return Some(Self { finishing: Some((t, m)), ..plain(&[]) });
        }
        // While T - M is less than M, a pick of T - M or more loses at once, and only that
        // difference matters. A larger pool then has the winning picks of the last row, provided
        // that the difference is less than that row's M too.
        let beyond = m.saturating_sub(WIDE_MAX_M);
        let max_t = if beyond == 0 { WIDE_MAX_T } else { WIDE_MAX_T.min(2 * WIDE_MAX_M - 1) };
        let t = t.checked_sub(beyond).filter(|t| (1..=max_t).contains(t))?;
        let row = m - beyond - FRONTIER_MAX_M - 1;
        Some(plain(&WIDE[(row * WIDE_MAX_T + t - 1) as usize]))
    }

    pub fn wins(self) -> bool {
        self.finishing.is_some() || self.winning_bits.iter().any(|&bits| bits != 0)
    }

    /// The first picks that win, ascending.
    pub fn winning_moves(self) -> Vec<u32> {
        if let Some((least, most)) = self.finishing {
            return (least..=most).collect();
        }
        let wins = |bit: &u32| self.winning_bits[*bit as usize / 8] >> (bit % 8) & 1 == 1;
        (0..8 * self.winning_bits.len() as u32).filter(wins).map(|bit| bit + 1).collect()
    }
}

/// Who wins the start of a standard game, if it is built in: every game with M up to 40, and every
/// game with T up to 300. It takes a few nanoseconds.
///
/// ```
/// assert_eq!(can_i_win::built_in(10, 11), Some(can_i_win::Outcome::Loss));
/// assert_eq!(can_i_win::built_in(299, 300), Some(can_i_win::Outcome::Loss));
/// assert_eq!(can_i_win::built_in(100, 1000), None);
/// ```
pub fn built_in(m: u32, t: i64) -> Option<Outcome> {
    let sum = u64::from(m) * (u64::from(m) + 1) / 2;
    match u64::try_from(t) {
        _ if m == 0 => None,
        Ok(0) | Err(_) => Some(Outcome::Win),
        Ok(t) if t > sum => Some(Outcome::Draw),
        Ok(t) => Start::of(m, t.try_into().ok()?).map(|start| Outcome::decided(start.wins())),
    }
}
