//! Carries out a plan, on as many walkers as it has.

use std::sync::{
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    mpsc,
};

use fearless_simd::Level;

use super::{
    job::{Job, Piece},
    measure::Value,
    plan::{Plan, Step},
    self_check,
    sets::{Size, members},
    walk::{Solved, Walker},
};
use crate::limits::{Cancel, Progress, SolveError};

pub(super) struct Run<'a> {
    pub job: &'a Job<'a>,
    pub plan: &'a Plan,
    pub level: Level,
    pub cancel: &'a Cancel,
    /// Sees each tier before it is read. Tests damage the table here.
    pub on_tier: fn(&mut Solved),
}

impl Run<'_> {
    /// The calling thread is one of the walkers, and the only one that reports and delivers.
    pub fn finish<E: From<SolveError>>(
        &self,
        report: &dyn Fn(Progress),
        deliver: &mut dyn FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        let (steps, total) = (&self.plan.steps, self.plan.cost());
        let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let take_step = || steps.get(next.fetch_add(1, Relaxed));
        let advance = |work| done.fetch_add(work, Relaxed) + work;
        let walker = || Walker::new(self.level, self.plan.threads, self.cancel.clone());
        let (sender, finished) = mpsc::channel();
        let mut deliver_all = |own: Option<_>| {
            own.into_iter()
                .chain(finished.try_iter())
                .try_for_each(|piece: Result<_, _>| deliver(piece?))
        };
        let mut lead = || {
            let mut walker = walker();
            let advance = |work| report(Progress { done: advance(work), total });
            let led = std::iter::from_fn(take_step)
                .try_for_each(|step| deliver_all(Some(self.step(&mut walker, step, &advance))));
            // After a failure, the others stop with the slack that they are on.
            next.store(steps.len(), Relaxed);
            led
        };
        if self.plan.walkers == 1 {
            return lead();
        }
        rayon::in_place_scope(|scope| {
            for _ in 1..self.plan.walkers {
                scope.spawn(|_| {
                    let mut walker = walker();
                    while let Some(step) = take_step() {
                        _ = sender.send(self.step(&mut walker, step, &|work| _ = advance(work)));
                    }
                });
            }
            lead()
        })?;
        report(Progress { done: done.load(Relaxed), total });
        deliver_all(None)
    }

    fn step(
        &self,
        walker: &mut Walker,
        step: &Step,
        advance: &dyn Fn(u64),
    ) -> Result<Piece, SolveError> {
        let (job, slack) = (self.job, step.slack);
        let sample =
            step.walk.as_ref().map(|_| self_check::sample(job, step.pool, slack, step.cost()));
        let sample = sample.unwrap_or_default();
        let probed = job.probes[step.probes.clone()].iter().map(|probe| probe.set);
        let sets: Vec<u64> =
            probed.chain(sample.iter().flat_map(|&set| self_check::family(set))).collect();
        let mut values = self.values(walker, step, &sets, advance)?;
        let mut families = &values[step.probes.len()..];
        for set in sample {
            let (family, rest) = families.split_at(1 + set.count_ones() as usize);
            if !self_check::follows_the_rule(job, set, slack, family) {
                return Err(SolveError::SelfCheck { slack });
            }
            families = rest;
        }
        values.truncate(step.probes.len());
        advance(step.fixed_cost());
        Ok(Piece { probes: step.probes.clone(), values })
    }

    fn values(
        &self,
        walker: &mut Walker,
        step: &Step,
        sets: &[u64],
        advance: &dyn Fn(u64),
    ) -> Result<Vec<Value>, SolveError> {
        let Job { pool, measure, .. } = *self.job;
        let cutoff = self.job.cutoff();
        let known = |&set: &u64| cutoff.known_value(measure, Size::of(pool, set), step.slack);
        let mut values: Vec<Option<Value>> = sets.iter().map(known).collect();
        if let Some(walk) = &step.walk {
            // The walk's pool is the numbers that the probes use, sorted.
            let mut indices: Vec<usize> = members(step.pool).collect();
            indices.sort_by_key(|&index| pool[index]);
            let mut bits = [0u64; 64];
            indices.iter().zip(0..).for_each(|(&index, rank)| bits[index] = 1 << rank);
            let mut by_tier = vec![Vec::new(); indices.len() + 1];
            for (at, &set) in sets.iter().enumerate().filter(|&(at, _)| values[at].is_none()) {
                let set = members(set).map(|index| bits[index]).sum();
                by_tier[walk.shape.tier_of(set)].push((at, set));
            }

            walker.shrink_to(self.plan.walker_bytes - step.bookkeeping_bytes(self.plan.threads));
            let mut tiles = 0;
            walker.walk(&walk.shape, step.slack, &mut |mut solved| {
                (self.on_tier)(&mut solved);
                by_tier[solved.tier]
                    .iter()
                    .for_each(|&(at, set)| values[at] = Some(solved.value(set)));
                tiles += solved.tiles();
                advance(solved.tiles() * walk.tile_cost);
            })?;
            assert_eq!(tiles, walk.extent.tiles, "the census counts what the walk solves");
        }
        Ok(values.into_iter().map(|value| value.expect("each set is known or walked")).collect())
    }
}
