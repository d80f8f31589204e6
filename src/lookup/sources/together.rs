//! One walk for many boards, made before their questions are answered one by one.

use std::{iter::zip, slice, time::Duration};

use rustc_hash::FxHashMap;

use super::walk::{Children, walk_cost};
use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Progress, SolveError},
    lookup::{answer::Move, want::Form},
    solver::Solver,
};

/// For each board that has been walked, the value of the position after each legal pick.
#[derive(Default)]
pub struct Walked(FxHashMap<(Board, Measure), Vec<Value>>);

impl Walked {
    pub fn get(&self, board: &Board, measure: Measure) -> Option<Vec<Value>> {
        self.0.get(&(board.clone(), measure)).cloned()
    }

    /// What [`Walked::add`] takes.
    pub fn cost(
        boards: &[Board],
        (measure, form): (Measure, Form),
        solver: &Solver,
    ) -> Result<Cost, SolveError> {
        let walks = walk_count(boards, (measure, form));
        let held = held_bytes(boards, walks);
        let Cost { time, bytes } = walk_cost(boards, measure, &solver.reserving(held))?;
        Ok(Cost { time: time.saturating_mul(walks.div_ceil(2)), bytes: bytes + held })
    }

    /// Walks boards of one end rule and one slack. Where their best lines are wanted, those then
    /// advance in step, with one more walk for each pick, until each is quicker alone.
    pub fn add(
        &mut self,
        mut boards: Vec<Board>,
        (measure, form): (Measure, Form),
        solver: &Solver,
        report: &dyn Fn(Progress),
    ) -> Result<(), SolveError> {
        let (walks, slack) = (walk_count(&boards, (measure, form)), boards[0].slack());
        let solver = &solver.reserving(held_bytes(&boards, walks));
        for walk in 0..walks {
            let [before, own, all] = [walk, 1, walks].map(|it| Duration::from_secs(it.into()));
            let report = |progress: Progress| report(progress.within(before, own, all));
            let values = Children::of(&boards, measure)?.values(solver, &report)?;
            let mut next = Vec::new();
            for (board, values) in zip(boards, values) {
                let best = zip(board.picks(), &values).map(|(pick, &it)| Move::to(pick, it).rank());
                next.extend(best.min().map(|(_, pick)| board.after(pick).trimmed()));
                self.0.insert((board, measure), values);
            }
            boards = next;
            boards.retain(|board| board.slack() == slack && board.picks().next().is_some());
            if walk + 1 == walks || !is_quicker_together(&boards, measure, solver) {
                break;
            }
        }
        Ok(())
    }
}

/// How many shared walks the boards may take. Each pick of a line halves what a board takes alone,
/// so after this many, all of them together take less than one walk.
fn walk_count(boards: &[Board], (measure, form): (Measure, Form)) -> u32 {
    if form.has_line(measure) { 1 + boards.len().ilog2() } else { 1 }
}

/// The memory beside the walk's own. A board and its values take 8 bytes for each number and 200
/// besides, and a probe takes 16.
fn held_bytes(boards: &[Board], walks: u32) -> u64 {
    let numbers: u64 = boards.iter().map(|board| board.numbers.len() as u64).sum();
    (u64::from(walks) + 1) * (8 * numbers + 200 * boards.len() as u64) + 16 * numbers
}

fn is_quicker_together(boards: &[Board], measure: Measure, solver: &Solver) -> bool {
    let time = |boards| walk_cost(boards, measure, solver).map_or(Duration::MAX, |it| it.time);
    let alone = boards.iter().map(slice::from_ref).map(time);
    boards.len() > 1 && time(boards) < alone.fold(Duration::ZERO, Duration::saturating_add)
}
