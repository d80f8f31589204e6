//! The order of the columns and of the names: heaviest first, so that those in play are a prefix.
//!
//! Sets that differ only in which copies of a number they hold stand for the same positions, so
//! only the one that holds the lowest copies is listed.

use std::cmp::Reverse;

use super::{
    sets::{Weight, first_numbers, members},
    tile::{LANES, ROW_BYTES},
};

/// The place of a set that is out of play.
const NOWHERE: u32 = u32::MAX;

/// The subsets of some numbers that have at least some sum, ascending as masks.
struct SetList {
    /// The bits whose number equals the next one up.
    repeated: u64,
    sets: Vec<u64>,
    /// The place that the order has given to each set.
    places: Vec<u32>,
}

impl SetList {
    /// Lists the subsets with at least `least_sum`, and gives the weight of each. Lighter ones are
    /// never visited.
    fn list(numbers: &[u32], least_sum: u32) -> (Self, Vec<Weight>) {
        let repeated = numbers
            .windows(2)
            .rev()
            .fold(0, |bits, pair| bits << 1 | u64::from(pair[0] == pair[1]));
        let sums_below: Vec<u32> =
            (0..=numbers.len()).map(|at| numbers[..at].iter().sum()).collect();
        let (mut sets, mut weights) = (Vec::new(), Vec::new());
        // Each entry has decided on all but its lowest `open` numbers.
        let mut stack = vec![(numbers.len(), 0u64, Weight::default())];
        while let Some((open, set, weight)) = stack.pop() {
            let Some(bit) = open.checked_sub(1) else {
                sets.push(set);
                weights.push(weight);
                continue;
            };
            stack.push((bit, set | 1 << bit, weight.with(numbers[bit])));
            // This number must stay if the copy above it has, or if the sum needs it.
            let is_needed_copy = (set >> 1 & repeated) >> bit & 1 == 1;
            if !is_needed_copy && weight.sum + sums_below[bit] >= least_sum {
                stack.push((bit, set, weight));
            }
        }
        debug_assert!(sets.is_sorted() && sets.last() == Some(&first_numbers(numbers.len())));
        (Self { repeated, places: vec![NOWHERE; sets.len()], sets }, weights)
    }

    /// The places of each set's children that are listed, ascending, given set by set.
    fn for_each_children(&self, mut visit: impl FnMut(usize, &[u32])) {
        // The children by one number ascend as their parents do, so one cursor finds them all.
        let (mut cursors, mut children) = ([0; 64], Vec::new());
        for (index, &set) in self.sets.iter().enumerate() {
            children.clear();
            // Of a number's copies only the highest is taken: one whose next bit is no copy in the set.
            for bit in members(set & !(set >> 1 & self.repeated)) {
                let (child, cursor) = (set ^ 1 << bit, &mut cursors[bit]);
                while self.sets[*cursor] < child {
                    *cursor += 1;
                }
                children.extend((self.sets[*cursor] == child).then(|| self.places[*cursor]));
            }
            children.sort_unstable();
            visit(index, &children);
        }
    }

    fn place(&self, mut set: u64) -> usize {
        // A gap is a missing copy right below one that is present. Swapping the two closes it.
        while let Some(gap) = members(!set & set >> 1 & self.repeated).next() {
            set ^= 0b11 << gap;
        }
        self.places[self.sets.binary_search(&set).expect("every set in play is listed")] as usize
    }
}

/// Indices by falling sum, and otherwise as they come.
fn heaviest_first(weights: &[Weight]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..weights.len()).collect();
    indices.sort_by_key(|&index| Reverse(weights[index].sum));
    indices
}

/// A set's mask, place, weight and sorting index take 32 bytes, and a growing vector may take
/// twice its length. Each number adds at most one child, of 4 bytes.
fn bytes_per_set(numbers: usize) -> u64 {
    2 * 32 + 4 * numbers as u64
}

/// The columns of every block.
pub(super) struct Columns {
    list: SetList,
    /// The weight of the column at each place.
    pub weights: Vec<Weight>,
    /// The places of each column's children, in the order of [`Columns::children_first`].
    children: Vec<u32>,
    child_starts: Vec<u32>,
}

impl Columns {
    /// An upper bound on the memory of `count` columns, while they are being listed.
    pub fn bytes_for(count: u64, numbers: usize) -> u64 {
        count.saturating_mul(bytes_per_set(numbers))
    }

