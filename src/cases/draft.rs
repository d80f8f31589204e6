//! A case's fields, by any of their names.

use std::borrow::Cow;

use super::case::{Case, Cases, Claim, Details, Reading};
use crate::{
    game::{Game, Outcome, Rules},
    text::{self, LineError, quote},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    M,
    T,
    Expected,
    /// Stands in for T, but beside a T it is the running total.
    Total,
    /// Stands in for the expected value, but beside one it is what some program gave.
    Result,
    /// Like `Result`, but `win`, `loss` or `draw` here is a claim even beside an expected value.
    Outcome,
    Picked,
    Rule,
    Copies,
    Numbers,
    WinningMoves,
    Complete,
    Plies,
    Grundy,
    /// A name that may mean the picks or the rules. Its text is that name.
    Doubtful,
}

impl Field {
    /// The field with this name, as given by `plain_name`.
    pub fn named(plain: &str) -> Option<Self> {
        Some(match plain {
            "m" | "maxchoosableinteger" | "maxchoosableint" | "maxchoosable" => Self::M,
            "t" | "desiredtotal" | "target" | "targettotal" => Self::T,
            "expected" | "expect" | "output" | "want" | "answer" | "canwin" | "caniwin" => {
                Self::Expected
            }
            "expectedoutput" | "expectedresult" | "expectedanswer" => Self::Expected,
            "total" => Self::Total,
            "result" => Self::Result,
            "outcome" => Self::Outcome,
            "picked" => Self::Picked,
            "rule" => Self::Rule,
            "copies" => Self::Copies,
            "numbers" => Self::Numbers,
            "winningmoves" => Self::WinningMoves,
            "complete" => Self::Complete,
            "plies" => Self::Plies,
            "grundy" => Self::Grundy,
            "picks" | "moves" | "played" | "taken" | "used" | "chosen" | "history"
            | "alreadypicked" | "pickednumbers" | "usednumbers" | "pickedsofar" | "rules"
            | "endrule" | "variant" | "exact" | "misere" | "copy" | "numcopies" | "repeats"
            | "reuse" | "remaining" | "available" | "mask" => Self::Doubtful,
            _ => return None,
        })
    }

    /// Whether it changes the game or the position that M and T name.
    pub fn is_setting(self) -> bool {
        matches!(self, Self::Picked | Self::Rule | Self::Copies | Self::Numbers | Self::Doubtful)
    }

    fn label(self) -> &'static str {
        match self {
            Self::M => "M",
            Self::T | Self::Total => "T",
            Self::Expected | Self::Result | Self::Outcome => "the expected value",
            Self::Picked => "picked",
            Self::Rule => "rule",
            Self::Copies => "copies",
            Self::Numbers => "numbers",
            Self::WinningMoves => "winning_moves",
            Self::Complete => "complete",
            Self::Plies => "plies",
            Self::Grundy => "grundy",
            Self::Doubtful => "a setting",
        }
    }
}

/// A file with this fault is not read at all, since any of its cases may be meant.
pub(super) const APART: &str = "picks or rules outside a case are not applied";

const FIELDS: [Field; 15] = {
    use Field::*;
    [
        M,
        T,
        Expected,
        Total,
        Result,
        Outcome,
        Picked,
        Rule,
        Copies,
        Numbers,
        WinningMoves,
        Complete,
        Plies,
        Grundy,
        Doubtful,
    ]
};

/// The text and line of each field seen so far.
#[derive(Default, Clone)]
pub(super) struct Draft<'a>([Option<(Cow<'a, str>, usize)>; FIELDS.len()]);

