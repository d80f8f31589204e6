//! Cases in JSON and YAML. The parsers give events, so no tree is ever held whole.

use std::ops::Range;

use super::{case::Claim, found::Collector, scan::Scope, sheet::add_bare, statement};
use crate::text::{Field, Fields, LineError};

const MAX_DEPTH: usize = 64;
/// No list of picks or numbers is longer.
const MAX_LIST: usize = 100_000;

#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    Object,
    List,
    End,
    /// A key, a number, a truth value or a text. Null is an empty one.
    Scalar(&'a str),
}

pub(super) struct Tree<'a, 'b> {
    cases: &'a mut Collector<'b>,
    open: Vec<Container>,
    has_bare_cases: bool,
}

/// An object or a list whose end has not come yet.
struct Container {
    line: usize,
    /// How many cases there were before it.
    cases_before: usize,
    /// The offset of its first byte.
    start: usize,
    contents: Contents,
}

enum Contents {
    /// A list, with its values for as long as they are all scalars.
    List(Option<Vec<String>>),
    Object(Box<Object>),
}

#[derive(Default)]
struct Object {
    /// The key of the value that comes next.
    key: Option<String>,
    key_start: usize,
    fields: Fields<'static>,
    /// Where its fields stand in the text. They count as read once they are part of a case.
    spans: Vec<Range<usize>>,
    unknown_keys: Vec<String>,
    /// The latest game that an object or a text just below it names, with its line.
    below: Option<(Fields<'static>, usize)>,
    /// Whether other games came before that one, so that its own fields belong to none of them.
    has_several: bool,
}

impl<'a, 'b> Tree<'a, 'b> {
    pub fn new(cases: &'a mut Collector<'b>) -> Self {
        Self { cases, open: Vec::new(), has_bare_cases: false }
    }

