//! Counts of the sets in play, from which a band's memory and work are known before it runs.

/// For each suffix of a sorted pool, how many of its subsets add up to less than a given budget.
///
/// A position is in play while the numbers taken from the pool add up to less than the target,
/// so these are the counts of blocks and chunks in play.
pub(super) struct Census {
    /// By suffix length, then budget.
    counts: Vec<Vec<Count>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub all: u64,
    /// The most that have one size.
    pub largest_tier: u64,
}

impl Census {
    /// Costs `pool.len()² × max_budget / 2` additions.
    pub fn new(sorted_pool: &[u32], max_budget: u32) -> Self {
        let budgets = max_budget as usize + 1;
        // below[size][budget], for the suffix so far.
        let mut below = vec![(0..budgets).map(|budget| u64::from(budget > 0)).collect::<Vec<_>>()];
        let mut counts = vec![tally(&below)];
        for &number in sorted_pool.iter().rev() {
            below.push(vec![0; budgets]);
            for size in (1..below.len()).rev() {
                let (smaller, larger) = below.split_at_mut(size);
                let with_number = larger[0].iter_mut().skip(number as usize);
                with_number.zip(&smaller[size - 1]).for_each(|(count, more)| *count += more);
            }
            // Sizes that no budget can pay for would only slow the rest down.
            below.pop_if(|largest| largest[budgets - 1] == 0);
            counts.push(tally(&below));
        }
        Self { counts }
    }

    /// The subsets of the `suffix` largest numbers that add up to less than `budget`.
    pub fn count(&self, suffix: usize, budget: u32) -> Count {
        self.counts[suffix][budget as usize]
    }
}

fn tally(by_size: &[Vec<u64>]) -> Vec<Count> {
    let mut counts = vec![Count::default(); by_size[0].len()];
    for tier in by_size {
        for (count, &sets) in counts.iter_mut().zip(tier) {
            count.all = count.all.saturating_add(sets);
            count.largest_tier = count.largest_tier.max(sets);
        }
    }
    counts
}
