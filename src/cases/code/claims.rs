//! What the code around a call says about its result.

use std::ops::Range;

use super::{
    lexer::{Code, TokenKind},
    outline,
};
use crate::cases::evidence::words;

/// The words that the names of assertions and matchers are made of.
const ASSERTS: [&str; 14] = [
    "assert", "asserts", "expect", "require", "check", "verify", "test", "validate", "should",
    "must", "so", "that", "ok", "compare",
];
const COMPARES: [&str; 9] = ["equal", "equals", "equalf", "eq", "eql", "ne", "same", "be", "is"];
const NEGATES: [&str; 5] = ["not", "ne", "false", "falsy", "falsef"];
const TRUTHS: [&str; 7] = ["true", "truthy", "truef", "ok", "false", "falsy", "falsef"];
const FILLERS: [&str; 11] = [
    "to", "are", "deep", "strict", "strictly", "debug", "static", "boost", "values", "cu", "result",
];
const SHOWS: [&str; 10] =
    ["print", "println", "printf", "eprintln", "log", "info", "dbg", "write", "writeline", "puts"];
const FAILS: [&str; 11] = [
    "fatal", "fatalf", "error", "errorf", "fail", "failnow", "panic", "throw", "raise", "exit",
    "abort",
];
const DOUBTS: [&str; 11] =
    ["not", "never", "t", "no", "but", "instead", "wrong", "wrongly", "bug", "if", "unless"];

/// How many calls above are looked at, to tell which side of them their comments are on.
const MAX_RUN: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Said {
    Claim(bool),
    /// It equals a variable, or with `false`, differs from one.
    LikeAVariable(bool),
    /// It is tested in a way that is not understood.
    Unclear,
    /// It is printed, with no word on what it should be.
    Shown,
    Nothing,
}

pub(super) fn is_negative(name: &str) -> bool {
    words(name).iter().any(|word| NEGATES.contains(&word.as_str()))
}

/// The name of the function that this bracket calls, and where that name is.
pub(super) fn callee<'a>(code: &Code<'a>, open: usize) -> Option<(&'a str, usize)> {
    let is_macro = code.before(open) == "!" && code.touches_previous(open - 1);
    let at = open.checked_sub(1 + usize::from(is_macro))?;
    let is_keyword =
        ["not", "and", "or", "return", "in", "is"].contains(&code.at(at)) && code.before(at) != ".";
    let is_name = matches!(code.kind(at), Some(TokenKind::Name | TokenKind::Truth)) && !is_keyword;
    (code.at(open) == "(" && is_name && !code.starts_line(open)).then(|| (code.at(at), at))
}

/// What is said of the call whose arguments start at `open`.
pub(super) fn about_call(code: &Code, open: usize) -> Said {
    let tokens = start_of_chain(code, open - 1)..code.skip(open);
    Expression { code, tokens, result: true, has_variable: false, is_compared: false }.said()
}

/// Where `new Solution().name` starts, from its last token.
fn start_of_chain(code: &Code, mut at: usize) -> usize {
    loop {
        if code.kind(at) == Some(TokenKind::Close) {
            at = code.mate(at);
            if at > 0
                && !code.starts_line(at)
                && code.kind(at - 1) == Some(TokenKind::Name)
                && !["assert", "not", "if", "return"].contains(&code.before(at))
            {
                at -= 1;
            }
        }
        match code.before(at) {
            "." | "::" | "->" if at >= 2 => at -= 2,
            "new" | "await" => return at - 1,
            _ => return at,
        }
    }
}

/// An expression that is true exactly when the call gives `result`.
#[derive(Clone)]
struct Expression<'c, 'a> {
    code: &'c Code<'a>,
    tokens: Range<usize>,
    result: bool,
    /// A variable was taken for `true`.
    has_variable: bool,
    is_compared: bool,
}

