//! Whether a name, a path or a text is about this game. Only whole words count.

use std::path::Path;

/// The game, its function and its fields, with their words run together.
const NAMES: [&str; 6] = [
    "caniwin",
    "maxchoosable",
    "maxchoosableinteger",
    "desiredtotal",
    "winningmoves",
    "leetcode464",
];
/// No name has more words, or fails to hold one of these.
const MAX_WORDS: usize = 3;
const STEMS: [&str; 4] = ["win", "choosable", "desired", "464"];

/// The words of a name, in any style: `assertNotEquals` and `ASSERT_NE` alike.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in std::iter::once('_').chain(name.chars()).zip(name.chars()) {
        if c.is_uppercase() && previous.is_lowercase() || c.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether a function's name says that it plays this game, and not that it tests it or plays Nim.
pub(super) fn is_named_like_the_game(name: &str) -> bool {
    let words = words(name);
    let plain = words.concat();
    (plain.contains("caniwin") || plain.contains("canwin"))
        && !words
            .iter()
            .any(|word| word.starts_with("test") || word == "nim" || word.ends_with("winnim"))
}

pub(crate) fn path_names_the_game(path: &Path) -> bool {
    let words = words(&path.to_string_lossy());
    has_a_name(&words) || words.iter().any(|word| word.trim_start_matches('0') == "464")
}

pub(super) fn text_names_the_game(text: &str) -> bool {
    let has_a_stem = |text: &&str| {
        let text = text.to_ascii_lowercase();
        STEMS.iter().any(|stem| text.contains(stem))
    };
    // Most files fail the first test, and most lines the second, both far quicker than the third.
    has_a_stem(&text) && text.lines().filter(has_a_stem).any(|line| has_a_name(&words(line)))
}

fn has_a_name(words: &[String]) -> bool {
    (1..=MAX_WORDS)
        .any(|count| words.windows(count).any(|run| NAMES.contains(&run.concat().as_str())))
}
