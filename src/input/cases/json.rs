//! JSON and JSON Lines, as events.

use std::{cell::Cell, fmt, io::Read};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{
    found::Collector,
    tree::{Event, Tree},
};
use crate::input::text::LineError;

/// Whether a text is a run of JSON objects and lists.
pub(super) fn is_valid(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '[']) && values.all(|value| value.is_ok())
}

pub(super) fn read(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    let place = ReadSoFar { rest: Cell::new(text.as_bytes()), line: Cell::new(1) };
    let mut parser = serde_json::Deserializer::from_reader(&place);
    let mut events = Events { tree: Tree::new(cases), place: &place, stop: None };
    while !place.rest.get().trim_ascii_start().is_empty() {
        if let Err(error) = (&mut events).deserialize(&mut parser) {
            let invalid =
                || LineError::new(error.line(), format!("this is not valid JSON: {error}"));
            return Err(events.stop.unwrap_or_else(invalid));
        }
    }
    Ok(())
}

/// How far the parser has come. It reads a byte at a time, and tells no lines itself.
struct ReadSoFar<'a> {
    rest: Cell<&'a [u8]>,
    line: Cell<usize>,
}

impl Read for &ReadSoFar<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let ([first, ..], [byte, rest @ ..]) = (buffer, self.rest.get()) else { return Ok(0) };
        *first = *byte;
        self.rest.set(rest);
        self.line.set(self.line.get() + usize::from(*byte == b'\n'));
        Ok(1)
    }
}

struct Events<'a, 'b, 'c> {
    tree: Tree<'b, 'c>,
    place: &'a ReadSoFar<'a>,
    /// Why the tree has ended the reading.
    stop: Option<LineError>,
}

impl Events<'_, '_, '_> {
    fn give<E: de::Error>(&mut self, event: Event) -> Result<(), E> {
        self.stop = self.tree.take(event, self.place.line.get()).err();
        self.stop.as_ref().map_or(Ok(()), |stop| Err(E::custom(stop)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Events<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<(), E> {
            self.give(Event::Scalar(&value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Events<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.give(Event::Scalar(text))
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.give(Event::Scalar(""))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.give(Event::List)?;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.give(Event::End)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.give(Event::Object)?;
        while entries.next_key_seed(&mut *self)?.is_some() {
            entries.next_value_seed(&mut *self)?;
        }
        self.give(Event::End)
    }
}
