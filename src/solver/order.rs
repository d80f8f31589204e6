//! The popcount order: blocks in tiers, each of which reads only the tier below.

use std::collections::HashMap;

use super::{
    band::{first_numbers, members},
    cutoff::Cutoff,
};

/// The blocks whose names have one popcount, by falling weight, so those in play come first.
#[derive(Default)]
pub(super) struct Tier {
    pub weights: Vec<u32>,
    slots: HashMap<u64, u32>,
    pub popcount: usize,
    /// For each block, the slots of its children in the tier below. `u32::MAX` is out of play.
    children: Vec<u32>,
}

impl Tier {
    /// How many blocks have a name of this weight or more.
    #[inline(always)]
    pub fn count_from(&self, least_weight: u32) -> usize {
        self.weights.partition_point(|&weight| weight >= least_weight)
    }

    #[inline(always)]
    pub fn children(&self, slot: usize) -> &[u32] {
        &self.children[slot * self.popcount..][..self.popcount]
    }

    pub fn slot(&self, name: u64) -> Option<usize> {
        self.slots.get(&name).map(|&slot| slot as usize)
    }
}

/// The tiers of all names of at least some weight. Bands with higher slacks share it.
#[derive(Default)]
pub(super) struct Order {
    numbers: Vec<u32>,
    cutoff: Cutoff,
    least_weight: u32,
    pub tiers: Vec<Tier>,
}

impl Order {
    /// An upper bound on the memory of an order of `blocks` names made of `numbers` numbers.
    pub fn bytes_for(blocks: u64, numbers: usize) -> u64 {
        blocks.saturating_mul(64 + 4 * numbers as u64)
    }

    /// Rebuilds the order, unless it already holds every name that is asked for.
    pub fn cover(&mut self, numbers: &[u32], cutoff: Cutoff, least_weight: u32) {
        let same_names = self.numbers == numbers && self.cutoff == cutoff;
        if !self.tiers.is_empty() && same_names && self.least_weight <= least_weight {
            return;
        }
        *self = Self { numbers: numbers.to_vec(), cutoff, least_weight, tiers: Vec::new() };
        // From the full name down, so that a short game never lists the names it cannot reach.
        let full = first_numbers(numbers.len());
        let mut names = vec![(cutoff.weight(numbers, full), full)];
        for popcount in (0..=numbers.len()).rev() {
            let below = self.names_below(&names);
            let below_slots = slots_of(&below);
            let children =
                names.iter().flat_map(|&(_, name)| members(name).map(move |bit| name ^ 1 << bit));
            self.tiers.push(Tier {
                weights: names.iter().map(|&(weight, _)| weight).collect(),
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
            .flat_map(|&(_, name)| (0..name.trailing_ones()).map(move |bit| name ^ 1 << bit))
            .map(|name| (self.cutoff.weight(&self.numbers, name), name))
            .filter(|&(weight, _)| weight >= self.least_weight)
            .collect();
        below.sort_unstable_by(|a, b| b.cmp(a));
        below
    }
}

fn slots_of(names: &[(u32, u64)]) -> HashMap<u64, u32> {
    names.iter().map(|&(_, name)| name).zip(0..).collect()
}
