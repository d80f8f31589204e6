//! What can be worked out about a position.

/// What to work out about each position.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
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
    /// The value that [`Value::number`] gives this number for.
    pub(crate) fn value(self, number: u8) -> Value {
        match self {
            Self::Outcome => Value::Outcome { wins: number != 0 },
            Self::Plies => Value::Plies(number),
            Self::Grundy => Value::Grundy(number),
        }
    }

    /// A position's value, from those of the positions after its picks.
    pub(crate) fn value_before(self, children: &[Value]) -> Value {
        let numbers = || children.iter().map(|child| child.number());
        self.value(match self {
            Self::Outcome => children.iter().any(|child| !child.wins()).into(),
            Self::Plies => {
                let quickest_win = numbers().filter(|plies| plies % 2 == 0).min();
                quickest_win.or(numbers().max()).map_or(0, |plies| plies.wrapping_add(1))
            }
            Self::Grundy => (0..u8::MAX).take_while(|&it| numbers().any(|n| n == it)).count() as u8,
        })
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

    /// The value as a number. In every measure, that of a finished game is 0.
    pub fn number(self) -> u8 {
        match self {
            Self::Outcome { wins } => wins.into(),
            Self::Plies(number) | Self::Grundy(number) => number,
        }
    }
}
