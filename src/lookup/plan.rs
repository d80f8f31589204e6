use std::time::Duration;

use super::{stored::Stored, want::Want};
use crate::{game::Position, laws::Ruling, limits::Cost};

/// How an oracle will answer one question, chosen before any work is done.
#[derive(Debug, Clone)]
pub struct Plan {
    pub(super) position: Position,
    pub(super) want: Want,
    /// Tried in order, until one answers. Only a search may give up.
    pub(super) steps: Vec<Step>,
    /// `None` where the Grundy value is not wanted, or is not defined.
    pub(super) grundy: Option<Step>,
}

#[derive(Debug, Clone)]
pub(super) struct Step {
    pub way: Way,
    pub cost: Cost,
}

#[derive(Debug, Clone)]
pub(super) enum Way {
    Stored(Stored),
    Rules,
    Kept,
    /// A table of every subset of the numbers left, made for this question alone.
    Tabulate,
    Law(Ruling),
    Counts,
    Search {
        with_plies: bool,
    },
    Walk {
        with_plies: bool,
        work: u64,
    },
}

impl Plan {
    /// The position that it answers.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What following it takes, if every search runs to its bound.
    pub fn cost(&self) -> Cost {
        let steps = self.steps.iter().chain(&self.grundy);
        steps.map(|step| step.cost).fold(Cost::default(), Cost::then)
    }

    /// Whether most of its time is the bound of a search, which may end long before that.
    pub fn may_end_early(&self) -> bool {
        let searches = self.steps.iter().filter(|step| matches!(step.way, Way::Search { .. }));
        searches.map(|step| step.cost.time).sum::<Duration>() > self.cost().time / 8
    }

    /// Whether it ends in a source that cannot give up.
    pub fn is_certain(&self) -> bool {
        !matches!(self.last(), Way::Search { .. })
    }

    /// Whether it is sure to give the value of every pick.
    pub fn is_complete(&self) -> bool {
        self.is_certain() && !matches!(self.last(), Way::Law(Ruling { winning_pick: Some(_), .. }))
    }

    /// A plan for each of its sources alone. The first that does not give up has the answer.
    pub fn stages(&self) -> impl Iterator<Item = Self> {
        self.steps.iter().map(|step| Self { steps: vec![step.clone()], ..self.clone() })
    }

    /// Its only source, if it has no other work to do.
    pub(super) fn only(&self) -> Option<&Way> {
        (self.steps.len() == 1 && self.grundy.is_none()).then(|| self.last())
    }

    fn last(&self) -> &Way {
        &self.steps[self.steps.len() - 1].way
    }
}
