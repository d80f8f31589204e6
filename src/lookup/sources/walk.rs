//! The walk as a source. It values every pick of one board, or of many boards that share a slack.

use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Progress, SolveError},
    solvers::walk::{Job, Probe, Solver, first_numbers},
};

/// For each of some boards of one end rule and one slack, the value of the position after each
/// legal pick, ascending.
pub fn walk(
    boards: &[Board],
    measure: Measure,
    solver: &Solver,
    report: &dyn Fn(Progress),
) -> Result<Vec<Vec<Value>>, SolveError> {
    let whole = boards.iter().fold(boards[0].clone(), Board::united_with);
    Solver::check_pool(&whole.numbers, measure)?;
    let mut probes = Vec::with_capacity(boards.iter().map(|board| board.numbers.len()).sum());
    boards.iter().for_each(|board| probes.extend(children(board, &whole.numbers)));
    let job = Job { pool: &whole.numbers, end: whole.end, measure, probes: &probes };
    let mut values = solver.values((&job, &solver.plan(&job)?), report)?.into_iter();
    Ok(boards.iter().map(|board| values.by_ref().take(board.picks().count()).collect()).collect())
}

/// The positions after each pick, as probes of a pool that holds the board's numbers.
fn children(board: &Board, pool: &[u32]) -> impl Iterator<Item = Probe> {
    let mut first_copies = Vec::with_capacity(board.numbers.len());
    let (mut set, mut at, slack) = (0, 0, board.slack());
    for copies in board.numbers.chunk_by(PartialEq::eq) {
        at += pool[at..].iter().take_while(|&&number| number < copies[0]).count();
        set |= first_numbers(copies.len()) << at;
        first_copies.extend(board.end.allows(copies[0], board.gap).then_some(at));
    }
    first_copies.into_iter().map(move |at| Probe { slack, set: set ^ 1 << at })
}

/// The cost of walking a board on this machine. With plies, it includes the best line.
pub fn walk_cost(board: &Board, measure: Measure, solver: &Solver) -> Result<Cost, SolveError> {
    Solver::check_pool(&board.numbers, measure)?;
    let probes = Vec::from_iter(children(board, &board.numbers));
    let job = Job { pool: &board.numbers, end: board.end, measure, probes: &probes };
    solver.plan(&job).map(|plan| with_line(plan.cost(), board, measure))
}

/// The rough cost of walking a board on one core, which is the same on every machine.
pub fn rough_walk_cost(board: &Board, measure: Measure) -> Result<Cost, SolveError> {
    Solver::rough_cost(board, measure).map(|cost| with_line(cost, board, measure))
}

/// Each pick of a line halves the work, or takes less off it where many numbers are alike.
fn with_line(cost: Cost, board: &Board, measure: Measure) -> Cost {
    let kinds = || board.merged().numbers.chunk_by(PartialEq::eq).count().max(1);
    let solves = if measure == Measure::Plies { 2 * board.numbers.len() / kinds() } else { 1 };
    Cost { time: cost.time.saturating_mul(solves as u32), ..cost }
}
