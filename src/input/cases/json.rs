//! JSON and JSON Lines, as events.

use std::borrow::Cow;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, Error, value::RawValue};

use super::{
    found::Collector,
    tree::{Event, Tree},
};
use crate::input::text::{LineError, line_counter};

/// Whether a text is a run of JSON objects and lists.
pub(super) fn is_valid(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && first_error(text).is_none()
}

fn first_error(text: &str) -> Option<Error> {
    Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err)
}

/// Reads up to any error of syntax. The parser tells no lines, so it checks the whole text first,
/// and is then given one value at a time from between the brackets and the separators.
pub(super) fn read(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    let error = first_error(text);
    let end = error.as_ref().filter(|error| !error.is_eof()).map_or(text.len(), |error| {
        let lines_above = text.split_inclusive('\n').take(error.line() - 1);
        lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1)
    });
    let (mut tree, mut line_at, mut next) = (Tree::new(cases), line_counter(text), 0);
    while next < end {
        let at = next;
        next += 1;
        match text.as_bytes()[at] {
            b',' | b':' | b' ' | b'\t' | b'\n' => {}
            b'{' => tree.take(Event::Object, 1 + line_at(at))?,
            b'[' => tree.take(Event::List, 1 + line_at(at))?,
            b'}' | b']' => tree.take(Event::End, 1 + line_at(at))?,
            _ => match first_scalar(&text[at..]) {
                Some((scalar, length)) => {
                    tree.take(Event::Scalar(&scalar), 1 + line_at(at))?;
                    next = at + length;
                }
                None if error.is_some() => break,
                None => return Err(LineError::new(1 + line_at(at), "correct this broken escape")),
            },
        }
    }
    let invalid = |it: Error| LineError::new(it.line(), format!("this is not valid JSON: {it}"));
    error.map(invalid).map_or(Ok(()), Err)
}

/// The key or value that a text starts with, and how many bytes that takes.
fn first_scalar(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let written = <&RawValue>::deserialize(&mut Deserializer::from_str(text)).ok()?.get();
    let scalar = match written {
        "null" => "".into(),
        _ if !written.contains(['\\', '.']) => written.trim_matches('"').into(),
        _ if written.starts_with('"') => serde_json::from_str::<String>(written).ok()?.into(),
        // In JSON, `1.000` cannot be a thousand.
        _ => written.parse::<f64>().ok()?.to_string().into(),
    };
    Some((scalar, written.len()))
}
