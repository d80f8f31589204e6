//! Text without a header: rows of bare values, `name = value` pairs, and tuples.

use super::{
    Case,
    draft::{Draft, Field},
    tokens::{Token, tokenize},
};
use crate::{
    game::Rules,
    text::{LineError, plain_name, quote},
};

pub(super) fn read(
    text: &str,
    first_line: usize,
    rules: Option<&Rules>,
) -> Result<Vec<Case>, LineError> {
    let mut cases = Vec::new();
    drafts(text, first_line, &mut |draft| {
        cases.push(draft.finish(rules)?);
        Ok(())
    })?;
    Ok(cases)
}

type Sink<'s, 'a> = &'s mut dyn FnMut(Draft<'a>) -> Result<(), LineError>;

/// Passes each group of fields to `sink`. A group ends where one of its fields comes again.
pub(super) fn drafts<'a>(
    text: &'a str,
    first_line: usize,
    sink: Sink<'_, 'a>,
) -> Result<(), LineError> {
    let mut reader = Reader {
        sink,
        draft: Draft::default(),
        awaited: None,
        row_width: None,
        heading: None,
        line: 0,
    };
    let mut lines = text.lines().zip(first_line..).peekable();
    let mut tokens = Vec::new();
    while let Some((source, line)) = lines.next() {
        tokens.clear();
        tokenize(source, &mut tokens);
        while is_unclosed_tuple(&tokens)
            && let Some((more, _)) = lines.next()
        {
            tokenize(more, &mut tokens);
        }
        reader.line = line;
        reader.read_line(source, &tokens)?;
    }
    reader.end_draft()
}

/// Whether the line ends inside a short run of values in brackets.
fn is_unclosed_tuple(tokens: &[Token]) -> bool {
    let mut tail = tokens
        .iter()
        .rev()
        .take(7)
        .skip_while(|&&token| token == Token::Separator || token.value().is_some());
    tail.next() == Some(&Token::Open) && tokens.len() < 1000
}

