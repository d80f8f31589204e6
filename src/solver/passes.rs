//! The two inner loops. Together they turn one tier of blocks into the next, in place.
//!
//! Everything here is inlined into the caller's choice of vector instructions.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::{
    lanes::{CHUNK_VECTORS, Chunk, Grundy, Lanes, Losses, Plies},
    measure::Measure,
    order::{Columns, Group},
    seeds::Seeds,
    sets::members,
    tile::{LANES, ROW_BYTES, Row, Tile, Vector, prefetch, rows_to_tile, tile_to_rows},
};

/// How many rows are summed at once, in two registers each.
const ROWS_AT_ONCE: usize = 4;

/// What the passes need to know about one tier at one slack.
pub(super) struct Passes<'a> {
    pub level: Level,
    pub measure: Measure,
    pub columns: &'a Columns,
    pub seeds: &'a [Seeds],
    pub groups: &'a [Group],
    /// How many columns are in play in each block of the tier below, falling.
    pub old_widths: &'a [usize],
    /// The same for this tier.
    pub widths: &'a [usize],
}

/// The same few columns of every block.
pub(super) struct Stripe<'a> {
    pub first_column: usize,
    pub blocks: Vec<&'a mut [Tile]>,
}

/// Calls a method that is generic over the instructions and the measure.
macro_rules! specialised {
    ($passes:ident.$method:ident($($argument:expr),*)) => {
        match $passes.measure {
            Measure::Outcome => specialised!($passes.$method::<Losses>($($argument),*)),
            Measure::Plies => specialised!($passes.$method::<Plies>($($argument),*)),
            Measure::Grundy => specialised!($passes.$method::<Grundy>($($argument),*)),
        }
    };
    ($passes:ident.$method:ident::<$lanes:ty>($($argument:expr),*)) => {
        dispatch!($passes.level, simd => $passes.$method::<_, $lanes>(simd, $($argument),*))
    };
}

impl Passes<'_> {
    /// The moves that change a name: replaces each tile of the tier below with the summaries of a
    /// tile of this tier. `scratch` holds a row for each name below, and one more.
    pub fn column_pass(&self, stripe: &mut Stripe, scratch: &mut [Row]) {
        specialised!(self.gather_columns(stripe, scratch));
    }

    /// The moves that keep a name: turns the summaries of a block's tiles in play into codes.
    pub fn block_pass(&self, block: &mut [Tile]) {
        specialised!(self.finish_block(block));
    }

    #[inline(always)]
    fn gather_columns<S: Simd, L: Lanes>(&self, simd: S, stripe: &mut Stripe, scratch: &mut [Row]) {
        let mut summaries = [Row::EMPTY; LANES];
        for at in 0..stripe.blocks[0].len() {
            let column = stripe.first_column + at;
            let in_play = |widths: &[usize]| widths.partition_point(|&width| width > column);
            let (old_count, count) = (in_play(self.old_widths), in_play(self.widths));
            let below = &mut scratch[..=old_count * LANES];
            below[old_count * LANES] = Row::EMPTY;
            for (rows, block) in below.as_chunks_mut().0.iter_mut().zip(&stripe.blocks) {
                tile_to_rows(simd, &block[at], rows);
            }
            for (index, block) in stripe.blocks[..count.max(old_count)].iter_mut().enumerate() {
                let Some(group) = self.groups[..count].get(index) else {
                    prefetch(block.get(at + 1).map_or(&[], |next| next));
                    continue;
                };
                // Fetching the next column now keeps memory busy while this one is computed.
                let next = block.get(at + 1).unwrap_or(&block[at]);
                self.summarise::<S, L>(simd, (group, column), below, next, &mut summaries);
                rows_to_tile(simd, &summaries, &mut block[at]);
            }
        }
    }

    /// The last row of `below` is empty, and stands for every child that is out of play.
    #[inline(always)]
    fn summarise<S: Simd, L: Lanes>(
        &self,
        simd: S,
        (group, column): (&Group, usize),
        below: &[Row],
        next: &Tile,
        summaries: &mut [Row; LANES],
    ) {
        let Some(last) = below.len().checked_sub(1) else { return };
        let in_play = group.children.iter().take_while(|it| (it.first as usize) < last).count();
        let column = self.columns.sizes[column];
        // Most tiles lie wholly in play, and start from one blank.
        let is_at_edge = self.seeds.iter().any(|seeds| seeds.may_mark(group.least_sum, column));
        if is_at_edge {
            for (row, &name) in summaries.iter_mut().zip(&group.sizes) {
                let mut seed = [u8x32::splat(simd, 0); 2];
                for seeds in self.seeds {
                    combine::<S, L>(&mut seed, seeds.row(name, column).0.as_chunks().0);
                }
                store(&seed, row.0.as_chunks_mut().0);
            }
        }
        let blank = u8x32::splat(simd, 0);
        for (batch, rows) in summaries.as_chunks_mut::<ROWS_AT_ONCE>().0.iter_mut().enumerate() {
            prefetch(&next.as_chunks::<{ ROW_BYTES * ROWS_AT_ONCE / LANES }>().0[batch]);
            let mut sums = [[blank; 2]; ROWS_AT_ONCE];
            if is_at_edge {
                for (sum, seed) in sums.iter_mut().zip(&*rows) {
                    combine::<S, L>(sum, seed.0.as_chunks().0);
                }
            }
            for children in &group.children[..in_play] {
                let places = &children.places.as_chunks::<ROWS_AT_ONCE>().0[batch];
                for (sum, &place) in sums.iter_mut().zip(places) {
                    combine::<S, L>(sum, below[last.min(place as usize)].0.as_chunks().0);
                }
            }
            for (sum, row) in sums.iter().zip(rows) {
                store(sum, row.0.as_chunks_mut().0);
            }
        }
    }

    #[inline(always)]
    fn finish_block<S: Simd, L: Lanes>(&self, simd: S, block: &mut [Tile]) {
        let mut columns = self.columns.children_first(block.len()).peekable();
        while let Some((place, children)) = columns.next() {
            let in_play = children.iter().take_while(|&&it| (it as usize) < block.len()).count();
            let next = columns.peek().map_or(place, |&(next, _)| next);
            for at in 0..ROW_BYTES / CHUNK_VECTORS {
                prefetch(chunk(&block[next], at));
                let mut summary: Chunk<S> = [u8x32::splat(simd, 0); CHUNK_VECTORS];
                combine::<S, L>(&mut summary, chunk(&block[place], at));
                for &child in &children[..in_play] {
                    combine::<S, L>(&mut summary, chunk(&block[child as usize], at));
                }
                for bit in members(at as u64) {
                    combine::<S, L>(&mut summary, chunk(&block[place], at ^ 1 << bit));
                }
                L::finish(&mut summary);
                store(&summary, &mut block[place].as_chunks_mut::<CHUNK_VECTORS>().0[at]);
            }
        }
    }
}

#[inline(always)]
fn chunk(tile: &Tile, at: usize) -> &[Vector; CHUNK_VECTORS] {
    &tile.as_chunks().0[at]
}

#[inline(always)]
fn combine<S: Simd, L: Lanes>(summary: &mut [u8x32<S>], child: &[Vector]) {
    for (summary, child) in summary.iter_mut().zip(child) {
        *summary = L::combine(*summary, u8x32::load_array_ref(summary.simd, child));
    }
}

#[inline(always)]
fn store<S: Simd>(registers: &[u8x32<S>], vectors: &mut [Vector]) {
    for (register, vector) in registers.iter().zip(vectors) {
        register.store_array(vector);
    }
}
