//! The two inner loops. Together they turn one tier of blocks into the next, in place.
//!
//! Everything here is inlined into the caller's choice of vector instructions.

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u8x64};

use super::{
    codes::{CHUNK_VECTORS, Coding, Grundy, Losses, Plies},
    order::{Children, Columns, NameGroup, Names, OFFSET_BYTES},
    seeds::Seeds,
    tile::{
        CodeRow, LANES, ROW_BYTES, Tile, Vector, prefetch, rows_to_tile, tile_to_rows, unrolled,
    },
};
use crate::game::Measure;

/// A block of more tiles than this outgrows the cache that a core has to itself.
const CACHED_TILES: usize = 1024;
/// How many of a tile's children were solved so long ago that they have left that cache.
const FAR_CHILDREN: usize = 3;

/// What the passes need to know about one tier at one slack.
pub(super) struct Passes<'a> {
    pub level: Level,
    pub measure: Measure,
    pub columns: &'a Columns,
    pub seeds: &'a [Seeds],
    pub names: &'a Names,
    pub tier: usize,
    /// How many columns are in play in each block of the tier below, falling.
    pub old_widths: &'a [usize],
    /// How many columns are in play in each block of this tier, falling.
    pub widths: &'a [usize],
}

/// The same few columns of every block.
pub(super) struct Stripe<'a> {
    pub first_column: usize,
    pub blocks: Vec<&'a mut [Tile]>,
}

/// One column of the tier below, as rows: an empty one, and then one for each name. A name that is
/// out of play has an empty row too.
#[derive(Default)]
pub(super) struct ColumnRows {
    rows: Vec<CodeRow>,
    /// How many groups of names have rows that may not be empty.
    filled: usize,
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
    ($passes:ident.$method:ident::<$coding:ty>($($argument:expr),*)) => {
        dispatch!($passes.level, simd => $passes.$method::<_, $coding>(simd, $($argument),*))
    };
}

impl Passes<'_> {
    /// The moves that change a name: replaces each tile of the tier below with the summaries of a
    /// tile of this tier.
    pub fn column_pass(&self, stripe: &mut Stripe, below: &mut ColumnRows) {
        below.rows.resize(1 + LANES * self.names.widest_tier(), CodeRow::EMPTY);
        specialised!(self.gather_columns(stripe, below));
    }

    /// The moves that keep a name: turns the summaries of a block's tiles in play into codes.
    pub fn block_pass(&self, block: &mut [Tile]) {
        specialised!(self.finish_block(block));
    }

    #[inline(always)]
    fn gather_columns<S: Simd, C: Coding>(
        &self,
        simd: S,
        stripe: &mut Stripe,
        below: &mut ColumnRows,
    ) {
        let mut summaries = [CodeRow::EMPTY; LANES];
        for at in 0..stripe.blocks[0].len() {
            let column = stripe.first_column + at;
            let in_play = |widths: &[usize]| widths.partition_point(|&width| width > column);
            let (old_count, count) = (in_play(self.old_widths), in_play(self.widths));
            let groups_below = below.rows[1..].as_chunks_mut().0;
            for (rows, block) in groups_below[..old_count].iter_mut().zip(&stripe.blocks) {
                tile_to_rows(simd, &block[at], rows);
            }
            groups_below[old_count..below.filled.max(old_count)].fill([CodeRow::EMPTY; LANES]);
            below.filled = old_count;
            for (index, block) in stripe.blocks[..count.max(old_count)].iter_mut().enumerate() {
                let Some(group) = self.names.tiers[self.tier][..count].get(index) else {
                    prefetch(block.get(at + 1).map_or(&[], |next| next));
                    continue;
                };
                // Fetching the next column now keeps memory busy while this one is computed.
                let next = block.get(at + 1).unwrap_or(&block[at]);
                // As many rows are summed at once as the registers hold.
                let at_hand = (group, column);
                match S::u8s::LEN {
                    ..32 => self.summarise::<S, C, 2>(simd, at_hand, below, next, &mut summaries),
                    _ => self.summarise::<S, C, 8>(simd, at_hand, below, next, &mut summaries),
                }
                rows_to_tile(simd, &summaries, &mut block[at]);
            }
        }
    }

    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "a check of each child's place would take longer than reading it"
    )]
    fn summarise<S: Simd, C: Coding, const ROWS_AT_ONCE: usize>(
        &self,
        simd: S,
        (group, column): (&NameGroup, usize),
        below: &ColumnRows,
        next: &Tile,
        summaries: &mut [CodeRow; LANES],
    ) {
        let is_in_play = |children: &&Children| (children.first as usize) < LANES * below.filled;
        let in_play = group.children.iter().take_while(is_in_play).count();
        let column = self.columns.weights[column];
        // Most tiles lie wholly in play, and start from one blank.
        let is_at_edge = self.seeds.iter().any(|seeds| seeds.may_mark(group.least_sum, column));
        let load = |row: &CodeRow| u8x64::load_array_ref(simd, &row.0);
        for (batch, rows) in summaries.as_chunks_mut::<ROWS_AT_ONCE>().0.iter_mut().enumerate() {
            let vectors = ROW_BYTES * ROWS_AT_ONCE / LANES;
            prefetch(&next[batch * vectors..][..vectors]);
            let mut sums = [u8x64::splat(simd, 0); ROWS_AT_ONCE];
            for seeds in if is_at_edge { self.seeds } else { &[] } {
                let names = &group.weights.as_chunks::<ROWS_AT_ONCE>().0[batch];
                for (sum, &name) in sums.iter_mut().zip(names) {
                    *sum = C::combine(*sum, load(seeds.row(name, column)));
                }
            }
            for children in &group.children[..in_play] {
                let offsets = &children.offsets.as_chunks::<ROWS_AT_ONCE>().0[batch];
                for (sum, &offset) in sums.iter_mut().zip(offsets) {
                    // SAFETY: `Names::new` gives each child the offset of row 0, or of one past its
                    // place in a tier, and `column_pass` has made as many rows as any tier has places.
                    let row =
                        unsafe { &*below.rows.as_ptr().byte_add(offset as usize * OFFSET_BYTES) };
                    *sum = C::combine(*sum, load(row));
                }
            }
            for (sum, row) in sums.iter().zip(rows) {
                sum.store_array(&mut row.0);
            }
        }
    }

    #[inline(always)]
    fn finish_block<S: Simd, C: Coding>(&self, simd: S, block: &mut [Tile]) {
        let far_count = if block.len() > CACHED_TILES { FAR_CHILDREN } else { 0 };
        let mut columns = self.columns.children_first(block.len()).peekable();
        while let Some((place, children)) = columns.next() {
            let in_play = children.iter().take_while(|&&it| (it as usize) < block.len()).count();
            let (next, next_children) = columns.peek().copied().unwrap_or((place, &[]));
            let far_children = &next_children[next_children.len().saturating_sub(far_count)..];
            let tile = Unfinished { place, children: &children[..in_play], next, far_children };
            // The chunks of a pair do not wait for each other, since neither is the other's child.
            tile.finish_one::<S, C>(simd, block, 0);
            unrolled!(pair in [0 1 2] => tile.finish_two::<S, C>(simd, block, [[1, 2], [4, 3], [5, 6]][pair]));
            tile.finish_one::<S, C>(simd, block, 7);
        }
    }
}

