//! Counts of the sets in play, from which a slack's memory and work are known before it is walked.
//!
//! The *budget* is the pool's sum less the floor, plus one. A set is in play while the numbers
//! that it lacks add up to less than the budget, so every count here is a subset-sum count. Sets
//! that differ only in their copies count once, as in `order`.
//!
//! A large budget is counted in coarser units, so that planning costs little whatever the numbers
//! are. The numbers are then rounded down, which makes each count an upper bound.

use super::tile::LANES;

const MAX_UNITS: u32 = 1024;

pub(super) struct Census {
    unit: u32,
    /// `names[k][budget]` counts the names in play when the k largest numbers make a name.
    names: Vec<Vec<Count>>,
    /// `columns[k][sum]` counts the columns of k numbers that lack this sum.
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
    /// Whether the counts are exact, and not upper bounds.
    pub is_exact: bool,
    /// The tiles that are solved.
    pub tiles: u64,
    /// The tiles that are in memory.
    pub table_tiles: u64,
}

impl Census {
    /// Counts for every budget up to `max_budget`, in at most `pool.len()² × MAX_UNITS / 2`
    /// additions.
    pub fn new(sorted_pool: &[u32], row_numbers: usize, max_budget: u32) -> Self {
        let unit = max_budget.div_ceil(MAX_UNITS);
        let budgets = max_budget.div_ceil(unit) as usize + 1;
        let outer = sorted_pool.get(row_numbers..).unwrap_or_default();
        let names = count_names(outer, unit, budgets);
        Self { unit, names, columns: count_columns(outer, unit, budgets) }
    }

    /// Whether it counts a smaller budget of the same numbers as finely as a new census would.
    pub fn serves(&self, budget: u32) -> bool {
        self.unit == budget.div_ceil(MAX_UNITS)
    }

    /// How many numbers are left for columns and names.
    pub fn outer_numbers(&self) -> usize {
        self.columns.len() - 1
    }

    /// A column that lacks the sum `s` leaves its names the budget less `s`. So the columns by
    /// rising `s` pair off with the names by falling budget, and each pair adds their product.
    ///
    /// Hopeless jobs are sized too, so the counts saturate.
    pub fn extent(&self, column_numbers: usize, budget: u32) -> Extent {
        let budget = budget.div_ceil(self.unit) as usize;
        let names = &self.names[self.outer_numbers() - column_numbers][..=budget];
        let mut extent =
            Extent { names: names[budget], is_exact: self.unit == 1, ..Extent::default() };
        let add = |sum: &mut u64, a: u64, b| *sum = sum.saturating_add(a.saturating_mul(b));
        for (&columns, names) in self.columns[column_numbers].iter().zip(names.iter().rev()) {
            add(&mut extent.columns, columns, names.groups.min(1));
            add(&mut extent.tiles, columns, names.groups);
            add(&mut extent.table_tiles, columns, names.widest_tier);
        }
        // The walk gives each block an odd number of tiles.
        extent.table_tiles = extent.table_tiles.saturating_add(extent.names.widest_tier);
        extent
    }
}

/// About how many rows a walk of these ascending numbers solves within a room. It takes a
/// hundredth of the time of a census.
pub(super) fn rough_rows(sorted_pool: &[u32], row_numbers: usize, room: u32) -> f32 {
    let unit = (room + 1).div_ceil(MAX_UNITS / 4);
    // The rows so far, by the sum that they lack.
    let (mut rows, length) = ([0.0; MAX_UNITS as usize / 4], (room / unit) as usize + 1);
    rows[0] = 1.0;
    for copies in sorted_pool.get(row_numbers..).unwrap_or_default().chunk_by(PartialEq::eq) {
        let before = rows;
        for lacking in 1..=copies.len() as u32 {
            let shift = length.min(((lacking * copies[0] + unit / 2) / unit) as usize);
            rows[shift..length].iter_mut().zip(&before).for_each(|(count, more)| *count += more);
        }
    }
    rows.iter().sum()
}

/// Counts the names of each length, by adding the numbers one at a time from the largest down.
fn count_names(sorted_numbers: &[u32], unit: u32, budgets: usize) -> Vec<Vec<Count>> {
    // By how many numbers a name lacks, then by budget. The full name is within any but 0.
    let mut tiers = vec![Vec::from_iter((0..budgets).map(|budget| u64::from(budget > 0)))];
    let mut counts = vec![tally(&tiers, budgets)];
    for copies in sorted_numbers.chunk_by(PartialEq::eq).rev() {
        let before = tiers.clone();
        for lacking in 1..=copies.len() {
            // The new names lack all `lacking` copies so far, and are otherwise names from before.
            // Each lies that many tiers further, and needs the copies' sum more of budget.
            tiers.push(vec![0; budgets]);
            for (tier, old) in tiers.iter_mut().skip(lacking).zip(&before) {
                let affordable = tier.iter_mut().skip(lacking * (copies[0] / unit) as usize);
                affordable.zip(old).for_each(|(count, names)| *count += names);
            }
            // Tiers that no budget can pay for would only slow the rest down.
            tiers.pop_if(|last| last[budgets - 1] == 0);
            counts.push(tally(&tiers, budgets));
        }
    }
    counts
}

fn tally(by_size: &[Vec<u64>], budgets: usize) -> Vec<Count> {
    let mut counts = vec![Count::default(); budgets];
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

fn count_columns(sorted_numbers: &[u32], unit: u32, budgets: usize) -> Vec<Vec<u64>> {
    let mut counts = vec![vec![1]];
    for (index, &number) in sorted_numbers.iter().enumerate() {
        let first_copy = sorted_numbers.partition_point(|&other| other < number);
        let (mut lacking, units) = (counts[index].clone(), (number / unit) as usize);
        lacking.resize(budgets.min(lacking.len() + units), 0);
        // The new columns are those that lack every copy so far.
        let new = lacking.iter_mut().skip((index + 1 - first_copy) * units);
        new.zip(&counts[first_copy]).for_each(|(count, columns)| *count += columns);
        counts.push(lacking);
    }
    counts
}
