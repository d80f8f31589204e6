//! What people give the program to read.
//!
//! `text` knows delimited sheets, the names of fields and the spellings of values, for tables and
//! requests too. `cases` builds on it, and finds the questions and claims in whole files. They may
//! import only `game`.

#[cfg(feature = "full")]
pub(crate) mod cases;
pub(crate) mod text;
