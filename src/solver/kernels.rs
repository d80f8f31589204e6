//! The passes, compiled for each measure and band width.

use fearless_simd::{Level, dispatch};

use super::{
    band::Band,
    chunk::{CHUNK_NUMBERS, Chunk},
    cutoff::Boundary,
    lanes::{Grundy, Lanes, Measure, Plies, Wins},
    order::Tier,
    passes::{self, Strip},
};

type ColumnPass = fn(Level, &Band, (&Tier, &Tier), &mut Strip);
type RowPass = fn(Level, &Band, &mut [Chunk], &Boundary, u32) -> u64;

pub(super) struct Kernel {
    pub measure: Measure,
    pub bits: u32,
    /// How many numbers are solved inside a vector. Each halves the band and its memory.
    pub inner: usize,
    /// Rough nanoseconds of one core per chunk, between those with AVX2 and with AVX-512.
    pub cost: u64,
    pub folded: usize,
    pub lost: u64,
    pub won: u64,
    pub decode: fn(u64) -> u8,
    pub gather_columns: ColumnPass,
    pub solve_block: RowPass,
}

/// For each measure, from the widest band to the narrowest.
static KERNELS: &[Kernel] = &[
    Kernel::new::<Wins, 3>(150),
    Kernel::new::<Wins, 4>(180),
    Kernel::new::<Wins, 5>(210),
    Kernel::new::<Wins, 6>(250),
    Kernel::new::<Plies, 1>(160),
    Kernel::new::<Plies, 2>(180),
    Kernel::new::<Plies, 3>(220),
    Kernel::new::<Plies, 4>(270),
    Kernel::new::<Plies, 6>(420),
    Kernel::new::<Grundy, 2>(175),
    Kernel::new::<Grundy, 4>(260),
];

impl Kernel {
    const fn new<L: Lanes, const INNER: usize>(cost: u64) -> Self {
        Self {
            measure: L::MEASURE,
            bits: L::BITS,
            inner: INNER,
            cost,
            folded: L::FOLDED,
            lost: L::LOST,
            won: L::WON,
            decode: L::decode,
            gather_columns: gather_columns::<L>,
            solve_block: solve_block::<L, INNER>,
        }
    }

    pub fn all(measure: Measure) -> impl Iterator<Item = &'static Self> {
        KERNELS.iter().filter(move |kernel| kernel.measure == measure)
    }

    /// The band's width.
    pub fn slacks(&self) -> u32 {
        (512 / self.bits) >> self.inner
    }

    /// How many numbers are solved inside a chunk.
    #[inline(always)]
    pub fn chunk_numbers(&self) -> usize {
        self.inner + CHUNK_NUMBERS
    }
}

fn gather_columns<L: Lanes>(level: Level, band: &Band, tiers: (&Tier, &Tier), strip: &mut Strip) {
    dispatch!(level, simd => passes::gather_columns::<_, L>(simd, band, tiers, strip));
}

fn solve_block<L: Lanes, const INNER: usize>(
    level: Level,
    band: &Band,
    block: &mut [Chunk],
    boundary: &Boundary,
    weight: u32,
) -> u64 {
    dispatch!(level, simd => passes::solve_block::<_, L, INNER>(simd, band, block, boundary, weight))
}
