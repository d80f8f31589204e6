//! What the name of a column, a key or a parameter means. Files, requests and data frames agree.

use strum::EnumCount;

use super::{narrow, plain_name};

/// The words that may mean the picks or the rules.
const DOUBTFUL_WORDS: &str = "pick picks picked move moves played taken used chosen history mask \
    remaining available left pool numbers rule rules variant exact misere misère copy copies repeats \
    reuse alreadypicked pickednumbers usednumbers pickedsofar endrule numcopies";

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
            // An answer has this, and it changes nothing.
            "tomove" => return None,
            _ if may_change_the_game(name) => Self::Doubtful,
            _ => return None,
        })
    }

    /// Whether the fields that something `has` include M and T.
    pub fn name_a_game(has: impl Fn(Self) -> bool) -> bool {
        has(Self::M) && (has(Self::T) || has(Self::Total))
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

/// Whether a word of the name may mean the picks or the rules, as in `picked_1` or `first pick`.
fn may_change_the_game(name: &str) -> bool {
    let is_doubtful = |word: &str| DOUBTFUL_WORDS.split(' ').any(|known| known == word);
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars().map(narrow) {
        spaced.extend((c.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    let mut words = spaced.split(|c: char| !c.is_alphabetic());
    // Winning moves are part of an answer, whatever else their name says.
    words.clone().any(is_doubtful) && !words.any(|word| word == "winning")
}
