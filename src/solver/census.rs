//! Counts of the sets in play, from which a band's memory and work are known before it runs.

use super::cutoff::Cutoff;

/// For each suffix of a sorted pool, how many of its subsets are in play within a given budget.
///
/// A set is in play while the numbers taken from it, with the cut-off's discount, add up to less
/// than the target. Sets that differ only in which copies of a number they hold count once. So
/// these are the counts of blocks.
pub(super) struct Census {
    /// By suffix length, then budget.
    counts: Vec<Vec<Count>>,
    /// By suffix length, how many different sets there are, in play or not.
    different: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub all: u64,
    /// The most that have one size.
    pub largest_tier: u64,
}

impl Census {
    /// Costs `pool.len()² × max_budget / 2` additions.
    pub fn new(sorted_pool: &[u32], cutoff: Cutoff, max_budget: u32) -> Self {
        let budgets = max_budget as usize + 1;
        // By how many numbers were taken, then by budget: the sets of the suffix that are not empty.
        let mut sets: Vec<Vec<u64>> = Vec::new();
        let mut suffix_sum = 0;
        let mut counts = vec![tally(&sets, suffix_sum, budgets)];
        let mut different = vec![1.0];
        let (mut without_copies, mut copies) = (Vec::new(), 0);
        for (taken, &number) in sorted_pool.iter().rev().enumerate() {
            if sorted_pool.get(sorted_pool.len() - taken) != Some(&number) {
                (without_copies, copies) = (sets.clone(), 0);
            }
            copies += 1;
            different.push(different[taken + 1 - copies] * (copies + 1) as f64);
            // The new sets are those from which every copy so far is taken.
            sets.push(vec![0; budgets]);
            for (more, fewer) in sets.iter_mut().skip(copies).zip(&without_copies) {
                let affordable = more.iter_mut().skip(copies * number as usize);
                affordable.zip(fewer).for_each(|(count, sets)| *count += sets);
            }
            // The one set whose largest number is this one.
            let spent = suffix_sum + cutoff.discount(number);
            sets.get_mut(taken)
                .into_iter()
                .flatten()
                .skip(spent as usize + 1)
                .for_each(|count| *count += 1);
            // Sizes that no budget can pay for would only slow the rest down.
            sets.pop_if(|most_taken| most_taken[budgets - 1] == 0);
            suffix_sum += number;
            counts.push(tally(&sets, suffix_sum, budgets));
        }
        Self { counts, different }
    }

    /// The subsets of the `suffix` largest numbers that are in play within `budget`.
    pub fn count(&self, suffix: usize, budget: u32) -> Count {
        self.counts[suffix][budget as usize]
    }

    /// The chunks in play, when `names` numbers name a block and the next `columns` select a chunk.
    ///
    /// A block keeps copies apart, so where it has any this is an estimate.
    pub fn chunks(&self, names: usize, columns: usize, budget: u32) -> u64 {
        let stored = self.different[names] * (columns as f64).exp2();
        let in_play = self.count(names + columns, budget).all as f64;
        (in_play * (stored / self.different[names + columns])) as u64
    }
}

fn tally(by_size: &[Vec<u64>], suffix_sum: u32, budgets: usize) -> Vec<Count> {
    let empty_set = |budget| u64::from(budget > suffix_sum as usize);
    let mut counts: Vec<Count> =
        (0..budgets).map(empty_set).map(|all| Count { all, largest_tier: all }).collect();
    for tier in by_size {
        for (count, &sets) in counts.iter_mut().zip(tier) {
            count.all = count.all.saturating_add(sets);
            count.largest_tier = count.largest_tier.max(sets);
        }
    }
    counts
}
