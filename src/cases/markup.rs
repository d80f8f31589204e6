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

/// A piece of a page that is not prose.
pub(super) enum Block<'a> {
    /// With the extension of its language, where that is known.
    Fenced(&'a str, &'static str),
    Table(&'a str),
}

/// Some lines of a page, each in its place.
#[derive(Default)]
struct Lines {
    text: String,
    count: usize,
}

impl Lines {
    fn put(&mut self, block: &str, above: usize) {
        self.text.extend(std::iter::repeat_n('\n', above - self.count));
        self.text += block;
        self.count = above + block.matches('\n').count();
    }
}

/// Gives each block to `visit`, with how many lines lie above it. Returns the prose and the code
/// that stands among it, each with the other's lines left blank.
pub(super) fn split<'a, E>(
    page: &'a str,
    is_code: fn(&str) -> bool,
    is_table: fn(&str) -> bool,
    mut visit: impl FnMut(Block<'a>, usize) -> Result<(), E>,
) -> Result<[String; 2], E> {
    let mut prose = Lines::default();
    let mut loose_code = Lines::default();
    let (mut rest, mut above) = (page, 0);
    while let Some(first) = rest.split_inclusive('\n').next() {
        let after = &rest[first.len()..];
        let second = after.lines().next().unwrap_or_default();
        let tag = first.trim().strip_prefix("```").map(|tag| tag.trim().to_lowercase());
        let may_be_a_header = !first.contains(['=', ':']) && !second.trim().is_empty();
        let body = match () {
            () if first.trim().is_empty() => "",
            () if tag.is_some() => lines_while(after, |line| !line.trim_start().starts_with("```")),
            () if may_be_a_header
                && is_table(&rest[..first.len() + second.len()])
                && !is_table(second) =>
            {
                lines_while(after, |line| !line.trim().is_empty())
            }
            () if let Some(body) = function_body(first, after) => body,
            () if is_code(first) => continuation(first, after),
            () => "",
        };
        let fence =
            if tag.is_some() { after[body.len()..].split_inclusive('\n').next() } else { None };
        let whole = &rest[..first.len() + body.len() + fence.map_or(0, str::len)];
        let (block, start) = if tag.is_some() { (body, above + 1) } else { (whole, above) };
        let tag = tag.as_deref().filter(|tag| *tag != "csv" && !tag.starts_with("json"));
        let language = tag.and_then(|tag| LANGUAGES.iter().find(|it| tag.starts_with(it.0)));
        let is_an_example = block.lines().any(|line| {
            line.trim_start().starts_with("Output")
                || line.contains("Output:") && line.contains("Input")
        });
        match () {
            () if block.trim().is_empty() => {}
            () if !body.is_empty() && language.is_none() && is_table(block) => {
                visit(Block::Table(block), start)?
            }
            () if is_an_example || language.is_none() && !is_code(block) && !solves(block) => {
                prose.put(block, start)
            }
            () if start > above => {
                visit(Block::Fenced(block, language.map_or("", |it| it.1)), start)?
            }
            () => loose_code.put(block, start),
        }
        above += whole.matches('\n').count();
        rest = &rest[whole.len()..];
    }
    Ok([prose.text, loose_code.text])
}

fn lines_while(text: &str, mut is_wanted: impl FnMut(&str) -> bool) -> &str {
    &text[..text.split_inclusive('\n').take_while(|line| is_wanted(line)).map(str::len).sum()]
}

/// Whether some line is a solution's: it returns, branches or stores into an array.
fn solves(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| {
        let is_statement = line.ends_with([':', ';', '{']) || line.split_whitespace().count() == 2;
        let has_keyword = ["return ", "if ", "if(", "elif ", "for ", "while "]
            .iter()
            .any(|it| line.starts_with(it));
        has_keyword && (is_statement || line.contains(['(', '['])) || line.contains("] = ")
    })
}

/// What is indented under the head of a function or a class, with its closing brace.
fn function_body<'a>(head: &str, after: &'a str) -> Option<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let opens =
        head.trim_end().ends_with(['{', ':']) && (head.contains('(') || head.contains("class "));
    let is_inside = |line: &str| {
        indent(line) > indent(head) || ["", "}", "};", "public:", "private:"].contains(&line.trim())
    };
    opens.then(|| lines_while(after, is_inside)).filter(|body| body.contains("return"))
}

/// The lines after `first` that it takes to close its brackets.
fn continuation<'a>(first: &str, after: &'a str) -> &'a str {
    let opened = |line: &str| {
        line.matches(['(', '[', '{']).count() as isize
            - line.matches([')', ']', '}']).count() as isize
    };
    let mut depth = opened(first);
    lines_while(after, |line| {
        let was_open = depth > 0 && !line.trim().is_empty();
        depth += opened(line);
        was_open
    })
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
