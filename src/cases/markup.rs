//! Takes HTML, Markdown and LaTeX apart. Every part keeps the lines of the page.

use std::borrow::Cow;

/// What stands for the end of a paragraph that lies within a line.
pub(super) const BREAK: char = '\u{2029}';
const BLOCK_TAGS: [&str; 7] = ["p", "br", "pre", "div", "li", "tr", "ul"];
const ENTITIES: [(&str, char); 8] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("nbsp", ' '),
    ("le", '≤'),
    ("ge", '≥'),
    ("ne", '≠'),
];

/// The languages of fenced blocks, with the extensions of their files.
const LANGUAGES: [(&str, &str); 14] = [
    ("py", "py"),
    ("rust", "rs"),
    ("rs", "rs"),
    ("go", "go"),
    ("java", "java"),
    ("js", "js"),
    ("ts", "ts"),
    ("typescript", "ts"),
    ("cpp", "cpp"),
    ("c++", "cpp"),
    ("cs", "cs"),
    ("c#", "cs"),
    ("kotlin", "kt"),
    ("swift", "cpp"),
];

#[derive(Default)]
pub(super) struct Parts {
    pub prose: String,
    /// Each with the extension of its language, where that is known.
    pub code: Vec<(String, &'static str)>,
    pub tables: Vec<String>,
}

/// Sets apart the blocks and lines that are code, and the blocks that are tables.
pub(super) fn split(page: &str, is_code: fn(&str) -> bool, is_table: fn(&str) -> bool) -> Parts {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let lines = Vec::from_iter(page.split_inclusive('\n'));
    let (mut parts, mut loose_code, mut at) = (Parts::default(), String::new(), 0);
    while let Some(first) = lines.get(at) {
        let rest = &lines[at + 1..];
        let may_be_a_header =
            !first.contains(['=', ':']) && !rest.first().is_some_and(|next| next.trim().is_empty());
        let length = 1 + match first {
            _ if is_fence(first) => {
                rest.iter().position(is_fence).map_or(rest.len(), |last| last + 1)
            }
            _ if may_be_a_header && names_first_line(&lines[at..], is_table) => {
                rest.iter().take_while(|line| !line.trim().is_empty()).count()
            }
            _ if is_code(first) => continuation(first, rest),
            _ => 0,
        };
        let block: String = lines[at..at + length]
            .iter()
            .map(|line| if is_fence(line) { "\n" } else { line })
            .collect();
        let tag = first.trim().strip_prefix("```").unwrap_or_default().trim().to_lowercase();
        let language = LANGUAGES
            .iter()
            .find(|it| tag.starts_with(it.0) && tag != "csv" && !tag.starts_with("json"));
        let is_an_example = block.lines().any(|line| {
            line.trim_start().starts_with("Output")
                || line.contains("Output:") && line.contains("Input")
        });
        let is_code = !is_an_example && (language.is_some() || is_code(&block));
        let (blank, placed) = ("\n".repeat(length), || "\n".repeat(at) + &block);
        let is_a_table = length > 1 && language.is_none() && is_table(&block);
        if is_a_table {
            parts.tables.push(placed());
        } else if is_code && is_fence(first) {
            parts.code.push((placed(), language.map_or("", |it| it.1)));
        }
        parts.prose += if is_a_table || is_code { &blank } else { &block };
        loose_code += if is_code && !is_a_table && !is_fence(first) { &block } else { &blank };
        at += length;
    }
    parts.code.push((loose_code, ""));
    parts
}

/// Whether the first of these lines is itself a table's header.
fn names_first_line(lines: &[&str], is_table: fn(&str) -> bool) -> bool {
    let is_header =
        |at: usize| is_table(&lines.iter().skip(at).take(2).copied().collect::<String>());
    is_header(0) && !lines.get(1).is_some_and(|second| is_table(second))
}

/// How many of the lines after `first` it takes to close its brackets.
fn continuation(first: &str, rest: &[&str]) -> usize {
    let opened = |line: &str| {
        line.matches(['(', '[', '{']).count() as isize
            - line.matches([')', ']', '}']).count() as isize
    };
    let mut depth = opened(first);
    let is_inside = |line: &&&str| {
        let was_open = depth > 0 && !line.trim().is_empty();
        depth += opened(line);
        was_open
    };
    rest.iter().take_while(is_inside).count()
}

/// A line without its tags, entities and LaTeX commands.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    if !line.contains(['<', '&', '\\']) {
        return line.into();
    }
    let (mut text, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['<', '&', '\\']) {
        text += &rest[..at];
        let (mark, after) = rest[at..].split_at(1);
        let (replacement, length) = match mark {
            "<" => tag(after),
            "&" => entity(after),
            _ => Some(command(after)),
        }
        .unwrap_or((mark.chars().next(), 0));
        text.extend(replacement);
        rest = &after[length..];
    }
    (text + rest).into()
}

fn name(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len())]
}

fn tag(text: &str) -> Option<(Option<char>, usize)> {
    let name = name(text.trim_start_matches('/'));
    let end = text
        .find(['<', '>'])
        .filter(|&end| text[end..].starts_with('>') && name.starts_with(char::is_alphabetic))?;
    let replacement = match name.to_lowercase().as_str() {
        block if BLOCK_TAGS.contains(&block) => Some(BREAK),
        "td" | "th" => Some(' '),
        // `10<sup>5</sup>` is no 105.
        "sup" if !text.starts_with('/') => Some('^'),
        _ => None,
    };
    Some((replacement, end + 1))
}

fn entity(text: &str) -> Option<(Option<char>, usize)> {
    let (number, name) = (text.starts_with('#'), name(text.trim_start_matches('#')));
    let length = usize::from(number) + name.len();
    let character = match number {
        true => name.parse().ok().and_then(char::from_u32),
        false => ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| entity.1),
    };
    text[length..].starts_with(';').then_some((character.or(Some(' ')), length + 1))
}

fn command(text: &str) -> (Option<char>, usize) {
    let name = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let replacement = match name {
        "" if text.starts_with('\\') => return (Some(BREAK), 1),
        "" => None,
        "le" | "leq" | "lt" | "ge" | "geq" | "gt" => Some('≤'),
        "ne" | "neq" | "neg" | "lnot" => Some('≠'),
        "to" | "rightarrow" | "Rightarrow" => Some('→'),
        "times" | "cdot" => Some('^'),
        _ => Some(' '),
    };
    (replacement, name.len())
}
