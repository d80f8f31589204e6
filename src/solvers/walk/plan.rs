//! Chooses how to split the pool at each slack, and how many threads walk on their own.

use std::time::Duration;

use fearless_simd::Level;

use super::{
    Solver,
    arena::Arena,
    census::{Census, Extent, rough_rows},
    job::{Job, Probe, Slack},
    order::{Columns, Names},
    reduction::ReducedSet,
    tile::{CodeRow, LANES, Tile},
    walker::{STRIPES_PER_THREAD, Shape},
};
use crate::{
    game::{Board, Measure, Reduction},
    limits::{Cost, pool_threads, threads},
};

// Costs are nanoseconds of one core of an AMD Zen 3, with AVX2. To fit them to another machine,
// compare the time of `sweep --measures outcome --threads 1` with that of its `--dry-run`. M = 26
// stays in cache, and so gives `TILE_COST`; M = 32 then gives the spills. `cargo bench` gives the
// ratios in `slowness`.
const TILE_COST: u64 = 560;
/// A tile costs this much more each time that a column doubles beyond L1, and then beyond L2.
const COLUMN_SPILLS: [(u64, f64); 2] = [(40 << 10, 70.0), (400 << 10, 200.0)];
/// A tile costs this much more each time that a block doubles beyond L2, and then beyond L3.
const BLOCK_SPILLS: [(u64, f64); 2] = [(512 << 10, 35.0), (4 << 20, 100.0)];
/// The cost of listing a name or a column, for each number that it may hold.
const LISTING_COST: u64 = 8;
/// The cost of passing over a column that is out of play in one block.
const SKIP_COST: u64 = 1;
/// The system takes this long to clear one tile of fresh memory.
const CLEARING_COST: u64 = 200;
const PROBE_COST: u64 = 80;
const SLACK_COST: u64 = 10_000;
/// About how many slacks of a sweep go on to use one order and one table.
const SLACKS_PER_ORDER: u64 = 8;

/// A probe's set and value, while its slack is walked.
const PROBE_BYTES: u64 = 32;
/// The self-check's sample, and the seeds of the largest row numbers.
const FIXED_BYTES: u64 = 1 << 20;
/// Below this much work, waking other threads would take longer than it saves.
const LEAST_SHARED_COST: u64 = 2_000_000;
/// With fewer slacks than this each, walkers would wait for the last of them.
const SLACKS_PER_WALKER: u64 = 4;

/// The walk of one slack.
pub(super) struct SlackPlan {
    pub at: Slack,
    /// How the slack is walked. One with no probe in play needs no walk.
    pub walk: Option<Walk>,
}

pub(super) struct Walk {
    pub shape: Shape,
    pub extent: Extent,
    pub tile_cost: u64,
    setup_cost: u64,
}

impl SlackPlan {
    /// The work outside the passes.
    pub fn fixed_cost(&self) -> u64 {
        let setup = self.walk.as_ref().map_or(0, |walk| walk.setup_cost);
        setup.saturating_add(PROBE_COST * self.at.probes.len() as u64)
    }

    pub fn cost(&self) -> u64 {
        self.fixed_cost().saturating_add(self.walk.as_ref().map_or(0, Walk::passes_cost))
    }

    /// The memory outside the table, where `threads` share the walk.
    pub fn bookkeeping_bytes(&self, threads: usize) -> u64 {
        let walk = self.walk.as_ref().map_or(0, |walk| walk.bookkeeping_bytes(threads));
        walk.saturating_add(PROBE_BYTES * self.at.probes.len() as u64)
    }

    fn bytes(&self, threads: usize) -> u64 {
        let table = self.walk.as_ref().map_or(0, |walk| Arena::bytes_for(walk.extent.table_tiles));
        table.saturating_add(self.bookkeeping_bytes(threads))
    }
}

impl Walk {
    /// Prices a walk, whose order and table will serve `uses` slacks.
    fn new(shape: Shape, extent: Extent, uses: u64) -> Self {
        let spill = |tiles: u64, caches: [(u64, f64); 2]| {
            let bytes = tiles as f64 * size_of::<Tile>() as f64;
            caches
                .map(|(size, cost)| cost * (bytes / size as f64).log2().max(0.0))
                .iter()
                .sum::<f64>()
        };
        let spill = spill(extent.names.widest_tier, COLUMN_SPILLS)
            + spill(extent.tiles / extent.names.groups, BLOCK_SPILLS);
        let mut walk = Self { shape, extent, tile_cost: TILE_COST + spill as u64, setup_cost: 0 };
        let shared = total([
            extent.names.names.saturating_mul(LISTING_COST * walk.name_numbers() as u64),
            extent.columns.saturating_mul(LISTING_COST * walk.shape.column_numbers as u64),
            extent.table_tiles.saturating_mul(CLEARING_COST),
        ]);
        let skips = extent.names.groups.saturating_mul(extent.columns).saturating_mul(SKIP_COST);
        walk.setup_cost = total([SLACK_COST, shared / uses, skips]);
        walk
    }

    fn name_numbers(&self) -> usize {
        let Shape { measure, numbers, column_numbers, .. } = &self.shape;
        numbers.len().saturating_sub(measure.row_numbers() + column_numbers)
    }

    fn passes_cost(&self) -> u64 {
        self.extent.tiles.saturating_mul(self.tile_cost)
    }

    fn bookkeeping_bytes(&self, threads: usize) -> u64 {
        let Extent { names, columns, .. } = self.extent;
        let for_each_block =
            LANES * size_of::<CodeRow>() + 2 * STRIPES_PER_THREAD * size_of::<&[Tile]>();
        total([
            FIXED_BYTES,
            Names::bytes_for(names.groups, self.name_numbers()),
            Columns::bytes_for(columns, self.shape.column_numbers),
            names.widest_tier.saturating_mul((for_each_block * threads) as u64),
        ])
    }
}

