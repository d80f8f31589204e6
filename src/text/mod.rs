//! Text as people save it: any common encoding, delimiter and spelling of a value.

mod decode;
mod fields;
mod scalar;
mod sheet;

pub(crate) use decode::decode;
pub use fields::{Field, Fields};
pub(crate) use scalar::{
    boolean, copies, decimal, number_list, plain_name, quote, rules, whole_number, whole_u32,
};
pub(crate) use sheet::{MAX_TITLE_LINES, Sheet};

/// Something wrong at a line of a text, counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub(crate) struct LineError {
    pub line: usize,
    pub problem: String,
}

impl LineError {
    pub fn new(line: usize, problem: impl ToString) -> Self {
        Self { line, problem: problem.to_string() }
    }
}
