//! Inputs and outputs in prose: `name = value` pairs, and the values under `Input` and `Output`.

use super::{
    case::Cases,
    draft::{Draft, Field},
    markup::{self, BREAK},
    words::{Token, bare_values, near_miss, resembles_a_case, tokenize},
};
use crate::{
    game::EndRule,
    text::{LineError, plain_name},
};

/// No field's name is longer: `max choosable integer`.
const MAX_NAME_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Input,
    Output,
    Explanation,
}

/// The heading that starts a run of tokens, and what follows it.
fn heading<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Heading, &'t [Token<'a>])> {
    let [Token::Word(word), rest @ ..] = tokens else {
        return None;
    };
    let is = |names: [&str; 2]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    let heading = match () {
        () if is(["input", "输入"]) => Heading::Input,
        () if is(["output", "输出"]) => Heading::Output,
        () if is(["explanation", "解释"]) => return Some((Heading::Explanation, rest)),
        () => return None,
    };
    match rest {
        [Token::Is, rest @ ..] => Some((heading, rest)),
        [] | [Token::Truth(_) | Token::Bracket, ..] => Some((heading, rest)),
        _ => None,
    }
}

fn any_line(text: &str, test: impl Fn(&[Token]) -> bool) -> bool {
    text.lines().filter(|line| line.contains(char::is_alphabetic)).take(10_000).any(|line| {
        let (line, mut tokens) = (markup::plain(line), Vec::new());
        tokenize(&line, &mut tokens);
        test(&tokens)
    })
}

/// Whether some line starts with `Input:` or `Output:`, or is a whole case by its names alone.
pub(super) fn has_examples(text: &str) -> bool {
    any_line(text, |tokens| {
        let first_word = tokens.iter().position(|token| token.text().is_some()).unwrap_or(0);
        let names = |field| {
            (0..tokens.len()).any(|at| matches!(field_at(tokens, at), Some((it, _)) if it == field))
        };
        let has_truth = tokens.iter().any(|token| matches!(token, Token::Truth(_)));
        heading(&tokens[first_word..]).is_some_and(|(heading, _)| heading != Heading::Explanation)
            || has_truth && !tokens.contains(&Token::Bracket) && names(Field::M) && names(Field::T)
    })
}

/// Whether some line gives a field by its name.
pub(super) fn has_fields(text: &str) -> bool {
    any_line(text, |tokens| (0..tokens.len()).any(|at| field_at(tokens, at).is_some()))
}

pub(super) fn read(text: &str, cases: &mut Cases) -> Result<(), LineError> {
    drafts(text, 1, &mut |draft| match draft {
        Ok(draft) => draft.finish(cases),
        Err(error) => cases.go_on(Err(error)),
    })
}

type Sink<'s> = &'s mut dyn FnMut(Result<Draft<'static>, LineError>) -> Result<(), LineError>;

/// Passes each group of fields to `sink`, or else its fault. A group ends where one of its fields comes again.
pub(super) fn drafts(text: &str, first_line: usize, sink: Sink) -> Result<(), LineError> {
    let mut reader =
        Reader { sink, draft: Draft::default(), is_loose: false, awaited: None, line: 0 };
    for (source, line) in text.lines().zip(first_line..) {
        reader.line = line;
        for paragraph in markup::plain(source).split(BREAK) {
            let mut tokens = Vec::new();
            tokenize(paragraph, &mut tokens);
            let mut rest = tokens.as_slice();
            while !rest.is_empty() {
                let next = (1..rest.len()).find(|&at| {
                    heading(&rest[at..]).is_some_and(|(_, after)| {
                        after.len() + 1 < rest.len() - at || !after.is_empty()
                    })
                });
                let (clause, after) = rest.split_at(next.unwrap_or(rest.len()));
                if let Err(error) = reader.read_clause(paragraph, clause) {
                    // A case that is still open may have lost a field to the fault.
                    if reader.draft.has_claim() {
                        reader.end_draft()?;
                    }
                    reader.draft = Draft::default();
                    (reader.sink)(Err(error))?;
                }
                rest = after;
            }
        }
    }
    reader.end_draft()
}

struct Reader<'s> {
    sink: Sink<'s>,
    draft: Draft<'static>,
    /// The draft is only numbers on lines of their own, which take a claim to become a case.
    is_loose: bool,
    /// A field whose value is in the next clause.
    awaited: Option<Field>,
    line: usize,
}

