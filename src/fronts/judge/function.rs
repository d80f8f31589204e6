//! Which of a solution's functions is judged. A name is `function`, or `Class.method`.

use anyhow::bail;

/// The usual names, best first. A class may stand inside another.
const USUAL: [&str; 4] = ["Solution.canIWin", "Solution.can_i_win", "canIWin", "can_i_win"];

/// A regular expression for the last part of each name that may be meant, in any letter case.
pub(super) fn pattern(wanted: Option<&str>) -> String {
    let last_part = wanted.and_then(|name| name.rsplit('.').next());
    format!("^{}$", last_part.map_or("_*can_*i_*win_*".to_owned(), regex::escape))
}

/// The best of the candidates that can be called with two integers, if there is one.
pub(super) fn choose<'a>(
    candidates: &'a [String],
    wanted: Option<&str>,
    mut is_callable: impl FnMut(&str) -> anyhow::Result<bool>,
) -> anyhow::Result<Option<&'a str>> {
    let ends_in = |name: &str, end: &str| format!(".{name}").ends_with(&format!(".{end}"));
    let rank = |name: &str| match wanted {
        Some(wanted) => ends_in(name, wanted).then_some(usize::from(name != wanted)),
        None => {
            let is_it =
                |&usual: &&str| name == usual || usual.contains('.') && ends_in(name, usual);
            Some(USUAL.iter().position(is_it).unwrap_or(USUAL.len()))
        }
    };
    for best in 0..=USUAL.len() {
        let mut callable = Vec::new();
        for name in candidates.iter().filter(|name| rank(name) == Some(best)) {
            callable.extend(is_callable(name)?.then_some(name.as_str()));
        }
        match callable[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => bail!("it has {}; choose one with --function", callable.join(" and ")),
        }
    }
    Ok(None)
}
