//! Which of the files in a sweep's folder it may replace, and which it must keep aside.
//!
//! A file is our own earlier result only if it has the very bytes that a sweep writes for the table
//! that is there. Anything else under one of our names may be the only copy of someone's work.

use std::{cell::LazyCell, path::Path};

use super::output::{NewFile, Output};
use crate::{files, table::Table};

/// The files to keep aside before `new_files` are written for `table`.
pub(super) fn names_to_keep(table: &Table, new_files: &[NewFile], out: &Path) -> Vec<String> {
    // A far larger file cannot be replaced anyway, and might not fit in this sweep's memory.
    let most_bytes = 2 * new_files.iter().map(|file| file.1.len() as u64).sum::<u64>()
        + 128 * table.rows().len() as u64
        + (1 << 20);
    let contents = |output: Output| {
        let path = out.join(output.name());
        path.is_file().then(|| files::read_within(&path, most_bytes).ok())?
    };
    let earlier = LazyCell::new(|| {
        let mut tables =
            Output::all().filter(|it| matches!(it, Output::Table(_)) && contents(*it).is_some());
        tables.find_map(|output| Table::open(out.join(output.name())).ok())
    });
    let is_in_the_way = |&output: &Output| {
        let (name, old) = (output.name(), contents(output));
        let is_made_from = |table: &Table| old.is_some() && output.encode(table) == old;
        let is_ours = || earlier.as_ref().is_some_and(is_made_from);
        match new_files.iter().find(|file| file.0 == name) {
            Some((_, new)) if old.as_ref() == Some(new) => false,
            Some(_) => {
                let holds_no_more = earlier.as_ref().is_some_and(|earlier| table.covers(earlier));
                !(holds_no_more && files::is_plain_and_writable(&out.join(name)) && is_ours())
            }
            // What stays must not pass for part of the new result.
            None => !is_made_from(table) && (matches!(output, Output::Table(_)) || is_ours()),
        }
    };
    let present = Output::all().filter(|output| out.join(output.name()).symlink_metadata().is_ok());
    present.filter(is_in_the_way).map(Output::name).collect()
}
