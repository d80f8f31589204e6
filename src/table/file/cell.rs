//! One value of a table's file, in whichever type some program has left it.

use std::borrow::Cow;

use crate::{
    game::Outcome,
    input::text::{self, quote},
};

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only Parquet has them all"))]
pub(crate) enum Cell<'a> {
    Text(&'a str),
    Number(f64),
    Truth(bool),
    List(&'a [f64]),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self::Text("");

    /// Whether the value is missing, in our spelling or in another program's.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self {
            Self::Text(text) if text.starts_with(['n', 'N', '<']) => {
                ["na", "nan", "<na>", "n/a", "null", "none"]
                    .iter()
                    .any(|word| text.eq_ignore_ascii_case(word))
            }
            Self::Text(text) => text.is_empty(),
            Self::Number(number) => number.is_nan(),
            Self::Truth(_) | Self::List(_) => false,
        }
    }

    /// The cell's text, as CSV would have it.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self {
            _ if self.is_empty() => "".into(),
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Truth(truth) => truth.to_string().into(),
            Self::List(numbers) => format!("{numbers:?}").into(),
        }
    }

    /// Reads the cell as a decimal, for a column in which `3.000` cannot be three thousand.
    #[inline]
    pub fn as_decimal(self) -> Self {
        match self {
            Self::Text(text) if text.len() > 4 => text::decimal(text).map_or(self, Self::Number),
            _ => self,
        }
    }

    #[inline]
    pub fn whole(self) -> Result<u32, String> {
        match self {
            Self::Number(number) if f64::from(number as u32) == number => Ok(number as u32),
            Self::Text(text) if let Ok(number) = text.parse() => Ok(number),
            _ => text::whole_u32(&self.text()),
        }
    }

    #[inline]
    pub fn decimal(self) -> Result<f64, String> {
        match self {
            Self::Number(number) if number.is_finite() => Ok(number),
            _ => text::decimal(&self.text()),
        }
    }

    #[inline]
    pub fn boolean(self) -> Result<bool, String> {
        if let Self::Truth(truth) = self { Ok(truth) } else { text::boolean(&self.text()) }
    }

    #[inline]
    pub fn list(self) -> Result<Vec<u32>, String> {
        match self {
            Self::List(numbers) => {
                numbers.iter().map(|&number| Self::Number(number).whole()).collect()
            }
            _ => text::number_list(&self.text()),
        }
    }

    #[inline]
    pub fn outcome(self) -> Result<Outcome, String> {
        let text = self.text();
        text.parse().map_err(|_| format!("{} is not win, loss or draw", quote(&text)))
    }
}
