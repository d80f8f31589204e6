//! Parquet, through polars.

mod arrays;
mod read;
mod write;

pub(super) use read::ParquetFile;
pub(super) use write::write;
