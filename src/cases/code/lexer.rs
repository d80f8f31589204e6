//! Source code as tokens with matched brackets, in the syntax that its languages share.

use std::{collections::BTreeMap, ops::Range};

use crate::{cases::case::Cases, text::LineError};

const MAX_DEPTH: usize = 256;
const OPERATORS: [&str; 22] = [
    "===", "!==", "...", "==", "!=", "<=", ">=", "=>", "->", ":=", "::", "&&", "||", "<<", "+=",
    "-=", "*=", "/=", "++", "--", "**", "..",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    Number,
    Truth,
    /// Without its quotes.
    Text,
    Open,
    Close,
    Sign,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// A name that stands for the constant that is now its text.
    pub is_bound: bool,
    start: u32,
    end: u32,
    pub line: u32,
    /// A bracket's other half, or else the bracket around the token.
    link: u32,
}

pub(super) struct Code<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token>,
    /// By line.
    pub comments: BTreeMap<u32, &'a str>,
}

const NOWHERE: u32 = u32::MAX;

impl<'a> Code<'a> {
    pub fn lex(source: &'a str, extension: &str, cases: &Cases) -> Result<Self, LineError> {
        let code = Self { source, tokens: Vec::new(), comments: BTreeMap::new() };
        let mut lexer = Lexer { code, extension, open: Vec::new(), line: 1, cases };
        lexer.lex(0..source.len())?;
        match lexer.open.pop() {
            Some(open) => Err(lexer.code.fault(open as usize, "a bracket is never closed")),
            None => Ok(lexer.code),
        }
    }

