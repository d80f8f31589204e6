//! Cuts the slacks that are asked for into the cheapest bands that fit in memory.

use std::{collections::HashMap, ops::Range};

use super::{
    Job, SolveError, Solver, band::members, census::Census, chunk::Arena, kernels::Kernel,
    order::Order, shape::Shape,
};

/// The cost of setting up a band, which keeps small jobs from being cut into many.
const BAND_COST: u64 = 100_000;
/// Planning moves up through the slacks, and soon has no more use for a census.
const KEPT_CENSUSES: usize = 16;

/// One band of a plan.
#[derive(Clone)]
pub(crate) struct Step {
    /// The job's probes that this band answers.
    pub probes: Range<usize>,
    pub(super) kernel: &'static Kernel,
    /// The numbers that those probes use.
    pub(super) pool: u64,
    /// What the largest of them count as.
    pub(super) ceiling: u32,
    pub(super) shape: Shape,
    pub(super) footprint: Footprint,
    /// The work, in the unit in which progress is reported.
    pub cost: u64,
}

/// What a walk allocates.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    pub table_chunks: u64,
    bookkeeping_bytes: u64,
}

impl Footprint {
    fn bytes(self) -> u64 {
        Arena::bytes_for(self.table_chunks).saturating_add(self.bookkeeping_bytes)
    }

    pub fn covers(self, other: Self) -> bool {
        self.table_chunks >= other.table_chunks && self.bookkeeping_bytes >= other.bookkeeping_bytes
    }
}

/// The bands that answer a job, by rising slack.
#[derive(Default)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn cost(&self) -> u64 {
        total(self.steps.iter().map(|step| step.cost))
    }

    /// The solver's peak memory.
    #[cfg(any(test, feature = "full"))]
    pub fn bytes(&self) -> u64 {
        self.steps.iter().map(|step| step.footprint.bytes()).max().unwrap_or(0)
    }
}

#[cfg(feature = "full")]
impl Step {
    /// The band's width.
    pub fn slacks(&self) -> u32 {
        self.kernel.slacks()
    }
}

/// The probes of one slack.
struct Group {
    slack: u32,
    probes: Range<usize>,
    pool: u64,
}

/// A shortest path over the slacks: each edge is one band.
pub(super) fn plan(solver: &Solver, job: &Job) -> Result<Plan, SolveError> {
    let groups = groups(job);
    let mut sizer = Sizer::new(job);
    // The cheapest way to answer the first n groups: its cost, last band, and where that starts.
    let mut best: Vec<Option<(u64, Step, usize)>> = vec![None; groups.len() + 1];
    for start in 0..groups.len() {
        let cost_so_far = match &best[start] {
            Some((cost, ..)) => *cost,
            None if start == 0 => 0,
            None => continue,
        };
        for kernel in Kernel::all(job.measure).filter(|kernel| solver.may_use(kernel)) {
            let count = covered(kernel, &groups[start..]);
            let steps = sizer.steps(kernel, &groups[start..start + count], solver.column_numbers);
            for step in steps.into_iter().filter(|step| step.footprint.bytes() <= solver.memory) {
                let cost = cost_so_far.saturating_add(step.cost);
                if best[start + count].as_ref().is_none_or(|(known, ..)| cost < *known) {
                    best[start + count] = Some((cost, step, start));
                }
            }
        }
    }

    let mut steps = Vec::new();
    let mut end = groups.len();
    while end > 0 {
        let Some((_, step, start)) = best[end].take() else {
            return Err(SolveError::OutOfMemory {
                needed: least_bytes(job),
                allowed: solver.memory,
            });
        };
        steps.push(step);
        end = start;
    }
    steps.reverse();
    Ok(Plan { steps })
}

/// The least memory in which some choice of bands answers the job.
pub(super) fn least_bytes(job: &Job) -> u64 {
    let groups = groups(job);
    let mut sizer = Sizer::new(job);
    let mut least = vec![u64::MAX; groups.len() + 1];
    least[0] = 0;
    for start in 0..groups.len() {
        for kernel in Kernel::all(job.measure) {
            let end = start + covered(kernel, &groups[start..]);
            for step in sizer.steps(kernel, &groups[start..end], None) {
                least[end] = least[end].min(least[start].max(step.footprint.bytes()));
            }
        }
    }
    least[groups.len()]
}

/// How many groups one band answers, from the first on.
fn covered(kernel: &Kernel, groups: &[Group]) -> usize {
    groups.partition_point(|group| group.slack - groups[0].slack < kernel.slacks())
}

