//! The named fields of a question.

use std::borrow::Cow;

use strum::EnumCount;

use super::{Field, number_list, quote, rules, whole_number};
use crate::game::{Game, Position, Rules};

/// The longest value or line of a sheet. Parsing one takes many times its size.
pub(crate) const MAX_VALUE_BYTES: usize = 1 << 20;

/// The text of each field of one question.
#[derive(Debug, Default)]
pub struct Fields<'a> {
    texts: [Option<(Field, Cow<'a, str>)>; Field::COUNT],
    /// The first thing that was wrong with them.
    problem: Option<Problem>,
}

#[derive(Debug)]
enum Problem {
    /// A name may mean something else than it does here.
    OfAName(String),
    Other(String),
}

impl<'a> Fields<'a> {
    /// Sets a field that its source calls `name`. An empty text sets nothing.
    pub fn set(&mut self, field: Field, name: &str, text: impl Into<Cow<'a, str>>) {
        const CHANGE_NOTHING: [&str; 6] = ["[]", "false", "no", "none", "reach", "standard"];
        let text = text.into();
        match self.get(field) {
            _ if text.is_empty() => return,
            _ if text.len() > MAX_VALUE_BYTES => {
                self.refuse(format!("{field} is longer than the limit of 1 MiB; shorten it"));
            }
            _ if field == Field::Doubtful => {
                if CHANGE_NOTHING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
                    return;
                }
                let remedy = "call it picked, rule, copies or numbers if it does";
                self.doubt(format!("{} may change the game; {remedy}", quote(name)));
            }
            Some(known) if !known.eq_ignore_ascii_case(&text) => {
                let [known, text] = [known, &text].map(quote);
                self.doubt(format!("{field} is given as both {known} and {text}; keep one"));
            }
            _ => {}
        }
        self.texts[field as usize] = Some((field, text));
    }

    /// The position that they name. Rules of their own must be those that were `asked`, if any were.
    ///
    /// # Errors
    ///
    /// In words, if a field is missing, cannot be read, or names no legal position. Where a name may
    /// mean something else, the error ends with `way_out`, which says how to tell that.
    pub fn position(&self, asked: Option<&Rules>, way_out: &str) -> Result<Position, String> {
        match &self.problem {
            Some(Problem::OfAName(problem)) => return Err(format!("{problem}, or {way_out}")),
            Some(Problem::Other(problem)) => return Err(problem.clone()),
            None => {}
        }
        let has_rules = [Field::Rule, Field::Copies, Field::Numbers].iter().any(|&it| self.has(it));
        let position =
            self.position_over(asked.filter(|_| !has_rules).unwrap_or(&Rules::default()))?;
        let sum = i64::from(position.total());
        match (
            self.get(Field::Total).filter(|_| self.has(Field::T)),
            position.game().rules(),
            asked,
        ) {
            (Some(total), ..) if whole_number(total) != Ok(sum) => Err(format!(
                "the total is {}, but the picks add up to {sum}; list them under picked, or {way_out}",
                quote(total)
            )),
            (_, own, Some(asked)) if own != asked => {
                Err(format!("it is under {own}, but it was asked under {asked}"))
            }
            _ => Ok(position),
        }
    }

    /// The position that they name, under `base` with whatever they change.
    pub(crate) fn position_over(&self, base: &Rules) -> Result<Position, String> {
        let m = self.read(&[Field::M], whole_number)?.ok_or("M is missing; name it m")?;
        let t =
            self.read(&[Field::T, Field::Total], whole_number)?.ok_or("T is missing; name it t")?;
        let picked = self.read(&[Field::Picked], number_list)?.unwrap_or_default();
        let cells =
            [Field::Rule, Field::Copies, Field::Numbers].map(|it| self.get(it).unwrap_or(""));
        let game = Game::with_rules(m, t, rules(base, cells)?);
        game.and_then(|game| game.after(&picked)).map_err(|it| it.to_string())
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.texts[field as usize].is_some()
    }

    pub(crate) fn get(&self, field: Field) -> Option<&str> {
        self.texts[field as usize].as_ref().map(|(_, text)| text.trim())
    }

    /// The first of `fields` that is given.
    pub(crate) fn read<T>(
        &self,
        fields: &[Field],
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let given = fields.iter().find_map(|&field| Some((field, self.get(field)?)));
        given.map(|(field, text)| parse(text).map_err(|it| format!("{field}: {it}"))).transpose()
    }

    /// Makes them name no position, for this reason unless there is an earlier one.
    pub(crate) fn refuse(&mut self, problem: impl ToString) {
        self.problem.get_or_insert_with(|| Problem::Other(problem.to_string()));
    }

    /// Refuses them because of a name, which may mean something else than it does here.
    pub(crate) fn doubt(&mut self, problem: String) {
        self.problem.get_or_insert(Problem::OfAName(problem));
    }
}

#[cfg(feature = "full")]
impl Fields<'_> {
    pub(crate) fn is_refused(&self) -> bool {
        self.problem.is_some()
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.problem = self.problem.take().or(other.problem);
        other.texts.into_iter().flatten().for_each(|(field, text)| self.set(field, "", text));
    }

    pub(crate) fn names_a_game(&self) -> bool {
        Field::name_a_game(|field| self.has(field))
    }

    pub(crate) fn has_setting(&self) -> bool {
        self.texts.iter().flatten().any(|(field, _)| field.is_setting())
    }
}
