//! Parquet, through polars. Its pages have no checksums, so the metadata holds a content hash.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use super::Table;

const FORMAT_VERSION: u32 = 1;
const VERSION_KEY: &str = "can_i_win.format_version";
const HASH_KEY: &str = "can_i_win.content_hash";

/// The hash of the table's CSV form, so that it does not depend on how Parquet was encoded.
fn content_hash(table: &Table) -> String {
    format!("xxh3-128:{:032x}", xxhash_rust::xxh3::xxh3_128(&table.to_csv()))
}
