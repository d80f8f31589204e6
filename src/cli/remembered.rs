//! Files ask about the same few games again and again, so what is made for each is remembered.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Game, Position, Want};

const MAX_QUESTIONS: usize = 1 << 13;

/// A borrowed game would cost a cache miss, and `memcmp` is slow on empty lists with AVX-512.
type Key<'a> = (Game, Option<&'a [u32]>, Want);

pub(super) struct Remembered<'a, T> {
    first: FxHashMap<Key<'a>, T>,
    /// The latest, once `first` is full.
    latest: Option<T>,
}

impl<'a, T> Remembered<'a, T> {
    pub fn new() -> Self {
        Self { first: FxHashMap::default(), latest: None }
    }

    pub fn get_or_make<E>(
        &mut self,
        position: &'a Position,
        want: Want,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<&T, E> {
        let is_full = self.first.len() == MAX_QUESTIONS;
        let picks = Some(position.picked()).filter(|picks| !picks.is_empty());
        Ok(match self.first.entry((position.game().clone(), picks, want)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if is_full => self.latest.insert(make()?),
            Entry::Vacant(place) => place.insert(make()?),
        })
    }
}
