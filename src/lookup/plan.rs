use std::time::Duration;

use super::{answer::Source, want::Form};
use crate::{game::Measure, limits::Cost};

/// How one question will be answered, chosen before any work is done.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The attempts, of which there is at least one. Each is made only if all those before it have
    /// given up.
    pub(super) steps: Vec<Step>,
    pub(super) form: Form,
}

/// One attempt at a whole answer.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub way: Way,
    /// The way to the Grundy value, if that is wanted.
    pub grundy: Option<Way>,
    /// What the step is expected to take. It is zero for a few reads from memory.
    pub cost: Cost,
    /// A search gives up after as many steps as one core takes in this time.
    pub patience: Duration,
}

/// A source of values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Rules,
    BuiltIn,
    Book,
    /// A table of every subset of a small pool, which the oracle may have kept.
    Subsets,
    GivenTable,
    Law,
    Counts,
    Search(Measure),
    /// A search whose giving up changes the answer. It has one thread, so that it gives up at the
    /// same step in every run.
    OptionalSearch(Measure),
    Walk(Measure),
}

impl Way {
    pub fn is_search(self) -> bool {
        matches!(self, Self::Search(_) | Self::OptionalSearch(_))
    }
}

impl Plan {
    /// The expected cost, which is that of the first step. The later ones are seldom needed.
    pub fn cost(&self) -> Cost {
        self.steps[0].cost
    }

    /// How long it takes, unless it starts with a search, which may take far longer than expected.
    pub fn sure_time(&self) -> Option<Duration> {
        let Step { way, grundy, cost, .. } = self.steps[0];
        (!way.is_search() && !grundy.is_some_and(Way::is_search)).then_some(cost.time)
    }

    /// Whether a law gives the answer, which may then list only some of the winning picks.
    pub fn rests_on_a_law(&self) -> bool {
        self.steps[0].way == Way::Law
    }

    /// Whether its answer may lack some picks, as that of a win by law does.
    pub(super) fn may_lack_picks(&self) -> bool {
        self.steps.iter().any(|step| step.way == Way::Law && !step.is_free())
    }

    /// Whether it takes only a few reads from memory.
    pub(crate) fn is_free(&self) -> bool {
        self.steps[0].is_free()
    }

    /// The stored values that it falls back on, in words.
    pub fn stored_source(&self) -> Option<&'static str> {
        self.steps.iter().find_map(|step| match step.way {
            Way::BuiltIn => Some("the built-in table"),
            Way::Book => Some("the built-in book"),
            Way::GivenTable => Some("the table that you gave"),
            _ => None,
        })
    }

    /// The plan's only source, if that takes a millisecond at most and gains nothing from a group.
    pub(super) fn way_to_read(&self) -> Option<Way> {
        match self.steps[..] {
            [Step { way: Way::Subsets, grundy: None, .. }] => Some(Way::Subsets),
            [Step { way, grundy: None, .. }] if self.is_free() && way != Way::Book => Some(way),
            _ => None,
        }
    }

    /// The source that a solved answer names. A walk may stand in for a search, when that gives up
    /// or a batch shares one, and the answer must not show which it was.
    pub(super) fn source_of(&self, measure: Measure) -> Source {
        let is_searched = |step: &Step| {
            step.way == Way::Search(measure) || step.way == Way::OptionalSearch(measure)
        };
        if self.steps.iter().any(is_searched) { Source::Search } else { Source::Solver }
    }
}

impl Step {
    pub fn new(way: Way, cost: Cost) -> Self {
        Self { way, grundy: None, cost, patience: Duration::MAX }
    }

    pub fn is_free(&self) -> bool {
        self.cost == Cost::default()
    }

    pub fn free(way: Way) -> Self {
        Self::new(way, Cost::default())
    }
}