/// How a job will be solved.
pub(crate) struct WalkPlan {
    /// The plan of each slack, from the smallest slack up.
    pub(super) steps: Vec<SlackPlan>,
    /// How many slacks are walked at once.
    pub(super) walkers: usize,
    /// How many threads share each of them.
    pub(super) threads: usize,
    pub(super) walker_bytes: u64,
    pub(super) level: Level,
}

impl WalkPlan {
    /// The quickest plan within `memory`, or else the smallest that there is.
    pub(super) fn new(job: &Job, solver: &Solver) -> Self {
        let Solver { level, column_numbers, .. } = *solver;
        let (memory, threads) = (solver.free_bytes(), pool_threads());
        let mut steps: Vec<SlackPlan> =
            job.slacks().map(|at| SlackPlan { at, walk: None }).collect();
        let uses = SLACKS_PER_ORDER.min(steps.len() as u64);
        // A census serves every higher slack of the same numbers. With it goes their last split.
        let mut previous: Option<(Shape, Census)> = None;
        for step in &mut steps {
            let pool = job.reduced_pool(&step.at);
            let is_walked = |probe: &Probe| matches!(pool.enter(probe.set), ReducedSet::Walked(_));
            if !job.probes[step.at.probes.clone()].iter().any(is_walked) {
                continue;
            }
            let numbers = pool.numbers();
            let budget = numbers.iter().sum::<u32>() + 1 - pool.floor;
            let (last, census) = match previous.take() {
                Some((last, census)) if last.numbers == numbers && census.serves(budget) => {
                    (Some(last.column_numbers), census)
                }
                _ => (None, Census::new(numbers, job.measure.row_numbers(), budget)),
            };
            let all = 0..=census.outer_numbers();
            // Higher slacks only get smaller, so the best split drifts slowly, and the last one fits.
            let splits = match (column_numbers.map(|count| count.min(*all.end())), last) {
                (Some(fixed), _) => fixed..=fixed,
                (None, Some(last)) => last.saturating_sub(1)..=(last + 1).min(*all.end()),
                (None, None) => all,
            };
            let option = |column_numbers| {
                let shape = Shape::new(&pool, column_numbers);
                let uses = if last == Some(column_numbers) { 4 * uses } else { uses };
                let walk = Walk::new(shape, census.extent(column_numbers, budget), uses);
                SlackPlan { at: step.at.clone(), walk: Some(walk) }
            };
            let best =
                splits.map(option).min_by_key(|it| (it.bytes(threads).max(memory), it.cost()));
            step.walk = best.and_then(|best| best.walk);
            previous = step.walk.as_ref().map(|walk| (walk.shape.clone(), census));
        }

        let bytes = |threads| steps.iter().map(|step| step.bytes(threads)).max().unwrap_or(0);
        let (cost, longest) =
            (total(steps.iter().map(SlackPlan::cost)), steps.iter().map(SlackPlan::cost).max());
        let divides_evenly = longest.unwrap_or(0) <= cost / (SLACKS_PER_WALKER * threads as u64);
        let (walkers, threads) = match bytes(1).saturating_mul(threads as u64) {
            _ if cost < LEAST_SHARED_COST => (1, 1),
            apart if apart <= memory && divides_evenly => (threads, 1),
            _ => (1, threads),
        };
        Self { walker_bytes: bytes(threads), steps, walkers, threads, level }
    }

    /// The work, in nanoseconds of one core. Progress is reported in the same unit.
    pub(super) fn work(&self) -> u64 {
        total(self.steps.iter().map(SlackPlan::cost))
    }

    /// About how long it takes, and the solver's peak memory.
    pub fn cost(&self) -> Cost {
        let sharing = (self.walkers * self.threads).min(threads()) as u64;
        let time = Duration::from_nanos(self.work().saturating_mul(slowness(self.level)) / sharing);
        Cost { time, bytes: self.walker_bytes.saturating_mul(self.walkers as u64) }
    }

    /// How many slacks there are to solve.
    #[cfg(feature = "full")]
    pub fn slacks(&self) -> usize {
        self.steps.len()
    }
}

/// The cost of a walk by its count of rows. A short game fills its tiles badly, and so takes more
/// for each row, but never more than if every row were in play.
pub(super) fn rough_cost(board: &Board, measure: Measure) -> Cost {
    const ROW_COSTS: [f32; 2] = [36.0, 24.0];
    const ROW_BYTES: [f32; 2] = [48.0, 15.0];
    let reduction = Reduction::new(board.end, measure);
    let (numbers, room) = (reduction.numbers(&board.numbers), reduction.room(board).max(0) as u32);
    let rows = rough_rows(numbers, measure.row_numbers(), room);
    let all_rows = (1u64 << numbers.len().saturating_sub(measure.row_numbers())) as f32;
    let total = |[sparse, dense]: [f32; 2]| (sparse * rows).min(dense * all_rows) as u64;
    let time = Duration::from_nanos(total(ROW_COSTS).saturating_add(SLACK_COST));
    Cost { time, bytes: total(ROW_BYTES).saturating_add(FIXED_BYTES) }
}

/// How many times as long the passes take as with AVX2.
fn slowness(level: Level) -> u64 {
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx2(), level.as_sse4_2()) {
        (Some(_), _) => return 1,
        // SSE2 has no lookup in a table of bytes.
        (None, None) => return 8,
        (None, Some(_)) => {}
    }
    match level.is_fallback() {
        true => 60,
        false if cfg!(target_family = "wasm") => 3,
        false => 2,
    }
}

/// A sum that saturates, since the costs of hopeless jobs would overflow.
fn total(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::saturating_add)
}
