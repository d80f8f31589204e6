//! A memoised search, for games with few positions in a pool of any size.
//!
//! It only ever asks whether a position's score reaches a threshold, and remembers the bounds that
//! it finds. One such question tells the outcome, and a few more the plies.

mod counts;
mod memo;
#[cfg(test)]
mod tests;

pub(crate) use counts::Counts;
use memo::Memo;

use crate::{
    game::{Board, EndRule},
    limits::{SolveError, Watch},
};

/// A win in `p` picks scores `WON - p`, and a loss in `p` picks `p - WON`.
const WON: i16 = 10_000;
/// A game is short if this many of its largest number would fill the gap.
pub(crate) const SHORT_GAME_PICKS: u32 = 4;
/// A longer game is tried if it has no more positions than this, in play or not.
const FEW_POSITIONS: u64 = 100_000_000;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// One different number, and its field in a position's key.
#[derive(Clone, Copy)]
struct Stack {
    number: i32,
    copies: u32,
    word: usize,
    unit: u64,
}

pub(crate) struct Search<'a> {
    /// Ascending.
    stacks: Vec<Stack>,
    /// By number: how many stacks hold that number or less.
    stacks_up_to: Vec<usize>,
    gap: i32,
    end: EndRule,
    /// How many of each number have been taken.
    key: Vec<u64>,
    memo: Memo,
    steps: u64,
    max_steps: u64,
    watch: Watch<'a>,
}

impl<'a> Search<'a> {
    /// Whether a search has a fair chance to finish.
    pub fn suits(board: &Board) -> bool {
        board.gap <= i64::from(SHORT_GAME_PICKS) * board.largest()
            || Counts::new(board).bytes() <= FEW_POSITIONS * size_of::<u32>() as u64
    }

    /// Gives up after trying `max_steps` picks, or when its memo would pass `bytes`.
    pub fn new(board: &Board, max_steps: u64, bytes: u64, watch: Watch<'a>) -> Self {
        let board = board.merged();
        let (mut stacks, mut word, mut bit) = (Vec::new(), 0, 0);
        for copies in board.numbers.chunk_by(PartialEq::eq) {
            let width = copies.len().ilog2() + 1;
            if bit + width > u64::BITS {
                (word, bit) = (word + 1, 0);
            }
            stacks.push(Stack {
                number: copies[0] as i32,
                copies: copies.len() as u32,
                word,
                unit: 1 << bit,
            });
            bit += width;
        }
        let up_to = |number| stacks.partition_point(|stack: &Stack| stack.number <= number);
        Self {
            stacks_up_to: (0..=board.largest() as i32).map(up_to).collect(),
            stacks,
            gap: board.gap as i32,
            end: board.end,
            key: vec![0; word + 1],
            memo: Memo::new(word + 1, bytes),
            steps: 0,
            max_steps,
            watch,
        }
    }

    /// Whether a legal pick wins.
    pub fn wins(&mut self, pick: u32) -> Result<bool, SolveError> {
        self.after(pick, |search| Some(search.bound(1)? < 1))
    }

    /// The plies of the position that a legal pick leaves.
    pub fn plies_after(&mut self, pick: u32) -> Result<u32, SolveError> {
        self.after(pick, |search| {
            // Short wins and short losses are the cheapest to rule out, so they go first.
            let wins = search.bound(1)? >= 1;
            let mut plies = i16::from(wins);
            loop {
                let bound = search.bound(if wins { WON - plies } else { plies + 1 - WON })?;
                if WON - bound.abs() <= plies {
                    return Some(plies as u32);
                }
                plies = WON - bound.abs();
            }
        })
    }

    pub fn play(&mut self, pick: u32) {
        self.take(self.stack_of(pick));
    }

    fn after<T>(
        &mut self,
        pick: u32,
        ask: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, SolveError> {
        let at = self.stack_of(pick);
        self.take(at);
        let found = ask(self);
        self.put_back(at);
        self.watch.cancel.check()?;
        found.ok_or(SolveError::SearchGaveUp { positions: self.memo.len() as u64 })
    }

    /// A bound on the score: a lower one if it reaches `threshold`, and otherwise an upper one.
    fn bound(&mut self, threshold: i16) -> Option<i16> {
        // Picks above `safe` end the game or hand over the win, and need no search.
        let (mut best, safe, unknown) = match self.end {
            _ if self.gap <= 0 => return Some(-WON),
            EndRule::Exact => (-WON, self.gap, [-WON, WON - 1]),
            EndRule::Reach => match self.glance() {
                Ok(score) => return Some(score),
                Err(safe) => (2 - WON, safe, [2 - WON, WON - 3]),
            },
        };
        let [least, most] = self.memo.get(&self.key).unwrap_or(unknown);
        if least >= threshold || most < threshold {
            return Some(if least >= threshold { least } else { most });
        }
        // The largest number is safe if the next one falls short. Large picks leave little to search.
        let mut next = self.largest_below(self.stacks.len()).filter(|_| !self.end.can_end_short());
        let mut untried = self.up_to(safe);
        next = next.or_else(|| self.largest_below(untried));
        while let Some(at) = next.filter(|_| best < threshold) {
            self.steps = Some(self.steps + 1).filter(|&steps| steps <= self.max_steps)?;
            if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                self.watch.note(self.steps, self.max_steps).ok()?;
            }
            self.take(at);
            // One more pick moves every score a step towards 0.
            let child = self.bound(1 - threshold - if threshold > 0 { 1 } else { -1 });
            self.put_back(at);
            best = best.max(child?.signum() - child?);
            untried = untried.min(at);
            next = self.largest_below(untried);
        }
        self.memo
            .insert(&self.key, if best >= threshold { [best, most] } else { [least, best] })?;
        Some(best)
    }

    /// The score of most games that end within three picks, which are not worth remembering.
    /// For any other, the largest pick that does not hand over the win.
    fn glance(&self) -> Result<i16, i32> {
        let number = |at: Option<usize>| at.map_or(0, |at| self.stacks[at].number);
        let largest = number(self.largest_below(self.stacks.len()));
        let smallest = number(self.stacks.iter().position(|stack| stack.copies > 0));
        let safe = self.gap - largest - 1;
        if safe < smallest {
            return Ok(if safe < 0 { WON - 1 } else { 2 - WON });
        }
        let pick = number(self.largest_below(self.up_to(safe)));
        if pick < largest && safe - pick < smallest { Ok(WON - 3) } else { Err(safe) }
    }

    fn up_to(&self, number: i32) -> usize {
        self.stacks_up_to[(number as usize).min(self.stacks_up_to.len() - 1)]
    }

    fn largest_below(&self, end: usize) -> Option<usize> {
        self.stacks[..end].iter().rposition(|stack| stack.copies > 0)
    }

    fn stack_of(&self, pick: u32) -> usize {
        self.up_to(pick as i32) - 1
    }

    fn take(&mut self, at: usize) {
        let stack = &mut self.stacks[at];
        stack.copies -= 1;
        self.gap -= stack.number;
        self.key[stack.word] += stack.unit;
    }

    fn put_back(&mut self, at: usize) {
        let stack = &mut self.stacks[at];
        stack.copies += 1;
        self.gap += stack.number;
        self.key[stack.word] -= stack.unit;
    }
}
