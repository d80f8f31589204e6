//! Two ways to solve a game that has few positions, in a pool of any size.
//!
//! [`Search`] is a depth-first search for short games. [`Counts`] values every position of a game
//! with many copies or a small slack. `docs/method.md` explains both.

mod counts;
mod estimate;
mod memo;
mod node;
mod pool;
mod searcher;
mod set;
#[cfg(test)]
mod tests;

use std::{
    sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

pub(crate) use self::counts::Counts;
use self::{
    estimate::Effort,
    memo::{Memo, entry_bytes},
    pool::Pool,
    searcher::{Searcher, searcher_bytes},
};
use crate::{
    game::{Board, Measure, Reduction, Value},
    limits::{Cost, Progress, SolveError, Watch, threads},
};

/// A search that is expected to take more steps than this, a few minutes of one core, is refused.
const MAX_STEPS: f64 = 5e9;
/// No search of a larger room would end, and its tables grow with the room.
const MAX_ROOM: u32 = 4095;
/// The length of a game bounds its plies, its Grundy value and the depth of the search.
const MAX_PICKS: usize = 120;
/// Marks a pick that has no value yet. No game is long enough to have this value.
const UNSOLVED: u8 = u8::MAX;
/// The widths of a key that the search is compiled for. The last holds any pool.
const WORDS: [usize; 5] = [1, 2, 4, 8, 32];
/// Plies take a search for each horizon, and so about this many times the work of outcomes.
const PLIES_EFFORT: f64 = 4.0;
/// Below this many steps, waking other threads would take longer than it saves.
const LEAST_SHARED_STEPS: f64 = 50_000.0;

/// A search for the values of the positions that follow one board.
pub(crate) struct Search<'a> {
    board: &'a Board,
    measure: Measure,
    pool: Pool,
    words: usize,
    effort: Effort,
}

impl<'a> Search<'a> {
    /// Sizes the search of a board whose target is in reach, and refuses one that is hopeless.
    pub fn new(board: &'a Board, measure: Measure) -> Result<Self, SolveError> {
        Self::sized(board, measure)
            .filter(|it| it.effort.steps <= MAX_STEPS)
            .ok_or(SolveError::TooLarge)
    }

    fn sized(board: &'a Board, measure: Measure) -> Option<Self> {
        let reduction = Reduction::new(board.end, measure);
        let (numbers, room) = (reduction.numbers(&board.numbers), reduction.room(board));
        let room = u32::try_from(room.max(0)).ok().filter(|&room| room <= MAX_ROOM)?;
        if numbers.get(..MAX_PICKS).is_some_and(|smallest| smallest.iter().sum::<u32>() <= room) {
            return None;
        }
        let effort = match measure {
            Measure::Outcome => estimate::for_outcomes(numbers, room),
            Measure::Plies => {
                let Effort { steps, entries } = estimate::for_outcomes(numbers, room);
                Effort { steps: PLIES_EFFORT * steps, entries: PLIES_EFFORT * entries }
            }
            Measure::Grundy => estimate::for_grundy_values(numbers, room),
        };
        let pool = Pool::new(numbers, room);
        let words = WORDS.into_iter().find(|words| 64 * words >= pool.key_bits() as usize)?;
        Some(Self { board, measure, pool, words, effort })
    }

    /// The estimated steps, as the time of one reference core. That is the same on every machine.
    pub fn work(&self) -> Duration {
        Duration::from_secs_f64(self.effort.steps * self.seconds_per_step())
    }

    /// A rough time, and the memory that it can put to use.
    pub fn cost(&self) -> Cost {
        let slowness = if cfg!(target_family = "wasm") { 2 } else { 1 };
        // Twice the estimate, since a search that outgrows its memo slows down.
        let memo = 2.0 * self.effort.entries * entry_bytes(self.words) as f64;
        Cost {
            time: self.work() * slowness / self.threads() as u32,
            bytes: self.searchers_bytes().saturating_add(memo as u64),
        }
    }

