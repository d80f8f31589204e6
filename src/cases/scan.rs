//! Finds whatever looks like a claim in the text that the readers have left. It shares no pattern
//! with them and reads no case, so a shape that they miss cannot pass in silence.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::Regex;

/// How many bytes after a game's number a claim may stand, outside data.
const REACH: usize = 120;
/// Whatever is no word and no number: marks, tags, entities, escapes, other scripts, and the
/// numbering of a list.
const GAP: &str = r"(?:<[^<>\n]*>|&#?\w+;|\\[a-z]+\{|\\[nrt]|\n *[0-9]+[.)] |[^a-z0-9])";
const NAME: &str =
    r"(?:output|answer|result|expect(?:ed)?|want|can.?(?:i.?)?win|outcome|[-=]>|(?u:[输輸]出|→))";
const KEY: &str = r"[a-z_]\w*\W?:";
/// A truth value. Any but `true` and `false` also occurs in sentences, and so must end its clause.
const TRUTH: &str =
    r"(?:(?:true|false)\b|(?:yes|no|win|loss|draw|[01](?:\.0)?) *(?:$|[^\w .]|\.\B))";

/// The kind of a text, which sets how readily something in it counts as a claim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Code,
    Prose,
    /// A tree or a sheet.
    Data,
}

macro_rules! patterns {
    ($($name:ident = $text:literal;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!("(?im-u){}", format!($text))).expect("the pattern is valid")
        });
    )*};
}

patterns! {
    NAMED_CLAIM = r"{NAME}(?:{GAP}|is\b|should be\b)+{TRUTH}";
    OWN_NAME = r"(?:max.?choosable\w*|desired.?total)(?:{GAP}|is\b)*[0-9]";
    SHORT_NAME = r"\b[mt]{GAP}*[=:]{GAP}*[0-9]";
    ROW = r"\b[1-9][0-9]*{GAP}+[0-9]+{GAP}+(?:true|false)\b";
    WHOLE_LINE = r"^(?:<[^<>\n]*>|[^\w\n])*(?:[0-9]+(?:<[^<>\n]*>|[^\w\n.])+){{2}}(?:[01]|yes|no|win|loss|draw)(?:<[^<>\n]*>|[^\w\n])*$";
    LIST = r"\[\s*[1-9][0-9]*\s*,\s*[0-9]+\s*,\s*\W?(?:[01]|yes|no|win|loss|draw)\W?\s*\]";
    KEYED_ROW = r"\b[1-9][0-9]*(?:{GAP}+{KEY})?{GAP}+[0-9]+{GAP}+(?:{KEY}{GAP}*)?(?:true|false)\b";
    CALL = r"can_?i_?win\w*\s*\(\s*(?:\w+\s*[=:]\s*)?[0-9]";
}

/// The lines, counted from 0, on which something outside the `read` spans looks like a claim.
pub(super) fn lines(text: &str, mut read: Vec<Range<usize>>, scope: Scope) -> Vec<usize> {
    read.sort_unstable_by_key(|span| span.start);
    let (mut finds, mut start) = (Vec::new(), 0);
    for span in read.into_iter().chain(std::iter::once(text.len()..text.len())) {
        let has_words = |rest: &&[u8]| rest.iter().any(u8::is_ascii_alphanumeric);
        if let Some(rest) = text.as_bytes().get(start..span.start).filter(has_words) {
            finds.extend(offsets(rest, scope).map(|at| start + at));
        }
        start = start.max(span.end);
    }
    finds.sort_unstable();
    let mut lines = Vec::from_iter(finds.into_iter().map(line_counter(text)));
    lines.dedup();
    lines
}

/// Gives the line of each of some rising offsets.
pub(super) fn line_counter(text: &str) -> impl FnMut(usize) -> usize {
    let (mut counted, mut line) = (0, 0);
    move |offset| {
        line += text.as_bytes()[counted..offset].iter().filter(|&&byte| byte == b'\n').count();
        counted = offset;
        line
    }
}

fn offsets(text: &[u8], scope: Scope) -> impl Iterator<Item = usize> {
    let mut previous_end = 0;
    let named = NAMED_CLAIM.find_iter(text).filter(move |claim| {
        let before = &text[claim.start().saturating_sub(REACH).max(previous_end)..claim.start()];
        previous_end = claim.end();
        // A tree may hold a solution, whose assignments claim nothing.
        scope == Scope::Data && !claim.as_bytes().contains(&b'=')
            || OWN_NAME.is_match(before)
            || scope != Scope::Code && SHORT_NAME.is_match(before)
    });
    let unnamed: &[&Regex] = match scope {
        Scope::Code => &[&CALL, &ROW],
        Scope::Prose => &[&CALL, &ROW, &WHOLE_LINE],
        Scope::Data => &[&CALL, &KEYED_ROW, &WHOLE_LINE, &LIST],
    };
    let unnamed = Vec::from_iter(unnamed.iter().flat_map(|pattern| pattern.find_iter(text)));
    named.chain(unnamed).map(|found| found.start())
}