impl Expression<'_, '_> {
    fn said(mut self) -> Said {
        while let Some(grown) = self.grow() {
            match grown {
                Ok(()) => {}
                Err(said) => return said,
            }
        }
        let (code, Range { start, end }) = (self.code, self.tokens.clone());
        let is_item = |open: &usize| {
            code.at(*open) == "(" && !["&&", "||", "and", "or"].contains(&code.before(start))
        };
        match (code.before(start), code.parent(start).filter(is_item)) {
            ("assert", _) if code.starts_line(end) || [",", ";", ":"].contains(&code.at(end)) => {
                self.holds()
            }
            ("if" | "elif" | ";", None)
                if ["{", ":"].contains(&code.at(end))
                    || (code.before(start), code.before(end)) == ("if", ")")
                        && code.kind(end) == Some(TokenKind::Name) =>
            {
                self.said_of_condition(end)
            }
            ("=" | ":=", _) if !outline::assigned(code, start - 1).is_empty() => {
                self.said_of_variable()
            }
            (_, Some(open)) => self.said_of_argument(open),
            ("<<", _) => {
                let first = (0..start).rfind(|&at| code.starts_line(at)).unwrap_or(0);
                self.said_beside(first..(end..).find(|&at| code.starts_line(at)).unwrap_or(end))
            }
            (before, _)
                if (code.starts_line(start) || before == ";")
                    && (code.starts_line(end) || [";", ","].contains(&code.at(end))) =>
            {
                self.said_beside(end..end)
            }
            _ if self.is_in_an_assertion() || self.is_compared && !self.has_variable => {
                Said::Unclear
            }
            _ => Said::Nothing,
        }
    }

    /// Takes in one negation, comparison or pair of parentheses.
    fn grow(&mut self) -> Option<Result<(), Said>> {
        let (code, Range { start, end }) = (self.code, self.tokens.clone());
        let equality = |sign| match sign {
            "==" | "===" | "is" | "=>" | "->" | "→" => Some(true),
            "!=" | "!==" => Some(false),
            _ => None,
        };
        if let Some(is_equal) = equality(code.at(end)) {
            let is_not = (code.at(end), code.at(end + 1)) == ("is", "not");
            let first = end + 1 + usize::from(is_not);
            let mut last = code.skip(first + usize::from(["!", "not"].contains(&code.at(first))));
            while last < code.tokens.len()
                && !code.starts_line(last)
                && (code.at(last) == "."
                    || code.before(last) == "."
                    || ["(", "["].contains(&code.at(last)))
            {
                last = code.skip(last);
            }
            self.tokens.end = last.min(code.tokens.len());
            return Some(self.compare(first..self.tokens.end, is_equal != is_not));
        }
        if let Some(is_equal) = equality(code.before(start))
            .filter(|_| start >= 2 && !["=>", "->"].contains(&code.before(start)))
        {
            self.tokens.start = start_of_chain(code, start - 2);
            return Some(self.compare(self.tokens.start..start - 1, is_equal));
        }

        if ["!", "not"].contains(&code.before(start)) {
            (self.tokens.start, self.result) = (start - 1, !self.result);
        } else if (code.before(start), code.at(end)) == ("(", ")")
            && callee(code, start - 1).is_none_or(|(name, _)| {
                ["bool", "Boolean", "str", "assert", "if"].contains(&name)
                    && code.before(start - 1) != "!"
                    && code.before(start - 2) != "."
            })
        {
            let is_cast =
                callee(code, start - 1).is_some_and(|(name, _)| !["assert", "if"].contains(&name));
            self.tokens = start - 1 - usize::from(is_cast)..end + 1;
        } else if code.at(end) == "?"
            && code.text(end + 1).eq_ignore_ascii_case("true")
            && code.at(end + 2) == ":"
        {
            self.tokens.end = (end + 4).min(code.tokens.len());
        } else if code.at(end) == "?" {
            return Some(Err(if self.is_in_an_assertion() {
                Said::Unclear
            } else {
                Said::Nothing
            }));
        } else if code.at(end) == "." {
            return Some(Err(self.clone().matched(end..self.end_of_chain(end))));
        } else {
            return None;
        }
        Some(Ok(()))
    }