    /// With less memory than this it would take far longer than its cost says.
    pub fn least_bytes(&self) -> u64 {
        // Outcomes can forget most of what they have found. Grundy values meet all of it again.
        let share = if self.measure == Measure::Grundy { 2 } else { 64 };
        self.searchers_bytes().max(self.cost().bytes / share)
    }

    /// The value of the position after each of `picks`. Threads take one pick at a time.
    ///
    /// It stays within the memory of `most`, and gives up after as many steps as one core takes in
    /// its time. On one thread, that happens at the same step in every run.
    pub fn values(
        &self,
        picks: &[u32],
        most: Cost,
        watch: Watch,
    ) -> Result<Vec<Value>, SolveError> {
        match self.words {
            1 => self.values_in::<1>(picks, most, watch),
            2 => self.values_in::<2>(picks, most, watch),
            4 => self.values_in::<4>(picks, most, watch),
            8 => self.values_in::<8>(picks, most, watch),
            _ => self.values_in::<32>(picks, most, watch),
        }
    }

    fn values_in<const WORDS: usize>(
        &self,
        picks: &[u32],
        most: Cost,
        Watch { cancel, report }: Watch,
    ) -> Result<Vec<Value>, SolveError> {
        let memo = Memo::<WORDS>::new(most.bytes.saturating_sub(self.searchers_bytes()));
        let max_steps = (most.time.as_secs_f64() / self.seconds_per_step()) as u64;
        let values = Vec::from_iter(picks.iter().map(|_| AtomicU8::new(UNSOLVED)));
        let (next, steps) = (AtomicUsize::new(0), AtomicU64::new(0));
        let work = |report: &dyn Fn(Progress)| {
            let check_in = |more| {
                let done = steps.fetch_add(more, Relaxed) + more;
                // The estimate may prove too low, and the work is not done until it ends.
                report(Progress { done, total: (self.effort.steps as u64).max(done + done / 10) });
                done <= max_steps && cancel.check().is_ok()
            };
            let mut searcher = Searcher::new(&self.pool, &memo, &check_in);
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&at| at < picks.len())
                .try_for_each(|at| {
                    let value = self.value(&mut searcher, picks[at]);
                    value.map(|value| values[at].store(value.number(), Relaxed))
                });
        };
        match self.threads() {
            1 => work(report),
            threads => rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work(&|_| ())));
                work(report);
            }),
        }
        cancel.check()?;
        let value = |number| (number != UNSOLVED).then(|| self.measure.value(number));
        let values = values.into_iter().map(|number| value(number.into_inner()));
        values.collect::<Option<_>>().ok_or(SolveError::TooLarge)
    }

    fn value<const WORDS: usize>(
        &self,
        searcher: &mut Searcher<WORDS>,
        pick: u32,
    ) -> Option<Value> {
        let reduction = Reduction::new(self.board.end, self.measure);
        let Ok(room) = u32::try_from(reduction.room_after(self.board, pick)) else {
            // The game is over, or its largest number ends it.
            return Some(self.measure.value((self.board.gap > pick.into()).into()));
        };
        let after = self.board.after(pick);
        let node = searcher.enter(reduction.numbers(&after.numbers), room);
        Some(reduction.value(match self.measure {
            Measure::Outcome => Value::Outcome { wins: searcher.wins(node)? },
            Measure::Plies => Value::Plies(searcher.plies(node)?),
            Measure::Grundy => {
                let may_overshoot = reduction.has_final_picks();
                let has_overshooting = may_overshoot && after.largest() > room.into();
                Value::Grundy(searcher.grundy(node, may_overshoot, has_overshooting)?)
            }
        }))
    }

    fn threads(&self) -> usize {
        if self.effort.steps < LEAST_SHARED_STEPS { 1 } else { threads() }
    }

    /// This is the speed that was measured on an AMD Zen 3.
    fn seconds_per_step(&self) -> f64 {
        let nanoseconds = if self.measure == Measure::Grundy { 70.0 } else { 25.0 };
        (nanoseconds + 7.0 * self.words as f64) / 1e9
    }

    fn searchers_bytes(&self) -> u64 {
        self.threads() as u64 * searcher_bytes(self.pool.room)
    }
}
