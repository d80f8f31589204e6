//! Games in free text: M's name and number, then T's, and then perhaps the claim.

use std::{ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use crate::input::text::{
    Field, Fields, LineError, half_width, line_counter, quote, without_markup,
};

/// The problem's own names for M and T. No other text is likely to have them.
const OWN_NAME: &str = r"(?:max[ _-]*choosable(?:[ _-]*int(?:eger)?)?|desired[ _-]*total)";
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

/// Matches a game, or else a use of a name that is no part of one.
static USE: LazyLock<Regex> = LazyLock::new(|| {
    let is = r"\s*[=:]\s*";
    let claim = format!(r"[\s,;.:|)\]-]*(?:{CLAIM}(?: is)?|[-=]?>|==|→|⇒)[\s=:]*{TRUTH}");
    // A panel of results has both what a program gave and what was expected.
    let second = format!(r"[\s,;|-]*{CLAIM}[\s=:]*(?<second>true|false)");
    let game = format!(
        r"{M}{is}(?<m>{NUMBER})[\s,;-]*(?:and\s+)?{T}{is}(?<t>{NUMBER})(?:{claim}(?:{second})?)?"
    );
    // Taken as a whole, so that its M is not paired with the T of the next line.
    let backwards = format!(r"{T} *[=:] *{NUMBER}[ ,;-]*(?:and +)?{M} *[=:] *{NUMBER}");
    let name = format!(r"{OWN_NAME}(?:{is}-?|(?<spaces> +))[0-9]+");
    let call = r"can_?i_?win\s*\(\s*-?[0-9]+\s*,\s*-?[0-9]+\)?";
    pattern(&format!(r"(?-u:\b)(?:{game}|{backwards}|{name}|{call})"))
});
static OWN_NAMES: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{OWN_NAME}|can_?i_?win")));

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([a-z_0-9]+) *[=:]"));
static RULE_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:exact rule|rule exact|mis[eè]re|copies|already (?:picked|used|taken|chosen)|after pick|with reuse)",
    )
});
/// Where an explanation starts, after a game and its claim.
static EXPLANATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[.!?。](?:\s|$)|(?-u:\b)(?:because|since|as|explanation)(?-u:\b)"));

/// Where the letters M and T start a case. Any code or other problem may have them too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Letters {
    Nowhere,
    /// In a text that opens with the game, and has either its claim or nothing else.
    Alone,
    Anywhere,
}

/// Gives each game to `visit`, with its claim if that comes right after it, and with its line,
/// counted from 0. A use of a name that is part of no game comes as fields that are refused.
pub(super) fn for_each_use(
    source: &str,
    letters: Letters,
    mut visit: impl FnMut(Fields<'static>, usize) -> Result<(), LineError>,
) -> Result<(), LineError> {
    let source = &*half_width(source.into());
    if letters == Letters::Nowhere && !OWN_NAMES.is_match(source) {
        return Ok(());
    }
    let text = without_markup(source);
    let mut line_at = line_counter(&text);
    for found in USE.captures_iter(&text) {
        let (span, fields) = (found.get_match().range(), fields_of(&found, &text));
        let is_alone = || {
            matches!(text[..span.start].trim(), "" | "Input:" | "input:")
                && (fields.has(Field::Expected) || text[span.end..].trim().is_empty())
        };
        let counts = OWN_NAMES.is_match(&found[0])
            || letters == Letters::Anywhere
            || letters == Letters::Alone && is_alone();
        // The marks of `desiredTotal * 2` and `desiredTotal \le 300` have become spaces.
        let was_marks = |spaces: regex::Match| source[spaces.range()] != *spaces.as_str();
        if counts && !found.name("spaces").is_some_and(was_marks) {
            visit(fields, line_at(span.start))?;
        }
    }
    Ok(())
}

fn fields_of(found: &Captures, text: &str) -> Fields<'static> {
    let mut fields = Fields::default();
    if found.name("m").is_none() {
        let form = "write it as in `maxChoosableInteger = 4, desiredTotal = 6 -> true`";
        fields.refuse(format!("{} is part of no case; {form}", quote(&found[0])));
    } else if has_setting_near(text, found.get_match().range()) {
        fields.refuse("picks or rules stand beside this game; list such cases in a sheet, with the columns picked and rule");
    }
    let claims = ["truth", "word", "second"].map(|group| (group, Field::Expected));
    for (group, field) in [("m", Field::M), ("t", Field::T)].into_iter().chain(claims) {
        let value = found.name(group).map_or("", |it| it.as_str().trim_end_matches(','));
        fields.set(field, group, value.to_owned());
    }
    fields
}

/// Whether a text has a game, or any other use of a name.
pub(super) fn has_a_use(text: &str) -> bool {
    for_each_use(text, Letters::Anywhere, |_, line| Err(LineError::new(line, ""))).is_err()
}

/// Whether a text speaks of picks already made, or of other rules.
pub(super) fn has_setting(text: &str) -> bool {
    let is_setting = |name: Captures| Field::named(&name[1]).is_some_and(Field::is_setting);
    RULE_WORDS.is_match(text) || NAME.captures_iter(text).any(is_setting)
}

/// Whether a line is one name and its value, which gives picks or rules, as in `rule,exact`.
pub(super) fn is_a_setting(line: &str) -> bool {
    line.split_once([',', ';', '\t', '|', '=', ':']).is_some_and(|(name, value)| {
        let is_one_value = value.contains(char::is_alphanumeric) && !value.contains(['=', ':']);
        let is_a_name = name.split_whitespace().filter(|it| it.len() > 1).count() <= 2;
        is_one_value && is_a_name && Field::named(name).is_some_and(Field::is_setting)
    })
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
    own.into_iter().flatten().any(has_setting)
        || [before.next(), after.next()].into_iter().flatten().any(is_a_setting)
}