    fn compare(&mut self, operand: Range<usize>, is_equal: bool) -> Result<(), Said> {
        let code = self.code;
        let is_negated = ["!", "not"].contains(&code.at(operand.start));
        let is_named = operand.len() > 2 && ["=", ":"].contains(&code.at(operand.start + 1));
        let operand =
            operand.start + usize::from(is_negated) + 2 * usize::from(is_named)..operand.end;
        let value = match (operand.len(), code.kind(operand.start), code.at(operand.start)) {
            (1, Some(TokenKind::Truth), word) => word.eq_ignore_ascii_case("true"),
            (1, Some(TokenKind::Number), bit @ ("0" | "1")) => bit == "1",
            (_, Some(TokenKind::Name), _)
                if !operand
                    .clone()
                    .any(|at| code.kind(at) == Some(TokenKind::Truth) || code.at(at) == "!") =>
            {
                self.has_variable = true;
                true
            }
            _ => return Err(Said::Unclear),
        };
        self.result ^= (value != is_negated) != is_equal;
        self.is_compared = true;
        Ok(())
    }

    fn holds(&self) -> Said {
        if self.has_variable { Said::LikeAVariable(self.result) } else { Said::Claim(self.result) }
    }

    /// `if … { t.Fatal(…) }` claims that the condition is false.
    fn said_of_condition(mut self, body: usize) -> Said {
        let code = self.code;
        let line = code.tokens.get(body + 1).map(|token| token.line);
        let end = match code.at(body) {
            "{" => code.mate(body),
            _ => (body + 1..)
                .find(|&at| code.tokens.get(at).is_none_or(|it| Some(it.line) != line))
                .unwrap_or(body),
        };
        // A failure in a block of its own has a further condition.
        let statements =
            std::iter::successors(Some(body + usize::from(code.at(body) == "{")), |&at| {
                Some(code.skip(at))
            });
        let fails = statements
            .take_while(|&at| at < end)
            .any(|at| FAILS.contains(&code.at(at).to_lowercase().as_str()));
        self.result = !self.result;
        match (fails, self.is_compared && !self.has_variable) {
            (true, _) => self.holds(),
            (false, true) => Said::Unclear,
            (false, false) => Said::Nothing,
        }
    }

    /// What is said of the variable, up to where it is assigned again.
    fn said_of_variable(self) -> Said {
        let (code, Range { start, end }) = (self.code, self.tokens.clone());
        let is_whole = code.starts_line(end) || code.at(end) == ";";
        let ([name], true) = (&outline::assigned(code, start - 1)[..], is_whole) else {
            return Said::Nothing;
        };
        let scope = end..code.parent(start).map_or(code.tokens.len(), |open| code.mate(open));
        let uses = scope.filter(|&at| code.at(at) == code.at(*name) && code.before(at) != ".");
        let mut said = self.clone().said_beside(end..end);
        for at in uses.take_while(|&at| !["=", ":="].contains(&code.at(at + 1))) {
            match (said, Self { tokens: at..at + 1, ..self.clone() }.said()) {
                (_, claim @ (Said::Claim(_) | Said::LikeAVariable(_))) => return claim,
                (Said::Shown, other) => said = other,
                (Said::Nothing, Said::Unclear) => said = Said::Unclear,
                _ => {}
            }
        }
        said
    }

