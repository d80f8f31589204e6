use std::{slice, time::Duration};

use super::{Follower, together::Walked, walk::Children};
use crate::{
    game::{Board, Measure, Value},
    limits::{Cost, Progress, SolveError, Watch},
    lookup::{
        answer::{Move, Source},
        want::Form,
    },
    search::Search,
    solver::Solver,
};

/// A way to solve one position afresh.
pub struct Engine<'a> {
    pub solver: &'a Solver,
    /// The time and memory at which a search gives up. Without them, it walks.
    pub search: Option<Cost>,
    /// What a batch has solved already.
    pub walked: Option<&'a Walked>,
}

impl Engine<'_> {
    /// The value of the position after each legal pick, ascending.
    pub fn values(
        &self,
        board: &Board,
        measure: Measure,
        watch: Watch,
    ) -> Result<Vec<Value>, SolveError> {
        if let Some(values) = self.walked.and_then(|walked| walked.get(board, measure)) {
            return Ok(values);
        }
        if let Some(most) = self.search {
            let picks = Vec::from_iter(board.picks());
            return Search::new(board, measure)?.values(&picks, most, watch);
        }
        let children = Children::of(slice::from_ref(board), measure)?;
        Ok(children.values(self.solver, watch.report)?.concat())
    }
}

/// A game in which each position of the best line is a solve of its own.
pub struct Afresh<'a> {
    board: Board,
    engine: Engine<'a>,
    measure: Measure,
    watch: Watch<'a>,
    /// The share of the progress that is left, of which each solve of a line takes half.
    left: Duration,
    has_line: bool,
}

impl<'a> Afresh<'a> {
    const WHOLE: Duration = Duration::from_secs(1);

    pub fn new(
        board: Board,
        engine: Engine<'a>,
        measure: Measure,
        form: Form,
        watch: Watch<'a>,
    ) -> Self {
        let has_line = form.has_line(measure);
        Self { board, engine, measure, watch, left: Self::WHOLE, has_line }
    }
}

impl Follower for Afresh<'_> {
    fn source(&self) -> Source {
        if self.engine.search.is_some() { Source::Search } else { Source::Solver }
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
        self.board.picks().zip(values).map(|(pick, it)| Move::to(pick, it)).for_each(visit);
        Ok(())
    }

    fn play(&mut self, pick: u32) {
        self.board = self.board.after(pick).trimmed();
    }
}
