//! The ways to value a position's moves, each behind one face.

use std::cell::Cell;

use super::answer::{Evaluation, Move, Source};
use crate::{
    game::{Board, EndRule, Measure, Outcome, Position, Value},
    laws::{self, Ruling},
    limits::{Cost, Progress, SolveError, Watch},
    search::{Counts, Search},
    solver::{Job, Probe, Solver, Subsets, first_numbers, members},
};

/// A source that can follow a game to its end.
pub(super) trait Follower {
    const SOURCE: Source;

    /// Gives each legal move, ascending.
    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError>;

    fn play(&mut self, pick: u32);

    /// The moves, and if asked the rest of the game when both always take their best one.
    fn evaluate(mut self, with_line: bool) -> Result<Evaluation, SolveError>
    where
        Self: Sized,
    {
        let mut moves = Vec::with_capacity(Tabulated::MAX_NUMBERS);
        self.moves(|step| moves.push(step))?;
        let mut best = moves.iter().map(Move::rank).min().filter(|_| with_line);
        let mut line = Vec::with_capacity(if with_line { Tabulated::MAX_NUMBERS } else { 0 });
        while let Some((_, pick)) = best.take() {
            line.push(pick);
            self.play(pick);
            self.moves(|step| best = Some(best.map_or(step.rank(), |best| best.min(step.rank()))))?;
        }
        Ok(Evaluation { line: with_line.then_some(line), ..Evaluation::new(Self::SOURCE, moves) })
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

    pub fn evaluate(position: &Position, with_line: bool) -> Evaluation {
        let board = position.board();
        let is_draw = position.game().slack() < 0;
        // In a draw every number gets picked, and all picks are equally good.
        let all = (is_draw && with_line).then(|| board.numbers.clone());
        let evaluation = Self { board, is_draw }.evaluate(with_line && !is_draw);
        let evaluation = evaluation.expect("the rules need no solving");
        Evaluation { line: all.or(evaluation.line), ..evaluation }
    }
}

impl Follower for ByRules {
    const SOURCE: Source = Source::Rules;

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
    const SOURCE: Source = Source::Table;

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

/// Every pick of a loss; of a win, those that win by law and those that hand over the win.
pub(super) fn by_law(board: &Board, ruling: Ruling) -> Evaluation {
    let value = |pick| {
        let hands_over = |after: &Board| match board.end {
            EndRule::Reach => after.largest() >= after.gap,
            EndRule::Exact => after.numbers.binary_search(&(after.gap as u32)).is_ok(),
        };
        match ruling.winning_pick.map(|_| board.after(pick)) {
            Some(after) if laws::is_lost(&after) => Some(Move::decided(pick, true)),
            Some(after) if !hands_over(&after) => None,
            _ => Some(Move::decided(pick, false)),
        }
    };
    let moves: Vec<Move> = board.picks().filter_map(value).collect();
    Evaluation {
        complete: moves.len() == board.picks().count(),
        ..Evaluation::new(Source::Law, moves)
    }
}

pub(super) struct Searched<'a> {
    pub board: Board,
    pub measure: Measure,
    pub most: Cost,
    pub watch: Watch<'a>,
}

impl Follower for Searched<'_> {
    const SOURCE: Source = Source::Search;

    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError> {
        let search = Search::new(&self.board, self.measure).expect("the plan has sized it");
        let picks = Vec::from_iter(self.board.picks());
        let values = search.values(&picks, self.most, self.watch)?;
        picks.into_iter().zip(values).map(move_to).for_each(visit);
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        self.board.play(pick);
    }
}

fn move_to((pick, value): (u32, Value)) -> Move {
    match value {
        Value::Plies(plies) => Move::leaving(pick, plies.into()),
        Value::Outcome { .. } | Value::Grundy(_) => Move::decided(pick, !value.wins()),
    }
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
    const SOURCE: Source = Source::Search;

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

/// Each pick of a line is a solve of its own, smaller than the one before.
pub(super) struct Walked<'a> {
    pub board: Board,
    pub solver: &'a Solver,
    pub measure: Measure,
    pub report: &'a dyn Fn(Progress),
    /// The total is an estimate.
    pub progress: Cell<Progress>,
}

/// The position after each legal pick, for a board of at most 64 numbers.
pub(super) fn children(board: &Board) -> Vec<Probe> {
    let (slack, all) = (board.slack(), first_numbers(board.numbers.len()));
    let index = |pick| board.numbers.partition_point(|&number| number < pick);
    board.picks().map(|pick| Probe { slack, set: all ^ 1 << index(pick) }).collect()
}

/// The board's own position, for at most 64 numbers.
pub(super) fn whole(board: &Board) -> Vec<Probe> {
    vec![Probe { slack: board.slack(), set: first_numbers(board.numbers.len()) }]
}

pub(super) fn grundy_by_walk(
    board: &Board,
    solver: &Solver,
    report: &dyn Fn(Progress),
) -> Result<u32, SolveError> {
    let job = Job {
        pool: &board.numbers,
        end: board.end,
        measure: Measure::Grundy,
        probes: &whole(board),
    };
    Ok(solver.values((&job, &solver.plan(&job)?), report)?[0].number().into())
}

impl Follower for Walked<'_> {
    const SOURCE: Source = Source::Solver;

    fn moves(&mut self, visit: impl FnMut(Move)) -> Result<(), SolveError> {
        let (board, probes) = (&self.board, children(&self.board));
        let job =
            Job { pool: &board.numbers, end: board.end, measure: self.measure, probes: &probes };
        let Progress { done: before, total } = self.progress.get();
        let values = self.solver.values((&job, &self.solver.plan(&job)?), &|progress| {
            self.progress.set(Progress { done: total.min(before + progress.done), total });
            (self.report)(self.progress.get());
        })?;
        board.picks().zip(values).map(move_to).for_each(visit);
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        self.board = self.board.after(pick).trimmed();
    }
}