    fn said_of_argument(mut self, open: usize) -> Said {
        let code = self.code;
        let (name, items) = (callee(code, open).map_or("", |(name, _)| name), code.items(open));
        if SHOWS.contains(&name.to_lowercase().as_str()) {
            return self.said_beside(open..code.mate(open));
        }
        let is_ours = |item: &Range<usize>| {
            item.end == self.tokens.end
                && (item.start == self.tokens.start
                    || item.start + 2 == self.tokens.start
                        && ["=", ":"].contains(&code.at(item.start + 1)))
        };
        let name_words = words(name);
        let has = |list: &[&str]| name_words.iter().any(|word| list.contains(&word.as_str()));
        let Some(place) = items
            .iter()
            .position(is_ours)
            .filter(|_| has(&ASSERTS) || has(&COMPARES) || has(&TRUTHS))
        else {
            return if self.is_in_an_assertion() || self.is_compared {
                Said::Unclear
            } else {
                Said::Nothing
            };
        };
        if !name_words.iter().all(|word| is_known(word)) {
            return Said::Unclear;
        }
        self.result ^= negations(&name_words);
        let after = code.skip(open);
        if code.at(after) == "." && !has(&COMPARES) && !has(&TRUTHS) {
            let chain = after..self.end_of_chain(after);
            return self.matched(chain);
        }
        // Messages and Go's `t` are no operands.
        let is_operand = |item: &&Range<usize>| {
            code.kind(item.start) != Some(TokenKind::Text)
                && code.kind(item.start + 1) != Some(TokenKind::Text)
                && (item.len(), code.at(item.start), item.start) != (1, "t", open + 1)
        };
        let operand = items[..place]
            .iter()
            .rev()
            .find(is_operand)
            .or(items.get(place + 1).filter(is_operand))
            .cloned();
        match operand {
            _ if has(&TRUTHS) || name_words == ["assert"] => self.holds(),
            Some(matcher) if has(&["that", "so"]) => self.matched(matcher.start..code.mate(open)),
            Some(operand) => self.compare(operand, true).err().unwrap_or(self.holds()),
            None if has(&COMPARES) || has(&["that", "expect"]) && !self.is_compared => {
                Said::Unclear
            }
            None => self.holds(),
        }
    }

    /// A chain such as `.not.toBe(true)`, or a matcher such as `is(false)`.
    fn matched(mut self, chain: Range<usize>) -> Said {
        let (code, mut is_settled) = (self.code, false);
        let mut at = chain.start;
        while at < chain.end {
            let name_words = words(code.at(at));
            match code.kind(at) {
                Some(TokenKind::Sign | TokenKind::Open | TokenKind::Close | TokenKind::Text) => {}
                Some(TokenKind::Name | TokenKind::Truth)
                    if name_words.iter().all(|word| is_known(word))
                        && (!["(", ","].contains(&code.before(at))
                            || code.kind(at) == Some(TokenKind::Truth)
                            || ["(", "."].contains(&code.at(at + 1))
                            || at == chain.start) =>
                {
                    self.result ^= negations(&name_words);
                    is_settled |= name_words.iter().any(|word| TRUTHS.contains(&word.as_str()));
                }
                _ if code.before(at) == "(" && !is_settled => {
                    let operand = at..code.mate(at - 1);
                    return self.compare(operand, true).err().unwrap_or(self.holds());
                }
                _ => {
                    return if self.is_in_an_assertion() || is_settled {
                        Said::Unclear
                    } else {
                        Said::Nothing
                    };
                }
            }
            if code.at(at) == "!" {
                return Said::Unclear;
            }
            at += 1;
        }
        if is_settled { self.holds() } else { Said::Unclear }
    }

