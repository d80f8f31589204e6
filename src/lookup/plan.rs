use std::time::Duration;

use super::{answer::Answer, want::Form};
use crate::{game::Measure, limits::Cost};

/// How one question will be answered, chosen before any work is done.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The attempts, of which there is at least one. Each is made only if all those before it have
    /// failed.
    pub(super) steps: Vec<Step>,
}

/// One attempt at a whole answer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub(super) way: Way,
    /// The way to the Grundy value, if that is wanted.
    pub(super) grundy: Option<Way>,
    pub(super) form: Form,
    /// What the step is expected to take. It is zero for a few reads from memory.
    pub cost: Cost,
}

/// A source of values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Rules,
    BuiltIn,
    Book,
    /// A table of every subset of a small pool, which the oracle may have kept.
    Subsets,
    GivenTable,
    Law,
    Counts,
    /// A search, which gives up after about as much work as fits in `patience`.
    Search {
        measure: Measure,
        patience: Duration,
    },
    Walk(Measure),
}

impl Way {
    pub(super) fn is_search(self) -> bool {
        matches!(self, Self::Search { .. })
    }
}

impl Plan {
    /// What it is expected to take: the later steps are seldom needed.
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

    /// Whether one of its steps reads the book.
    pub fn may_read_the_book(&self) -> bool {
        self.steps.iter().any(|step| step.way == Way::Book)
    }

    /// Has `run` take each step in turn, until one gives an answer. It goes on to the next step only
    /// after an error that `is_too_costly`, and returns any other.
    pub(crate) async fn follow<E, F: Future<Output = Result<Answer, E>>>(
        &self,
        mut run: impl FnMut(Step) -> F,
        is_too_costly: fn(&E) -> bool,
    ) -> Result<Answer, E> {
        let (&last, others) = self.steps.split_last().expect("a plan has a step");
        for &step in others {
            match run(step).await {
                Err(error) if is_too_costly(&error) => {}
                result => return result,
            }
        }
        run(last).await
    }

    /// The plan's only source, if that takes at most a millisecond and gives the value of every
    /// pick.
    pub(super) fn quick_way(&self) -> Option<Way> {
        match self.steps[..] {
            [step @ Step { way, grundy: None, .. }] => {
                (way == Way::Subsets || step.is_free()).then_some(way)
            }
            _ => None,
        }
    }

    /// The measures that it sets out to find by a walk or a search.
    pub(super) fn solved_measures(&self) -> Vec<Measure> {
        let Step { way, grundy, .. } = self.steps[0];
        let measure = |way| match way {
            Way::Walk(measure) | Way::Search { measure, .. } => Some(measure),
            _ => None,
        };
        [way].into_iter().chain(grundy).filter_map(measure).collect()
    }
}

impl Step {
    pub(super) fn new(way: Way, form: Form, cost: Cost) -> Self {
        Self { way, grundy: None, form, cost }
    }

    /// Whether it takes only a few reads from memory.
    pub(crate) fn is_free(&self) -> bool {
        self.cost == Cost::default()
    }
}
