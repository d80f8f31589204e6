use crate::game::Measure;

/// What a question asks for. The default is every pick's outcome, with plies where they are cheap.
///
/// A [`Measure`] converts to the question of `--measures`, which has one answer whatever the limits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Want {
    /// What the answer must have.
    pub detail: Detail,
    /// How much to spend on more than that.
    pub extras: Extras,
    /// Whether the answer must have the position's Grundy value too.
    pub grundy: bool,
}

/// How much an answer tells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Detail {
    /// Who wins, and by some pick.
    Winner,
    /// The outcome of every pick, unless only a law can answer.
    #[default]
    Outcomes,
    /// The length of the game after every pick.
    Plies,
}

/// How much to spend on detail that is not needed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Extras {
    /// Nothing, not even for the best line.
    None,
    /// Up to a millisecond, which gives the plies wherever at most 20 numbers are left.
    Free,
    /// Up to a second and 64 MiB.
    #[default]
    Cheap,
    /// Whatever the limits allow.
    All,
}

impl Want {
    /// A question that needs no Grundy value.
    pub const fn new(detail: Detail, extras: Extras) -> Self {
        Self { detail, extras, grundy: false }
    }

    /// All of some measures.
    pub fn of(measures: &[Measure]) -> Self {
        let has = |measure| measures.contains(&measure);
        let detail = if has(Measure::Plies) { Detail::Plies } else { Detail::Outcomes };
        Self { detail, extras: Extras::Free, grundy: has(Measure::Grundy) }
    }

    /// The same question, with other extras.
    #[must_use]
    pub fn with(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }
}

impl From<Measure> for Want {
    fn from(measure: Measure) -> Self {
        Self::of(&[measure])
    }
}