    /// Takes an event, with the line and the bytes of the text at which it stands.
    pub fn take(&mut self, event: Event, line: usize, span: Range<usize>) -> Result<(), LineError> {
        let contents = match event {
            Event::Scalar(text) => return self.scalar(text, line, span),
            Event::End => return self.close(span.end),
            Event::Object => Contents::Object(Box::default()),
            Event::List => Contents::List(Some(Vec::new())),
        };
        if self.open.len() == MAX_DEPTH {
            return Err(LineError::new(line, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        let cases_before = self.cases.found.cases.len();
        self.open.push(Container { line, cases_before, start: span.start, contents });
        Ok(())
    }

    fn scalar(&mut self, text: &str, line: usize, span: Range<usize>) -> Result<(), LineError> {
        if let Some(object) = self.object().filter(|object| object.key.is_none()) {
            (object.key, object.key_start) = (Some(text.to_owned()), span.start);
            return Ok(());
        }
        if let Some(Container { contents: Contents::List(values), .. }) = self.open.last_mut() {
            values.take_if(|values| values.len() == MAX_LIST);
            values.iter_mut().for_each(|values| values.push(text.to_owned()));
        }
        if self.set_field(text, span.end) || !text.contains(['=', ':']) {
            return Ok(());
        }
        let mut parent = object(&mut self.open);
        let visit = |fields: Fields<'static>, line, cases: &mut Collector| match &mut parent {
            Some(parent) if !fields.has(Field::Expected) => parent.offer(fields, line, cases),
            _ => cases.add(&fields, line),
        };
        let read = statement::for_each_game(text, |_| line, self.cases, visit)?;
        if read.is_empty() {
            return Ok(());
        }
        self.cases.read.push(span);
        self.cases.list_stray_claims((text, line), read, Scope::Prose)
    }

    /// Gives a value to the key that waits for it, and tells whether that names a field.
    fn set_field(&mut self, text: &str, end: usize) -> bool {
        let Some(object) = object(&mut self.open) else { return false };
        let key = object.key.take().unwrap_or_default();
        // A claim's name may also hold a solution or an explanation, which is a statement.
        let is_one_value = !text.contains('\n') || text.split_whitespace().count() < 2;
        let field = Field::named(&key).filter(|_| is_one_value);
        match field {
            // A game whose M or T is null must not vanish.
            Some(field @ (Field::M | Field::T)) if text.is_empty() => {
                object.fields.set(field, &key, "null")
            }
            Some(field) => object.fields.set(field, &key, text.to_owned()),
            None => {
                let is_new = object.unknown_keys.len() < MAX_DEPTH
                    && !self.cases.found.ignored.contains(&key);
                object.unknown_keys.extend(is_new.then_some(key));
                return false;
            }
        }
        object.spans.push(object.key_start..end);
        true
    }

    fn close(&mut self, end: usize) -> Result<(), LineError> {
        let Some(Container { line, cases_before, start, contents }) = self.open.pop() else {
            return Ok(());
        };
        // The moves and the best line of an answer look like claims, but follow from its own.
        let lists_moves = |it: &&mut Object| matches!(it.key.as_deref(), Some("moves" | "line"));
        if self.cases.found.cases.len() == cases_before
            && let Some(answer) = self.object().filter(lists_moves)
        {
            answer.spans.push(start..end);
        }
        match contents {
            Contents::List(None) => {}
            Contents::List(Some(values)) => self.close_list(&values, line, start..end)?,
            Contents::Object(object) => self.close_object(*object, line, cases_before)?,
        }
        if let Some(Container { contents: Contents::List(values), .. }) = self.open.last_mut() {
            *values = None;
        }
        self.object().into_iter().for_each(|object| object.key = None);
        Ok(())
    }

    fn close_list(
        &mut self,
        values: &[String],
        line: usize,
        span: Range<usize>,
    ) -> Result<(), LineError> {
        if self.set_field(&format!("[{}]", values.join(",")), span.end) {
            return Ok(());
        }
        // Under a key, numbers alone could be anything, such as a window's size.
        let has_no_key = self.open.iter().all(|it| matches!(it.contents, Contents::List(_)));
        let is_case = match values {
            [_, _, claim] if is_truth_word(claim) => true,
            [_, _, claim] if self.has_bare_cases && Claim::parse(claim).is_ok() => true,
            [_, _] | [_, _, _] => has_no_key,
            _ => false,
        };
        if !is_case || !self.cases.reading.takes_bare_values {
            return Ok(());
        }
        self.has_bare_cases = true;
        self.cases.read.push(span);
        add_bare(values, line, self.cases)
    }

    fn close_object(
        &mut self,
        mut own: Object,
        line: usize,
        cases_before: usize,
    ) -> Result<(), LineError> {
        let names_a_game = own.fields.names_a_game();
        let mut case_line = line;
        match own.below.take() {
            Some((fields, line))
                if own.has_several || names_a_game && !is_same_game(&fields, &own.fields) =>
            {
                self.cases.add(&fields, line)?;
            }
            Some((fields, line)) => {
                own.fields.absorb(fields);
                case_line = case_line.min(line);
            }
            None => {}
        }
        let fields = own.fields;
        let parent = object(&mut self.open);
        if fields.names_a_game() {
            own.unknown_keys.iter().for_each(|key| self.cases.ignore(key));
            self.cases.take(2 * size_of_val(&own.spans[..]) as u64, line)?;
            self.cases.read.extend(own.spans);
            return match parent.filter(|_| names_a_game) {
                Some(parent) => parent.offer(fields, line, self.cases),
                None => self.cases.add(&fields, case_line),
            };
        }
        // The rules of an answer, a YAML merge, and a claim with fields of its own.
        let is_part =
            |key: &str| key == "<<" || key == "rules" || Field::named(key) == Some(Field::Expected);
        if let Some(parent) = parent.filter(|parent| parent.key.as_deref().is_some_and(is_part)) {
            parent.fields.absorb(fields);
            parent.spans.extend(own.spans);
        } else if fields.has_setting() && self.cases.found.cases.len() > cases_before {
            self.cases.discard_for_setting(line, cases_before)?;
        }
        Ok(())
    }

    fn object(&mut self) -> Option<&mut Object> {
        object(&mut self.open)
    }
}

impl Object {
    /// Holds a game from just below, whose claim this object may have. A second game shows that
    /// each stands alone, unless it only repeats the first, as an explanation does.
    fn offer(
        &mut self,
        fields: Fields<'static>,
        line: usize,
        cases: &mut Collector,
    ) -> Result<(), LineError> {
        let says_nothing_new = !fields.has_setting() && Claim::among(&fields) == Ok(None);
        if says_nothing_new
            && self.below.as_ref().is_some_and(|(held, _)| is_same_game(held, &fields))
        {
            return Ok(());
        }
        let Some((earlier, line)) = self.below.replace((fields, line)) else { return Ok(()) };
        self.has_several = true;
        cases.add(&earlier, line)
    }
}

fn object(open: &mut [Container]) -> Option<&mut Object> {
    match &mut open.last_mut()?.contents {
        Contents::Object(object) => Some(object),
        Contents::List(_) => None,
    }
}

fn is_same_game(a: &Fields, b: &Fields) -> bool {
    [Field::M, Field::T].into_iter().all(|field| a.get(field) == b.get(field))
}

fn is_truth_word(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}
