//! The two inner loops. Together they turn one tier of blocks into the next, in place.
//!
//! Neither touches a chunk that is wholly out of play, which spares about half of the table.
//! Everything here is inlined into the caller's choice of vector instructions.

use fearless_simd::{prelude::*, u64x8};

use super::{
    band::{Band, members},
    chunk::{CHUNK_VECTORS, Chunk, Vector},
    cutoff::{Boundary, Edge},
    lanes::Lanes,
    order::Tier,
    shape::Shape,
};

type Registers<S> = [u64x8<S>; CHUNK_VECTORS];

/// The same few columns of every block.
pub(super) struct Strip<'a> {
    pub first_column: usize,
    pub rows: Vec<&'a mut [Chunk]>,
}

/// The column pass: the moves that change a block's name.
///
/// Replaces each column of the tier `below` with a summary of the children of each block of `tier`.
#[inline(always)]
pub(super) fn gather_columns<S: Simd, L: Lanes>(
    simd: S,
    band: &Band,
    (below, tier): (&Tier, &Tier),
    strip: &mut Strip,
) {
    let (width, offset) = (band.shape.strip_width(), Shape::offset(tier.popcount));
    let out_of_play = &band.boundary(tier.popcount).out_of_play;
    for step in 0..width {
        // Start at the end that has the spare chunk.
        let at = if offset == 0 { step } else { width - 1 - step };
        let (old, new) = (at + 1 - offset, at + offset);
        let next = if offset == 0 { old + 1 } else { old.wrapping_sub(1) };
        let least = band.least_weight(strip.first_column + at);
        let (children, blocks) = (below.count_from(least), tier.count_from(least));
        let mut unsolved = tier.by_name(blocks);
        for turn in 0..blocks.max(children) {
            // Fetching the next column now keeps memory busy while this one is computed.
            if let Some(next) = strip.rows[turn].get(next).filter(|_| turn < children) {
                next.prefetch();
            }
            let Some(block) = unsolved.next() else { continue };
            let mut summary = [u64x8::splat(simd, !0); CHUNK_VECTORS];
            for &child in tier.children(block) {
                let row = strip.rows[..children].get(child as usize);
                combine::<S, L>(simd, &mut summary, row.map_or(out_of_play, |row| &row[old]));
            }
            store(&summary, &mut strip.rows[block][new]);
        }
    }
}

/// The row pass: the moves inside one block, which holds the column pass's summaries.
///
/// Returns how many chunks were in play.
#[inline(always)]
pub(super) fn solve_block<S: Simd, L: Lanes, const INNER: usize>(
    simd: S,
    band: &Band,
    block: &mut [Chunk],
    boundary: &Boundary,
    weight: u32,
) -> u64 {
    const PREFETCH_DISTANCE: usize = 8;
    let (excess, numbers, shape) = (band.block_excess(weight), band.column_numbers(), band.shape);
    let mut solved = 0;
    for (column, top) in band.chunk_tops.iter().enumerate() {
        let ahead = column + PREFETCH_DISTANCE;
        if band.chunk_tops.get(ahead).is_some_and(|top| excess + top > 0) {
            block[shape.place(ahead)].prefetch();
        }
        let top_excess = excess + top;
        if top_excess <= 0 {
            continue;
        }
        let mut summary = load(simd, &block[shape.place(column)]);
        for bit in members(column as u64) {
            let in_play = top_excess > numbers[bit] as i32;
            let child = if in_play {
                &block[shape.place(column ^ 1 << bit)]
            } else {
                &boundary.out_of_play
            };
            combine::<S, L>(simd, &mut summary, child);
        }
        solve_chunk::<S, L, INNER>(simd, band, boundary, &mut summary, top_excess);
        store(&summary, &mut block[shape.place(column)]);
        solved += 1;
    }
    solved
}

