//! What the name of a column, a key or a parameter means. Files, requests and data frames agree.

use strum::EnumCount;

use super::plain_name;

/// What a column, a key or a parameter holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "`docs/case-files.md` describes them")]
pub enum Field {
    M,
    T,
    /// Stands in for T, but beside a T it must be the sum of the picks.
    Total,
    Expected,
    /// Stands in for the expected value, but beside one it is what some program gave.
    Result,
    Outcome,
    WinningMoves,
    Complete,
    Plies,
    Grundy,
    Picked,
    Rule,
    Copies,
    Numbers,
    /// A name that may mean the picks or the rules. To pass over it could answer another question.
    Doubtful,
}

impl Field {
    /// The field with this name, in any letter case or word style.
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*plain_name(name) {
            "m" | "maxchoosableinteger" | "maxchoosableint" | "maxchoosable" => Self::M,
            "t" | "desiredtotal" | "target" | "targettotal" => Self::T,
            "total" => Self::Total,
            "expected" | "expect" | "output" | "want" | "answer" | "canwin" | "caniwin"
            | "expectedoutput" | "expectedresult" | "expectedanswer" => Self::Expected,
            "result" => Self::Result,
            "outcome" => Self::Outcome,
            "winningmoves" => Self::WinningMoves,
            "complete" => Self::Complete,
            "plies" => Self::Plies,
            "grundy" => Self::Grundy,
            "picked" => Self::Picked,
            "rule" => Self::Rule,
            "copies" => Self::Copies,
            "numbers" => Self::Numbers,
            "pick" | "picks" | "moves" | "played" | "taken" | "used" | "chosen" | "history"
            | "mask" | "alreadypicked" | "pickednumbers" | "usednumbers" | "pickedsofar"
            | "rules" | "endrule" | "variant" | "exact" | "misere" | "copy" | "numcopies"
            | "repeats" | "reuse" | "remaining" | "available" | "pool" | "left" => Self::Doubtful,
            _ => return None,
        })
    }

    /// Whether it is part of an answer, and so no part of the question.
    pub fn is_claim(self) -> bool {
        !matches!(self, Self::M | Self::T | Self::Total) && !self.is_setting()
    }

    /// Whether it changes the game or the position that M and T name.
    pub fn is_setting(self) -> bool {
        matches!(self, Self::Picked | Self::Rule | Self::Copies | Self::Numbers | Self::Doubtful)
    }
}
