//! Carries out a plan, on as many walkers as it has.

use std::sync::{
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    mpsc,
};

use super::{
    census::Extent,
    job::{Job, Piece},
    plan::{SlackPlan, WalkPlan},
    reduction::ReducedSet,
    self_check,
    walker::{SolvedTier, Walker},
};
use crate::{
    game::Value,
    limits::{Cancel, Progress, SolveError},
};

pub(super) struct Walkers<'a> {
    pub job: &'a Job<'a>,
    pub plan: &'a WalkPlan,
    pub cancel: &'a Cancel,
    /// Sees each tier before it is read. Tests damage the table here.
    pub on_tier: fn(&mut SolvedTier),
}

impl Walkers<'_> {
    /// The calling thread is one of the walkers, and the only one that reports and delivers.
    pub fn finish<E: From<SolveError>>(
        &self,
        report: &dyn Fn(Progress),
        deliver: &mut dyn FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        let (steps, total) = (&self.plan.steps, self.plan.work());
        let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let take_step = || steps.get(next.fetch_add(1, Relaxed));
        let advance = |work| done.fetch_add(work, Relaxed) + work;
        let walker = || Walker::new(self.plan.level, self.plan.threads, self.cancel.clone());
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
        step: &SlackPlan,
        advance: &dyn Fn(u64),
    ) -> Result<Piece, SolveError> {
        let (job, slack) = (self.job, step.at.slack);
        let sample =
            step.walk.as_ref().map(|_| self_check::sample(job, step.at.used, slack, step.cost()));
        let sample = sample.unwrap_or_default();
        let probed = job.probes[step.at.probes.clone()].iter().map(|probe| probe.set);
        let sets: Vec<u64> =
            probed.chain(sample.iter().flat_map(|&set| self_check::family(set))).collect();
        let mut values = self.values(walker, step, &sets, advance)?;
        let mut families = &values[step.at.probes.len()..];
        for set in sample {
            let (family, rest) = families.split_at(1 + set.count_ones() as usize);
            if !self_check::follows_the_rule(job, set, slack, family) {
                return Err(SolveError::SelfCheck { slack });
            }
            families = rest;
        }
        values.truncate(step.at.probes.len());
        advance(step.fixed_cost());
        Ok(Piece { probes: step.at.probes.clone(), values })
    }

    fn values(
        &self,
        walker: &mut Walker,
        step: &SlackPlan,
        sets: &[u64],
        advance: &dyn Fn(u64),
    ) -> Result<Vec<Value>, SolveError> {
        let pool = self.job.reduced_pool(&step.at);
        let mut values = vec![None; sets.len()];
        let mut by_tier = vec![Vec::new(); pool.numbers().len() + 1];
        for (at, &set) in sets.iter().enumerate() {
            match (pool.enter(set), &step.walk) {
                (ReducedSet::Known(value), _) => values[at] = Some(value),
                (ReducedSet::Walked(set), Some(walk)) => {
                    by_tier[walk.shape.tier_of(set)].push((at, set))
                }
                (ReducedSet::Walked(_), None) => unreachable!("the plan walks what is not known"),
            }
        }
        if let Some(walk) = &step.walk {
            walker.shrink_to(self.plan.walker_bytes - step.bookkeeping_bytes(self.plan.threads));
            let mut tiles = 0;
            walker.walk(&walk.shape, pool.floor, &mut |mut solved| {
                (self.on_tier)(&mut solved);
                by_tier[solved.tier].iter().for_each(|&(at, set)| {
                    values[at] = Some(pool.reduction.value(solved.value(set)))
                });
                tiles += solved.tiles();
                advance(solved.tiles() * walk.tile_cost);
            })?;
            let Extent { tiles: counted, is_exact, .. } = walk.extent;
            assert!(
                tiles == counted || !is_exact && tiles < counted,
                "the census counts what the walk solves"
            );
        }
        Ok(values.into_iter().map(|value| value.expect("each set is known or walked")).collect())
    }
}
