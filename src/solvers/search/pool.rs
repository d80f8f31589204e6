//! What stays the same throughout one search.

/// An easy room has at most this many hopeful picks at the start.
const EASY_PICKS: u32 = 12;
/// The largest pick leaves about e to this power times less to search than the smallest.
const CHEAPNESS_RANGE: f32 = 9.0;

pub(super) struct Pool {
    /// The largest room of any position.
    pub room: u32,
    /// Up to this room, nearly every pick has a reply that fills the room.
    pub easy_room: u32,
    /// Above this room, a position is worth looking up each of its children for.
    pub costly_room: u32,
    /// `cheapness[pick]` tells how many times less the pick leaves to search than the smallest
    /// does.
    pub cheapness: Vec<f32>,
    /// A key counts each number's spare copies in some bits above those of the numbers. This list
    /// has the first such bit of each number, and then the width of a key.
    first_spare_bits: Vec<u32>,
}

impl Pool {
    /// Prepares the search of some ascending numbers within a room.
    pub fn new(numbers: &[u32], room: u32) -> Self {
        let largest = numbers.iter().copied().rfind(|&number| number <= room).unwrap_or(0);
        let copies = count_each(numbers, largest);
        let mut first_spare_bits = vec![largest + 1];
        let (mut easy_room, mut missing) = (0, 0);
        for number in 1..=largest + EASY_PICKS {
            let count = copies.get(number as usize).copied().unwrap_or(0);
            missing += u32::from(count == 0);
            if missing <= EASY_PICKS.min(number / 4) {
                easy_room = number;
            }
        }
        for (number, count) in (0..).zip(copies) {
            let spares = u32::from(count).saturating_sub(1).min(room / number.max(1));
            first_spare_bits.push(first_spare_bits[number as usize] + spares);
        }
        let cheapness =
            (0..=largest).map(|pick| (CHEAPNESS_RANGE * pick as f32 / largest as f32).exp());
        Self {
            room,
            easy_room,
            costly_room: 2 * largest,
            cheapness: cheapness.collect(),
            first_spare_bits,
        }
    }

    pub fn key_bits(&self) -> u32 {
        self.first_spare_bits[self.first_spare_bits.len() - 1]
    }

    /// Counts each number's copies beyond the first. The list is empty for a pool with no copies.
    pub fn spares(&self, numbers: &[u32]) -> Vec<u16> {
        let largest = self.first_spare_bits[0] - 1;
        if self.key_bits() == largest + 1 {
            return Vec::new();
        }
        count_each(numbers, largest).into_iter().map(|count| count.saturating_sub(1)).collect()
    }

    /// A bit for each number that has spares, which tells how many of them could still be picked.
    pub fn spare_bits(&self, spares: &[u16], room: u32) -> impl Iterator<Item = u32> {
        (1..).zip(spares.iter().skip(1)).filter_map(move |(number, &count)| {
            let usable = u32::from(count).min(room / number);
            Some(self.first_spare_bits[number as usize] + usable.checked_sub(1)?)
        })
    }
}

/// How often each number from 0 to `largest` occurs.
pub(super) fn count_each(numbers: &[u32], largest: u32) -> Vec<u16> {
    let mut counts = vec![0; largest as usize + 1];
    numbers.iter().filter(|&&number| number <= largest).for_each(|&it| counts[it as usize] += 1);
    counts
}
