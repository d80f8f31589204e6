//! A line of free text, cut into the pieces that cases are made of.

use super::draft::is_truth_word;
use crate::text::{LineError, quote};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    /// `true`, `false`, `yes` or `no`.
    Truth(&'a str),
    /// `=` or `:`.
    Is,
    /// `==`, `->` or `=>`.
    Gives,
    /// `not`, `!=`, or `!` before a name.
    Not,
    Bracket,
    /// A comma, a semicolon or a bar.
    Separator,
    /// `<`, `>`, `<=` or `>=`, as in the statement of a limit.
    Compare,
}

impl<'a> Token<'a> {
    pub fn text(self) -> Option<&'a str> {
        if let Self::Word(text) = self { Some(text) } else { self.value() }
    }

    pub fn value(self) -> Option<&'a str> {
        match self {
            Self::Number(text) | Self::Truth(text) => Some(text),
            _ => None,
        }
    }
}

/// The values of a line that holds nothing else.
pub(super) fn bare_values<'a>(tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
    let is_bare =
        |token: &Token| !matches!(token, Token::Word(_) | Token::Is | Token::Not | Token::Compare);
    tokens.iter().all(is_bare).then(|| tokens.iter().filter_map(|token| token.value()).collect())
}

/// Whether a line is a case in all but some detail: a few cells, with a number and a truth value.
pub(super) fn resembles_a_case(tokens: &[Token]) -> bool {
    let count = |is: fn(&Token) -> bool| tokens.iter().filter(|token| is(token)).count();
    let numbers = count(|token| matches!(token, Token::Number(_)));
    let words = count(|token| matches!(token, Token::Word(_)));
    let has_truth = count(|token| matches!(token, Token::Truth(_))) > 0;
    let is_row = count(|&token| token == Token::Separator) == 2
        && words + numbers == 2
        && !tokens.contains(&Token::Bracket);
    has_truth && (is_row || numbers >= 2 && words <= 3) && !tokens.contains(&Token::Compare)
}

/// The error for a line that resembles a case.
pub(super) fn near_miss(source: &str, line: usize) -> LineError {
    let problem = "looks like a case, but is not M, T and an expected value";
    LineError::new(line, format!("{} {problem}", quote(source.trim())))
}

/// Appends the tokens of a line, up to any comment. Quotation marks and markup are dropped.
pub(super) fn tokenize<'a>(line: &'a str, tokens: &mut Vec<Token<'a>>) {
    let mut rest = line.trim_start();
    if rest.starts_with('#') && !rest.starts_with("##") {
        return;
    }
    while let Some(first) = rest.chars().next() {
        let (token, length) = match rest.as_bytes() {
            [b'/', b'/', ..] | [b'#', b' ', ..]
                if line[..line.len() - rest.len()]
                    .chars()
                    .next_back()
                    .is_none_or(char::is_whitespace) =>
            {
                return;
            }
            [b'=' | b'-', b'>', ..] | [b'=', b'=', ..] => {
                (Some(Token::Gives), rest.len() - rest[1..].trim_start_matches(['=', '>']).len())
            }
            [b'!', b'=', ..] => (Some(Token::Not), 2),
            [b'!', next, ..] if next.is_ascii_alphabetic() => (Some(Token::Not), 1),
            [b'<' | b'>', b'=', ..] => (Some(Token::Compare), 2),
            _ if is_word_character(first) => word(rest),
            _ => (punctuation(first), first.len_utf8()),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
}

fn punctuation(mark: char) -> Option<Token<'static>> {
    Some(match mark {
        '=' | ':' => Token::Is,
        '→' | '⇒' => Token::Gives,
        '≠' => Token::Not,
        '(' | '[' | '{' | ')' | ']' | '}' => Token::Bracket,
        ',' | ';' | '|' => Token::Separator,
        '<' | '>' | '≤' | '≥' => Token::Compare,
        _ => return None,
    })
}

/// Takes in arithmetic, so that `10^5` is one word that is no number, and not the number 10.
fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "_.-+−^*/%".contains(c)
}

fn word(text: &str) -> (Option<Token<'_>>, usize) {
    let end =
        text.char_indices().find(|&(at, c)| !is_word_character(c) || text[at..].starts_with("->"));
    let length = end.map_or(text.len(), |(at, _)| at);
    let word = text[..length].trim_end_matches('.').trim_matches('*');
    let digits = word.trim_start_matches(['-', '+', '−']);
    let token = if digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<f64>().is_ok()
    {
        Some(Token::Number(word))
    } else if is_truth_word(word) {
        Some(Token::Truth(word))
    } else if ["not", "never", "isn", "doesn", "shouldn"]
        .iter()
        .any(|it| word.eq_ignore_ascii_case(it))
    {
        Some(Token::Not)
    } else {
        word.contains(char::is_alphanumeric).then_some(Token::Word(word))
    };
    (token, length)
}