impl<'a> Draft<'a> {
    /// From values without names: M, T, and perhaps the expected value, which may come first.
    pub fn from_values(values: &[&'a str], line: usize) -> Result<Self, LineError> {
        let order: &[Field] = match values {
            [_, _] => &[Field::M, Field::T],
            [first, _, _] if is_truth_word(first) => &[Field::Expected, Field::M, Field::T],
            [_, _, _] => &[Field::M, Field::T, Field::Expected],
            _ => {
                let problem = "a case has M, T and perhaps the expected value; for more, add a header that names them";
                return Err(LineError::new(
                    line,
                    format!("found {} values, but {problem}", values.len()),
                ));
            }
        };
        let mut draft = Self::default();
        order.iter().zip(values).try_for_each(|(&field, &value)| draft.set(field, value, line))?;
        Ok(draft)
    }

    /// An empty text sets nothing. A second value for a field must equal the first.
    pub fn set(
        &mut self,
        field: Field,
        text: impl Into<Cow<'a, str>>,
        line: usize,
    ) -> Result<(), LineError> {
        let text = text.into();
        match &self.0[field as usize] {
            _ if text.is_empty() => {}
            None => self.0[field as usize] = Some((text, line)),
            Some((known, _)) if known.eq_ignore_ascii_case(&text) => {}
            Some((known, _)) => {
                let (label, known, text) = (field.label(), quote(known), quote(&text));
                return Err(LineError::new(
                    line,
                    format!("{label} is given as both {known} and {text}; keep one"),
                ));
            }
        }
        Ok(())
    }

    /// Like `set`, for a field that the file calls `name`.
    pub fn set_named(
        &mut self,
        field: Field,
        name: &str,
        text: impl Into<Cow<'a, str>>,
        line: usize,
    ) -> Result<(), LineError> {
        let text = text.into();
        let changes_nothing = || {
            ["", "[]", "false", "no", "none", "reach", "standard"]
                .contains(&text.to_lowercase().as_str())
        };
        match field {
            Field::Doubtful if changes_nothing() || self.has(field) => Ok(()),
            Field::Doubtful => self.set(field, name.to_owned(), line),
            _ => self.set(field, text, line),
        }
    }

    pub fn into_owned(self) -> Draft<'static> {
        Draft(self.0.map(|field| field.map(|(text, line)| (text.into_owned().into(), line))))
    }

    pub fn absorb(&mut self, other: Self) -> Result<(), LineError> {
        let mut given =
            FIELDS.into_iter().zip(other.0).filter_map(|(field, value)| Some((field, value?)));
        given.try_for_each(|(field, (text, line))| self.set(field, text, line))
    }

    pub fn has(&self, field: Field) -> bool {
        self.0[field as usize].is_some()
    }

    pub fn has_target(&self) -> bool {
        self.has(Field::T) || self.has(Field::Total)
    }

    pub fn is_question(&self) -> bool {
        self.has(Field::M) && self.has_target()
    }

    pub fn has_claim(&self) -> bool {
        [Field::Expected, Field::Result, Field::Outcome].into_iter().any(|field| self.has(field))
    }

    pub fn has_setting(&self) -> bool {
        FIELDS.into_iter().any(|field| field.is_setting() && self.has(field))
    }