/// A tile that holds summaries, and the tiles to fetch while it is finished: all as places in a block.
struct Unfinished<'a> {
    place: usize,
    children: &'a [u32],
    next: usize,
    far_children: &'a [u32],
}

impl Unfinished<'_> {
    #[inline(always)]
    fn finish_one<S: Simd, C: Coding>(&self, simd: S, block: &mut [Tile], at: usize) {
        let mut codes = self.summary::<S, C>(simd, block, at);
        C::finish(&mut codes);
        store(&mut block[self.place], at, codes);
    }

    /// Finishes two chunks, side by side if a register is wide enough.
    #[inline(always)]
    fn finish_two<S: Simd, C: Coding>(&self, simd: S, block: &mut [Tile], [a, b]: [usize; 2]) {
        if S::u8s::LEN < 2 * LANES {
            self.finish_one::<S, C>(simd, block, a);
            return self.finish_one::<S, C>(simd, block, b);
        }
        let (left, right) =
            (self.summary::<S, C>(simd, block, a), self.summary::<S, C>(simd, block, b));
        let mut both = unrolled!(at in [0 1 2 3 4 5 6 7] => left[at].combine(right[at]));
        C::finish(&mut both);
        store(&mut block[self.place], a, unrolled!(at in [0 1 2 3 4 5 6 7] => both[at].split().0));
        store(&mut block[self.place], b, unrolled!(at in [0 1 2 3 4 5 6 7] => both[at].split().1));
    }

    /// One chunk, with every child outside that chunk folded in.
    #[inline(always)]
    fn summary<S: Simd, C: Coding>(&self, simd: S, block: &[Tile], at: usize) -> Chunk<S> {
        prefetch(chunk(&block[self.next], at));
        for tile in self.far_children.iter().filter_map(|&child| block.get(child as usize)) {
            prefetch(chunk(tile, at));
        }
        let mut pairs = [u8x64::splat(simd, 0); CHUNK_VECTORS / 2];
        // Sixteen narrow registers cannot hold a chunk beside its children, so each half has its own loop.
        let at_once = if S::u8s::LEN < 32 { 2 } else { pairs.len() };
        unrolled!(first in [0 2] => if first.is_multiple_of(at_once) {
            let part = &mut pairs[first..first + at_once];
            combine::<S, C>(part, &chunk(&block[self.place], at)[2 * first..]);
            for &child in self.children {
                combine::<S, C>(part, &chunk(&block[child as usize], at)[2 * first..]);
            }
        });
        unrolled!(bit in [1 2 4] => if at & bit != 0 {
            combine::<S, C>(&mut pairs, chunk(&block[self.place], at ^ bit));
        });
        let [p, q, r, s] = pairs;
        let [(a, b), (c, d), (e, f), (g, h)] = [p.split(), q.split(), r.split(), s.split()];
        [a, b, c, d, e, f, g, h]
    }
}

type Chunk<S> = [u8x32<S>; CHUNK_VECTORS];

/// Stores a chunk as wide as it will be loaded, which spares the next chunk a stall.
#[inline(always)]
fn store<S: Simd>(tile: &mut Tile, at: usize, codes: Chunk<S>) {
    let pairs = tile.as_chunks_mut::<CHUNK_VECTORS>().0[at].as_flattened_mut().as_chunks_mut().0;
    unrolled!(at in [0 1 2 3] => codes[2 * at].combine(codes[2 * at + 1]).store_array(&mut pairs[at]));
}

#[inline(always)]
fn chunk(tile: &Tile, at: usize) -> &[Vector; CHUNK_VECTORS] {
    &tile.as_chunks().0[at]
}

/// Folds a child into a summary, two vectors at a time: AVX-512 holds both in one register.
#[inline(always)]
fn combine<S: Simd, C: Coding>(pairs: &mut [u8x64<S>], child: &[Vector]) {
    for (pair, child) in pairs.iter_mut().zip(child.as_flattened().as_chunks().0) {
        *pair = C::combine(*pair, u8x64::load_array_ref(pair.simd, child));
    }
}
