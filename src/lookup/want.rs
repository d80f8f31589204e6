use crate::game::Measure;

/// How much to find out about a position.
///
/// A [`Measure`] converts to the want of `--measures`. Where a law proves a win, and valuing every
/// pick would pass the limits, any want without plies is answered by that law: the answer then lists
/// only some picks, and its `complete` is false.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Want {
    /// Who wins, and by at least one pick. Nothing is spent on more.
    Winner,
    /// Every pick's outcome, with the plies where they take about a second. Every front gives this
    /// unless it is told otherwise.
    #[default]
    Usual,
    /// Every pick's outcome, with the plies wherever the limits allow.
    Thorough,
    /// Every pick's outcome, and no more than these measures. One that cannot be had is refused.
    Measures {
        /// The length of the game after every pick.
        plies: bool,
        /// The position's Sprague-Grundy value.
        grundy: bool,
    },
}

impl Want {
    /// All of some measures, or the usual answer if there are none.
    pub fn of(measures: &[Measure]) -> Self {
        let [plies, grundy] = [Measure::Plies, Measure::Grundy].map(|it| measures.contains(&it));
        if measures.is_empty() { Self::Usual } else { Self::Measures { plies, grundy } }
    }

    pub(crate) fn needs_plies(self) -> bool {
        matches!(self, Self::Measures { plies: true, .. })
    }

    pub(crate) fn needs_grundy(self) -> bool {
        matches!(self, Self::Measures { grundy: true, .. })
    }
}

impl From<Measure> for Want {
    fn from(measure: Measure) -> Self {
        Self::of(&[measure])
    }
}

/// How much of an answer will be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Every field.
    Whole,
    /// Only the columns of a table. The moves, the best line and the law are left out.
    Columns,
}

impl Form {
    /// Whether solving for `measure` goes on along the best line.
    pub(super) fn has_line(self, measure: Measure) -> bool {
        measure == Measure::Plies && self == Self::Whole
    }
}
