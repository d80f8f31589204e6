//! The walk as a source. It values every pick of one board, or of many boards that share a slack.

use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Progress, SolveError},
    solver::{Job, Probe, Solver, first_numbers},
};

/// The positions after every pick of some boards, as probes of the smallest pool that holds them.
pub struct Children<'a> {
    boards: &'a [Board],
    measure: Measure,
    pool: Vec<u32>,
    probes: Vec<Probe>,
}

impl<'a> Children<'a> {
    /// Lists the children of one or more boards, which must have the same end rule and the same
    /// slack.
    pub fn of(boards: &'a [Board], measure: Measure) -> Result<Self, SolveError> {
        let mut pool = Vec::new();
        for copies in boards.iter().flat_map(|board| board.numbers.chunk_by(PartialEq::eq)) {
            let first = pool.partition_point(|&number| number < copies[0]);
            let held = pool[first..].partition_point(|&number| number == copies[0]);
            pool.splice(first..first, copies.iter().copied().skip(held));
        }
        Solver::check_pool(&pool, measure)?;
        let first_copy = |number| pool.partition_point(|&other| other < number);
        let mut probes = Vec::with_capacity(boards.iter().map(|it| it.picks().count()).sum());
        for board in boards {
            let as_set = |copies: &[u32]| first_numbers(copies.len()) << first_copy(copies[0]);
            let set: u64 = board.numbers.chunk_by(PartialEq::eq).map(as_set).sum();
            let slack = board.slack();
            probes.extend(board.picks().map(|it| Probe { slack, set: set ^ 1 << first_copy(it) }));
        }
        Ok(Self { boards, measure, pool, probes })
    }

    /// What it takes to value them, and with plies, to follow the best lines to their ends.
    pub fn cost(&self, solver: &Solver) -> Result<Cost, SolveError> {
        let cost = solver.plan(&self.job())?.cost();
        // Each pick of a line halves the work, or takes less off it where many numbers are alike.
        let board = &self.boards[0];
        let kinds = board.merged().numbers.chunk_by(PartialEq::eq).count().max(1);
        let solves =
            if self.measure == Measure::Plies { 2 * board.numbers.len() / kinds } else { 1 };
        Ok(Cost { time: cost.time.saturating_mul(solves as u32), ..cost })
    }

    /// For each board, the value of the position after each legal pick, ascending.
    pub fn values(
        &self,
        solver: &Solver,
        report: &dyn Fn(Progress),
    ) -> Result<Vec<Vec<Value>>, SolveError> {
        let job = self.job();
        let mut values = solver.values((&job, &solver.plan(&job)?), report)?.into_iter();
        let of_board = |board: &Board| values.by_ref().take(board.picks().count()).collect();
        Ok(self.boards.iter().map(of_board).collect())
    }

    fn job(&self) -> Job<'_> {
        let end = self.boards[0].end;
        Job { pool: &self.pool, end, measure: self.measure, probes: &self.probes }
    }
}

/// What the walk takes for these boards together.
pub fn walk_cost(boards: &[Board], measure: Measure, solver: &Solver) -> Result<Cost, SolveError> {
    Children::of(boards, measure)?.cost(solver)
}
