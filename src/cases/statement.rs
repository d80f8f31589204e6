//! Games in free text: M's name and number, then T's, and then perhaps the claim.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::{found::Collector, scan::line_counter, sheet};
use crate::text::{Field, Fields, LineError};

const M: &str = r"(?:m|max[ _-]*choosable(?:[ _-]*int(?:eger)?)?)";
const T: &str = r"(?:t|desired[ _-]*total|target|total)";
const CLAIM: &str = r"(?:(?:expected[ _]*)?(?:output|answer|result)|expected|expect|want|can[ _]*(?:i[ _]*)?win|outcome|[输輸]出)";
/// A number, with any arithmetic that follows, so that `10^2` is refused and not taken for 10.
const NUMBER: &str =
    r"[-−]?[0-9](?:[0-9a-z]|[.,][0-9]{3}|\.[0-9]| *[-+/^] *[0-9]| [0-9]+ *(?:,|$))*";
/// A truth value. Any but `true` and `false` could be the start of a sentence, and so must end its
/// clause.
const TRUTH: &str = r"(?:(?<truth>true|false)(?-u:\b)|(?<word>yes|no|win|loss|draw|0|1) *(?:$|[,;)|。]|\.(?:\s|$)))";

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?im){text}")).expect("the pattern is valid")
}

static GAME: LazyLock<Regex> = LazyLock::new(|| {
    let is = r"\s*[=:]\s*";
    let claim = format!(r"[\s,;.:|)\]-]*(?:{CLAIM}(?: is)?|[-=]?>|==|→|⇒)[\s=:]*{TRUTH}");
    // A panel of results has both what a program gave and what was expected.
    let second = format!(r"[\s,;|-]*{CLAIM}[\s=:]*(?<second>true|false)");
    pattern(&format!(
        r"(?-u:\b){M}{is}(?<m>{NUMBER})[\s,;-]*(?:and\s+)?{T}{is}(?<t>{NUMBER})(?:{claim}(?:{second})?)?"
    ))
});

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?<arrow>\\(?:to|rightarrow)(?-u:\b)|&gt;|&rarr;)|\\(?<bar>_)|</?[a-z][^<>\n]*>|&#?\w+;|\\[nrt](?:ext\w*)?|\\[a-z]+|[*`${}"'\\\u{a0}\u{fffd}]|^[ \t>]*>"#,
    )
});

/// A table in Markdown: a header, a ruled line, and rows.
static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^.*\|.*\n[ |:]*-[ |:-]*(?:\n.*\|.*)*"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([a-z_]+) *[=:]"));
static RULE_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:exact rule|rule exact|mis[eè]re|copies|already (?:picked|used|taken|chosen)|after pick|with reuse)",
    )
});
/// Where an explanation starts, after a game and its claim.
static EXPLANATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[.!?。](?:\s|$)|(?-u:\b)(?:because|since|as|explanation)(?-u:\b)"));

pub(super) fn read(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    let add = |fields, line, cases: &mut Collector| cases.add(&fields, line);
    let read = for_each_game(text, |below| 1 + below, cases, add)?;
    cases.read.extend(read);
    let (plain, mut line_at) = (without_markup(text), line_counter(text));
    for table in TABLE.find_iter(&plain) {
        if let Some(sheet) = sheet::with_header(table.as_str()).filter(|it| it.title.is_empty()) {
            cases.read.push(table.range());
            sheet::read_named_rows(&sheet.below(line_at(table.start())), cases)?;
        }
    }
    Ok(())
}

/// Gives each game to `visit`, with its claim if that comes right after it, and returns the spans
/// that it has read. `line_of` gives the file's line for a line of the text, counted from 0.
pub(super) fn for_each_game(
    text: &str,
    line_of: impl Fn(usize) -> usize,
    cases: &mut Collector,
    mut visit: impl FnMut(Fields<'static>, usize, &mut Collector) -> Result<(), LineError>,
) -> Result<Vec<Range<usize>>, LineError> {
    let (text, mut read) = (without_markup(text), Vec::new());
    let mut line_at = line_counter(&text);
    for found in GAME.captures_iter(&text) {
        let span = found.get_match().range();
        let line = line_of(line_at(span.start));
        read.push(span.clone());
        if has_setting_near(&text, span) {
            let problem = "picks or rules stand beside this game; list such cases in a sheet, with the columns picked and rule";
            cases.leave_unread(line, problem)?;
            continue;
        }
        let mut fields = Fields::default();
        let groups = [
            ("m", Field::M),
            ("t", Field::T),
            ("truth", Field::Expected),
            ("word", Field::Expected),
            ("second", Field::Expected),
        ];
        for (group, field) in groups {
            let value = found.name(group).map_or("", |it| it.as_str().trim_end_matches(','));
            fields.set(field, group, value.to_owned());
        }
        visit(fields, line, cases)?;
    }
    Ok(read)
}

pub(super) fn names_a_game(text: &str) -> bool {
    GAME.is_match(&without_markup(text))
}

/// Whether a text speaks of picks already made, or of other rules.
pub(super) fn has_setting(text: &str) -> bool {
    let is_setting = |name: Captures| Field::named(&name[1]).is_some_and(Field::is_setting);
    RULE_WORDS.is_match(text) || NAME.captures_iter(text).any(is_setting)
}

/// Whether picks or rules stand on the lines of a game, before any explanation, or alone on a line
/// next to them.
fn has_setting_near(text: &str, span: Range<usize>) -> bool {
    // A text without line breaks would otherwise be searched whole for each of its games.
    const REACH: usize = 300;
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    let mut before = text[start..span.start].rsplit('\n');
    let mut after = text[span.end..text.floor_char_boundary(span.end + REACH)].split('\n');
    let own = [before.next(), after.next().and_then(|rest| EXPLANATION.split(rest).next())];
    let is_one_field = |line: &&str| {
        let name = line.split_once(['=', ':']).filter(|(_, value)| !value.contains(['=', ':']));
        name.is_some_and(|(name, _)| Field::named(name).is_some_and(Field::is_setting))
    };
    own.into_iter().flatten().any(has_setting)
        || [before.next(), after.next()].iter().flatten().any(is_one_field)
}

/// Tags and marks become spaces. Every byte of the rest stays where it is.
fn without_markup(text: &str) -> Cow<'_, str> {
    let replacement = |found: &Captures| match found[0].len() {
        width if found.name("arrow").is_some() => format!("{:width$}", ">"),
        width => (if found.name("bar").is_some() { "_" } else { " " }).repeat(width),
    };
    MARKUP.replace_all(text, replacement)
}