    /// Empty past either end, and for a string, which is no part of the syntax.
    pub fn at(&self, at: usize) -> &'a str {
        if self.kind(at) == Some(TokenKind::Text) { "" } else { self.text(at) }
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.at(at.wrapping_sub(1))
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.tokens
            .get(at)
            .map_or("", |token| &self.source[token.start as usize..token.end as usize])
    }

    pub fn kind(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    /// A bracket's other half.
    pub fn mate(&self, at: usize) -> usize {
        self.tokens[at].link as usize
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn skip(&self, at: usize) -> usize {
        1 + if self.kind(at) == Some(TokenKind::Open) { self.mate(at) } else { at }
    }

    /// The opening bracket around a token.
    pub fn parent(&self, mut at: usize) -> Option<usize> {
        loop {
            match self.tokens[at].kind {
                TokenKind::Close => at = self.mate(at),
                TokenKind::Open if self.kind(at.checked_sub(1)?) == Some(TokenKind::Open) => {
                    return Some(at - 1);
                }
                TokenKind::Open => at -= 1,
                _ => {
                    return Some(self.tokens[at].link)
                        .filter(|&link| link != NOWHERE)
                        .map(|it| it as usize);
                }
            }
        }
    }

    /// The items between the commas of a bracket.
    pub fn items(&self, open: usize) -> Vec<Range<usize>> {
        let (mut items, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at <= self.mate(open) {
            if at == self.mate(open) || self.at(at) == "," {
                items.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            at = self.skip(at);
        }
        items
    }

    pub fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.tokens.get(at).is_none_or(|token| token.line > self.tokens[at - 1].line)
    }

    pub fn has_code(&self, line: u32) -> bool {
        self.tokens.binary_search_by_key(&line, |token| token.line).is_ok()
    }

    /// Whether a line ends a statement that has a number in it, as a call with a case does.
    pub fn has_call(&self, line: u32) -> bool {
        let end = self.tokens.partition_point(|token| token.line <= line);
        let mut on_line = (0..end).rev().take_while(|&at| self.tokens[at].line == line);
        !["{", ":"].contains(&self.before(end))
            && on_line.any(|at| self.kind(at) == Some(TokenKind::Number))
    }

    pub fn touches_previous(&self, at: usize) -> bool {
        at > 0 && self.tokens[at - 1].end == self.tokens[at].start
    }

    pub fn indent(&self, at: usize) -> usize {
        let before = &self.source.as_bytes()[..self.tokens[at].start as usize];
        before.iter().rev().take_while(|&&byte| byte != b'\n').count()
    }

    /// Makes a name stand for a constant.
    pub fn bind(&mut self, name: usize, constant: usize) {
        let Token { kind, start, end, .. } = self.tokens[constant];
        self.tokens[name] = Token { kind, start, end, is_bound: true, ..self.tokens[name] };
    }

    pub fn line(&self, at: usize) -> usize {
        self.tokens[at].line as usize
    }

    pub fn fault(&self, at: usize, problem: &str) -> LineError {
        LineError::new(self.line(at), problem)
    }
}

struct Lexer<'a, 'c> {
    code: Code<'a>,
    extension: &'c str,
    open: Vec<u32>,
    line: u32,
    cases: &'c Cases<'c>,
}

impl Lexer<'_, '_> {
    fn lex(&mut self, Range { start: mut at, end }: Range<usize>) -> Result<(), LineError> {
        let source = self.code.source;
        while let Some(first) = source[at..end].chars().next() {
            let rest = &source[at..end];
            let up_to = |from: usize, mark: &str| {
                rest[from..].find(mark).map_or(rest.len(), |it| from + it)
            };
            let word_end = |from: usize| {
                rest[from..]
                    .find(|c: char| !c.is_alphanumeric() && c != '_')
                    .map_or(rest.len(), |it| from + it)
            };
            at += match first {
                _ if first.is_whitespace() => {
                    self.line += u32::from(first == '\n');
                    first.len_utf8()
                }
                '0'..='9' => self.push(TokenKind::Number, at, number_length(rest, word_end))?,
                '-' if rest[1..].starts_with(|c: char| c.is_ascii_digit())
                    && self.expects_a_value() =>
                {
                    self.push(
                        TokenKind::Number,
                        at,
                        1 + number_length(&rest[1..], |from| word_end(from + 1) - 1),
                    )?
                }
                _ if first.is_alphabetic() || first == '_' => {
                    let is_truth = ["true", "false"]
                        .iter()
                        .any(|it| rest[..word_end(0)].eq_ignore_ascii_case(it));
                    self.push(
                        if is_truth { TokenKind::Truth } else { TokenKind::Name },
                        at,
                        word_end(0),
                    )?
                }
                '(' | '[' | '{' => self.push(TokenKind::Open, at, 1)?,
                ')' | ']' | '}' => self.push(TokenKind::Close, at, 1)?,
                '#' | '/' if self.starts_line_comment(rest) => {
                    self.comment(at..at + up_to(0, "\n"))?
                }
                '/' if rest.starts_with("/*") && self.extension != "py" => {
                    self.comment(at..at + (up_to(2, "*/") + 2).min(rest.len()))?
                }
                '"' | '\'' if rest.starts_with("\"\"\"") || rest.starts_with("'''") => {
                    self.comment(at..at + (up_to(3, &rest[..3]) + 3).min(rest.len()))?
                }
                '"' | '\'' | '`' if let Some(length) = self.string_length(rest) => {
                    self.push(TokenKind::Text, at + 1, length - 2)?;
                    self.line += rest[..length].matches('\n').count() as u32;
                    length
                }
                ',' => self.push(TokenKind::Sign, at, 1)?,
                _ => {
                    let operator = OPERATORS.iter().find(|&&it| rest.starts_with(it));
                    self.push(
                        TokenKind::Sign,
                        at,
                        operator.map_or(first.len_utf8(), |it| it.len()),
                    )?
                }
            };
        }
        Ok(())
    }

    fn expects_a_value(&self) -> bool {
        self.code
            .tokens
            .last()
            .is_none_or(|last| matches!(last.kind, TokenKind::Open | TokenKind::Sign))
    }

    fn starts_line_comment(&self, rest: &str) -> bool {
        match self.extension {
            "py" => rest.starts_with('#'),
            "" | "txt" => {
                rest.starts_with("//") || rest.starts_with('#') && !rest.starts_with("#[")
            }
            _ => rest.starts_with("//"),
        }
    }

    /// `None` for a lone quotation mark, such as that of a lifetime.
    fn string_length(&self, rest: &str) -> Option<usize> {
        let (quote, mut is_escaped) = (rest.as_bytes()[0], false);
        let may_span_lines = quote == b'`' || quote == b'"' && self.extension == "rs";
        let inside =
            rest.bytes().skip(1).take_while(|&byte| byte != b'\n' || may_span_lines).position(
                |byte| {
                    let ends = byte == quote && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    ends
                },
            )?;
        let is_lifetime =
            quote == b'\'' && self.extension == "rs" && inside > 1 && !rest[1..].starts_with('\\');
        (!is_lifetime).then_some(inside + 2)
    }

    /// Notes each line of a comment. A doctest's call is code, and its result a trailing comment.
    fn comment(&mut self, range: Range<usize>) -> Result<usize, LineError> {
        let (mut at, mut doctest) = (range.start, None);
        for text in self.code.source[range.clone()].split_inclusive('\n') {
            let line = text.trim_end_matches('\n');
            match line.trim_start().strip_prefix(">>> ").filter(|_| at > range.start) {
                Some(call) => {
                    self.lex(at + line.len() - call.len()..at + line.len())?;
                    doctest = Some(self.line);
                }
                None => _ = self.code.comments.insert(doctest.take().unwrap_or(self.line), line),
            }
            self.line += u32::from(text.ends_with('\n'));
            at += text.len();
        }
        Ok(range.len())
    }

    fn push(
        &mut self,
        mut kind: TokenKind,
        start: usize,
        length: usize,
    ) -> Result<usize, LineError> {
        let (index, line) = (self.code.tokens.len() as u32, self.line);
        self.cases.make_room(size_of_val(&self.code.tokens[..]) as u64, line as usize)?;
        let mut link = self.open.last().copied().unwrap_or(NOWHERE);
        match kind {
            TokenKind::Open if self.open.len() == MAX_DEPTH => {
                return Err(LineError::new(
                    line as usize,
                    format!("the nesting is deeper than the limit of {MAX_DEPTH}; flatten it"),
                ));
            }
            TokenKind::Open => self.open.push(index),
            TokenKind::Close => match self.open.pop() {
                Some(open) => self.code.tokens[open as usize].link = index,
                // As in `1) first`.
                None => (kind, link) = (TokenKind::Sign, NOWHERE),
            },
            _ => {}
        }
        let (start, end) = (start as u32, (start + length) as u32);
        self.code.tokens.push(Token { kind, is_bound: false, start, end, line, link });
        Ok(length)
    }
}

/// Takes in any fraction and any suffix.
fn number_length(rest: &str, word_end: impl Fn(usize) -> usize) -> usize {
    let whole = word_end(0);
    let has_fraction = rest[whole..]
        .strip_prefix('.')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    if has_fraction { word_end(whole + 1) } else { whole }
}
