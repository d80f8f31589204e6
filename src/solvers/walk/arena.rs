//! Memory for tiles.

use std::io;

use memmap2::MmapMut;

use super::tile::{ROW_BYTES, Tile};

const HUGE_PAGE: u64 = 2 << 20;

pub(super) enum Arena {
    /// Mapped memory, on huge pages where the system has them, since a column touches one page for
    /// each block.
    Mapped(MmapMut),
    /// Ordinary memory, for small tables and for systems without memory maps.
    Heap(Vec<u8>),
}

impl Arena {
    /// The most memory that an arena of this many tiles keeps resident.
    pub fn bytes_for(tiles: u64) -> u64 {
        match tiles.saturating_mul(size_of::<Tile>() as u64) {
            // The extra bytes let it start on a cache line.
            small @ ..HUGE_PAGE => small + ROW_BYTES as u64,
            large => large.div_ceil(HUGE_PAGE).saturating_mul(HUGE_PAGE),
        }
    }

    pub fn new(tiles: u64) -> io::Result<Self> {
        let bytes = usize::try_from(Self::bytes_for(tiles)).map_err(io::Error::other)?;
        if bytes as u64 >= HUGE_PAGE && cfg!(any(unix, windows)) {
            let map = MmapMut::map_anon(bytes)?;
            // Only a hint: without huge pages the walk is slower, not wrong.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            return Ok(Self::Mapped(map));
        }
        let mut heap = Vec::new();
        heap.try_reserve_exact(bytes + ROW_BYTES)?;
        heap.resize(bytes + ROW_BYTES, 0);
        Ok(Self::Heap(heap))
    }

    /// The bytes of the tiles.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        let bytes: &[u8] = match self {
            Self::Mapped(map) => map,
            Self::Heap(heap) => heap,
        };
        &bytes[bytes.as_ptr().align_offset(ROW_BYTES)..]
    }

    pub fn tiles(&mut self) -> &mut [Tile] {
        let bytes: &mut [u8] = match self {
            Self::Mapped(map) => map,
            Self::Heap(heap) => heap,
        };
        let start = bytes.as_ptr().align_offset(ROW_BYTES);
        bytes[start..].as_chunks_mut().0.as_chunks_mut().0
    }
}
