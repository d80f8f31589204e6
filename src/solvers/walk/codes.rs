//! The measures, each as a code for a position's value.
//!
//! A code says what a position offers its parents, and 0 offers nothing. So whatever is out of
//! play is 0, or is not stored at all. A *summary* is the codes of a position's children, folded
//! together; in every measure, a summary of all ones finishes as 0.

use fearless_simd::prelude::*;

use super::tile::ROW_BYTES;
use crate::game::{Measure, Value};

/// A chunk has as many vectors as fit the registers.
pub(super) const CHUNK_VECTORS: usize = 8;

/// Bytes side by side: one vector of a tile, or the same vector of two chunks.
pub(super) trait Codes<S: Simd>: SimdInt<S, Element = u8, ByteVector = Self> {}

impl<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>> Codes<S> for V {}

impl Measure {
    /// The size of a code.
    pub(super) fn bits(self) -> usize {
        match self {
            Self::Outcome => 1,
            Self::Plies => 8,
            Self::Grundy => 32,
        }
    }

    /// How many numbers select a position within a row.
    pub(super) fn row_numbers(self) -> usize {
        (8 * ROW_BYTES / self.bits()).ilog2() as usize
    }

    /// The value of the position `subset` of a row, whose bytes `byte` gives.
    pub(super) fn decode(self, subset: usize, byte: impl Fn(usize) -> u8) -> Value {
        match self {
            Self::Outcome => Value::Outcome { wins: byte(subset / 8) >> (subset % 8) & 1 == 0 },
            Self::Plies => Value::Plies(Plies::decode(byte(subset))),
            Self::Grundy => {
                let code = u32::from_le_bytes(std::array::from_fn(|at| byte(4 * subset + at)));
                Value::Grundy(code.trailing_zeros() as u8)
            }
        }
    }
}

pub(super) trait Coding {
    /// Folds one more child into a summary.
    #[inline(always)]
    fn combine<S: Simd, V: SimdInt<S>>(summary: V, child: V) -> V {
        summary | child
    }

    /// Turns the summaries of the children outside a chunk into codes.
    fn finish<S: Simd, V: Codes<S>>(chunk: &mut [V; CHUNK_VECTORS]);
}

/// Solves a chunk whose vectors are the subsets of three numbers.
///
/// Spelt out, because a loop would keep the chunk in memory. In order of popcount, so that
/// neighbours run side by side.
macro_rules! finish_subsets {
    ($chunk:ident, $finish:path) => {
        finish_subsets!($chunk, $finish,
            0 [], 1 [0], 2 [0], 4 [0], 3 [1 2], 5 [1 4], 6 [2 4], 7 [3 5 6])
    };
    ($chunk:ident, $finish:path, $($at:literal [$($child:literal)*]),*) => {{$(
        $($chunk[$at] = Self::combine($chunk[$at], $chunk[$child]);)*
        $chunk[$at] = $finish($chunk[$at]);
    )*}};
}

/// One bit, set for a loss. A position is a loss if none of its children is.
pub(super) struct Losses;

impl Coding for Losses {
    #[inline(always)]
    fn finish<S: Simd, V: Codes<S>>(chunk: &mut [V; CHUNK_VECTORS]) {
        finish_subsets!(chunk, finish_losses);
    }
}

/// A byte is the subsets of three numbers. A table solves the four without the third number, and
/// then the four with it, which have those as children.
#[inline(always)]
fn finish_losses<S: Simd, V: Codes<S>>(summary: V) -> V {
    let low_table = V::from_slice(summary.token(), &const { nibble_table(0) }[..V::LEN]);
    let high_table = V::from_slice(summary.token(), &const { nibble_table(4) }[..V::LEN]);
    let low = low_table.swizzle_dyn_within_blocks(summary & 15);
    low | high_table.swizzle_dyn_within_blocks(summary >> 4 | low)
}

/// The losses among the four subsets of two numbers, by the summaries of their other children.
const fn nibble_table(shift: u32) -> [u8; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < table.len() {
        let summary = index as u8;
        let neither = !summary & 1;
        let first = !(summary >> 1 | neither) & 1;
        let second = !(summary >> 2 | neither) & 1;
        let both = !(summary >> 3 | first | second) & 1;
        table[index] = (neither | first << 1 | second << 2 | both << 3) << shift;
        index += 1;
    }
    table
}

/// One byte, larger for a worse fate: `k` is a win in `2k - 1` picks, `254 - k` a loss in `2k`.
pub(super) struct Plies;

impl Plies {
    #[inline]
    pub fn decode(code: u8) -> u8 {
        if code < 128 { (2 * code).saturating_sub(1) } else { 2 * 254u8.saturating_sub(code) }
    }
}

impl Coding for Plies {
    #[inline(always)]
    fn combine<S: Simd, V: SimdInt<S>>(summary: V, child: V) -> V {
        summary.max(child)
    }

    #[inline(always)]
    fn finish<S: Simd, V: Codes<S>>(chunk: &mut [V; CHUNK_VECTORS]) {
        finish_subsets!(chunk, finish_plies);
    }
}

/// Turns `k` into `254 - k`, and `254 - k` into `k + 1`.
#[inline(always)]
fn finish_plies<S: Simd, V: Codes<S>>(summary: V) -> V {
    let flipped = !summary;
    flipped - (flipped >> 7)
}

/// The bit of the Grundy value, in four bytes, and so in four vectors.
pub(super) struct Grundy;

impl Coding for Grundy {
    #[inline(always)]
    fn finish<S: Simd, V: Codes<S>>(chunk: &mut [V; CHUNK_VECTORS]) {
        // The bytes of one position are every other vector. The second has the first as its child.
        let mut carries = [V::splat(chunk[0].token(), 1); 2];
        for [without, with] in chunk.as_chunks_mut().0 {
            lowest_clear_bit(without, &mut carries[0]);
            *with |= *without;
            lowest_clear_bit(with, &mut carries[1]);
        }
    }
}

/// One byte of finding the lowest clear bit. `carry` is 1 for as long as all lower bits were set.
#[inline(always)]
fn lowest_clear_bit<S: Simd, V: Codes<S>>(byte: &mut V, carry: &mut V) {
    (*byte, *carry) = (!*byte & (*byte + *carry), *carry & byte.saturating_sub(254));
}
