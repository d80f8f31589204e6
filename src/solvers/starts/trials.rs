//! The games that a solution is tested on, in their order, by `judge` and by Python's `check`.

/// As many games as the problem's site plays in one process, or a few more.
pub(crate) const SITE_GAMES: usize = 64;

/// Each M up to `max_m`, with each T up to two past the pool's sum, and then the problem's largest.
pub fn rising_games(max_m: u32) -> Vec<(u32, u32)> {
    let games_of = |m: u32| {
        let last = m * (m + 1) / 2 + 2;
        (0..=last).chain((last < 300).then_some(300)).map(move |t| (m, t))
    };
    (1..=max_m).flat_map(games_of).collect()
}

/// Some of the small ones again, in a fixed order in which M and T also fall. That finds state
/// which only grows. Each M comes twice, the second time with the smaller T.
pub fn mixed_games(max_m: u32) -> Vec<(u32, u32)> {
    let mut state = 464u64;
    let mut below = |bound: u32| {
        state = state * 48_271 % 0x7fff_ffff;
        (state % u64::from(bound)) as u32
    };
    let pair = |_| {
        let m = 1 + below(max_m.min(12));
        let [a, b] = [(); 2].map(|()| below(m * (m + 1) / 2 + 3));
        [(m, a.max(b)), (m, a.min(b))]
    };
    (0..SITE_GAMES / 2).flat_map(pair).collect()
}