    /// The claim of a trailing comment, or of whatever is printed `beside` the result.
    fn said_beside(mut self, beside: Range<usize>) -> Said {
        let code = self.code;
        let first_line = code.tokens[self.tokens.start].line;
        let line = code.tokens[beside.end.max(self.tokens.end) - 1].line;
        let comment = |line| code.comments.get(&line).map_or(Vec::new(), |comment| words(comment));
        let is_claim = |line| !code.has_code(line) && is_a_result(&comment(line));
        // Calls and comments may take turns. If a comment begins that run, each is for the call below it.
        let mut above =
            (1..first_line).rev().step_by(2).take(MAX_RUN).take_while(|&line| is_claim(line));
        let is_claimed_above = above.any(|line| !code.has_call(line - 1));
        let is_below = comment(line).is_empty() && is_claim(line + 1) && !is_claimed_above;
        let trailing = comment(line + u32::from(is_below));
        let others = beside.filter(|at| {
            !self.tokens.contains(at)
                && matches!(code.kind(*at), Some(TokenKind::Text | TokenKind::Truth))
        });
        let mut said: Vec<String> =
            others.flat_map(|at| words(code.text(at))).chain(trailing.iter().cloned()).collect();
        let is_truth = |word: &String| word == "true" || word == "false";
        if let Some(bit @ ("0" | "1")) = trailing.last().map(String::as_str)
            && !said.iter().any(is_truth)
            && is_a_result(&trailing)
        {
            said.push((bit == "1").to_string());
        }
        let (says_true, says_false) =
            (said.iter().any(|it| it == "true"), said.iter().any(|it| it == "false"));
        let is_doubted = said.iter().enumerate().any(|(at, word)| {
            DOUBTS.contains(&word.as_str())
                && (word != "t" || at > 0 && said[at - 1].ends_with('n'))
        });
        match (says_true, says_false) {
            (true, true) => Said::Unclear,
            (true, _) | (_, true) if is_doubted => Said::Unclear,
            (true, _) | (_, true) => {
                self.result ^= says_false;
                self.holds()
            }
            _ if self.is_compared => self.holds(),
            _ if is_claimed_above
                || !code.has_code(line + 1) && comment(line + 1).iter().any(is_truth) =>
            {
                Said::Unclear
            }
            _ if trailing.iter().any(|word| {
                ["win", "wins", "lose", "loses", "loss", "yes", "no", "expected"]
                    .contains(&word.as_str())
            }) =>
            {
                Said::Unclear
            }
            _ => Said::Shown,
        }
    }

    fn end_of_chain(&self, mut at: usize) -> usize {
        let code = self.code;
        while at < code.tokens.len()
            && (code.at(at) == "."
                || code.before(at) == "."
                || code.at(at) == "(" && !code.starts_line(at))
        {
            at = code.skip(at);
        }
        at
    }

    /// Whether its line, or a call around it, speaks of asserting.
    fn is_in_an_assertion(&self) -> bool {
        let code = self.code;
        let line_start =
            (0..=self.tokens.start).rev().find(|&at| code.starts_line(at)).unwrap_or(0);
        let around =
            std::iter::successors(code.parent(self.tokens.start), |&open| code.parent(open));
        let callees = around
            .take_while(|&open| code.at(open) == "(")
            .filter_map(|open| Some(callee(code, open)?.1));
        let asserts = |at| {
            words(code.at(at))
                .first()
                .is_some_and(|word| ["assert", "expect", "require"].contains(&word.as_str()))
        };
        (line_start..self.tokens.start).rev().take(64).chain(callees).any(asserts)
    }
}

/// Whether a comment gives a result and says nothing else, as `Output: true` does.
fn is_a_result(comment: &[String]) -> bool {
    const LEADS: [&str; 9] =
        ["expected", "expect", "output", "prints", "returns", "return", "result", "should", "be"];
    comment.split_last().is_some_and(|(last, before)| {
        ["true", "false", "0", "1"].contains(&last.as_str())
            && before.iter().all(|it| LEADS.contains(&it.as_str()))
    })
}

fn is_known(word: &str) -> bool {
    [&ASSERTS[..], &COMPARES, &NEGATES, &TRUTHS, &FILLERS].iter().any(|list| list.contains(&word))
}

fn negations(words: &[String]) -> bool {
    words.iter().filter(|word| NEGATES.contains(&word.as_str())).count() % 2 == 1
}