    /// The error for picks or rules that belong to no one case.
    pub fn apart(&self) -> LineError {
        let remedy = match self.rules() {
            Some(Ok(rules)) if !rules.is_standard() => format!(
                "put them in each case, or remove them and add the flags{}",
                rules.differences().iter().map(|it| format!(" --{it}")).collect::<String>()
            ),
            _ => "put them in each case, before its expected value".to_owned(),
        };
        LineError::new(self.line(), format!("{APART}; {remedy}"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Whether both have a value for some field.
    pub fn overlaps(&self, other: &Self) -> bool {
        FIELDS.into_iter().any(|field| self.has(field) && other.has(field))
    }

    /// How many of M, T and the expected value it has, under names that can mean nothing else.
    pub fn sure_fields(&self) -> usize {
        [Field::M, Field::T, Field::Expected].into_iter().filter(|&field| self.has(field)).count()
    }

    pub fn line(&self) -> usize {
        self.0.iter().flatten().map(|&(_, line)| line).min().unwrap_or(1)
    }

    /// The rules that its fields name, if it has any such field.
    pub fn rules(&self) -> Option<Result<Rules, String>> {
        let cells = [Field::Rule, Field::Copies, Field::Numbers].map(|field| self.text(field));
        cells.iter().any(|cell| !cell.is_empty()).then(|| text::rules(cells))
    }

    /// Adds it as a case, or lists it as not read.
    pub fn finish(&self, cases: &mut Cases) -> Result<(), LineError> {
        match self.case(cases.reading) {
            Ok(case) => cases.push(case),
            Err(error) => cases.go_on(Err(error)),
        }
    }

    fn case(&self, reading: Reading) -> Result<Case, LineError> {
        let line = self.line();
        if let Some((name, line)) = &self.0[Field::Doubtful as usize] {
            let remedy = "call it picked, rule, copies or numbers if it does, and remove it if not";
            return Err(LineError::new(
                *line,
                format!("{} may change the game; {remedy}", quote(name)),
            ));
        }
        let fault = |problem: &dyn ToString| LineError::new(line, problem.to_string());
        let missing = |what| fault(&format!("this looks like a case, but it has no {what}"));
        let m = self
            .read(&[Field::M], text::whole_number)?
            .ok_or_else(|| missing("M (m or maxChoosableInteger)"))?;
        let t = self.read(&[Field::T, Field::Total], text::whole_number)?;
        let t = t.ok_or_else(|| missing("T (t, desiredTotal or target)"))?;
        let expected = self.read(&[Field::Expected, Field::Result, Field::Outcome], claim)?;
        let claim = match (expected, self.text(Field::Outcome).parse::<Outcome>().ok()) {
            (Some(expected), Some(outcome)) if expected != expected.corrected(outcome) => {
                return Err(fault(&format!(
                    "the expected value is given as both {expected} and {outcome}; keep one"
                )));
            }
            (expected, outcome) => outcome.map(Claim::Outcome).or(expected),
        };
        let picked = self.read(&[Field::Picked], text::number_list)?.unwrap_or_default();
        let rules =
            match (self.rules().transpose().map_err(|problem| fault(&problem))?, reading.rules) {
                (Some(own), Some(asked)) if own != *asked => {
                    return Err(fault(&format!(
                        "the case is under {own}, but it was asked under {asked}"
                    )));
                }
                (own, asked) => asked.cloned().or(own).unwrap_or_default(),
            };
        let position = Game::from_input(m, t, rules).and_then(|game| game.after(&picked));
        let position = position.map_err(|error| fault(&error))?;
        let details = reading.needs_claims.then(|| self.details()).transpose()?;
        let details = details.filter(|it| *it != Details::default()).map(Box::new);
        Ok(Case { line: line as u32, position, claim, details })
    }

    fn details(&self) -> Result<Details, LineError> {
        Ok(Details {
            winning_moves: self.read(&[Field::WinningMoves], text::number_list)?,
            is_partial: self.text(Field::Complete).eq_ignore_ascii_case("false"),
            plies: self.read(&[Field::Plies], text::whole_u32)?,
            grundy: self.read(&[Field::Grundy], text::whole_u32)?,
        })
    }

    pub fn text(&self, field: Field) -> &str {
        self.0[field as usize].as_ref().map_or("", |(text, _)| text.trim())
    }

    /// The first of `fields` that is given.
    fn read<T>(
        &self,
        fields: &[Field],
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, LineError> {
        let given =
            fields.iter().find_map(|&field| Some((field, self.0[field as usize].as_ref()?)));
        let read = |(field, (text, line)): (Field, &(Cow<str>, usize))| {
            parse(text.trim())
                .map_err(|problem| LineError::new(*line, format!("{}: {problem}", field.label())))
        };
        given.map(read).transpose()
    }
}

/// `true`, `false`, `yes` or `no`: unlike 1 and 0, they can only be an expected value.
pub(super) fn is_truth_word(text: &str) -> bool {
    ["true", "false", "yes", "no"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn is_claim_word(text: &str) -> bool {
    is_truth_word(text) || (text).parse::<Outcome>().ok().is_some()
}

/// Whether a value under this name, as given by `plain_name`, only tells cases apart.
pub(super) fn is_label(plain: &str) -> bool {
    ["id", "name", "number", "no", "index", "case", "version", "description", "desc"]
        .contains(&plain)
        || plain.ends_with("id")
}

fn claim(text: &str) -> Result<Claim, String> {
    (text).parse::<Outcome>().ok().map_or_else(
        || text::boolean(text).map(Claim::CanWin),
        |outcome| Ok(Claim::Outcome(outcome)),
    )
}
