//! The book: who wins with every set of 36 numbers out of 1 to 40, at every slack. A position with
//! more numbers follows from it by plain minimax. `scripts/make_tables.py` writes the data.
//!
//! It holds the reduced game of `docs/method.md`, whose sets lack the largest number and so have 35
//! numbers out of 1 to 39. Each floor from 1 to 780 has a *layer*, with a bit for each set that is
//! on if the set is in play and lost. The set that lacks a < b < c < d has the bit
//! C(a-1, 1) + C(b-1, 2) + C(c-1, 3) + C(d-1, 4).
//!
//! The file starts with the offset of each layer and of its own end, in four bytes each with the
//! lowest first. Each layer is then compressed alone with zlib, so a lookup unpacks only its own.

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use crate::game::{Board, Reduced};

/// The largest pool whose games the book opens.
pub(crate) const MAX_M: u32 = 40;
/// How many numbers a set of a layer lacks.
const LACKING: u32 = 4;
/// In a set, bit `i` stands for the number `i + 1`.
const ALL: u64 = (1 << (MAX_M - 1)) - 1;
static FILE: &[u8] = include_bytes!("book.bin");

/// A position of different numbers that the book can answer, as a position of the reduced game.
pub(crate) struct BookPosition {
    set: u64,
    room: u32,
    pub floor: u32,
}

impl BookPosition {
    /// `None` unless the board has more numbers than a set of a layer, and one pick cannot win it.
    pub fn of(board: &Board) -> Option<Self> {
        let Reduced { numbers, room, floor } = Reduced::of(board)?;
        let is_covered = numbers.len() as u32 >= MAX_M - LACKING && numbers.last() < Some(&MAX_M);
        is_covered.then(|| Self {
            set: numbers.iter().map(|number| 1 << (number - 1)).sum(),
            room,
            floor,
        })
    }
}

/// One floor of the book, with what minimax has found above its layer.
pub(crate) struct Page {
    floor: u32,
    layer: Vec<u8>,
    is_lost: FxHashMap<u64, bool>,
}

impl Page {
    pub fn open(floor: u32) -> Self {
        Self { floor, layer: layer(floor), is_lost: FxHashMap::default() }
    }

    /// Whether a pick wins a position of this floor.
    pub fn wins(&mut self, entry: &BookPosition, pick: u32) -> bool {
        assert_eq!(entry.floor, self.floor);
        // The largest number of a standard game plays as the second largest does.
        self.leaves_a_loss(entry.set, entry.room, pick.min(entry.set.ilog2() + 1))
    }

    fn leaves_a_loss(&mut self, set: u64, room: u32, pick: u32) -> bool {
        let (Some(room), set) = (room.checked_sub(pick), set ^ 1 << (pick - 1)) else {
            return false;
        };
        if (ALL ^ set).count_ones() == LACKING {
            let choose =
                |(n, k): (u32, u32)| (1..=k).fold(1, |ways, at| ways * n.saturating_sub(at) / at);
            let bit: u32 = numbers(ALL ^ set).zip(1..).map(choose).sum();
            return self.layer[bit as usize / 8] >> (bit % 8) & 1 == 1;
        }
        self.is_lost.get(&set).copied().unwrap_or_else(|| {
            let is_lost = !numbers(set).any(|pick| self.leaves_a_loss(set, room, pick));
            *self.is_lost.entry(set).or_insert(is_lost)
        })
    }
}

/// The numbers of a set, ascending.
fn numbers(set: u64) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() + 1)
}

fn layer(floor: u32) -> Vec<u8> {
    let offset = |at: u32| u32::from_le_bytes(FILE.as_chunks().0[at as usize]) as usize;
    let packed = &FILE[offset(floor - 1)..offset(floor)];
    miniz_oxide::inflate::decompress_to_vec_zlib(packed).expect("the book is sound")
}
