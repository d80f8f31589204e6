//! Questions as people write them. `docs/lookups.md` lists the layouts.
//!
//! Each reader turns its layout into drafts: named fields with their lines. Only `draft` knows
//! what the names and values mean. Whatever looks like a case becomes one or is an error.

mod columns;
mod draft;
mod json;
mod prose;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod yaml;

use std::{borrow::Cow, path::Path};

use crate::{
    game::{Position, Rules},
    text::{self, LineError},
};

/// A question, and the answer that its file claims for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Case {
    pub line: usize,
    pub position: Position,
    pub expected: Option<bool>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CaseError {
    #[error("{0}")]
    NotText(&'static str),
    #[error(transparent)]
    At(#[from] LineError),
    #[error(
        "no case was found; write one on each line, such as `4,6,true` or `m = 4, t = 6, expected = true`"
    )]
    NoCases,
}

/// Every case in a file, in order. `name` is only a hint at the layout.
///
/// Cases that name their own rules must agree with `rules`, if any are given.
pub(crate) fn read(
    bytes: &[u8],
    name: &Path,
    rules: Option<&Rules>,
) -> Result<Vec<Case>, CaseError> {
    let text = text::decode(bytes).map_err(CaseError::NotText)?;
    let text = without_fences(text);
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    let named_yaml = extension == "yaml" || extension == "yml";

    let cases = if json::looks_like(&text) && !named_yaml {
        // Python's dictionaries are not JSON, but they are YAML.
        json::read(&text, rules).or_else(|failure| match failure {
            Failure::Syntax(error) if !text.contains('"') => {
                yaml::read(&text, rules).map_err(|_| error)
            }
            Failure::Syntax(error) | Failure::Content(error) => Err(error),
        })?
    } else if named_yaml || yaml::looks_like(&text) {
        match yaml::read(&text, rules) {
            Ok(cases) if named_yaml || !cases.is_empty() => cases,
            Ok(_) => read_flat(&text, rules)?,
            Err(Failure::Syntax(_)) if !named_yaml => read_flat(&text, rules)?,
            Err(Failure::Syntax(error) | Failure::Content(error)) => return Err(error.into()),
        }
    } else {
        read_flat(&text, rules)?
    };
    if cases.is_empty() { Err(CaseError::NoCases) } else { Ok(cases) }
}

/// Blanks the lines that Markdown puts around code, which come along when it is pasted.
fn without_fences(text: Cow<str>) -> Cow<str> {
    if !text.starts_with("```") {
        return text;
    }
    text.split_inclusive('\n')
        .map(|line| if line.starts_with("```") { "\n" } else { line })
        .collect()
}

fn read_flat(text: &str, rules: Option<&Rules>) -> Result<Vec<Case>, LineError> {
    columns::read(text, rules).unwrap_or_else(|| prose::read(text, 1, rules))
}

/// Whether a text is not in the layout at all, or is in it and has a fault.
enum Failure {
    Syntax(LineError),
    Content(LineError),
}
