//! The metadata of a Parquet file. Its pages have no checksums, so that holds a content hash.

use rayon::prelude::*;

use super::error::damaged;
use crate::{
    input::text::quote,
    table::{Table, csv_text},
};

const FORMAT_VERSION: u32 = 1;
const VERSION_KEY: &str = "can_i_win.format_version";
const HASH_KEY: &str = "can_i_win.content_hash";

impl Table {
    /// The keys and values that its Parquet file carries.
    #[doc(hidden)]
    pub fn stamp(&self) -> [(&'static str, String); 2] {
        [(VERSION_KEY, FORMAT_VERSION.to_string()), (HASH_KEY, content_hash(self))]
    }
}

/// The hash in a file's metadata, once its version is known to be one that can be read. pandas and
/// DuckDB drop both when they rewrite a file.
pub(super) fn stored_hash(
    value: impl Fn(&str) -> Option<String>,
) -> Result<Option<String>, String> {
    match value(VERSION_KEY).map(|version| version.parse().map_err(|_| version)) {
        None | Some(Ok(1..=FORMAT_VERSION)) => Ok(value(HASH_KEY)),
        Some(Ok(0)) => Err(damaged("its format version is 0")),
        Some(Ok(found)) => Err(format!(
            "it has format version {found}, which is newer than this program's {FORMAT_VERSION}; upgrade can-i-win"
        )),
        Some(Err(version)) => Err(damaged(format!("its format version is {}", quote(&version)))),
    }
}

/// The hash of the table's CSV form, so that it does not depend on how Parquet was encoded.
pub(super) fn content_hash(table: &Table) -> String {
    const ROWS_FOR_A_THREAD: usize = 1 << 13;
    let columns = Vec::from_iter(table.columns().into_iter().filter(|it| it.is_of_tables()));
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for rows in table.rows().chunks(8 * ROWS_FOR_A_THREAD) {
        let parts =
            rows.par_chunks(ROWS_FOR_A_THREAD).map(|rows| csv_text::text_of(table, &columns, rows));
        parts.collect::<Vec<_>>().iter().for_each(|text| hash.update(text.as_bytes()));
    }
    format!("xxh3-128:{:032x}", hash.digest128())
}
