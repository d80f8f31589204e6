//! Text without the marks of Markdown, HTML and LaTeX.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?im)(?<arrow>\\(?:to|rightarrow)(?-u:\b)|&gt;|&rarr;)|(?<less>&lt;)|\\(?<bar>_)|</?[a-z][^<>\n]*>|&#?\w+;|\\[nrt](?:ext\w*)?|\\[a-z]+|[*`${}"'\\\u{a0}\u{fffd}]|^[ \t>]*>"#,
    ).expect("the pattern is valid")
});

/// Tags and marks become spaces. Every byte of the rest stays where it is.
pub(crate) fn without_markup(text: &str) -> Cow<'_, str> {
    let replacement = |found: &Captures| match found[0].len() {
        width if found.name("arrow").is_some() => format!("{:width$}", ">"),
        _ if found.name("less").is_some() => "   <".to_owned(),
        width => (if found.name("bar").is_some() { "_" } else { " " }).repeat(width),
    };
    MARKUP.replace_all(text, replacement)
}

/// Gives the line of each of some rising offsets, counted from 0.
pub(crate) fn line_counter(text: &str) -> impl FnMut(usize) -> usize {
    let (mut counted, mut line) = (0, 0);
    move |offset| {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count();
        counted = offset;
        line
    }
}