    pub fn new(numbers: &[u32], least_sum: u32) -> Self {
        let (mut list, weights) = SetList::list(numbers, least_sum);
        let indices = heaviest_first(&weights);
        indices.iter().zip(0..).for_each(|(&index, place)| list.places[index] = place);
        let (mut children, mut child_starts) = (Vec::new(), vec![0]);
        list.for_each_children(|_, places| {
            children.extend(places);
            child_starts.push(children.len() as u32);
        });
        let weights = indices.iter().map(|&index| weights[index]).collect();
        Self { list, weights, children, child_starts }
    }

    /// How many columns have this sum or more.
    pub fn count_from(&self, least_sum: u32) -> usize {
        self.weights.partition_point(|weight| weight.sum >= least_sum)
    }

    /// The first `count` places with their children's, in an order that keeps those in cache.
    #[inline(always)]
    pub fn children_first(&self, count: usize) -> impl Iterator<Item = (usize, &[u32])> {
        let places = self.list.places.iter().zip(self.child_starts.array_windows());
        places.filter(move |&(&place, _)| (place as usize) < count).map(|(&place, &[from, to])| {
            (place as usize, &self.children[from as usize..to as usize])
        })
    }

    pub fn place(&self, column: u64) -> usize {
        self.list.place(column)
    }

    /// Each column with its place.
    pub fn all(&self) -> impl Iterator<Item = (u64, usize)> {
        self.list.sets.iter().zip(&self.list.places).map(|(&set, &place)| (set, place as usize))
    }
}

/// Up to 32 names of one tier, which are solved side by side.
pub(super) struct NameGroup {
    /// The sum of the first name, which is the heaviest.
    pub most_sum: u32,
    /// The sum of the last name, which is the lightest.
    pub least_sum: u32,
    /// The weight of each name. A lane without a name has the weight of the empty set.
    pub weights: [Weight; LANES],
    pub names: Vec<u64>,
    /// Each name's heaviest child, then each one's second, and so on.
    pub children: Vec<Children>,
}

/// One child of each name of a group, in the tier below.
#[derive(Clone)]
pub(super) struct Children {
    /// The least of their places.
    pub first: u32,
    /// Where the row of each lies in a [`ColumnRows`](super::passes::ColumnRows), in units of `OFFSET_BYTES`.
    /// A name with no such child has 0, which is that of the empty row.
    pub offsets: [u32; LANES],
}

/// x86 and Arm can scale an index by this much within a load.
pub(super) const OFFSET_BYTES: usize = 8;

/// The names, in tiers by popcount. Each tier reads only the one below.
pub(super) struct Names {
    list: SetList,
    pub tiers: Vec<Vec<NameGroup>>,
}

impl Names {
    /// An upper bound on the memory of `groups` groups, while they are being listed.
    pub fn bytes_for(groups: u64, numbers: usize) -> u64 {
        groups.saturating_mul(LANES as u64 * bytes_per_set(numbers))
    }

    pub fn new(numbers: &[u32], least_sum: u32) -> Self {
        let (mut list, weights) = SetList::list(numbers, least_sum);
        let mut tiers = Vec::from_iter((0..=numbers.len()).map(|_| Vec::<NameGroup>::new()));
        for index in heaviest_first(&weights) {
            let (name, weight) = (list.sets[index], weights[index]);
            let tier = &mut tiers[name.count_ones() as usize];
            if tier.last().is_none_or(|group| group.names.len() == LANES) {
                tier.push(NameGroup {
                    most_sum: weight.sum,
                    least_sum: weight.sum,
                    weights: [Weight::default(); LANES],
                    names: Vec::with_capacity(LANES),
                    children: Vec::new(),
                });
            }
            let last = tier.len() - 1;
            let (lane, group) = (tier[last].names.len(), &mut tier[last]);
            list.places[index] = (last * LANES + lane) as u32;
            group.weights[lane] = weight;
            group.least_sum = weight.sum;
            group.names.push(name);
        }
        list.for_each_children(|index, places| {
            let place = list.places[index] as usize;
            let tier = &mut tiers[list.sets[index].count_ones() as usize];
            let children = &mut tier[place / LANES].children;
            if children.len() < places.len() {
                children.reserve_exact(places.len() - children.len());
                children.resize(places.len(), Children { first: NOWHERE, offsets: [0; LANES] });
            }
            for (children, &child) in children.iter_mut().zip(places) {
                let offset = (child as usize + 1) * (ROW_BYTES / OFFSET_BYTES);
                children.offsets[place % LANES] = offset.try_into().expect("no memory holds more");
                children.first = children.first.min(child);
            }
        });
        Self { list, tiers }
    }

    /// The most groups that one tier has.
    pub fn widest_tier(&self) -> usize {
        self.tiers.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A name's place in its tier.
    pub fn place(&self, name: u64) -> usize {
        self.list.place(name)
    }
}
