//! The rows of test tables, and the arguments of calls: values in brackets, with or without names.

use std::ops::Range;

use super::lexer::{Code, TokenKind};
use crate::{
    cases::draft::{Draft, Field, is_label},
    text::{LineError, plain_name},
};

/// No row is longer, with all its names and labels.
const MAX_ROW_TOKENS: usize = 120;

/// What stands in a bracket, with the brackets inside it flattened and its labels left out.
#[derive(Default)]
pub(super) struct Values<'a> {
    /// Under names that we know.
    named: Vec<(Field, &'a str, String)>,
    pub numbers: Vec<&'a str>,
    pub truths: Vec<&'a str>,
    /// Items that are no constants.
    pub others: Vec<Range<usize>>,
    pub has_bound: bool,
}

impl<'a> Values<'a> {
    pub fn of(code: &Code<'a>, open: usize) -> Self {
        let mut values = Self::default();
        match code.mate(open) - open {
            ..MAX_ROW_TOKENS => values.gather(code, open),
            _ => values.others.push(open..code.skip(open)),
        }
        values
    }

    /// Of a call to the game's function, in which a bracket is a computation and no wrapping.
    pub fn of_arguments(code: &Code<'a>, open: usize) -> Self {
        let mut values = Self::of(code, open);
        let is_computed = |item: &Range<usize>| {
            code.kind(item.end - 1) == Some(TokenKind::Close) && code.at(item.start) != "*"
        };
        if values.number_count() > 0 {
            values.others.extend(code.items(open).into_iter().filter(is_computed));
        }
        values
    }

    /// From a string such as `"4, 6, true"`.
    pub fn of_text(text: &'a str) -> Option<Self> {
        let cells: Vec<&str> = text.split(',').map(str::trim).collect();
        let [m, t, truth @ ("true" | "false")] = cells[..] else {
            return None;
        };
        m.parse::<i64>().is_ok().then(|| Self {
            numbers: vec![m, t],
            truths: vec![truth],
            ..Self::default()
        })
    }

    fn gather(&mut self, code: &Code<'a>, open: usize) {
        for Range { mut start, end } in code.items(open) {
            let is_named = end - start > 2
                && [":", "="].contains(&code.at(start + 1))
                && matches!(code.kind(start), Some(TokenKind::Name | TokenKind::Text));
            let (name, plain) = if is_named {
                (code.text(start), plain_name(code.text(start)))
            } else {
                ("", String::new())
            };
            start += 2 * usize::from(is_named);
            // `6 => true`, as Rust's `test_case` writes it.
            if end - start == 3 && code.at(start + 1) == "=>" {
                self.add(code, start);
                start += 2;
            }
            let inner = (code.kind(end - 1) == Some(TokenKind::Close)).then(|| code.mate(end - 1));
            let is_a_type = |at| {
                matches!(code.kind(at), Some(TokenKind::Name | TokenKind::Open | TokenKind::Close))
                    || [".", "::", "!", "&"].contains(&code.at(at))
            };
            let inner = inner.filter(|&inner| {
                (start..inner).all(is_a_type)
                    && (inner == start || code.at(inner) != "[" || code.before(inner) == "!")
            });
            let is_constant = matches!(
                code.kind(start),
                Some(TokenKind::Number | TokenKind::Truth | TokenKind::Text)
            ) && end - start == 1;
            match (Field::named(&plain), inner) {
                (Some(field), _) if is_constant => {
                    self.has_bound |= code.tokens[start].is_bound;
                    self.named.push((field, name, number(code.text(start)).to_owned()));
                }
                (Some(field), Some(inner)) if field.is_setting() => {
                    self.named.push((
                        field,
                        name,
                        (inner + 1..end - 1).map(|at| code.text(at)).collect(),
                    ));
                }
                _ if is_label(&plain) => {}
                (_, Some(inner)) if is_wrapping(code, start, inner) => self.gather(code, inner),
                _ if is_constant => self.add(code, start),
                _ => self.others.push(start..end),
            }
        }
    }

    pub fn add(&mut self, code: &Code<'a>, at: usize) {
        self.has_bound |= code.tokens[at].is_bound;
        match code.kind(at) {
            Some(TokenKind::Number) => self.numbers.push(number(code.at(at))),
            Some(TokenKind::Truth) => self.truths.push(code.at(at)),
            Some(TokenKind::Text)
                if ["true", "false", "True", "False"].contains(&code.text(at)) =>
            {
                self.truths.push(code.text(at))
            }
            Some(TokenKind::Text) => {}
            _ => self.others.push(at..at + 1),
        }
    }

    fn count(&self, fields: &[Field]) -> usize {
        self.named.iter().filter(|(field, ..)| fields.contains(field)).count()
    }

    pub fn number_count(&self) -> usize {
        self.numbers.len() + self.count(&[Field::M, Field::T, Field::Total])
    }

    pub fn truth_count(&self) -> usize {
        self.truths.len() + self.count(&[Field::Expected, Field::Result, Field::Outcome])
    }

    /// Whether M and T are told apart only by their order.
    pub fn is_positional(&self) -> bool {
        self.numbers.len() >= 2
    }

    /// Values without a name take the fields that are left, in order.
    pub fn draft(&self, line: usize) -> Result<Draft<'a>, LineError> {
        let mut draft = Draft::default();
        for (field, name, text) in &self.named {
            draft.set_named(*field, name, text.clone(), line)?;
        }
        for &number in &self.numbers {
            let free = [(Field::M, draft.has(Field::M)), (Field::T, draft.has_target())]
                .into_iter()
                .find(|it| !it.1);
            draft.set(free.map_or(Field::Expected, |it| it.0), number, line)?;
        }
        self.truths.iter().try_for_each(|&truth| draft.set(Field::Expected, truth, line))?;
        Ok(draft)
    }
}

/// Whether the item from `start` on only wraps the values in its bracket, as `args{4, 6}` does.
fn is_wrapping(code: &Code, start: usize, open: usize) -> bool {
    const WRAPPERS: [&str; 6] = ["of", "asList", "param", "make_pair", "make_tuple", "dict"];
    let name = code.before(open);
    let computes = open > start && code.at(open) == "(" && name.starts_with(char::is_lowercase);
    open + 1 < code.mate(open) && (!computes || WRAPPERS.contains(&name))
}

/// Without the suffix of `6i32` or `6L`.
fn number(text: &str) -> &str {
    let digits = text
        .bytes()
        .position(|byte| b"iuLl_".contains(&byte))
        .filter(|&at| at > 0 && text[..at].parse::<i64>().is_ok());
    digits
        .filter(|&at| !text[at..].trim_start_matches('_').starts_with(|c: char| c.is_ascii_digit()))
        .map_or(text, |at| &text[..at])
}
