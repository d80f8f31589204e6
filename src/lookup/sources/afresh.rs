use std::time::Duration;

use super::{
    Follower,
    walk::{children, job},
};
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
pub enum Engine<'a> {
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

/// A game in which each position of the best line is a solve of its own.
pub struct Solved<'a> {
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
