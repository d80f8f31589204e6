//! What the threads of one search have found. A key is a whole position, so no two are confused.

use std::{
    hash::BuildHasher,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::set::Set;

/// The memo has this many parts, so that threads seldom wait for each other.
const PARTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MemoKey<const WORDS: usize> {
    pub numbers: Set<WORDS>,
    pub room: u32,
    /// What else the value depends on, such as the horizon.
    pub condition: u8,
}

type MemoPart<const WORDS: usize> = FxHashMap<MemoKey<WORDS>, u8>;

pub(super) struct Memo<const WORDS: usize> {
    parts: [Mutex<MemoPart<WORDS>>; PARTS],
    most_per_part: usize,
}

/// The most that one entry takes: a hash map doubles when it is seven eighths full, and the
/// allocator may keep the smaller tables that it has outgrown.
pub(super) fn entry_bytes(words: usize) -> u64 {
    3 * (8 * words as u64 + 17)
}

impl<const WORDS: usize> Memo<WORDS> {
    pub fn new(bytes: u64) -> Self {
        let most = bytes / entry_bytes(WORDS) / PARTS as u64;
        let most_per_part = most.clamp(2, u32::MAX.into()) as usize;
        Self { parts: std::array::from_fn(|_| Mutex::default()), most_per_part }
    }

    pub fn get(&self, key: &MemoKey<WORDS>) -> Option<u8> {
        self.part(key).get(key).copied()
    }

    /// Stores a value. A full memo forgets the half with the smaller rooms, which is the cheaper to
    /// find again.
    pub fn insert(&self, key: MemoKey<WORDS>, value: u8) {
        let mut part = self.part(&key);
        if part.len() >= self.most_per_part {
            let mut entries = Vec::from_iter(part.drain());
            let half = entries.len() / 2;
            entries.select_nth_unstable_by_key(half, |(key, _)| key.room);
            part.extend(entries.drain(half..));
        }
        part.insert(key, value);
    }

    fn part(&self, key: &MemoKey<WORDS>) -> MutexGuard<'_, MemoPart<WORDS>> {
        // A map takes the lowest and the highest bits of the same hash.
        let index = (FxBuildHasher.hash_one(key) >> 20) as usize % PARTS;
        self.parts[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
