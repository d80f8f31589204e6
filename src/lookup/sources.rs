//! The ways to value a position's moves.

use std::time::Duration;

use super::{
    answer::{Answer, Move, Source},
    want::Form,
};
use crate::{
    game::{Board, EndRule, Measure, Outcome, Position, Value},
    laws,
    limits::{Cost, Progress, SolveError, Watch},
    search::{Counts, Search},
    solver::{Job, Probe, Solver, Subsets, first_numbers, members},
};

/// A source that can follow a game to its end.
pub(super) trait Follower: Sized {
    fn source(&self) -> Source;

    /// Gives each legal move, ascending.
    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError>;

    fn play(&mut self, pick: u32);

    /// The moves, and where they have plies, the rest of the game when both take their best one.
    fn answer(mut self, position: &Position, form: Form) -> Result<Answer, SolveError> {
        let mut moves = Vec::with_capacity(Tabulated::MAX_NUMBERS);
        self.moves(|step| moves.push(step))?;
        let mut answer = Answer::new(position, self.source(), moves);
        if form == Form::Whole && answer.plies.is_some() {
            let line = answer.line.insert(Vec::with_capacity(Tabulated::MAX_NUMBERS));
            let mut best = answer.moves.iter().map(Move::rank).min();
            while let Some((_, pick)) = best.take() {
                line.push(pick);
                self.play(pick);
                self.moves(|step| best = Some(best.map_or(step.rank(), |it| it.min(step.rank()))))?;
            }
        }
        Ok(answer)
    }
}

/// Draws, finished games and wins in one pick, which are plain to see in a pool of any size.
pub(super) struct ByRules {
    board: Board,
    is_draw: bool,
}

impl ByRules {
    pub fn apply_to(position: &Position) -> bool {
        let gap = position.remaining();
        let reaches = |number: u32| i64::from(number) >= gap;
        position.game().slack() < 0
            || match position.game().rules().end() {
                EndRule::Reach => gap <= 0 || position.has_any_left(reaches),
                // A pick that falls short may make the winning number overshoot.
                EndRule::Exact => !position.has_any_left(|number| i64::from(number) <= gap),
            }
    }

    pub fn settle(position: &Position, form: Form) -> Answer {
        let is_draw = position.game().slack() < 0;
        let answer = Self { board: position.board(), is_draw }.answer(position, form);
        let mut answer = answer.expect("the rules need no solving");
        if is_draw && form == Form::Whole {
            // Every number gets picked, and all picks are equally good.
            answer.line = Some(position.available());
        }
        answer
    }
}

impl Follower for ByRules {
    fn source(&self) -> Source {
        Source::Rules
    }

    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError> {
        // A pick that falls short leaves the winning number to the opponent.
        let value = |pick| match self.is_draw {
            true => Move { pick, outcome: Outcome::Draw, plies: None },
            false => Move::leaving(pick, (i64::from(pick) < self.board.gap).into()),
        };
        self.board.picks().map(value).for_each(visit);
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        self.board.play(pick);
    }
}

/// A position in a table of every subset of a small pool.
pub(super) struct Tabulated<'a> {
    pub pool: &'a [u32],
    pub end: EndRule,
    pub subsets: &'a Subsets,
    pub set: u64,
    pub gap: i64,
}

impl Tabulated<'_> {
    /// A table of this many numbers takes under a millisecond, and at most 1 MiB.
    pub const MAX_NUMBERS: usize = 20;
}

impl Follower for Tabulated<'_> {
    fn source(&self) -> Source {
        Source::Table
    }

    #[inline]
    fn moves(&mut self, mut visit: impl FnMut(Move)) -> Result<(), SolveError> {
        let Self { pool, end, subsets, set, gap } = *self;
        for at in members(set).take_while(|&at| end.allows(pool[at], gap)) {
            // Of a number's copies, only the highest that is left is taken.
            if set >> at & 2 == 0 || pool[at + 1] != pool[at] {
                let plies =
                    if i64::from(pool[at]) >= gap { 0 } else { subsets.plies(end, set ^ 1 << at) };
                visit(Move::leaving(pool[at], plies.into()));
            }
        }
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        let up_to_pick = self.pool.partition_point(|&number| number <= pick);
        self.set ^= 1 << (self.set & first_numbers(up_to_pick)).ilog2();
        self.gap -= i64::from(pick);
    }
}

/// For a position that a law covers. Of a loss it values every pick. Of a win it values those that
/// win by law, and those that let the opponent end the game.
pub(super) fn by_law(position: &Position) -> Answer {
    let board = position.board();
    let is_lost = laws::is_lost(&board);
    let hands_over = |after: &Board| match board.end {
        EndRule::Reach => after.largest() >= after.gap,
        EndRule::Exact => after.numbers.binary_search(&(after.gap as u32)).is_ok(),
    };
    let value = |pick| match (!is_lost).then(|| board.after(pick)) {
        Some(after) if laws::is_lost(&after) => Some(Move::decided(pick, true)),
        Some(after) if !hands_over(&after) => None,
        _ => Some(Move::decided(pick, false)),
    };
    let moves: Vec<Move> = board.picks().filter_map(value).collect();
    let complete = moves.len() == board.picks().count();
    Answer { complete, ..Answer::new(position, Source::Law, moves) }
}

