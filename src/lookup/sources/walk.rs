use crate::{
    game::{Board, Measure},
    limits::{Cost, SolveError},
    solver::{Job, Probe, Solver, first_numbers},
};

/// What the walk takes for a board, and with plies, for the rest of its best line too.
pub fn walk_cost(board: &Board, measure: Measure, solver: &Solver) -> Result<Cost, SolveError> {
    Solver::check_pool(&board.numbers, measure)?;
    let cost = solver.plan(&job(board, measure, &children(board)))?.cost();
    // Each pick of the line halves the work, or takes less off it where many numbers are alike.
    let kinds = board.merged().numbers.chunk_by(PartialEq::eq).count().max(1);
    let solves = if measure == Measure::Plies { 2 * board.numbers.len() / kinds } else { 1 };
    Ok(Cost { time: cost.time.saturating_mul(solves as u32), ..cost })
}

pub fn job<'a>(board: &'a Board, measure: Measure, probes: &'a [Probe]) -> Job<'a> {
    Job { pool: &board.numbers, end: board.end, measure, probes }
}

/// The position after each legal pick, for a board of at most 64 numbers.
pub fn children(board: &Board) -> Vec<Probe> {
    let (slack, all) = (board.slack(), first_numbers(board.numbers.len()));
    let index = |pick| board.numbers.partition_point(|&number| number < pick);
    board.picks().map(|pick| Probe { slack, set: all ^ 1 << index(pick) }).collect()
}
