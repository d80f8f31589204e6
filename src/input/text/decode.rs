use std::borrow::Cow;

/// The text, with `\n` for every line ending. A byte-order mark may make it UTF-16. Other
/// encodings keep their ASCII, which is all that is read.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(
            "this is not text; save a workbook as CSV and a text as UTF-8, or turn a Parquet table into CSV with `can-i-win export`",
        );
    }
    // Python on Windows may write `\r\r\n`.
    let unified = || text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(if text.contains('\r') { unified().into() } else { text })
}
