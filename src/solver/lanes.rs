//! The measures, each as a lane of a vector.
//!
//! Every encoding has all ones as the identity of `combine`. The kernel relies on that to leave
//! a move out: it sets the move's lanes to ones.

use fearless_simd::{prelude::*, u8x64, u32x16, u64x8};

/// What to work out about each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(
    feature = "full",
    derive(serde::Serialize, serde::Deserialize, clap::ValueEnum),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Measure {
    /// Who wins
    Outcome,
    /// How many picks the game lasts
    Plies,
    /// The Sprague-Grundy value
    Grundy,
}

impl Measure {
    /// Whether a position with this value is a win for the player to move.
    pub(crate) fn wins(self, value: u8) -> bool {
        match self {
            // The winner makes the last pick.
            Self::Plies => value % 2 == 1,
            Self::Outcome | Self::Grundy => value != 0,
        }
    }
}

impl std::fmt::Display for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Outcome => "outcome",
            Self::Plies => "plies",
            Self::Grundy => "grundy",
        })
    }
}

pub(super) trait Lanes {
    const MEASURE: Measure;
    const BITS: u32;
    /// A word full of positions where the player to move has already lost.
    const LOST: u64;
    /// A word full of positions whose only children are lost.
    const WON: u64;
    /// How many of the lowest numbers `finish` solves by itself.
    const FOLDED: usize = 0;

    /// Folds one more child into the summary of a position's children.
    #[inline(always)]
    fn combine<S: Simd>(summary: u64x8<S>, child: u64x8<S>) -> u64x8<S> {
        summary & child
    }

    /// A position's lane, from the summary of all its children.
    fn finish<S: Simd>(summary: u64x8<S>) -> u64x8<S>;

    /// The value that a lane stands for.
    fn decode(lane: u64) -> u8;
}

/// One bit, set for a win. A position wins unless every child does.
pub(super) struct Wins;

impl Lanes for Wins {
    const MEASURE: Measure = Measure::Outcome;
    const BITS: u32 = 1;
    const LOST: u64 = 0;
    const WON: u64 = !0;
    const FOLDED: usize = 3;

    /// A byte is the subsets of three numbers. A table solves the four without the third number,
    /// and then the four with it, which have those as children.
    #[inline(always)]
    fn finish<S: Simd>(summary: u64x8<S>) -> u64x8<S> {
        let table = |bytes| u8x64::load_array_ref(summary.simd, bytes);
        let low =
            table(&const { nibble_table(0) }).swizzle_dyn_within_blocks(summary.to_bytes() & 15);
        let high = table(&const { nibble_table(4) })
            .swizzle_dyn_within_blocks((summary >> 4).to_bytes() & low);
        (low | high).bitcast()
    }

    fn decode(lane: u64) -> u8 {
        lane as u8
    }
}

/// The wins among the four subsets of two numbers, by the summaries of their other children.
const fn nibble_table(shift: u32) -> [u8; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 {
        let summary = index as u8;
        let neither = !summary & 1;
        let first = !(summary >> 1 & neither) & 1;
        let second = !(summary >> 2 & neither) & 1;
        let both = !(summary >> 3 & first & second) & 1;
        table[index] = (neither | first << 1 | second << 2 | both << 3) << shift;
        index += 1;
    }
    table
}

/// One byte, larger for a better fate: `k` is a loss in `2k` picks, `254 - k` a win in `2k + 1`.
pub(super) struct Plies;

impl Lanes for Plies {
    const MEASURE: Measure = Measure::Plies;
    const BITS: u32 = 8;
    const LOST: u64 = 0;
    const WON: u64 = u64::from_ne_bytes([254; 8]);

    #[inline(always)]
    fn combine<S: Simd>(summary: u64x8<S>, child: u64x8<S>) -> u64x8<S> {
        summary.bitcast::<u8x64<S>>().min(child.bitcast::<u8x64<S>>()).bitcast()
    }

    /// Turns `k` into `254 - k`, `254 - k` into `k + 1`, and 255 (no legal pick) into 0.
    #[inline(always)]
    fn finish<S: Simd>(summary: u64x8<S>) -> u64x8<S> {
        let flipped = !summary;
        flipped - ((flipped >> 7) & 0x0101_0101_0101_0101)
    }

    #[inline]
    fn decode(lane: u64) -> u8 {
        (if lane < 128 { 2 * lane } else { 2 * 254u64.saturating_sub(lane) + 1 }) as u8
    }
}

/// All ones but the bit of the Grundy value, so that AND leaves the values that no child has.
pub(super) struct Grundy;

impl Lanes for Grundy {
    const MEASURE: Measure = Measure::Grundy;
    const BITS: u32 = 32;
    const LOST: u64 = !(1 << 32 | 1);
    const WON: u64 = !(2 << 32 | 2);

    #[inline(always)]
    fn finish<S: Simd>(summary: u64x8<S>) -> u64x8<S> {
        let missing: u32x16<S> = summary.bitcast();
        (!missing | (missing - 1)).bitcast()
    }

    fn decode(lane: u64) -> u8 {
        lane.trailing_ones() as u8
    }
}
