use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, without a byte-order mark and with `\n` for every line ending.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("this is a zip archive or a spreadsheet workbook, not text; save it as CSV");
    }
    if bytes.starts_with(b"PAR1") && bytes.ends_with(b"PAR1") {
        return Err(
            "this is a Parquet file, not text; `can-i-win verify` checks a table, and `can-i-win export` turns one into CSV",
        );
    }
    let encoding =
        Encoding::for_bom(bytes).map_or_else(|| guess_encoding(bytes), |(encoding, _)| encoding);
    let (text, malformed) = encoding.decode_with_bom_removal(bytes);
    if text.contains('\0') || (malformed && encoding != UTF_8) {
        return Err("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8");
    }
    if !text.contains('\r') && !text.contains('\u{feff}') {
        return Ok(text);
    }
    // A mark in the middle comes from files joined end to end, and `\r\r\n` from Python on Windows.
    Ok(text
        .replace('\u{feff}', "")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .into())
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
