//! One walk for many boards of one slack, and then for the start of their best lines.

use std::{iter::zip, time::Duration};

use super::walk::{rough_walk_cost, walk, walk_cost};
use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Progress, SolveError, threads},
    lookup::{answer::Move, want::Form},
    solvers::walk::Solver,
};

/// Each number of a board adds a probe and a value, which are held in the walk and outside it.
const PICK_BYTES: u64 = 64;
const BOARD_BYTES: u64 = 200;
const PICK_TIME: Duration = Duration::from_nanos(40);

/// What solving has found for one board.
#[derive(Default)]
pub struct Solved {
    /// The value of the position after each legal pick, ascending.
    pub values: Vec<Value>,
    /// The first picks of its best line.
    pub line: Vec<u32>,
}

/// The memory that a board with this many numbers adds to a shared walk.
pub fn bytes_to_share(numbers: usize) -> u64 {
    BOARD_BYTES + PICK_BYTES * numbers as u64
}

/// What [`walk_together`] takes for `count` boards, whose numbers make up `whole`.
pub fn cost_together(
    (whole, count): (&Board, usize),
    (measure, form): (Measure, Form),
    solver: &Solver,
) -> Result<Cost, SolveError> {
    let held = count as u64 * bytes_to_share(whole.numbers.len());
    let Cost { time, bytes } = walk_cost(whole, measure, &solver.reserving(held))?;
    let time = time.saturating_add(PICK_TIME * (count * whole.numbers.len()) as u32);
    let walks = most_walks(count, (measure, form)).div_ceil(2);
    Ok(Cost { time: time.saturating_mul(walks), bytes: bytes + held })
}

/// Walks boards of one end rule and one slack. Where their best lines are wanted, those then
/// advance in step, with one more walk for each pick, until each is quicker alone.
pub fn walk_together(
    mut boards: Vec<Board>,
    (measure, form): (Measure, Form),
    solver: &Solver,
    report: &dyn Fn(Progress),
) -> Result<Vec<Solved>, SolveError> {
    let (walks, slack) = (most_walks(boards.len(), (measure, form)), boards[0].slack());
    let mut solved = Vec::from_iter(boards.iter().map(|_| Solved::default()));
    let mut owners = Vec::from_iter(0..boards.len());
    for pick_count in 0..walks {
        let report = |progress: Progress| report(progress.part(pick_count, walks));
        let values = walk(&boards, measure, solver, &report)?;
        let mut going_on = Vec::new();
        for ((board, owner), values) in zip(zip(boards, owners), values) {
            if let Some(pick) = form.has_line(measure).then(|| best_pick(&board, &values)).flatten()
            {
                solved[owner].line.push(pick);
                going_on.push((board.after(pick).trimmed(), owner));
            }
            if pick_count == 0 {
                solved[owner].values = values;
            }
        }
        going_on.retain(|(board, _)| board.slack() == slack && board.picks().next().is_some());
        (boards, owners) = going_on.into_iter().unzip();
        if !is_quicker_together(&boards, measure, solver) {
            break;
        }
    }
    Ok(solved)
}

/// The first of a board's moves, from the values that they leave.
pub fn best_pick(board: &Board, values: &[Value]) -> Option<u32> {
    let ranks = zip(board.picks(), values).map(|(pick, &value)| Move::to(pick, value).rank());
    ranks.min().map(|(_, pick)| pick)
}

/// Each pick of a line halves what a board takes alone. So after this many shared walks, all of
/// them together take less than one.
fn most_walks(count: usize, (measure, form): (Measure, Form)) -> u32 {
    if form.has_line(measure) { 1 + count.ilog2() } else { 1 }
}

fn is_quicker_together(boards: &[Board], measure: Measure, solver: &Solver) -> bool {
    let [first, _, ..] = boards else { return false };
    let whole = boards.iter().fold(first.clone(), Board::united_with);
    let together = cost_together((&whole, boards.len()), (measure, Form::Columns), solver);
    let alone = boards.iter().filter_map(|board| rough_walk_cost(board, measure).ok());
    let alone = alone.fold(Cost::default(), Cost::then).time / threads() as u32;
    together.is_ok_and(|together| together.time < alone)
}
