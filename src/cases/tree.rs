//! Cases in JSON and YAML. The parsers give events, so no tree is ever held whole.

use super::{case::Claim, found::Collector, sheet::add_bare, statement};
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
}

/// An object or a list whose end has not come yet.
struct Container {
    line: usize,
    /// How many cases there were before it.
    cases_before: usize,
    /// The numbers and the truth values in it and just below it.
    counts: [usize; 2],
    contents: Contents,
}

enum Contents {
    /// Its values, while they are all scalars.
    List(Option<Vec<String>>),
    Object(Box<Object>),
}

#[derive(Default)]
struct Object {
    /// Of the value that comes next.
    key: Option<String>,
    fields: Fields<'static>,
    unknown_keys: Vec<String>,
    /// The latest game that an object or a text just below it names, with its line.
    below: Option<(Fields<'static>, usize)>,
    /// Whether other games came before that one, so that its own fields belong to none of them.
    has_several: bool,
}

impl<'a, 'b> Tree<'a, 'b> {
    pub fn new(cases: &'a mut Collector<'b>) -> Self {
        Self { cases, open: Vec::new() }
    }

    pub fn take(&mut self, event: Event, line: usize) -> Result<(), LineError> {
        let contents = match event {
            Event::Scalar(text) => return self.scalar(text, line),
            Event::End => return self.close(),
            Event::Object => Contents::Object(Box::default()),
            Event::List => Contents::List(Some(Vec::new())),
        };
        if self.open.len() == MAX_DEPTH {
            return Err(LineError::new(line, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        let cases_before = self.cases.found.cases.len();
        self.open.push(Container { line, cases_before, counts: [0; 2], contents });
        Ok(())
    }

    fn scalar(&mut self, text: &str, line: usize) -> Result<(), LineError> {
        if let Some(object) = self.object().filter(|object| object.key.is_none()) {
            object.key = Some(text.to_owned());
            return Ok(());
        }
        if let Some(Container { counts: [numbers, truths], contents, .. }) = self.open.last_mut() {
            *numbers += usize::from(text.parse::<i64>().is_ok());
            *truths += usize::from(is_truth_word(text));
            if let Contents::List(values) = contents {
                values.take_if(|values| values.len() == MAX_LIST);
                values.iter_mut().for_each(|values| values.push(text.to_owned()));
            }
        }
        if self.set_field(text) || !text.contains(['=', ':', '(']) {
            return Ok(());
        }
        let mut parent = object(&mut self.open);
        statement::for_each_game(
            text,
            |_| line,
            self.cases,
            |fields, line, cases| match &mut parent {
                Some(parent) if !fields.has(Field::Expected) => parent.offer(fields, line, cases),
                _ => cases.add(&fields, line),
            },
        )
    }

    /// Gives a value to the key that waits for it, and tells whether that names a field.
    fn set_field(&mut self, text: &str) -> bool {
        let Some(object) = object(&mut self.open) else { return false };
        let key = object.key.take().unwrap_or_default();
        // A claim's name may also hold a solution or an explanation, which is a statement.
        match Field::named(&key)
            .filter(|_| !text.contains('\n') || text.split_whitespace().count() < 2)
        {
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
        true
    }

    fn close(&mut self) -> Result<(), LineError> {
        let Some(Container { line, cases_before, counts, contents }) = self.open.pop() else {
            return Ok(());
        };
        let places = |cases: &Collector| cases.found.cases.len() + cases.found.unread.len();
        let places_before = places(self.cases);
        let is_handed_up = match contents {
            Contents::List(values) => self.close_list(values, line)?,
            Contents::Object(object) => self.close_object(*object, line, cases_before)?,
        };
        let holds_cases = is_handed_up
            || places(self.cases) > places_before
            || self.cases.found.cases.len() > cases_before;
        match self.open.last_mut() {
            _ if holds_cases => {}
            Some(Container { contents: Contents::Object(_), counts: above, .. }) => {
                *above = [above[0] + counts[0], above[1] + counts[1]];
            }
            Some(_) if counts[0] >= 2 && counts[1] == 1 => {
                let problem = "this may be a case, but it does not name M and T; call them m and t";
                self.cases.leave_unread(line, problem)?;
            }
            _ => {}
        }
        if let Some(Container { contents: Contents::List(values), .. }) = self.open.last_mut() {
            *values = None;
        }
        self.object().into_iter().for_each(|object| object.key = None);
        Ok(())
    }

    /// Tells whether it is the value of a field.
    fn close_list(&mut self, values: Option<Vec<String>>, line: usize) -> Result<bool, LineError> {
        let Some(values) = values else { return Ok(false) };
        if self.set_field(&format!("[{}]", values.join(","))) {
            return Ok(true);
        }
        // Under a key, numbers alone could be anything, such as a window's size.
        let has_no_key = self.open.iter().all(|it| matches!(it.contents, Contents::List(_)));
        let is_case = match &values[..] {
            [_, _, claim] if is_truth_word(claim) => true,
            [_, _] | [_, _, _] => has_no_key,
            _ => false,
        };
        if is_case && self.cases.reading.takes_bare_values {
            add_bare(&values, line, self.cases)?;
        }
        Ok(false)
    }

    /// Tells whether its fields now wait in the object above it.
    fn close_object(
        &mut self,
        mut own: Object,
        line: usize,
        cases_before: usize,
    ) -> Result<bool, LineError> {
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
            return match parent.filter(|_| names_a_game) {
                Some(parent) => parent.offer(fields, line, self.cases).map(|()| true),
                None => self.cases.add(&fields, case_line).map(|()| false),
            };
        }
        // The rules of an answer, a YAML merge, and a claim with fields of its own.
        let is_part =
            |key: &str| key == "<<" || key == "rules" || Field::named(key) == Some(Field::Expected);
        if let Some(parent) = parent.filter(|parent| parent.key.as_deref().is_some_and(is_part)) {
            parent.fields.absorb(fields);
            return Ok(true);
        }
        if fields.has_setting() && self.cases.found.cases.len() > cases_before {
            self.cases.leave_apart(line, cases_before)?;
        } else if fields.has(Field::M)
            && matches!(Claim::among(&fields), Ok(Some(Claim::CanWin(_))))
        {
            self.cases.add(&fields, line)?;
        }
        Ok(false)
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
