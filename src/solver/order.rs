//! The popcount order: blocks in tiers, each of which reads only the tier below.

use std::collections::HashMap;

use super::band::{first_numbers, members, sum_of};

/// The blocks whose names have one popcount, by falling sum, so those in play come first.
#[derive(Default)]
pub(super) struct Tier {
    pub sums: Vec<u32>,
    slots: HashMap<u64, u32>,
    pub popcount: usize,
    /// For each block, the slots of its children in the tier below. `u32::MAX` is out of play.
    children: Vec<u32>,
}

impl Tier {
    /// How many blocks have a name that adds up to `least_sum` or more.
    #[inline(always)]
    pub fn count_from(&self, least_sum: u32) -> usize {
        self.sums.partition_point(|&sum| sum >= least_sum)
    }

    #[inline(always)]
    pub fn children(&self, slot: usize) -> &[u32] {
        &self.children[slot * self.popcount..][..self.popcount]
    }

    pub fn slot(&self, name: u64) -> Option<usize> {
        self.slots.get(&name).map(|&slot| slot as usize)
    }
}

/// The tiers of all names that add up to at least some sum. Bands with higher slacks share it.
#[derive(Default)]
pub(super) struct Order {
    numbers: Vec<u32>,
    least_sum: u32,
    pub tiers: Vec<Tier>,
}

impl Order {
    /// An upper bound on the memory of an order of `blocks` names made of `numbers` numbers.
    pub fn bytes_for(blocks: u64, numbers: usize) -> u64 {
        blocks.saturating_mul(64 + 4 * numbers as u64)
    }

    /// Rebuilds the order, unless it already holds every name that is asked for.
    pub fn cover(&mut self, numbers: &[u32], least_sum: u32) {
        if !self.tiers.is_empty() && self.numbers == numbers && self.least_sum <= least_sum {
            return;
        }
        *self = Self { numbers: numbers.to_vec(), least_sum, tiers: Vec::new() };
        // From the full name down, so that a short game never lists the names it cannot reach.
        let full = first_numbers(numbers.len());
        let mut names = vec![(sum_of(numbers, full), full)];
        for popcount in (0..=numbers.len()).rev() {
            let below = self.names_below(&names);
            let below_slots = slots_of(&below);
            let children =
                names.iter().flat_map(|&(_, name)| members(name).map(move |bit| name ^ 1 << bit));
            self.tiers.push(Tier {
                sums: names.iter().map(|&(sum, _)| sum).collect(),
                slots: slots_of(&names),
                popcount,
                children: children
                    .map(|child| *below_slots.get(&child).unwrap_or(&u32::MAX))
                    .collect(),
            });
            names = below;
        }
        self.tiers.reverse();
    }

    fn names_below(&self, names: &[(u32, u64)]) -> Vec<(u32, u64)> {
        // Dropping only numbers below those already dropped reaches each name once.
        let mut below: Vec<(u32, u64)> = names
            .iter()
            .flat_map(|&(sum, name)| {
                (0..name.trailing_ones() as usize)
                    .map(move |bit| (sum - self.numbers[bit], name ^ 1 << bit))
            })
            .filter(|&(sum, _)| sum >= self.least_sum)
            .collect();
        below.sort_unstable_by(|a, b| b.cmp(a));
        below
    }
}

fn slots_of(names: &[(u32, u64)]) -> HashMap<u64, u32> {
    names.iter().map(|&(_, name)| name).zip(0..).collect()
}
