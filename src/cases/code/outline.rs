//! The functions of a file, and the constants that its names stand for.

use std::{collections::HashMap, ops::Range};

use super::lexer::{Code, TokenKind};

/// Words that may stand before a call. Any other makes it a definition, as in `bool canIWin(`.
const BEFORE_A_CALL: [&str; 14] = [
    "assert", "return", "if", "elif", "else", "not", "and", "or", "is", "in", "new", "await",
    "print", "yield",
];
const TEST_BLOCKS: [&str; 6] = ["it", "test", "TEST", "TEST_F", "TEST_P", "TEST_CASE"];
const CONTROL: [&str; 7] = ["if", "for", "while", "switch", "match", "catch", "foreach"];

pub(super) struct Function<'a> {
    pub name: &'a str,
    /// With the decorators and attributes above it.
    pub tokens: Range<usize>,
}

/// Whether the name at `at` is being defined as a function.
pub(super) fn is_definition(code: &Code, at: usize) -> bool {
    if code.kind(at) != Some(TokenKind::Name)
        || code.at(at + 1) != "("
        || CONTROL.contains(&code.at(at))
        || code.before(at) == "class"
    {
        return false;
    }
    let follows_a_type = !code.starts_line(at)
        && code.kind(at - 1) == Some(TokenKind::Name)
        && !BEFORE_A_CALL.contains(&code.before(at));
    let is_method = code.starts_line(at)
        && code.at(code.skip(at + 1)) == "{"
        && !code.starts_line(code.skip(at + 1));
    let has_types = |item: &Range<usize>| {
        item.len() > 1
            && item.clone().all(|at| code.kind(at) == Some(TokenKind::Name))
            && !BEFORE_A_CALL.contains(&code.at(item.start))
            && !item.clone().any(|at| ["is", "for"].contains(&code.at(at)))
    };
    follows_a_type || is_method || code.items(at + 1).first().is_some_and(has_types)
}

/// The outermost functions. One ends where the indentation returns to that of its first line.
pub(super) fn functions<'a>(code: &Code<'a>) -> Vec<Function<'a>> {
    let (mut functions, mut at, mut line_start, mut decorated) = (Vec::new(), 0, 0, None);
    while at < code.tokens.len() {
        if code.starts_line(at) {
            line_start = at;
            if is_decorator(code, at) {
                decorated = decorated.or(Some(at));
                at = (1..)
                    .scan(at, |at, _| {
                        *at = code.skip(*at);
                        Some(*at)
                    })
                    .find(|&at| code.starts_line(at))
                    .unwrap_or(at + 1);
                continue;
            }
        }
        let is_test = at == line_start
            && TEST_BLOCKS.contains(&code.at(at))
            && code.at(at + 1) == "("
            && (code.at(at) != "test"
                || code.kind(at + 2) == Some(TokenKind::Text)
                    && code.line(code.mate(at + 1)) > code.line(at));
        if !is_test && !is_definition(code, at) {
            at += 1;
            decorated = decorated.filter(|_| !code.starts_line(at));
            continue;
        }
        let (name, indent) = (code.at(at), code.indent(line_start));
        while at < code.tokens.len() {
            at = code.skip(at);
            let has_left = at < code.tokens.len()
                && code.starts_line(at)
                && code.indent(at) <= indent
                && code.at(at) != "{";
            if has_left || code.kind(at) == Some(TokenKind::Close) {
                break;
            }
        }
        functions.push(Function { name, tokens: decorated.take().unwrap_or(line_start)..at });
        line_start = at;
    }
    functions
}

fn is_decorator(code: &Code, at: usize) -> bool {
    let is_attribute = code.at(at) == "["
        && code.kind(at + 1) == Some(TokenKind::Name)
        && code.starts_line(code.skip(at));
    code.at(at) == "@" || (code.at(at), code.at(at + 1)) == ("#", "[") || is_attribute
}

/// The names that the `=` at `at` assigns to.
pub(super) fn assigned(code: &Code, at: usize) -> Vec<usize> {
    let in_a_block = code.parent(at).is_none_or(|open| code.at(open) == "{");
    if !["=", ":="].contains(&code.at(at)) || !in_a_block || at == 0 {
        return Vec::new();
    }
    // `name: type =`, `(a, b) =`, or Go's `var name type =`.
    let mut last = match at.checked_sub(3).map(|first| (code.at(first), code.at(first + 1))) {
        Some((_, ":")) if !code.starts_line(at - 1) && !code.starts_line(at - 2) => at - 3,
        Some(("var", _)) if code.kind(at - 2) == Some(TokenKind::Name) => at - 2,
        _ if code.before(at) == ")" => at - 2,
        _ => at - 1,
    };
    let mut names = Vec::new();
    while code.kind(last) == Some(TokenKind::Name) && code.before(last) != "." {
        names.insert(0, last);
        // In `int a = 1, b = 2` each name has its own `=`.
        if code.before(last) != ","
            || code.before(last - 1).is_empty()
            || last >= 3 && code.at(last - 3) == "="
        {
            break;
        }
        last -= 2;
    }
    names
}

/// Replaces each name that was last assigned a constant with that constant.
pub(super) fn bind_constants(code: &mut Code, functions: &[Function]) {
    let (mut globals, mut constants) = (HashMap::new(), HashMap::<&str, usize>::new());
    let mut functions = functions.iter().peekable();
    let (mut uses, mut in_a_header) = (Vec::new(), false);
    for at in 0..code.tokens.len() {
        if functions.next_if(|function| function.tokens.end <= at).is_some() {
            constants = std::mem::take(&mut globals);
        }
        if functions.peek().is_some_and(|function| function.tokens.start == at) {
            globals.clone_from(&constants);
        }
        let text = code.at(at);
        // Loops and parameters give their names values that cannot be seen here.
        in_a_header = in_a_header && !code.starts_line(at)
            || ["for", "foreach", "lambda"].contains(&text)
            || is_definition(code, at);
        if code.kind(at) == Some(TokenKind::Name) {
            let changes = ["+=", "-=", "*=", "/=", "++", "--"]
                .iter()
                .any(|&it| it == code.at(at + 1) || it == code.before(at));
            if in_a_header || changes {
                constants.remove(text);
            } else if code.before(at) != "."
                && !["=", ":=", ":", "(", "."].contains(&code.at(at + 1))
                || code.at(at + 1) == ":" && code.starts_line(at + 2)
            {
                uses.extend(constants.get(text).map(|&constant| (at, constant)));
            }
        }
        let names = assigned(code, at);
        while uses.pop_if(|(name, _)| names.contains(name)).is_some() {}
        let first = at + 1 + usize::from(names.len() > 1 && code.at(at + 1) == "(");
        for (index, &name) in names.iter().enumerate() {
            let value = first + 2 * index;
            let stands_alone =
                code.starts_line(value + 1) || [",", ";", ")"].contains(&code.at(value + 1));
            let is_listed = index == 0
                || code.before(value) == ","
                    && constants.get(code.at(names[index - 1])) == Some(&(value - 2));
            match matches!(code.kind(value), Some(TokenKind::Number | TokenKind::Truth))
                && stands_alone
                && is_listed
                && !in_a_header
            {
                true => constants.insert(code.at(name), value),
                false => constants.remove(code.at(name)),
            };
        }
    }
    uses.into_iter().for_each(|(name, constant)| code.bind(name, constant));
}
