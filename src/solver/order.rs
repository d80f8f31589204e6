//! The popcount order: blocks in tiers, each of which reads only the tier below.
//!
//! Names that differ only in which copies of a number they hold stand for the same positions, so
//! only the one that holds the lowest copies gets a block.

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
    /// Where each block's children start, and where the last block's end.
    child_starts: Vec<usize>,
    slots_by_name: Vec<u32>,
}

impl Tier {
    /// How many blocks have a name of this weight or more.
    #[inline(always)]
    pub fn count_from(&self, least_weight: u32) -> usize {
        self.weights.partition_point(|&weight| weight >= least_weight)
    }

    /// The first `count` slots, in an order in which neighbours share children.
    #[inline(always)]
    pub fn by_name(&self, count: usize) -> impl Iterator<Item = usize> {
        self.slots_by_name.iter().map(|&slot| slot as usize).filter(move |&slot| slot < count)
    }

    #[inline(always)]
    pub fn children(&self, slot: usize) -> &[u32] {
        &self.children[self.child_starts[slot]..self.child_starts[slot + 1]]
    }
}

/// The tiers of all names of at least some weight. Bands with higher slacks share it.
#[derive(Default)]
pub(super) struct Order {
    numbers: Vec<u32>,
    /// The bits whose number equals the next one up.
    repeated: u64,
    cutoff: Cutoff,
    least_weight: u32,
    pub tiers: Vec<Tier>,
}

impl Order {
    /// An upper bound on the memory of an order of `blocks` names made of `numbers` numbers.
    pub fn bytes_for(blocks: u64, numbers: usize) -> u64 {
        blocks.saturating_mul(76 + 4 * numbers as u64)
    }

    /// Rebuilds the order, unless it already holds every name that is asked for.
    pub fn cover(&mut self, numbers: &[u32], cutoff: Cutoff, least_weight: u32) {
        let same_names = self.numbers == numbers && self.cutoff == cutoff;
        if !self.tiers.is_empty() && same_names && self.least_weight <= least_weight {
            return;
        }
        let repeated = numbers
            .windows(2)
            .rev()
            .fold(0, |bits, pair| bits << 1 | u64::from(pair[0] == pair[1]));
        *self =
            Self { numbers: numbers.to_vec(), repeated, cutoff, least_weight, tiers: Vec::new() };
        // From the full name down, so that a short game never lists the names it cannot reach.
        let full = first_numbers(numbers.len());
        let mut names = vec![(cutoff.weight(numbers, full), full)];
        let mut slots = slots_of(&names);
        for popcount in (0..=numbers.len()).rev() {
            let below = self.names_below(&names);
            let below_slots = slots_of(&below);
            let (mut children, mut child_starts) = (Vec::new(), vec![0]);
            for &(_, name) in &names {
                let slot = |bit| *below_slots.get(&(name ^ 1u64 << bit)).unwrap_or(&u32::MAX);
                children.extend(self.picks(name).map(slot));
                child_starts.push(children.len());
            }
            children.shrink_to_fit();
            let weights = names.iter().map(|&(weight, _)| weight).collect();
            let mut slots_by_name: Vec<u32> = (0..names.len() as u32).collect();
            slots_by_name.sort_unstable_by_key(|&slot| names[slot as usize].1);
            self.tiers.push(Tier {
                weights,
                slots,
                popcount,
                children,
                child_starts,
                slots_by_name,
            });
            (names, slots) = (below, below_slots);
        }
        self.tiers.reverse();
    }

    /// The place in its tier of the block that stands for `name`.
    pub fn slot(&self, mut name: u64) -> Option<usize> {
        while let Some(gap) = members(!name & name >> 1 & self.repeated).next() {
            name ^= 0b11 << gap;
        }
        self.tiers[name.count_ones() as usize].slots.get(&name).map(|&slot| slot as usize)
    }

    /// The bit of the highest copy of each number in `name`.
    fn picks(&self, name: u64) -> impl Iterator<Item = usize> + use<> {
        members(name & !(name >> 1 & self.repeated))
    }

    fn names_below(&self, names: &[(u32, u64)]) -> Vec<(u32, u64)> {
        // Dropping only numbers below those already dropped reaches each name once.
        let mut below: Vec<(u32, u64)> = names
            .iter()
            .flat_map(|&(_, name)| {
                let picks =
                    self.picks(name).filter(move |&bit| bit < name.trailing_ones() as usize);
                picks.map(move |bit| name ^ 1 << bit)
            })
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
