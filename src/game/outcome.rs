use std::fmt;

/// How a game ends under perfect play, for the player to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The other player can force a win.
    Loss,
    /// The whole pool adds up to less than the target, so nobody wins.
    Draw,
}

impl Outcome {
    pub(crate) fn decided(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// The outcome with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Win, Self::Loss, Self::Draw]
            .into_iter()
            .find(|it| name.eq_ignore_ascii_case(it.name()))
    }

    /// `win`, `loss` or `draw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of the two players.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "full", derive(utoipa::ToSchema))]
pub enum Player {
    /// Makes the first pick.
    First,
    /// Makes the second pick.
    Second,
}

impl Player {
    /// The opponent.
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Second => "second",
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
