//! What can be worked out about a position.

/// What to work out about each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(clap::ValueEnum, utoipa::ToSchema))]
pub enum Measure {
    /// Who wins
    Outcome,
    /// How many picks the game lasts
    Plies,
    /// The Sprague-Grundy value
    Grundy,
}

impl Measure {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Plies => "plies",
            Self::Grundy => "grundy",
        }
    }

    /// The value that [`Value::number`] gives this number for.
    pub(crate) fn value(self, number: u8) -> Value {
        match self {
            Self::Outcome => Value::Outcome { wins: number != 0 },
            Self::Plies => Value::Plies(number),
            Self::Grundy => Value::Grundy(number),
        }
    }
}

impl std::fmt::Display for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// What a position is worth to the player to move, in one measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    Outcome { wins: bool },
    Plies(u8),
    Grundy(u8),
}

impl Value {
    pub fn wins(self) -> bool {
        match self {
            Self::Outcome { wins } => wins,
            // The winner makes the last pick.
            Self::Plies(plies) => plies % 2 == 1,
            Self::Grundy(grundy) => grundy != 0,
        }
    }

    /// In every measure, a finished game is 0.
    pub fn number(self) -> u8 {
        match self {
            Self::Outcome { wins } => wins.into(),
            Self::Plies(number) | Self::Grundy(number) => number,
        }
    }
}