/// A position among [`Counts`] that hold plies.
pub(super) struct Counted<'a> {
    counts: &'a Counts,
    index: usize,
    /// Each different number with how many are left, ascending.
    left: Vec<(u32, usize)>,
    gap: i64,
    end: EndRule,
}

impl<'a> Counted<'a> {
    /// At the board that the counts were made for.
    pub fn new(counts: &'a Counts, board: &Board) -> Self {
        let left = board.numbers.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len()));
        Self { counts, index: 0, left: left.collect(), gap: board.gap, end: board.end }
    }
}

impl Follower for Counted<'_> {
    fn source(&self) -> Source {
        Source::Search
    }

    fn moves(&mut self, mut visit: impl FnMut(Move)) -> Result<(), SolveError> {
        for &(pick, left) in &self.left {
            if left > 0 && self.end.allows(pick, self.gap) {
                visit(Move::leaving(pick, self.counts.value(self.counts.after(self.index, pick))));
            }
        }
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        let at = self.left.partition_point(|&(number, _)| number < pick);
        self.left[at].1 -= 1;
        self.index = self.counts.after(self.index, pick);
        self.gap -= i64::from(pick);
    }
}

/// A way to solve one position afresh.
pub(super) enum Engine<'a> {
    Walk(&'a Solver),
    /// With its bounds.
    Search(Cost),
}

impl Engine<'_> {
    /// The value of the position after each legal pick, ascending.
    pub fn values(
        &self,
        board: &Board,
        measure: Measure,
        watch: Watch,
    ) -> Result<Vec<Value>, SolveError> {
        match *self {
            Self::Walk(solver) => {
                let probes = children(board);
                let job = job(board, measure, &probes);
                solver.values((&job, &solver.plan(&job)?), watch.report)
            }
            Self::Search(most) => {
                Search::new(board, measure)?.values(&Vec::from_iter(board.picks()), most, watch)
            }
        }
    }
}

/// What the walk takes for a board, and with plies, for the rest of its best line too.
pub(super) fn walk_cost(
    board: &Board,
    measure: Measure,
    solver: &Solver,
) -> Result<Cost, SolveError> {
    Solver::check_pool(&board.numbers, measure)?;
    let cost = solver.plan(&job(board, measure, &children(board)))?.cost();
    // Each pick of the line halves the work, or takes less off it where many numbers are alike.
    let kinds = board.merged().numbers.chunk_by(PartialEq::eq).count().max(1);
    let solves = if measure == Measure::Plies { 2 * board.numbers.len() / kinds } else { 1 };
    Ok(Cost { time: cost.time.saturating_mul(solves as u32), ..cost })
}

fn job<'a>(board: &'a Board, measure: Measure, probes: &'a [Probe]) -> Job<'a> {
    Job { pool: &board.numbers, end: board.end, measure, probes }
}

/// The position after each legal pick, for a board of at most 64 numbers.
fn children(board: &Board) -> Vec<Probe> {
    let (slack, all) = (board.slack(), first_numbers(board.numbers.len()));
    let index = |pick| board.numbers.partition_point(|&number| number < pick);
    board.picks().map(|pick| Probe { slack, set: all ^ 1 << index(pick) }).collect()
}

/// A game in which each position of the best line is a solve of its own.
pub(super) struct Solved<'a> {
    board: Board,
    engine: Engine<'a>,
    measure: Measure,
    watch: Watch<'a>,
    /// The share of the progress that is left, of which each solve of a line takes half.
    left: Duration,
    has_line: bool,
}

impl<'a> Solved<'a> {
    const WHOLE: Duration = Duration::from_secs(1);

    pub fn new(
        board: Board,
        engine: Engine<'a>,
        measure: Measure,
        form: Form,
        watch: Watch<'a>,
    ) -> Self {
        let has_line = measure == Measure::Plies && form == Form::Whole;
        Self { board, engine, measure, watch, left: Self::WHOLE, has_line }
    }
}

impl Follower for Solved<'_> {
    fn source(&self) -> Source {
        if let Engine::Walk(_) = self.engine { Source::Solver } else { Source::Search }
    }

    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError> {
        let (before, share) = (Self::WHOLE - self.left, self.left / (1 + u32::from(self.has_line)));
        let report = |own: Progress| (self.watch.report)(own.within(before, share, Self::WHOLE));
        let values = self.engine.values(
            &self.board,
            self.measure,
            Watch { report: &report, ..self.watch },
        )?;
        self.left -= share;
        let value = |(pick, value): (u32, Value)| match value {
            Value::Plies(plies) => Move::leaving(pick, plies.into()),
            Value::Outcome { .. } | Value::Grundy(_) => Move::decided(pick, !value.wins()),
        };
        self.board.picks().zip(values).map(value).for_each(visit);
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        self.board = self.board.after(pick).trimmed();
    }
}