impl Reader<'_> {
    fn read_clause(&mut self, source: &str, clause: &[Token]) -> Result<(), LineError> {
        let tokens = match heading(clause) {
            Some((Heading::Explanation, _)) => return Ok(()),
            Some((heading, rest)) => {
                self.awaited =
                    Some(if heading == Heading::Input { Field::M } else { Field::Expected });
                rest
            }
            None => clause,
        };
        let Some(first) =
            tokens.iter().position(|token| token.text().is_some() || *token == Token::Not)
        else {
            return Ok(());
        };
        let asks = self.draft.has(Field::M) && !self.draft.has_claim();
        match (self.awaited.take(), tokens[first], bare_values(tokens).as_deref()) {
            (Some(Field::Expected), Token::Word(_) | Token::Not, _) if !asks => Ok(()),
            (Some(Field::Expected), Token::Not, _) => Err(self.negated()),
            (Some(Field::Expected), value, _) => {
                self.add(Field::Expected, value.text().unwrap_or_default())?;
                self.read_fields(&tokens[first + 1..]).map(drop)
            }
            (Some(field), _, Some(&[value])) => {
                self.awaited = (field == Field::M && heading(clause).is_some()).then_some(Field::T);
                self.add(field, value)?;
                self.is_loose = false;
                Ok(())
            }
            (_, Token::Truth(value), Some([_])) if asks => self.add(Field::Expected, value),
            (_, Token::Number(value), Some([_])) => {
                let lacks_target = self.draft.has(Field::M) && !self.draft.has_target();
                self.add(if lacks_target { Field::T } else { Field::M }, value)?;
                self.is_loose |= !lacks_target;
                Ok(())
            }
            (awaited, _, Some(values @ ([_, _] | [_, _, _]))) => {
                self.add_all(Draft::from_values(values, self.line)?)?;
                self.is_loose = awaited.is_none();
                Ok(())
            }
            (awaited, ..) => {
                if self.read_fields(tokens)? {
                    return Ok(());
                }
                let has_number = tokens.iter().any(|token| matches!(token, Token::Number(_)));
                if resembles_a_case(tokens) || awaited.is_some() && has_number && tokens.len() < 10
                {
                    return Err(near_miss(source, self.line));
                }
                Ok(())
            }
        }
    }

    /// Reads the `name = value` pairs of a clause, and tells whether any counted.
    fn read_fields(&mut self, tokens: &[Token]) -> Result<bool, LineError> {
        let (mut groups, mut other_words, mut at) = (vec![Draft::default()], 0, 0);
        let mut awaited = None;
        while let Some(&token) = tokens.get(at) {
            let group = groups.last().expect("there is always one");
            let (field, text, length) = match (field_at(tokens, at), token, tokens.get(at + 1)) {
                (Some((field, length)), ..) if at + length == tokens.len() => {
                    awaited = Some(field);
                    break;
                }
                (Some((field, length)), ..) => match self.value(field, &tokens[at + length..])? {
                    Some((_, taken)) if field == Field::Doubtful => {
                        (field, token.text().unwrap_or_default().to_owned(), length + taken)
                    }
                    Some((text, taken)) => (field, text, length + taken),
                    None => (field, String::new(), length),
                },
                (_, Token::Gives, Some(next)) if group.has(Field::M) && next.value().is_some() => {
                    (Field::Expected, next.value().unwrap_or_default().to_owned(), 2)
                }
                // `yes` and `no` are too common in prose to be taken without a name.
                (_, Token::Truth(word), _)
                    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") =>
                {
                    if !tokens
                        .iter()
                        .enumerate()
                        .any(|(at, _)| matches!(field_at(tokens, at), Some((Field::M, _))))
                    {
                        at += 1;
                        continue;
                    }
                    (Field::Expected, word.to_owned(), 1)
                }
                _ => {
                    other_words += usize::from(matches!(token, Token::Word(_) | Token::Compare));
                    at += 1;
                    continue;
                }
            };
            if group.has(field) && !text.is_empty() {
                groups.push(Draft::default());
            }
            groups.last_mut().expect("there is always one").set(field, text, self.line)?;
            at += length;
        }

        // A sentence may mention M or T. It takes both, or an answer to a question, to count.
        let is_sentence = other_words > 1;
        let asks = groups.iter().any(Draft::is_question);
        self.awaited = awaited.filter(|&field| {
            asks || !is_sentence && matches!(field, Field::M | Field::T | Field::Expected)
        });
        let mut counted = self.awaited.is_some();
        for group in groups.into_iter().filter(|group| !group.is_empty()) {
            let is_open = self.draft.has(Field::M) && !self.draft.has_claim();
            let is_a_value = |field| group.text(field).contains(|c: char| c.is_ascii_digit());
            let counts = match group.sure_fields() {
                // Pseudo-code, such as `target = desiredTotal - i`.
                1.. if !group.has_claim()
                    && !is_open
                    && !is_a_value(Field::M)
                    && !is_a_value(Field::T) =>
                {
                    false
                }
                // Explanations speak of the numbers that are used or remain.
                0 if group.has(Field::Doubtful) => is_open,
                _ if asks || group.has_setting() => true,
                _ if is_sentence => is_open && group.has(Field::Expected),
                // Explanations speak of totals and results too.
                0 => is_open && (group.has(Field::Total) != self.draft.has_target()),
                _ => true,
            };
            if !counts {
                continue;
            }
            if group.has_claim() && tokens.contains(&Token::Not) {
                return Err(self.negated());
            }
            if group.sure_fields() == 0 && group.has_setting() && !is_open {
                return Err(group.apart());
            }
            self.add_all(group)?;
            (self.is_loose, counted) = (false, true);
        }
        Ok(counted)
    }

    /// A field's text and how many tokens it took, unless what follows the name is plain prose.
    fn value(&self, field: Field, rest: &[Token]) -> Result<Option<(String, usize)>, LineError> {
        let is_type =
            |word: &str| ["int", "i32", "integer", "number", "bool", "boolean"].contains(&word);
        let is_listed =
            |token: &&Token| matches!(token, Token::Bracket | Token::Number(_) | Token::Separator);
        let list: Vec<&Token> = rest.iter().take_while(is_listed).collect();
        Ok(match (field, rest) {
            // A function's signature.
            (_, [Token::Word(word), after @ ..])
                if is_type(word) && after.first() != Some(&Token::Is) =>
            {
                None
            }
            (Field::Rule | Field::Doubtful, [Token::Word(word), after @ ..]) => {
                let stands_alone = matches!(after, [] | [Token::Separator, ..]);
                (word.parse::<EndRule>().is_ok() || stands_alone).then(|| ((*word).to_owned(), 1))
            }
            (Field::Picked | Field::Numbers | Field::WinningMoves | Field::Doubtful, _) => {
                let numbers: Vec<&str> = list.iter().filter_map(|token| token.value()).collect();
                let goes_on = matches!(rest.get(list.len()), Some(Token::Word(_)))
                    && field_at(rest, list.len()).is_none();
                (!numbers.is_empty() && (field == Field::Picked || !goes_on))
                    .then(|| (numbers.join(","), list.len()))
            }
            (_, [Token::Number(_), Token::Number(_), ..]) => {
                return Err(self.fault("a name has two values; give it one"));
            }
            (_, [Token::Number(_), Token::Separator, Token::Number(next), ..])
                if next.len() == 3 =>
            {
                return Err(self.fault("a number has a comma within it; write it in digits alone"));
            }
            (Field::Expected, [Token::Not, ..]) => return Err(self.negated()),
            _ => {
                let start = rest.iter().take_while(|&&token| token == Token::Bracket).count();
                rest.get(start)
                    .and_then(|value| value.text())
                    .map(|text| (text.to_owned(), start + 1))
            }
        })
    }

    fn add(&mut self, field: Field, text: &str) -> Result<(), LineError> {
        let mut single = Draft::default();
        single.set(field, text, self.line)?;
        self.add_all(single)
    }

    fn add_all(&mut self, fields: Draft) -> Result<(), LineError> {
        if self.draft.overlaps(&fields) {
            self.end_draft()?;
        }
        self.draft.absorb(fields.into_owned())
    }

    fn end_draft(&mut self) -> Result<(), LineError> {
        let (draft, is_loose) =
            (std::mem::take(&mut self.draft), std::mem::take(&mut self.is_loose));
        if draft.is_empty() || is_loose && !draft.has_claim() {
            Ok(())
        } else {
            (self.sink)(Ok(draft))
        }
    }

    fn negated(&self) -> LineError {
        self.fault("the expected value is negated; write it as plain true or false")
    }

    fn fault(&self, problem: impl ToString) -> LineError {
        LineError::new(self.line, problem)
    }
}

/// The field whose name starts at `at` and ends in `=`, and how many tokens that takes.
fn field_at(tokens: &[Token], at: usize) -> Option<(Field, usize)> {
    let rest = tokens.get(at..)?;
    let words = rest
        .iter()
        .take(MAX_NAME_WORDS + 1)
        .take_while(|token| matches!(token, Token::Word(_)))
        .count();
    let brackets = rest[words..].iter().take_while(|&&token| token == Token::Bracket).count();
    if words == 0 || rest.get(words + brackets) != Some(&Token::Is) {
        return None;
    }
    // `self.target` names the target.
    let parts = rest[..words].iter().filter_map(|token| token.text()?.rsplit('.').next());
    Field::named(&parts.map(plain_name).collect::<String>())
        .map(|field| (field, words + brackets + 1))
}
