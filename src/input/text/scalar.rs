//! Single values. Each error says what is wrong with the text, to follow the field's name.

use crate::game::{Copies, POOL_LIMIT, Rules};

/// Users' text, shortened and escaped for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A count with its noun, such as `1 pick` or `2 picks`.
#[cfg(feature = "full")]
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A name without its letter case and word style: `Desired Total` becomes `desiredtotal`.
pub fn plain_name(name: &str) -> String {
    plain_letters(name).collect()
}

pub(super) fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().map(narrow).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Replaces the full-width digits and signs of Chinese and Japanese text with the plain ones. That
/// makes separators too, so a row is split into cells first.
#[cfg(feature = "full")]
pub(crate) fn half_width(text: std::borrow::Cow<'_, str>) -> std::borrow::Cow<'_, str> {
    if text.is_ascii() { text } else { text.chars().map(narrow).collect() }
}

pub(super) fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((u32::from(c) - 0xfee0) as u8) } else { c }
}

/// A number with a decimal point or a decimal comma.
pub(crate) fn decimal(text: &str) -> Result<f64, String> {
    let number =
        text.parse().or_else(|_| text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>());
    number
        .ok()
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("{} is not a number", quote(text)))
}

/// An integer, also when written as `10.0` or `1e1`.
pub(crate) fn whole_number(text: &str) -> Result<i64, String> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let number = decimal(text)?;
    let thousands = text.split_once(['.', ',']).is_some_and(|(whole, fraction)| {
        fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit())
            && whole.len() <= 3
            && whole != "0"
    });
    if thousands {
        Err(format!("{} could hold decimals or thousands; write it in digits alone", quote(text)))
    } else if number.fract() != 0.0 {
        Err(format!("{} is not a whole number", quote(text)))
    } else if number.abs() > 1e15 {
        Err(format!("{} is too large", quote(text)))
    } else {
        Ok(number as i64)
    }
}

pub(crate) fn whole_u32(text: &str) -> Result<u32, String> {
    let number = whole_number(text)?;
    u32::try_from(number)
        .map_err(|_| format!("{number} is {}", if number < 0 { "negative" } else { "too large" }))
}

#[cfg(feature = "files")]
pub(crate) fn boolean(text: &str) -> Result<bool, String> {
    let is = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is(["true", "yes"]) {
        return Ok(true);
    }
    if is(["false", "no"]) {
        return Ok(false);
    }
    match whole_number(text) {
        Ok(bit @ (0 | 1)) => Ok(bit == 1),
        _ => Err(format!("{} is not true/false, yes/no or 1/0", quote(text))),
    }
}

/// `3,7` or `[3, 7]`, and as NumPy prints a list, `[3 7]` or `[np.int32(3), np.int32(7)]`.
pub(crate) fn number_list(text: &str) -> Result<Vec<u32>, String> {
    let inner =
        text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text).trim();
    if inner.is_empty() {
        return Ok(Vec::new());
    }
    let item = |word: &str| {
        let call =
            word.trim().strip_prefix("np.").and_then(|it| it.strip_suffix(')')?.split_once('('));
        whole_u32(call.map_or(word.trim(), |(_, number)| number))
    };
    if inner.contains([',', ';']) {
        inner.split([',', ';']).map(item).collect()
    } else {
        inner.split_whitespace().map(item).collect()
    }
}

pub(crate) fn copies(text: &str) -> Result<u32, String> {
    match whole_u32(text.trim()) {
        _ if text.trim().eq_ignore_ascii_case("unlimited") => Ok(Copies::UNLIMITED.0),
        Ok(count @ 1..=POOL_LIMIT) => Ok(count),
        _ => Err(format!("it must be a whole number from 1 to {POOL_LIMIT}, or unlimited")),
    }
}

/// Rules from the cells `rule`, `copies` and `numbers`. An empty one is as in `base`.
pub(crate) fn rules(base: &Rules, [end, copies, numbers]: [&str; 3]) -> Result<Rules, String> {
    if [end, copies, numbers].iter().all(|cell| cell.is_empty()) {
        return Ok(base.clone());
    }
    let end =
        (!end.is_empty()).then(|| end.parse()).transpose().map_err(|error| format!("{error}"))?;
    let copies = (!copies.is_empty()).then(|| self::copies(copies)).transpose();
    let copies = copies.map_err(|problem| format!("copies: {problem}"))?;
    let numbers = number_list(numbers).map_err(|problem| format!("numbers: {problem}"))?;
    base.clone().with_options(end, copies, &numbers).map_err(|error| error.to_string())
}
