//! JSON and JSON Lines, as trees that know their lines.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use super::{
    case::Cases,
    tree::{Collector, Content, Failure, Node, check_depth},
};
use crate::text::LineError;

/// An object, or a list that starts with an object or a string. Bare tuples are read as text.
pub(super) fn looks_like(text: &str) -> bool {
    let start = text.trim_start();
    let inside = start.trim_start_matches(|c: char| c == '[' || c == '{' || c.is_whitespace());
    let opening = &start[..start.len() - inside.len()];
    let first_is_number = inside.starts_with(|c: char| c.is_ascii_digit() || c == '(');
    let is_too_deep = check_depth(opening.matches('[').count(), 1).is_err();
    let has_names = opening.contains('{') || (!opening.is_empty() && inside.starts_with('"'));
    is_too_deep || (has_names && !first_is_number)
}

pub(super) fn read(text: &str, cases: &mut Cases) -> Result<(), Failure> {
    let documents: Result<Vec<&RawValue>, _> =
        serde_json::Deserializer::from_str(text).into_iter().collect();
    let documents = documents.map_err(|error| Failure::Syntax(invalid(error.line(), &error)))?;
    let mut builder = Builder { collector: Collector::new(cases), text, offset: 0, line: 1 };
    let documents = builder.items(documents, 1).map_err(Failure::Content)?;
    builder
        .collector
        .visit_items(&documents)
        .and_then(|()| builder.collector.finish())
        .map_err(Failure::Content)
}

/// Counts lines as it goes, so it must be given values in the order of the text.
struct Builder<'a, 'c, 'r> {
    collector: Collector<'c, 'r>,
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Builder<'a, '_, '_> {
    fn items(&mut self, raws: Vec<&'a RawValue>, depth: usize) -> Result<Vec<Node<'a>>, LineError> {
        let mut items = Vec::new();
        for raw in raws {
            items.push(self.node(raw, depth)?);
            self.collector.read_ahead(&mut items)?;
        }
        Ok(items)
    }

    /// serde tells no positions, but a raw value is a slice of the text. The price is one more
    /// parse for each level of nesting.
    fn node(&mut self, raw: &'a RawValue, depth: usize) -> Result<Node<'a>, LineError> {
        let offset = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line += self.text[self.offset..offset].bytes().filter(|&byte| byte == b'\n').count();
        self.offset = offset;
        let line = self.line;
        check_depth(depth, line)?;
        self.collector.hold(line)?;
        let kind = match raw.get().as_bytes() {
            [b'{', ..] => {
                let entries = parse::<Entries>(raw, line)?.0.into_iter();
                Content::Map(
                    entries
                        .map(|(key, value)| Ok((key.0, self.node(value, depth + 1)?)))
                        .collect::<Result<_, _>>()?,
                )
            }
            [b'[', ..] => Content::List(self.items(parse(raw, line)?, depth + 1)?.into()),
            [b'"', ..] => Content::Scalar(parse::<Text>(raw, line)?.0),
            b"null" => Content::Scalar("".into()),
            _ => Content::Scalar(raw.get().into()),
        };
        Ok(Node { line, kind })
    }
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, line: usize) -> Result<T, LineError> {
    serde_json::from_str(raw.get()).map_err(|error| invalid(line, &error))
}

fn invalid(line: usize, error: &serde_json::Error) -> LineError {
    LineError::new(line, format!("this is not valid JSON: {error}"))
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's entries in order. A map would let a repeated key hide a case.
struct Entries<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
