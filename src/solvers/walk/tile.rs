//! The units that the passes work on, and the transposition between them.

use fearless_simd::{prelude::*, u8x16};

/// How many names are solved side by side, one in each byte of a vector.
pub(super) const LANES: usize = 32;
pub(super) const ROW_BYTES: usize = 64;
/// The side of the squares of bytes that the processor transposes.
const SQUARE: usize = 16;

/// One name and one column, with every subset of the row numbers: a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct CodeRow(pub [u8; ROW_BYTES]);

impl CodeRow {
    pub const EMPTY: Self = Self([0; ROW_BYTES]);
}

pub(super) type Vector = [u8; LANES];

/// The rows of a group's names in one column, transposed: a vector is the same byte of each.
pub(super) type Tile = [Vector; ROW_BYTES];

/// Which vector of a tile has this byte of its rows. The bytes `i` and `i + 16` lie side by side,
/// since the transposition then reads and writes whole registers of any width.
pub(super) fn vector_of(byte: usize) -> usize {
    byte & 32 | (byte & 15) << 1 | byte >> 4 & 1
}

/// Evaluates an expression for each index, into an array. The compiler keeps the values of a loop
/// in memory, and those of spelt-out expressions in registers.
macro_rules! unrolled {
    ($at:ident in 0..16 => $body:expr) => {
        unrolled!($at in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => $body)
    };
    ($at:ident in [$($index:literal)*] => $body:expr) => {
        [$({
            let $at: usize = $index;
            $body
        }),*]
    };
}
pub(super) use unrolled;

/// Sixteen of the processor's widest registers. They hold one, two or four squares side by side.
type Squares<S> = [<S as Simd>::u8s; SQUARE];

/// Four *lines* of 16 bytes: a row, or two vectors of a tile.
type Lines = [u8; ROW_BYTES];

#[inline(always)]
pub(super) fn tile_to_rows<S: Simd>(simd: S, tile: &Tile, rows: &mut [CodeRow; LANES]) {
    let (width, pairs) = (S::u8s::LEN, tile.as_flattened().as_chunks().0);
    unrolled!(half in [0 1] => unrolled!(first in [0 1 2 3] => if first.is_multiple_of(width / SQUARE) {
        let lines = [half, half + 2, half + 4, half + 6];
        let squares = transpose::<S>(unrolled!(at in 0..16 => gather(simd, [&pairs[at], &pairs[SQUARE + at]], lines, first)));
        unrolled!(at in 0..16 => squares[at].store_slice(&mut rows[SQUARE * half + at].0[SQUARE * first..][..width]));
    }));
}

#[inline(always)]
pub(super) fn rows_to_tile<S: Simd>(simd: S, rows: &[CodeRow; LANES], tile: &mut Tile) {
    let (width, pairs) = (S::u8s::LEN, tile.as_flattened_mut().as_chunks_mut::<ROW_BYTES>().0);
    unrolled!(half in [0 1] => unrolled!(first in [0 1 2 3] => if first.is_multiple_of(width / SQUARE) {
        let lines = [2 * half, 2 * half + 4, 2 * half + 1, 2 * half + 5];
        let squares = transpose::<S>(unrolled!(at in 0..16 => gather(simd, [&rows[at].0, &rows[SQUARE + at].0], lines, first)));
        unrolled!(at in 0..16 => squares[at].store_slice(&mut pairs[SQUARE * half + at][SQUARE * first..][..width]));
    }));
}

/// Fills a register with some of the eight lines of `sources`: those of `lines`, from `first` on.
#[inline(always)]
fn gather<S: Simd>(simd: S, sources: [&Lines; 2], lines: [usize; 4], first: usize) -> S::u8s {
    if S::u8s::LEN == ROW_BYTES {
        let places = std::array::from_fn::<u8, ROW_BYTES, _>(|at| {
            (SQUARE * lines[at / SQUARE] + at % SQUARE) as u8
        });
        let [a, b, places] = unrolled!(at in [0 1 2] => S::u8s::from_slice(simd, [sources[0], sources[1], &places][at]));
        return a.concat_swizzle_dyn(b, places);
    }
    // A narrower register leaves the last of these unused.
    let [a, b, c, d] = unrolled!(at in [0 1 2 3] => {
        let line = lines[(first + at) % 4];
        u8x16::load_array_ref(simd, &sources[line / 4].as_chunks().0[line % 4])
    });
    S::u8s::from_slice(simd, &a.combine(b).combine(c.combine(d)).as_slice()[..S::u8s::LEN])
}

#[inline(always)]
fn transpose<S: Simd>(squares: Squares<S>) -> Squares<S> {
    riffle::<S>(riffle::<S>(riffle::<S>(riffle::<S>(squares))))
}

/// A perfect shuffle of each square's bytes, which rotates their 8-bit index by one place.
#[inline(always)]
fn riffle<S: Simd>(squares: Squares<S>) -> Squares<S> {
    unrolled!(at in 0..16 => interleave::<S>(squares[at / 2], squares[at / 2 + SQUARE / 2])[at % 2])
}

/// Interleaves each 16 bytes of `a` with those of `b`. The library can only do so across a whole
/// register, which is the same where a register has 16 bytes.
#[inline(always)]
fn interleave<S: Simd>(a: S::u8s, b: S::u8s) -> [S::u8s; 2] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::*;
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::*;

        use bytemuck::{bytes_of, pod_read_unaligned};

        macro_rules! by_instructions {
            ($level:ident, $token:expr, $register:ty, $low:ident, $high:ident) => {
                if let (true, Some(token)) = (S::u8s::LEN == size_of::<$register>(), $token) {
                    fearless_simd::kernel!(
                        #[inline(always)]
                        fn both(token: $level, a: $register, b: $register) -> [$register; 2] {
                            [$low(a, b), $high(a, b)]
                        }
                    );
                    let halves = both(token, pod_read_unaligned(a.as_slice()), pod_read_unaligned(b.as_slice()));
                    return unrolled!(at in [0 1] => S::u8s::from_slice(a.token(), bytes_of(&halves[at])));
                }
            };
        }
        let level = a.token().level();
        by_instructions!(
            Avx512,
            level.as_avx512(),
            __m512i,
            _mm512_unpacklo_epi8,
            _mm512_unpackhi_epi8
        );
        by_instructions!(
            Avx2,
            level.as_avx2(),
            __m256i,
            _mm256_unpacklo_epi8,
            _mm256_unpackhi_epi8
        );
    }
    [a.zip_low(b), a.zip_high(b)]
}

/// Asks for these vectors to be brought into cache.
#[inline(always)]
#[allow(unsafe_code, reason = "the standard library has no safe prefetch")]
pub(super) fn prefetch(vectors: &[Vector]) {
    for line in vectors.as_chunks::<2>().0 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it changes no memory.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = line;
    }
}
