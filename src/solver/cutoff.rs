//! Where the walk stops: the positions that are out of play, whose value is known without solving.

use super::{
    measure::{Measure, Value},
    sets::Size,
};
use crate::game::EndRule;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cutoff {
    /// The target is reached, so the player to move has lost.
    GameOver,
    /// The largest number reaches the target, so the player to move wins in one pick.
    InstantWin,
    /// The total is past the target, so the pick that led here was no move at all.
    Overshoot,
}

impl Cutoff {
    pub fn new(end: EndRule, measure: Measure) -> Self {
        match (end, measure) {
            (EndRule::Exact, Measure::Outcome | Measure::Plies | Measure::Grundy) => {
                Self::Overshoot
            }
            // Instant wins differ in their Grundy values.
            (EndRule::Reach, Measure::Grundy) => Self::GameOver,
            (EndRule::Reach, Measure::Outcome | Measure::Plies) => Self::InstantWin,
        }
    }

    /// What a set counts for towards staying in play. It never grows as numbers are taken.
    #[inline(always)]
    pub fn weight(self, Size { sum, largest }: Size) -> u32 {
        match self {
            Self::InstantWin => sum - largest,
            Self::GameOver | Self::Overshoot => sum,
        }
    }

    /// The least weight that is in play.
    pub fn least_weight(self, slack: u32) -> u32 {
        match self {
            Self::GameOver | Self::InstantWin => slack + 1,
            Self::Overshoot => slack,
        }
    }

    /// The value of a position that is out of play: 0 if it is over, else a win in one pick.
    pub fn known_value(self, measure: Measure, size: Size, slack: u32) -> Option<Value> {
        let is_out = self.weight(size) < self.least_weight(slack);
        is_out.then(|| measure.value((size.sum > slack).into()))
    }
}
