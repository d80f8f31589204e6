//! How large a search will be, before it starts.

use super::pool::count_each;

/// The size of a search.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The positions that it looks at.
    pub steps: f64,
    /// The positions that it keeps in its memo.
    pub entries: f64,
}

/// Estimates the search for the outcome of every pick, in a reduced game of ascending numbers.
///
/// With D different numbers that fit, and a room that P of the largest fill, it takes `ln(steps) =
/// 1.63 ln(D) + 1.46 P ln(1 + D / P) + 0.88 P - 9`. The four constants are a least-squares fit to
/// games of 1 to M, from (22, 140) to (1000, 2200). It is within a factor of three for those, and
/// rougher for other pools.
///
/// To fit them again, run [`Search::values`](super::Search::values) on one thread for a few dozen
/// such games, and print its count `steps` at the end. Then regress the logarithm of that on the
/// formula's three terms.
pub(super) fn for_outcomes(numbers: &[u32], room: u32) -> Effort {
    let fitting = &numbers[..numbers.partition_point(|&number| number <= room)];
    let different = fitting.chunk_by(PartialEq::eq).count() as f64;
    // How many of the largest numbers fill the room, with a fraction for the last.
    let (mut picks, mut left) = (0.01, f64::from(room));
    for number in fitting.iter().rev().map(|&number| f64::from(number)) {
        picks += (left / number).clamp(0.0, 1.0);
        left -= number;
    }
    let per_pick = 1.46 * (different / picks).ln_1p() + 0.88;
    let steps = different.powf(1.63) * (picks * per_pick - 9.0).exp();
    Effort { steps, entries: steps / 30.0 }
}

/// Estimates the search for Grundy values, which visits every position: a room, and which of the
/// numbers in it are gone.
pub(super) fn for_grundy_values(numbers: &[u32], room: u32) -> Effort {
    const STEPS_PER_POSITION: f64 = 12.0;
    let largest = numbers.last().map_or(0, |&largest| largest as usize);
    let start = room as usize;
    // By sum: the ways to take some of the numbers up to the room at hand.
    let mut ways = vec![0.0; start + 1];
    ways[0] = 1.0;
    let mut entries = 0.0;
    for (room, copies) in count_each(numbers, room).into_iter().enumerate() {
        let gone = start - room;
        for sum in (room..=gone).rev().filter(|_| copies > 0) {
            let taken = (1..=(sum / room).min(copies.into())).map(|count| ways[sum - count * room]);
            ways[sum] += taken.sum::<f64>();
        }
        // What is gone is those numbers alone, or those and some that no longer fit.
        let with_larger = if room < largest { gone.saturating_sub(room) } else { 0 };
        entries += ways[gone] + ways[..with_larger].iter().sum::<f64>();
    }
    Effort { steps: STEPS_PER_POSITION * entries, entries }
}