/// The moves inside one chunk.
#[inline(always)]
fn solve_chunk<S: Simd, L: Lanes, const INNER: usize>(
    simd: S,
    band: &Band,
    boundary: &Boundary,
    chunk: &mut Registers<S>,
    top_excess: i32,
) {
    let out_of_play = load_vector(simd, &boundary.out_of_play.0[0]);
    macro_rules! solve_vectors {
        ($($at:expr),*) => {$(
            let mut summary = chunk[$at];
            for bit in members($at as u64) {
                summary = L::combine(summary, chunk[$at ^ 1 << bit]);
            }
            let absent = band.vector_sums[CHUNK_VECTORS - 1 - $at];
            let edge = boundary.edge(top_excess - absent);
            chunk[$at] = solve_vector::<S, L, INNER>(simd, summary, edge, out_of_play);
        )*};
    }
    if const { S::u8s::LEN > 16 } {
        // Spelt out, because the compiler will not unroll a body this long, and a loop would keep
        // the chunk in memory. In order of popcount, so that neighbours run side by side.
        solve_vectors!(0, 1, 2, 4, 3, 5, 6, 7);
    } else {
        // Narrow registers cannot hold a chunk anyway, and spelling it out slows the build.
        for at in 0..CHUNK_VECTORS {
            solve_vectors!(at);
        }
    }
}

/// The moves inside one vector, whose lanes are the subsets of the `INNER` lowest numbers.
///
/// All lanes are recomputed together, and each round makes those with one more number right.
#[inline(always)]
fn solve_vector<S: Simd, L: Lanes, const INNER: usize>(
    simd: S,
    mut outer_summary: u64x8<S>,
    edge: &Edge,
    out_of_play: u64x8<S>,
) -> u64x8<S> {
    if L::FOLDED > 0 {
        outer_summary &= load_vector(simd, &edge.undecided);
    }
    let in_play = load_vector(simd, &edge.in_play);
    let fixed = out_of_play & !in_play;
    let mut lanes = L::finish(outer_summary) & in_play | fixed;
    for _round in L::FOLDED..INNER {
        let mut summary = outer_summary;
        for number in L::FOLDED..INNER {
            summary = L::combine(summary, children_by(simd, lanes, L::BITS << number));
        }
        lanes = L::finish(summary) & in_play | fixed;
    }
    lanes
}

/// Each lane's child by the number whose lanes lie `distance` bits above those without it.
/// Lanes without the number get all ones.
#[inline(always)]
fn children_by<S: Simd>(simd: S, lanes: u64x8<S>, distance: u32) -> u64x8<S> {
    let words = |mask| u64x8::load_array(simd, mask);
    match distance {
        ..64 => lanes << distance | u64x8::splat(simd, u64::MAX / ((1 << distance) + 1)),
        64 => lanes.slide_within_blocks::<1>(lanes) | words([!0, 0, !0, 0, !0, 0, !0, 0]),
        128 => lanes.slide::<6>(lanes) | words([!0, !0, 0, 0, !0, !0, 0, 0]),
        _ => lanes.slide::<4>(lanes) | words([!0, !0, !0, !0, 0, 0, 0, 0]),
    }
}

#[inline(always)]
fn combine<S: Simd, L: Lanes>(simd: S, summary: &mut Registers<S>, child: &Chunk) {
    for (summary, child) in summary.iter_mut().zip(&child.0) {
        *summary = L::combine(*summary, load_vector(simd, child));
    }
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, vector: &Vector) -> u64x8<S> {
    u64x8::load_array_ref(simd, &vector.0)
}

#[inline(always)]
fn load<S: Simd>(simd: S, chunk: &Chunk) -> Registers<S> {
    let mut registers = [u64x8::splat(simd, 0); CHUNK_VECTORS];
    for (register, vector) in registers.iter_mut().zip(&chunk.0) {
        *register = load_vector(simd, vector);
    }
    registers
}

#[inline(always)]
fn store<S: Simd>(registers: &Registers<S>, chunk: &mut Chunk) {
    for (register, vector) in registers.iter().zip(&mut chunk.0) {
        register.store_array(&mut vector.0);
    }
}