/// The work of each slack of a job. It is positive, and depends on neither machine nor memory.
#[cfg(feature = "full")]
pub(crate) fn work_by_slack(job: &Job) -> Vec<(u32, u64)> {
    let mut sizer = Sizer::new(job);
    let work = |group: &Group| {
        let ceiling = job.ceiling(group.pool, group.slack);
        let (census, budget) = sizer.census(group.pool, ceiling, group.slack);
        (group.slack, census.count(group.pool.count_ones() as usize, budget).all.saturating_add(1))
    };
    groups(job).iter().map(work).collect()
}

fn groups(job: &Job) -> Vec<Group> {
    let mut end = 0;
    let group = |probes: &[super::Probe]| {
        end += probes.len();
        let pool = probes.iter().fold(0, |pool, probe| pool | probe.set);
        Group { slack: probes[0].slack, probes: end - probes.len()..end, pool }
    };
    job.probes.chunk_by(|a, b| a.slack == b.slack).map(group).collect()
}

/// Works out the shape, memory and cost of bands.
struct Sizer<'a> {
    job: &'a Job<'a>,
    /// By pool and ceiling, with the largest budget that each covers.
    censuses: HashMap<(u64, u32), (Census, u32)>,
}

impl<'a> Sizer<'a> {
    fn new(job: &'a Job<'a>) -> Self {
        Self { job, censuses: HashMap::new() }
    }

    /// The census of a pool, and the sum that can be taken from it before it is out of play.
    fn census(&mut self, pool: u64, ceiling: u32, slack: u32) -> (&Census, u32) {
        let (job, key) = (self.job, (pool, ceiling));
        let sum: u32 = members(pool).map(|index| job.pool[index].min(ceiling)).sum();
        let budget = (sum + job.cutoff().grace()).saturating_sub(slack).max(1);
        if self.censuses.get(&key).is_none_or(|(_, covered)| *covered < budget) {
            if self.censuses.len() == KEPT_CENSUSES {
                self.censuses.clear();
            }
            let census = Census::new(&job.sorted_numbers(pool, ceiling), job.cutoff(), budget);
            self.censuses.insert(key, (census, budget));
        }
        let (census, _) = &self.censuses[&key];
        (census, budget)
    }

    /// The ways to solve these groups as one band: the quickest, then some with smaller blocks.
    fn steps(
        &mut self,
        kernel: &'static Kernel,
        groups: &[Group],
        columns: Option<usize>,
    ) -> [Step; 4] {
        let pool = groups.iter().fold(0, |pool, group| pool | group.pool);
        let probes = groups[0].probes.start..groups[groups.len() - 1].probes.end;
        let ceiling = self.job.ceiling(pool, groups[groups.len() - 1].slack);
        let (census, budget) = self.census(pool, ceiling, groups[0].slack);
        let outer = (pool.count_ones() as usize).saturating_sub(kernel.chunk_numbers());
        let blocks = |column_numbers| census.count(outer - column_numbers, budget);
        // The column pass keeps three columns in cache and reads them at random; the row pass
        // mostly reads what it has just written. So blocks grow first, to a few mebibytes.
        let threads = rayon::current_num_threads();
        let is_balanced = |&numbers: &usize| {
            let enough_for_threads = (2 << numbers).min(64 * threads.max(2) as u64);
            blocks(numbers).largest_tier
                <= enough_for_threads.max(1 << (2 * numbers).saturating_sub(18).min(63))
        };
        let balanced = (0..outer).find(is_balanced).unwrap_or(0);

        [0, 2, 4, 7].map(|fewer| {
            let column_numbers = columns.unwrap_or(balanced.saturating_sub(fewer)).min(outer);
            let shape = Shape::new(column_numbers, threads);
            let (blocks, stride) = (blocks(column_numbers), shape.stride() as u64);
            let chunks = census.chunks(outer - column_numbers, column_numbers, budget);
            let work = chunks.saturating_mul(kernel.cost);
            let table_chunks = blocks.largest_tier.saturating_mul(stride);
            let strips = blocks.largest_tier.saturating_mul(shape.strips() as u64);
            let order_bytes = Order::bytes_for(blocks.all, outer - column_numbers);
            let bookkeeping =
                [order_bytes, strips.saturating_mul(16), 8 * stride, 32 * probes.len() as u64];
            // In a short game most of the table is out of play, and clearing it is the main cost.
            let costs = [
                BAND_COST,
                work,
                work / 20 * fewer as u64,
                table_chunks.saturating_mul(20),
                order_bytes,
            ];
            let footprint = Footprint { table_chunks, bookkeeping_bytes: total(bookkeeping) };
            Step {
                probes: probes.clone(),
                kernel,
                pool,
                ceiling,
                shape,
                footprint,
                cost: total(costs),
            }
        })
    }
}

/// Hopeless jobs are sized too, and would overflow.
fn total(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::saturating_add)
}
