//! Cases in JSON and YAML. The parsers give events, so no tree is ever held whole.

use super::{
    case::{Claim, WAY_OUT},
    found::Collector,
    prose::{self, Letters},
    sheet::add_bare,
};
use crate::input::text::{Field, Fields, LineError, MAX_VALUE_BYTES, half_width, quote};

const MAX_DEPTH: usize = 64;
/// A list with more items than this cannot be one of picks or numbers.
const MAX_LIST: usize = 100_000;
/// How many keys of one meaning an object remembers.
const MAX_KEYS: usize = 30;
const NOT_A_CASE: &str =
    "this item of a list of cases is no case; give it M and T under their names";

#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    Object,
    /// An object that YAML repeats elsewhere, which is where its names are used.
    Template,
    List,
    End,
    /// A key, a number, a truth value or a text. Null is an empty one.
    Scalar(&'a str),
}

pub(super) struct Tree<'a, 'b> {
    cases: &'a mut Collector<'b>,
    /// The first is the file itself, as a list of its documents or lines.
    open: Vec<Container>,
    has_bare_cases: bool,
}

/// An object or a list whose end has not come yet.
struct Container {
    line: usize,
    /// How many cases and errors had been found before it.
    before: usize,
    /// Whether it lies under the key `moves`, where an answer gives the value of each pick.
    is_in_moves: bool,
    contents: Contents,
}

enum Contents {
    List(List),
    Object(Box<Object>),
}

#[derive(Default)]
struct List {
    /// The values of the list, up to the first nested one.
    values: Vec<String>,
    is_nested: bool,
    has_a_case: bool,
    /// The lines of the items that have given neither a case nor an error.
    others: Vec<usize>,
}

struct ObjectKey {
    name: String,
    field: Option<Field>,
    line: usize,
}

#[derive(Default)]
struct Object {
    /// The key of the value that comes next.
    next: Option<ObjectKey>,
    keys: Vec<ObjectKey>,
    fields: Fields<'static>,
    /// The latest game that an object or a text just below it names, with its line.
    below: Option<(Fields<'static>, usize)>,
    /// Whether other games came before that one, so that its own fields belong to none of them.
    has_several: bool,
    is_template: bool,
    /// The key `moves`, if the object has it with a nested value.
    moves: Option<ObjectKey>,
}

impl<'a, 'b> Tree<'a, 'b> {
    pub fn new(cases: &'a mut Collector<'b>) -> Self {
        let contents = Contents::List(List::default());
        let file = Container { line: 1, before: 0, is_in_moves: false, contents };
        Self { cases, open: vec![file], has_bare_cases: false }
    }

