//! The units that the passes work on, and the transposition between them.

use fearless_simd::{prelude::*, u8x16, u8x32};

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

/// The rows of a group's names in one column, transposed: vector `i` is byte `i` of each.
pub(super) type Tile = [Vector; ROW_BYTES];

#[inline(always)]
pub(super) fn tile_to_rows<S: Simd>(simd: S, tile: &Tile, rows: &mut [CodeRow; LANES]) {
    for (part, vectors) in tile.as_chunks::<SQUARE>().0.iter().enumerate() {
        let mut square = [u8x32::splat(simd, 0); SQUARE];
        for (register, vector) in square.iter_mut().zip(vectors) {
            *register = u8x32::load_array_ref(simd, vector);
        }
        for (lane, register) in transpose(square).into_iter().enumerate() {
            let (low, high) = register.split();
            low.store_array(&mut rows[lane].0.as_chunks_mut().0[part]);
            high.store_array(&mut rows[lane + SQUARE].0.as_chunks_mut().0[part]);
        }
    }
}

#[inline(always)]
pub(super) fn rows_to_tile<S: Simd>(simd: S, rows: &[CodeRow; LANES], tile: &mut Tile) {
    for (part, vectors) in tile.as_chunks_mut::<SQUARE>().0.iter_mut().enumerate() {
        let mut square = [u8x32::splat(simd, 0); SQUARE];
        for (lane, register) in square.iter_mut().enumerate() {
            let low = u8x16::load_array_ref(simd, &rows[lane].0.as_chunks().0[part]);
            let high = u8x16::load_array_ref(simd, &rows[lane + SQUARE].0.as_chunks().0[part]);
            *register = low.combine(high);
        }
        for (register, vector) in transpose(square).into_iter().zip(vectors) {
            register.store_array(vector);
        }
    }
}

/// Transposes the 16 × 16 bytes in each half of 16 vectors.
#[inline(always)]
fn transpose<S: Simd>(square: [u8x32<S>; SQUARE]) -> [u8x32<S>; SQUARE] {
    riffle(riffle(riffle(riffle(square))))
}

/// A perfect shuffle of a square's bytes, which rotates their 8-bit index by one place.
#[inline(always)]
fn riffle<S: Simd>(square: [u8x32<S>; SQUARE]) -> [u8x32<S>; SQUARE] {
    let mut riffled = square;
    for at in 0..SQUARE / 2 {
        // The library interleaves across the halves. Undoing that leaves one instruction for each.
        let (first, second) = square[at].interleave(square[at + SQUARE / 2]);
        let (first, second) = (first.split(), second.split());
        riffled[2 * at] = first.0.combine(second.0);
        riffled[2 * at + 1] = first.1.combine(second.1);
    }
    riffled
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
