//! Solves bands tier by tier, on all threads, with one tier in memory.

use fearless_simd::Level;
use rayon::prelude::*;

use super::{
    Job, SolveError,
    band::{Band, members},
    chunk::Arena,
    order::{Order, Tier},
    passes::Strip,
    plan::{Footprint, Step},
    shape::Shape,
};

/// Runs the steps of a plan, and keeps the memory and the order from one to the next.
pub(crate) struct Walker {
    level: Level,
    order: Order,
    memory: Option<Memory>,
}

struct Memory {
    footprint: Footprint,
    table: Arena,
}

impl Walker {
    pub(super) fn new(level: Level) -> Self {
        Self { level, order: Order::default(), memory: None }
    }

    /// The values of the step's probes. `advance` is told of the work as it is done.
    pub fn run(
        &mut self,
        job: &Job,
        step: &Step,
        advance: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>, SolveError> {
        let memory = match self.memory.take().filter(|held| held.footprint.covers(step.footprint)) {
            Some(held) => self.memory.insert(held),
            None => {
                self.order = Order::default();
                self.memory.insert(Memory::new(step.footprint)?)
            }
        };

        // The band's pool is the numbers that its probes use, sorted.
        let mut indices: Vec<usize> = members(step.pool).collect();
        indices.sort_by_key(|&index| job.pool[index]);
        let pool = job.sorted_numbers(step.pool, step.ceiling);
        let renumber =
            |set: u64| indices.iter().rev().fold(0, |new, index| new << 1 | set >> index & 1);

        let probes = &job.probes[step.probes.clone()];
        let band = Band::new(step.kernel, &pool, step.shape, job.cutoff(), probes[0].slack);
        let least_weight = band.least_weight(band.chunk_tops.len() - 1);
        self.order.cover(band.name_numbers(), band.cutoff, least_weight);

        let mut values = vec![0; probes.len()];
        let mut probes_by_tier = vec![Vec::new(); self.order.tiers.len()];
        for (index, probe) in probes.iter().enumerate() {
            let set = renumber(probe.set);
            match band.known_value(set, probe.slack) {
                Some(value) => values[index] = value,
                None => probes_by_tier[band.name_of(set).count_ones() as usize].push((index, set)),
            }
        }

        let mut work_left = step.cost;
        let stride = step.shape.stride();
        let mut below = &Tier::default();
        for (tier, wanted) in self.order.tiers.iter().zip(probes_by_tier) {
            let solved = memory.solve_tier(self.level, &band, (below, tier), least_weight);
            let work = work_left.min(solved * step.kernel.cost);
            work_left -= work;
            advance(work);
            for (index, set) in wanted {
                let slot = self.order.slot(band.name_of(set));
                let slot = slot.expect("the order holds every block in play");
                let block = &memory.table.chunks()[slot * stride + Shape::offset(tier.popcount)..];
                values[index] = band.read(block, set, probes[index].slack);
            }
            below = tier;
        }
        advance(work_left);
        Ok(values)
    }
}

impl Memory {
    fn new(footprint: Footprint) -> Result<Self, SolveError> {
        let refused = |source| SolveError::Allocation {
            bytes: Arena::bytes_for(footprint.table_chunks),
            source,
        };
        Ok(Self { footprint, table: Arena::new(footprint.table_chunks).map_err(refused)? })
    }

    /// Replaces the first of `tiers` with the second. Returns how many chunks were in play.
    fn solve_tier(
        &mut self,
        level: Level,
        band: &Band,
        tiers: (&Tier, &Tier),
        least_weight: u32,
    ) -> u64 {
        let (below, tier) = tiers;
        let blocks = tier.count_from(least_weight);
        if blocks == 0 {
            return 0;
        }
        let (stride, width) = (band.shape.stride(), band.shape.strip_width());
        let slots = blocks.max(below.count_from(least_weight));
        let table = &mut self.table.chunks_mut()[..slots * stride];

        let strip = |index| Strip { first_column: index * width, rows: Vec::with_capacity(slots) };
        let mut strips: Vec<Strip> = (0..band.shape.strips()).map(strip).collect();
        for block in table.chunks_mut(stride) {
            strips
                .iter_mut()
                .zip(block.chunks_mut(width + 1))
                .for_each(|(strip, row)| strip.rows.push(row));
        }
        let strips = strips.par_iter_mut().with_max_len(1);
        strips.for_each(|strip| (band.kernel.gather_columns)(level, band, tiers, strip));

        let (offset, boundary) = (Shape::offset(tier.popcount), band.boundary(tier.popcount));
        let blocks = table.par_chunks_mut(stride).zip(&tier.weights[..blocks]).with_max_len(4);
        blocks
            .map(|(block, &weight)| {
                (band.kernel.solve_block)(level, band, &mut block[offset..], boundary, weight)
            })
            .sum()
    }
}