    pub fn take(&mut self, event: Event, line: usize) -> Result<(), LineError> {
        let contents = match event {
            Event::Scalar(text) => return self.scalar(text, line),
            Event::End => return self.close(),
            Event::List => Contents::List(List::default()),
            Event::Object | Event::Template => {
                let is_template = matches!(event, Event::Template);
                Contents::Object(Box::new(Object { is_template, ..Object::default() }))
            }
        };
        if self.open.len() > MAX_DEPTH {
            return Err(LineError::new(line, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        let is_in_moves = self.open.last().is_some_and(|it| it.is_in_moves)
            || self
                .next_key()
                .is_some_and(|key| key.name == "moves" && key.field == Some(Field::Doubtful));
        self.open.push(Container { line, before: self.count(), is_in_moves, contents });
        Ok(())
    }

    fn scalar(&mut self, text: &str, line: usize) -> Result<(), LineError> {
        let text = &*half_width(text.into());
        if let Some(object) = object(&mut self.open).filter(|object| object.next.is_none()) {
            object.next =
                Some(ObjectKey { name: clipped(text), field: self.cases.field(text), line });
            return Ok(());
        }
        let before = self.count();
        // A claim's name may also hold a solution or an explanation, which is prose.
        let is_prose = |field| match field {
            Some(Field::Expected | Field::Result) => text.trim().contains('\n'),
            _ => field.is_none(),
        };
        if !is_prose(self.next_key().and_then(|key| key.field)) {
            self.give_value(Ok(text));
            return Ok(());
        }
        let takes_letters = self.cases.reading.is_named && text.contains(['=', ':']);
        let letters = if takes_letters { Letters::Alone } else { Letters::Nowhere };
        let (mut parent, cases) = (object(&mut self.open), &mut *self.cases);
        let prose = if cases.reading.columns.is_none() { text } else { "" };
        prose::for_each_use(prose, letters, |fields, _| match &mut parent {
            Some(parent) if !fields.has(Field::Expected) && !fields.is_refused() => {
                parent.offer(fields, line, cases)
            }
            _ => cases.add(&fields, line),
        })?;
        self.give_value(Ok(""));
        self.count_item(Some(text), false, before, line)
    }

    fn close(&mut self) -> Result<(), LineError> {
        let Some(Container { line, before, is_in_moves, contents }) = self.open.pop() else {
            return Ok(());
        };
        let is_case = match contents {
            Contents::List(list) if !list.is_nested => self.close_flat_list(&list.values, line)?,
            _ if is_in_moves => {
                object(&mut self.open).into_iter().for_each(|it| it.moves = it.next.take());
                false
            }
            Contents::List(_) => false,
            Contents::Object(object) => self.close_object(*object, line)?,
        };
        // A service's reply may well have its cases under `result`.
        let is_wrapper = self.next_key().is_some_and(|key| key.field.is_some_and(is_common))
            && (is_case || self.count() != before);
        self.give_value(if is_wrapper { Ok("") } else { Err("a nested or very long value") });
        self.count_item(None, is_case, before, line)
    }

    /// Gives a value to the key that waits for it, if one does. The error says what came in place
    /// of one.
    fn give_value(&mut self, value: Result<&str, &str>) {
        let Some(object) = object(&mut self.open) else { return };
        let Some(key) = object.next.take() else { return };
        match (key.field, value) {
            (None, _) => {}
            // A game whose M or T is null must not vanish.
            (Some(field @ (Field::M | Field::T)), Ok("")) => object.set(field, &key, "null"),
            (Some(field), Ok(text)) => object.set(field, &key, text),
            (Some(field), Err(kind)) => {
                let name = quote(&key.name);
                object.fields.doubt(format!("{name} has {kind}; give one value or a flat list"));
                object.set(field, &key, kind);
            }
        }
        object.remember(key);
    }

    /// Notes a value that has ended, if it is an item of a list. In a list that holds a case, every
    /// item must have given a case or an error since `before`.
    fn count_item(
        &mut self,
        scalar: Option<&str>,
        is_case: bool,
        before: usize,
        line: usize,
    ) -> Result<(), LineError> {
        let is_other = !is_case && self.count() == before;
        let Some(Container { contents: Contents::List(list), .. }) = self.open.last_mut() else {
            return Ok(());
        };
        match scalar.filter(|_| !list.is_nested && list.values.len() < MAX_LIST) {
            Some(text) => list.values.push(clipped(text)),
            None => list.is_nested = true,
        }
        list.others.extend((is_other && list.others.len() < MAX_LIST).then_some(line));
        list.has_a_case |= is_case;
        let count = if list.has_a_case { list.others.len() } else { 0 };
        list.others.drain(..count).try_for_each(|line| self.cases.leave_unread(line, NOT_A_CASE))
    }

    /// Tells whether the list is a case.
    fn close_flat_list(&mut self, values: &[String], line: usize) -> Result<bool, LineError> {
        if self.next_key().is_some_and(|key| key.field.is_some()) {
            self.give_value(Ok(&format!("[{}]", values.join(","))));
            return Ok(false);
        }
        // Under a key, numbers alone could be anything, such as a window's size.
        let has_no_key = self.open.iter().all(|it| matches!(it.contents, Contents::List(_)));
        let is_case = match values {
            _ if !self.cases.reading.is_named || self.cases.reading.columns.is_some() => false,
            [_, _, claim] if claim.to_lowercase().parse::<bool>().is_ok() => true,
            [_, _, claim] if self.has_bare_cases && Claim::parse(claim).is_ok() => true,
            [_, _] | [_, _, _] => has_no_key,
            _ => false,
        };
        if is_case {
            self.has_bare_cases = true;
            add_bare(values, line, self.cases)?;
        }
        Ok(is_case)
    }

    /// Tells whether the object is a case.
    fn close_object(&mut self, mut own: Object, line: usize) -> Result<bool, LineError> {
        // Without `picked` beside them, the moves may be the picks so far.
        if let Some(key) = own.moves.take().filter(|_| !own.fields.has(Field::Picked)) {
            own.set(Field::Doubtful, &key, "moves");
            own.remember(key);
        }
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
        if !own.fields.names_a_game() {
            return self.close_other_object(own).map(|()| false);
        }
        let unknown = own.keys.iter().filter(|key| key.field.is_none());
        unknown.for_each(|key| self.cases.ignore(&key.name));
        match object(&mut self.open).filter(|_| names_a_game) {
            Some(parent) => parent.offer(own.fields, line, self.cases)?,
            None => self.cases.add(&own.fields, case_line)?,
        }
        Ok(true)
    }

    /// Accounts for the names in an object that is no case.
    fn close_other_object(&mut self, own: Object) -> Result<(), LineError> {
        let Object { keys, fields, is_template, .. } = own;
        // A YAML merge, and the rules as an answer gives them, are part of the object above.
        let is_part = |key: &mut ObjectKey| {
            key.name == "<<" || key.name == "rules" && keys.iter().all(|it| it.field.is_some())
        };
        if let Some(parent) = object(&mut self.open)
            && parent.next.take_if(is_part).is_some()
        {
            parent.fields.absorb(fields);
            keys.into_iter().for_each(|key| parent.remember(key));
            return Ok(());
        }
        let is_used = |field| fields.has(field) && !is_common(field) && !is_template;
        let mut used = keys.iter().filter(|key| key.field.is_some_and(is_used));
        match (used.clone().find(|key| !key.field.is_some_and(Field::is_setting)), used.next()) {
            (Some(ObjectKey { name, line, .. }), _) => {
                let problem = "is part of no case; put M, T and the claim in one object";
                self.cases.leave_unread(*line, format!("{} {problem}, or {WAY_OUT}", quote(name)))
            }
            (None, Some(key)) => self.cases.refuse_setting_apart(&key.name, key.line),
            (None, None) => Ok(()),
        }
    }

    fn next_key(&mut self) -> Option<&ObjectKey> {
        object(&mut self.open)?.next.as_ref()
    }

    fn count(&self) -> usize {
        self.cases.found.cases.len() + self.cases.found.unread.len()
    }
}

impl Object {
    fn set(&mut self, field: Field, key: &ObjectKey, text: &str) {
        self.fields.set(field, &key.name, clipped(text));
    }

    fn remember(&mut self, key: ObjectKey) {
        if self.keys.iter().filter(|known| known.field == key.field).count() < MAX_KEYS {
            self.keys.push(key);
        }
    }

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
    let Contents::Object(object) = &mut open.last_mut()?.contents else { return None };
    Some(object)
}

/// Whether the name is so common that it means something here only within a case.
fn is_common(field: Field) -> bool {
    matches!(field, Field::Total | Field::Result | Field::Complete)
}

/// A copy of a text, which is cut short if it will be refused as too long anyway.
fn clipped(text: &str) -> String {
    text[..text.ceil_char_boundary(MAX_VALUE_BYTES + 1)].to_owned()
}

fn is_same_game(a: &Fields, b: &Fields) -> bool {
    [Field::M, Field::T].into_iter().all(|field| a.get(field) == b.get(field))
}
