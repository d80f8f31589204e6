//! Counts of the sets in play, from which a slack's memory and work are known before it is walked.
//!
//! A position's *budget* is the pool's sum less the least weight in play, plus one. It is in play
//! while the numbers taken from the pool, with whatever else the cut-off leaves out of its weight,
//! add up to less than that. Sets that differ only in their copies count once, as in `order`.

use super::{cutoff::Cutoff, sets::Size, tile::LANES};

pub(super) struct Census {
    /// By how many of the largest numbers make a name, and then by budget.
    names: Vec<Vec<Count>>,
    /// By how many numbers make a column: how many columns lack each sum.
    columns: Vec<Vec<u64>>,
}

/// The names in play within some budget.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub names: u64,
    pub groups: u64,
    /// The most groups that one tier has.
    pub widest_tier: u64,
}

/// The size of one walk.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub names: Count,
    pub columns: u64,
    /// The tiles that are solved.
    pub tiles: u64,
    /// The tiles that are in memory.
    pub table_tiles: u64,
}

impl Census {
    /// Costs `pool.len()² × max_budget / 2` additions.
    pub fn new(sorted_pool: &[u32], row_numbers: usize, cutoff: Cutoff, max_budget: u32) -> Self {
        let budgets = max_budget as usize + 1;
        Self {
            names: count_names(sorted_pool, cutoff, budgets),
            columns: count_columns(sorted_pool.get(row_numbers..).unwrap_or_default(), budgets),
        }
    }

    /// How many positions of the whole pool are in play.
    pub fn positions(&self, budget: u32) -> u64 {
        self.names[self.names.len() - 1][budget as usize].names
    }

    /// How many numbers are left for columns and names.
    pub fn outer_numbers(&self) -> usize {
        self.columns.len() - 1
    }

    /// Hopeless jobs are sized too, so the counts saturate.
    pub fn extent(&self, column_numbers: usize, budget: u32) -> Extent {
        let names = &self.names[self.outer_numbers() - column_numbers][..=budget as usize];
        let mut extent = Extent { names: names[budget as usize], ..Extent::default() };
        let add = |sum: &mut u64, a: u64, b| *sum = sum.saturating_add(a.saturating_mul(b));
        for (&columns, names) in self.columns[column_numbers].iter().zip(names.iter().rev()) {
            add(&mut extent.columns, columns, names.groups.min(1));
            add(&mut extent.tiles, columns, names.groups);
            add(&mut extent.table_tiles, columns, names.widest_tier);
        }
        extent
    }
}

fn count_names(sorted_pool: &[u32], cutoff: Cutoff, budgets: usize) -> Vec<Vec<Count>> {
    // By how many numbers were taken, then by budget: the sets of the suffix that are not empty.
    let mut sets: Vec<Vec<u64>> = Vec::new();
    let mut suffix_sum = 0;
    let mut counts = vec![tally(&sets, suffix_sum, budgets)];
    let (mut without_copies, mut copies) = (Vec::new(), 0);
    for (taken, &number) in sorted_pool.iter().rev().enumerate() {
        if sorted_pool.get(sorted_pool.len() - taken) != Some(&number) {
            (without_copies, copies) = (sets.clone(), 0);
        }
        copies += 1;
        // The new sets are those from which every copy so far is taken.
        sets.push(vec![0; budgets]);
        for (more, fewer) in sets.iter_mut().skip(copies).zip(&without_copies) {
            let affordable = more.iter_mut().skip(copies * number as usize);
            affordable.zip(fewer).for_each(|(count, sets)| *count += sets);
        }
        // The one set whose largest number is this one.
        let spent = suffix_sum + number - cutoff.weight(Size::default().with(number));
        let alone = sets.get_mut(taken).into_iter().flatten();
        alone.skip(spent as usize + 1).for_each(|count| *count += 1);
        // Sizes that no budget can pay for would only slow the rest down.
        sets.pop_if(|most_taken| most_taken[budgets - 1] == 0);
        suffix_sum += number;
        counts.push(tally(&sets, suffix_sum, budgets));
    }
    counts
}

fn tally(by_size: &[Vec<u64>], suffix_sum: u32, budgets: usize) -> Vec<Count> {
    let empty_set = |budget| u64::from(budget > suffix_sum as usize);
    let only = |names| Count { names, groups: names, widest_tier: names };
    let mut counts: Vec<Count> = (0..budgets).map(empty_set).map(only).collect();
    for tier in by_size {
        for (count, &names) in counts.iter_mut().zip(tier) {
            let groups = names.div_ceil(LANES as u64);
            count.names = count.names.saturating_add(names);
            count.groups += groups;
            count.widest_tier = count.widest_tier.max(groups);
        }
    }
    counts
}

fn count_columns(sorted_numbers: &[u32], budgets: usize) -> Vec<Vec<u64>> {
    let mut counts = vec![vec![1]];
    for (index, &number) in sorted_numbers.iter().enumerate() {
        let first_copy = sorted_numbers.partition_point(|&other| other < number);
        let mut lacking = counts[index].clone();
        lacking.resize(budgets.min(lacking.len() + number as usize), 0);
        // The new columns are those that lack every copy so far.
        let new = lacking.iter_mut().skip((index + 1 - first_copy) * number as usize);
        new.zip(&counts[first_copy]).for_each(|(count, columns)| *count += columns);
        counts.push(lacking);
    }
    counts
}
