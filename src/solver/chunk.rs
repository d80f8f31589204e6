//! The units that the kernel works on, and memory to hold them.

use std::io;

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

/// How many numbers select a vector within a chunk. Eight vectors fit the registers.
pub(super) const CHUNK_NUMBERS: usize = 3;
pub(super) const CHUNK_VECTORS: usize = 1 << CHUNK_NUMBERS;
const HUGE_PAGE: u64 = 2 << 20;

/// 512 bits of lanes: one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Vector(pub [u64; 8]);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Chunk(pub [Vector; CHUNK_VECTORS]);

// SAFETY: a chunk is nothing but `u64`s, and a vector's size equals its alignment, so there is
// no padding and every bit pattern is valid.
unsafe impl Zeroable for Chunk {}
// SAFETY: as above.
unsafe impl Pod for Chunk {}

impl Chunk {
    pub fn filled(word: u64) -> Self {
        Self([Vector([word; 8]); CHUNK_VECTORS])
    }

    /// Asks for this chunk to be brought into cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        #[cfg(target_arch = "x86_64")]
        for vector in &self.0 {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            // SAFETY: every x86-64 processor has the instruction, and it changes no memory.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(vector).cast()) };
        }
    }
}

/// Chunks on huge pages, where the system has them: a column touches one page per block.
pub(super) struct Arena(MmapMut);

impl Arena {
    /// The most memory that an arena of this many chunks keeps resident.
    pub fn bytes_for(chunks: u64) -> u64 {
        let bytes = chunks.max(1).saturating_mul(size_of::<Chunk>() as u64);
        let page = if bytes < HUGE_PAGE { 4096 } else { HUGE_PAGE };
        bytes.div_ceil(page).saturating_mul(page)
    }

    pub fn new(chunks: u64) -> io::Result<Self> {
        let bytes = usize::try_from(Self::bytes_for(chunks)).map_err(io::Error::other)?;
        let map = MmapMut::map_anon(bytes)?;
        // Only a hint: without huge pages the walk is slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    pub fn chunks(&self) -> &[Chunk] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn chunks_mut(&mut self) -> &mut [Chunk] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
