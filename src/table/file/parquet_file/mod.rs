//! Parquet, through polars. Its pages have no checksums, so the metadata holds a content hash.

mod arrays;
mod read;
mod write;

use rayon::prelude::*;
pub(super) use read::read;
pub(super) use write::write;

use crate::table::{Table, csv_text};

const FORMAT_VERSION: u32 = 1;
const VERSION_KEY: &str = "can_i_win.format_version";
const HASH_KEY: &str = "can_i_win.content_hash";

/// The hash of the table's CSV form, so that it does not depend on how Parquet was encoded.
fn content_hash(table: &Table) -> String {
    const ROWS_FOR_A_THREAD: usize = 1 << 13;
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for rows in table.rows().chunks(8 * ROWS_FOR_A_THREAD) {
        let csv = |rows| {
            let mut bytes = Vec::new();
            csv_text::write(table, rows, &mut bytes);
            bytes
        };
        let parts: Vec<Vec<u8>> = rows.par_chunks(ROWS_FOR_A_THREAD).map(csv).collect();
        parts.iter().for_each(|bytes| hash.update(bytes));
    }
    format!("xxh3-128:{:032x}", hash.digest128())
}
