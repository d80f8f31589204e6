use std::{iter::zip, time::Duration};

use super::{
    answer::{Answer, Move},
    sources::{ByRules, Follower, InCounts, InSubsets},
    want::Form,
};
use crate::{
    game::{EndRule, Game, GameError, Position},
    limits::{Cost, Limits, SolveError, Watch},
    solvers::{
        search::Counts,
        walk::{Solver, Subsets, members},
    },
};

/// Every position of one game, solved once and kept.
///
/// It takes 2^(M-1) bytes, or twice that under the exact rule, and about a third more while it is
/// solved. With many copies it takes four bytes for each way to have taken some of them.
///
/// ```
/// use can_i_win::{Game, Limits, Tablebase};
///
/// let tablebase = Tablebase::new(Game::new(4, 6)?, &Limits::default())?;
/// assert_eq!(tablebase.answer(&[2])?.winning_moves, [4]);
/// assert_eq!(tablebase.masks().map(|masks| masks.plies(&[0b0010])), Some(vec![1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Tablebase {
    game: Game,
    store: Store,
}

#[derive(Debug)]
enum Store {
    /// A draw, or a target that is reached before any pick.
    Nothing,
    Counts(Counts),
    Sets {
        /// The numbers, in ascending order.
        pool: Vec<u32>,
        /// `starts[m]` is the set of the pool of size m, for each m up to the game's.
        starts: Vec<u64>,
        subsets: Subsets,
    },
}

impl Tablebase {
    /// Solves the game.
    ///
    /// # Errors
    ///
    /// At once if it cannot fit in memory, or later if it is cancelled or runs out of time.
    pub fn new(game: Game, limits: &Limits) -> Result<Self, SolveError> {
        let solver = Solver::for_call(limits);
        let board = game.start().board();
        let store = if game.slack() < 0 || game.t() <= 0 {
            Store::Nothing
        } else if game.rules().copies() > 1 {
            let counts = Counts::new(&board);
            solver.check_fits(counts.cost()?.bytes)?;
            limits.announce(counts.cost()?);
            Store::Counts(
                counts.with_plies(Watch { cancel: solver.cancel(), report: limits.report() })?,
            )
        } else {
            let bytes = Subsets::bytes_for(board.numbers.len(), board.end);
            let cost =
                Cost { time: Duration::from_nanos(bytes), bytes: bytes.saturating_add(bytes / 3) };
            solver.check_fits(cost.bytes)?;
            limits.announce(cost);
            return Self::of_sets(game, &solver, limits);
        };
        Ok(Self { game, store })
    }

    /// Solves a game into a byte for each subset. That table also serves the smaller games at the
    /// same floor.
    pub(super) fn of_sets(
        game: Game,
        solver: &Solver,
        limits: &Limits,
    ) -> Result<Self, SolveError> {
        let rules = game.rules();
        let mut pool = rules.pool(game.m());
        pool.sort_unstable();
        let subsets = solver.subsets(&pool, rules.end(), game.slack() as u32, limits.report())?;
        let mut starts = vec![0];
        for number in rules.distinct(game.m()) {
            let copies = (0..pool.len()).filter(|&at| pool[at] == number);
            starts.push(starts[starts.len() - 1] | copies.map(|at| 1 << at).sum::<u64>());
        }
        Ok(Self { game, store: Store::Sets { pool, starts, subsets } })
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The answer after `picks`, with the plies and the best line. It takes microseconds.
    ///
    /// # Errors
    ///
    /// At the first pick that is not legal.
    pub fn answer(&self, picks: &[u32]) -> Result<Answer, GameError> {
        let position = self.game.after(picks)?;
        let answer = match &self.store {
            _ if ByRules::apply_to(&position) => ByRules::settle(&position, Form::Whole),
            Store::Counts(counts) => {
                let mut here = InCounts::new(counts, &self.game.start().board());
                picks.iter().for_each(|&pick| here.play(pick));
                here.answer(&position, Form::Whole)
            }
            _ => self.locate(&position).expect("it holds its game").answer(&position, Form::Whole),
        };
        Ok(answer.in_form(Form::Whole, &position))
    }

    /// Its positions as bit masks, unless the pool has copies or more than 64 numbers.
    pub fn masks(&self) -> Option<Masks<'_>> {
        let rules = self.game.rules();
        let numbers: Vec<u32> = rules.distinct(self.game.m()).collect();
        if rules.copies() > 1 || numbers.len() > 64 {
            return None;
        }
        let subsets = match &self.store {
            Store::Sets { subsets, .. } => Some(subsets),
            _ => None,
        };
        let rank = |number| numbers.iter().filter(|&&other| other < number).count();
        let by_byte = |numbers: &[u32]| {
            std::array::from_fn(|byte| {
                let picked = members(byte as u64).filter_map(|at| numbers.get(at));
                picked.fold((0, 0), |(set, sum), &it| (set | 1 << rank(it), sum + i64::from(it)))
            })
        };
        let bytes = numbers.chunks(8).map(by_byte).collect();
        Some(Masks { game: &self.game, subsets, bytes, numbers })
    }

