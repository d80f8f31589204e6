//! What the threads of one search have found. A key is a whole position, so no two are confused.

use std::{
    hash::BuildHasher,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::set::Set;

/// The memo has this many parts, so that threads seldom wait for each other.
const SHARDS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key<const WORDS: usize> {
    pub numbers: Set<WORDS>,
    pub room: u32,
    /// What else the value depends on, such as the horizon.
    pub condition: u8,
}

type Shard<const WORDS: usize> = FxHashMap<Key<WORDS>, u8>;

pub(super) struct Memo<const WORDS: usize> {
    shards: [Mutex<Shard<WORDS>>; SHARDS],
    most_per_shard: usize,
}

/// The most that one entry takes: a hash map doubles when it is seven eighths full, and the
/// allocator may keep the smaller tables that it has outgrown.
pub(super) fn entry_bytes(words: usize) -> u64 {
    3 * (8 * words as u64 + 17)
}

impl<const WORDS: usize> Memo<WORDS> {
    pub fn new(bytes: u64) -> Self {
        let most = bytes / entry_bytes(WORDS) / SHARDS as u64;
        let most_per_shard = most.clamp(2, u32::MAX.into()) as usize;
        Self { shards: std::array::from_fn(|_| Mutex::default()), most_per_shard }
    }

    pub fn get(&self, key: &Key<WORDS>) -> Option<u8> {
        self.shard(key).get(key).copied()
    }

    /// Stores a value. A full memo forgets the half with the smaller rooms, which is the cheaper to
    /// find again.
    pub fn insert(&self, key: Key<WORDS>, value: u8) {
        let mut shard = self.shard(&key);
        if shard.len() >= self.most_per_shard {
            let mut entries = Vec::from_iter(shard.drain());
            let half = entries.len() / 2;
            entries.select_nth_unstable_by_key(half, |(key, _)| key.room);
            shard.extend(entries.drain(half..));
        }
        shard.insert(key, value);
    }

    fn shard(&self, key: &Key<WORDS>) -> MutexGuard<'_, Shard<WORDS>> {
        // A map takes the lowest and the highest bits of the same hash.
        let index = (FxBuildHasher.hash_one(key) >> 20) as usize % SHARDS;
        self.shards[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
