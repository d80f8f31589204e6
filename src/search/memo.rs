//! What the search knows of each position. Keys are stored whole, so no two are ever confused.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const FIRST_SLOTS: usize = 1 << 8;

/// The least and the most that a score may be.
pub(super) type Bounds = [i16; 2];

/// An open-addressed table. Each slot is its bounds, which are never both 0, and then its key.
pub(super) struct Memo {
    words: Vec<u64>,
    stride: usize,
    slots: usize,
    len: usize,
    max_bytes: u64,
}

impl Memo {
    pub fn new(key_words: usize, max_bytes: u64) -> Self {
        let stride = key_words + 1;
        Self { words: vec![0; stride * FIRST_SLOTS], stride, slots: FIRST_SLOTS, len: 0, max_bytes }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, key: &[u64]) -> Option<Bounds> {
        let bounds = self.words[self.find(key)];
        (bounds != 0).then_some([bounds as i16, (bounds >> 16) as i16])
    }

    /// `None` if the memory is used up.
    pub fn insert(&mut self, key: &[u64], [least, most]: Bounds) -> Option<()> {
        if 4 * self.len >= 3 * self.slots {
            self.grow()?;
        }
        self.put(key, u64::from(least as u16) | u64::from(most as u16) << 16);
        Some(())
    }

    fn put(&mut self, key: &[u64], bounds: u64) {
        let at = self.find(key);
        self.len += usize::from(self.words[at] == 0);
        self.words[at] = bounds;
        self.words[at + 1..at + self.stride].copy_from_slice(key);
    }

    /// Where the key's slot starts, or the empty one that it would take.
    fn find(&self, key: &[u64]) -> usize {
        let mut slot = FxBuildHasher.hash_one(key) as usize;
        loop {
            let at = (slot & (self.slots - 1)) * self.stride;
            let (bounds, stored) = (self.words[at], &self.words[at + 1..at + self.stride]);
            if bounds == 0 || stored.iter().zip(key).all(|(a, b)| a == b) {
                return at;
            }
            slot = slot.wrapping_add(1);
        }
    }

    fn grow(&mut self) -> Option<()> {
        // The old table and the new one are both there for a moment.
        if 3 * size_of_val(&self.words[..]) as u64 > self.max_bytes {
            return None;
        }
        let larger = bytemuck::allocation::try_zeroed_vec(2 * self.words.len()).ok()?;
        let old = std::mem::replace(&mut self.words, larger);
        (self.slots, self.len) = (2 * self.slots, 0);
        old.chunks(self.stride)
            .filter(|slot| slot[0] != 0)
            .for_each(|slot| self.put(&slot[1..], slot[0]));
        Some(())
    }
}