    /// A position of any game with this pool, or the start of it, and the same floor.
    pub(super) fn locate(&self, position: &Position) -> Option<InSubsets<'_>> {
        let Store::Sets { pool, starts, subsets } = &self.store else { return None };
        let game = position.game();
        let end = game.rules().end();
        let set = *starts.get(game.m() as usize).filter(|&&set| subsets.holds(end, set))?;
        let mut here = InSubsets { pool, end, subsets, set, gap: game.t() };
        position.picked().iter().for_each(|&pick| here.play(pick));
        Some(here)
    }
}

/// The positions of a [`Tablebase`], by which numbers have been picked.
///
/// Bit `i` of a mask is set if the pool's number `i + 1`, as listed, has been picked. Higher bits
/// are ignored. A finished game is a loss with 0 plies.
#[derive(Debug)]
pub struct Masks<'a> {
    game: &'a Game,
    subsets: Option<&'a Subsets>,
    numbers: Vec<u32>,
    /// For each value of each byte of a mask: those numbers' bits in the sorted pool, and their sum.
    bytes: Vec<[(u64, i64); 256]>,
}

impl Masks<'_> {
    /// How many masks are handled at once: few enough that the work stays in the first cache.
    const BATCH: usize = 1024;

    /// For each mask, the picks still to come under perfect play. It is 0 in a draw too.
    pub fn plies(&self, masks: &[u64]) -> Vec<u8> {
        let mut plies = Vec::with_capacity(masks.len());
        for batch in masks.chunks(Self::BATCH) {
            let positions: Vec<_> = batch.iter().map(|&mask| self.position(mask)).collect();
            plies.extend(self.plies_of(&positions));
        }
        plies
    }

    /// For each mask, whether the player to move can force a win.
    pub fn wins(&self, masks: &[u64]) -> Vec<bool> {
        let is_won_at_the_start = self.game.t() <= 0 && self.game.rules().end() == EndRule::Reach;
        let wins = |(plies, &mask)| plies % 2 == 1 || (is_won_at_the_start && mask == 0);
        self.plies(masks).into_iter().zip(masks).map(wins).collect()
    }

    /// For each mask, the picks that win, as a mask.
    pub fn winning_moves(&self, masks: &[u64]) -> Vec<u64> {
        let mut winning = vec![0; masks.len()];
        self.for_each_move(masks, |row, at, plies| winning[row] |= u64::from(plies % 2 == 1) << at);
        winning
    }

    /// For each mask, the first of the moves that an answer lists, or 0 where there is none.
    pub fn best_moves(&self, masks: &[u64]) -> Vec<u32> {
        let mut best = vec![None; masks.len()];
        self.for_each_move(masks, |row, at, plies| {
            let rank = Move::leaving(self.numbers[at], u32::from(plies.max(1)) - 1).rank();
            best[row] = Some(best[row].map_or(rank, |best: (u32, u32)| best.min(rank)));
        });
        best.into_iter().map(|best| best.map_or(0, |(_, pick)| pick)).collect()
    }

    /// Gives the row of each mask, the index of each legal pick, and the plies with that pick,
    /// which are 0 in a draw.
    #[inline]
    fn for_each_move(&self, masks: &[u64], mut visit: impl FnMut(usize, usize, u8)) {
        let (end, is_decided) = (self.game.rules().end(), self.subsets.is_some());
        for (first, batch) in (0..).step_by(Self::BATCH).zip(masks.chunks(Self::BATCH)) {
            let positions: Vec<_> = batch.iter().map(|&mask| self.position(mask)).collect();
            for at in 0..self.numbers.len() {
                let (bit, number) = self.bytes[at / 8][1 << (at % 8)];
                let children: Vec<_> =
                    positions.iter().map(|&(left, gap)| (left & !bit, gap - number)).collect();
                for (row, (&(left, gap), after)) in
                    (first..).zip(zip(&positions, self.plies_of(&children)))
                {
                    if left & bit != 0 && end.allows(number as u32, gap) {
                        visit(row, at, after + u8::from(is_decided));
                    }
                }
            }
        }
    }

    /// The numbers left, as a set of the sorted pool, and the gap.
    fn position(&self, mask: u64) -> (u64, i64) {
        let all = u64::MAX >> (64 - self.numbers.len());
        let parts =
            self.bytes.iter().zip(mask.to_le_bytes()).map(|(part, byte)| part[byte as usize]);
        parts.fold((all, self.game.t()), |(left, gap), (set, sum)| (left ^ set, gap - sum))
    }

    fn plies_of(&self, positions: &[(u64, i64)]) -> Vec<u8> {
        let Some(subsets) = self.subsets else { return vec![0; positions.len()] };
        let sets = positions.iter().map(|&(left, _)| left);
        let plies = subsets.plies_of_each(self.game.rules().end(), sets);
        // A product, since no branch predictor could guess which games are over.
        zip(plies, positions).map(|(plies, &(_, gap))| plies * u8::from(gap > 0)).collect()
    }
}