struct Reader<'s, 'a> {
    sink: Sink<'s, 'a>,
    draft: Draft<'a>,
    /// A field whose value is on the next line.
    awaited: Option<Field>,
    /// How many values each bare row has.
    row_width: Option<usize>,
    /// The last line that held no case, and its number.
    heading: Option<(&'a str, usize)>,
    line: usize,
}

impl<'a> Reader<'_, 'a> {
    fn read_line(&mut self, source: &'a str, tokens: &[Token<'a>]) -> Result<(), LineError> {
        let is = |word: &str, name: &str| word.eq_ignore_ascii_case(name);
        let (tokens, is_input) = match tokens {
            [Token::Word(word), ..] if is(word, "explanation") => return Ok(()),
            [Token::Word(word), Token::Is, rest @ ..] if is(word, "input") => (rest, true),
            _ => (tokens, false),
        };
        if tokens.iter().all(|token| token.text().is_none()) {
            return Ok(());
        }
        if let (Some(field), [only]) = (self.awaited.take(), tokens) {
            return self.add(field, only.text().unwrap_or_default());
        }
        let is_bare = |&token: &Token| {
            matches!(token, Token::Separator | Token::Gives) || token.value().is_some()
        };
        if tokens.iter().all(is_bare) {
            self.read_row(source, tokens)?;
            // An example's input does not make the rest of the text a table.
            self.row_width.take_if(|_| is_input);
            Ok(())
        } else if self.read_fields(tokens)? {
            Ok(())
        } else if self.looks_like_a_row(tokens) {
            Err(self.fault(format!(
                "{} looks like a case, but is not M, T and an expected value",
                quote(source.trim())
            )))
        } else {
            self.heading = Some((source, self.line));
            Ok(())
        }
    }

    fn read_row(&mut self, source: &str, tokens: &[Token<'a>]) -> Result<(), LineError> {
        let values: Vec<&str> = tokens.iter().filter_map(|token| token.value()).collect();
        // The judge's layout: one value on each line.
        if let ([value], None) = (values.as_slice(), self.row_width) {
            return match tokens.iter().find(|token| token.value().is_some()) {
                Some(Token::Truth(_)) => self.add(Field::Expected, *value),
                _ if self.draft.has(Field::M) && !self.draft.has_target() => {
                    self.add(Field::T, *value)
                }
                _ => self.add(Field::M, *value),
            };
        }
        let row = source.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        let mixed = row.contains([';', '\t']) && row.contains(',') && !row.contains(",\t");
        if mixed || row.contains(",,") || row.contains(";;") || row.contains(",00") {
            return Err(
                self.fault(format!("{} has an empty cell or a comma within a number", quote(row)))
            );
        }
        match self.row_width.replace(values.len()) {
            None if source.contains(':') => {}
            None => self.check_heading(values.len())?,
            Some(width) if width == values.len() => {}
            Some(width) => {
                return Err(self.fault(format!(
                    "the rows above have {width} values, but this has {}",
                    values.len()
                )));
            }
        }
        self.add_all(Draft::from_values(&values, self.line)?)
    }

    /// Columns under names that we do not know may be in any order, so they are not guessed at.
    fn check_heading(&self, width: usize) -> Result<(), LineError> {
        let Some((heading, line)) = self.heading else { return Ok(()) };
        let delimited =
            heading.split([',', ';', '\t', '|']).filter(|cell| !cell.trim().is_empty()).count()
                == width;
        let words: Vec<&str> = heading.split_whitespace().collect();
        let spaced = words.len() == width
            && words.iter().any(|word| Field::named(&plain_name(word)).is_some());
        if delimited || spaced {
            let problem = format!(
                "the header {} does not name M and T; call the columns m, t and expected",
                quote(heading)
            );
            return Err(LineError::new(line, problem));
        }
        Ok(())
    }

    fn looks_like_a_row(&self, tokens: &[Token]) -> bool {
        let values = tokens.iter().filter(|token| token.value().is_some()).count();
        let words = tokens.iter().filter(|token| matches!(token, Token::Word(_))).count();
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let numeric_start =
            tokens.iter().find_map(|token| token.text()).is_some_and(starts_with_digit);
        let separated = tokens.contains(&Token::Separator);
        let has_truth = tokens.iter().any(|token| matches!(token, Token::Truth(_)));
        if self.row_width.is_some() {
            return values > 0 || separated || numeric_start;
        }
        let few_words = match words {
            0 | 1 => values >= 2 || numeric_start,
            2 | 3 => has_truth && (values >= 3 || separated && values + words == 3),
            _ => false,
        };
        few_words && !tokens.contains(&Token::Compare)
    }

    /// Reads the pairs and tuples of a line, and tells whether it had any.
    fn read_fields(&mut self, tokens: &[Token<'a>]) -> Result<bool, LineError> {
        let names_m = (0..tokens.len()).any(|at| field_before(tokens, at) == Some(Field::M));
        let asks = names_m || (0..tokens.len()).any(|at| tuple_at(tokens, at).is_some());
        let negated = tokens.contains(&Token::Not);
        let (mut found, mut at) = (asks, 0);
        while let Some(&token) = tokens.get(at) {
            at += 1;
            if let Some(field) = field_before(tokens, at - 1) {
                // Explanations speak of totals and results too.
                let wanted = match field {
                    Field::M | Field::T | Field::Expected => true,
                    Field::Total => self.draft.has(Field::M) && !self.draft.has_target(),
                    _ => self.draft.has(Field::M) && !self.draft.has(Field::Expected),
                };
                if wanted || asks {
                    at += self.read_value(field, &tokens[at..])?;
                    found = true;
                }
            } else if let Some(inside) = tuple_at(tokens, at - 1) {
                self.read_tuple(inside)?;
                at += inside.len();
            } else if found
                && let Some(claim) = loose_claim(token, &tokens[..at - 1], &tokens[at..])
            {
                if negated {
                    return Err(self
                        .fault("the expected value is negated; write it as plain true or false"));
                }
                self.add(Field::Expected, claim)?;
            }
        }
        Ok(found)
    }

    /// Returns how many of `rest` the value took.
    fn read_value(&mut self, field: Field, rest: &[Token<'a>]) -> Result<usize, LineError> {
        let is_type =
            |word: &str| ["int", "i32", "integer", "number", "bool", "boolean"].contains(&word);
        match rest {
            [] => self.awaited = Some(field),
            // A function's signature.
            [Token::Word(word), ..] if is_type(word) && rest.get(1) != Some(&Token::Is) => {}
            _ if matches!(field, Field::Picked | Field::Numbers) => {
                let is_listed = |token: &&Token| {
                    matches!(token, Token::Open | Token::Number(_) | Token::Separator)
                };
                let list: Vec<&Token> = rest.iter().take_while(is_listed).collect();
                self.add(
                    field,
                    list.iter().filter_map(|token| token.value()).collect::<Vec<_>>().join(","),
                )?;
                return Ok(list.len());
            }
            [Token::Number(_), Token::Number(_), ..] => {
                return Err(self.fault("a name has two values; give it one"));
            }
            [Token::Number(_), Token::Separator, Token::Number(next), ..] if next.len() == 3 => {
                return Err(self.fault("a number has a comma within it; write it in digits alone"));
            }
            [value, ..] => {
                self.add(field, value.text().ok_or_else(|| self.fault("a name has no value"))?)?
            }
        }
        Ok(1)
    }

    fn read_tuple(&mut self, inside: &[Token<'a>]) -> Result<(), LineError> {
        let items = inside
            .strip_suffix(&[Token::Close])
            .ok_or_else(|| self.fault("a bracket is never closed"))?;
        let items = items.strip_suffix(&[Token::Separator]).unwrap_or(items);
        let single = |item: &[Token<'a>]| if let [only] = item { only.text() } else { None };
        let values: Option<Vec<&str>> =
            items.split(|&token| token == Token::Separator).map(single).collect();
        let values =
            values.ok_or_else(|| self.fault("a tuple must be (M, T) or (M, T, expected)"))?;
        self.add_all(Draft::from_values(&values, self.line)?)
    }

    fn add(
        &mut self,
        field: Field,
        text: impl Into<std::borrow::Cow<'a, str>>,
    ) -> Result<(), LineError> {
        let mut single = Draft::default();
        single.set(field, text, self.line)?;
        self.add_all(single)
    }

    fn add_all(&mut self, fields: Draft<'a>) -> Result<(), LineError> {
        if self.draft.overlaps(&fields) {
            self.end_draft()?;
        }
        self.draft.absorb(fields)
    }

    fn end_draft(&mut self) -> Result<(), LineError> {
        let draft = std::mem::take(&mut self.draft);
        if draft.is_empty() { Ok(()) } else { (self.sink)(draft) }
    }

    fn fault(&self, problem: impl ToString) -> LineError {
        LineError::new(self.line, problem)
    }
}

/// The field that the words before an `=` name, if there is an `=` at `at`.
fn field_before(tokens: &[Token], at: usize) -> Option<Field> {
    if tokens[at] != Token::Is {
        return None;
    }
    let words = tokens[..at].iter().rev().take(3).map_while(|token| match token {
        // `self.target` names the target.
        Token::Word(word) => word.rsplit('.').next(),
        _ => None,
    });
    let names = words.scan(String::new(), |name, word| {
        name.insert_str(0, &plain_name(word));
        Some(Field::named(name))
    });
    names.flatten().last()
}

/// What follows the bracket at `at`, up to and with its match, if that is a run of values.
fn tuple_at<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    let rest = tokens[at..].strip_prefix(&[Token::Open])?;
    let end = rest.iter().position(|token| matches!(token, Token::Open | Token::Close | Token::Is));
    let inside = match end {
        Some(end) if rest[end] == Token::Close => &rest[..=end],
        Some(_) => return None,
        None => rest,
    };
    let values = inside.iter().filter(|token| token.value().is_some()).count();
    let starts_with_number = matches!(inside, [Token::Number(_), Token::Separator, ..]);
    (starts_with_number || values >= 2 && inside.contains(&Token::Separator)).then_some(inside)
}

/// An expected value that has no name: `== 1`, `((4, 6), 1)`, or a `true` or `false` anywhere.
fn loose_claim<'a>(token: Token<'a>, before: &[Token], after: &[Token]) -> Option<&'a str> {
    match (before, token, after) {
        ([.., Token::Gives], ..) => token.value(),
        ([.., Token::Close, Token::Separator], _, [] | [Token::Close, ..]) => token.value(),
        (_, Token::Truth(word), _) if word.len() > 3 => Some(word),
        _ => None,
    }
}
