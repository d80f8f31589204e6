//! A user's own sheet, with more cells at the end of each row.
//!
//! The sheet's lines are copied as bytes, so its cells, its encoding and its line endings all stay.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use anyhow::Context;
use csv::QuoteStyle;

use crate::input::{
    cases::{self, Reading},
    text::{self, RowPlace, plain_name},
};

/// Stands between the new cells until they are written, since a separator need not be one byte.
const CELL_BREAK: u8 = 0x1f;

pub(super) struct Join<'a> {
    bytes: Cow<'a, [u8]>,
    /// How far the sheet has been copied, in bytes and in lines.
    copied: (usize, usize),
    names: Vec<String>,
    pub style: Style,
    header_line: usize,
    /// The header, and then each row that gets an answer.
    places: std::vec::IntoIter<RowPlace>,
    /// The cells of the widest row, after which the new ones come.
    width: usize,
    /// How many new cells each row gets.
    added: usize,
}

/// How cells are written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    separator: char,
    is_markdown: bool,
    /// Only ASCII can be added to a sheet whose encoding is unknown.
    is_utf8: bool,
}

impl Style {
    pub const CSV: Self = Self { separator: ',', is_markdown: false, is_utf8: true };

    /// A writer of the lines that [`Join::write`] takes.
    pub fn writer(self) -> csv::Writer<Vec<u8>> {
        let is_plain = self.separator.is_ascii() && !self.is_markdown;
        csv::WriterBuilder::new()
            .delimiter(if is_plain { self.separator as u8 } else { CELL_BREAK })
            .quote_style(if self.is_markdown { QuoteStyle::Never } else { QuoteStyle::Necessary })
            .from_writer(Vec::new())
    }

    /// A message as one cell. It may quote the sheet, and so have any character.
    pub fn message(self, text: &str) -> String {
        let escaped = |c: char| match c {
            '|' if self.is_markdown => "\\|".to_owned(),
            _ if c.is_ascii() || self.is_utf8 && c != self.separator => c.to_string(),
            _ => c.escape_unicode().to_string(),
        };
        text.chars().map(escaped).collect()
    }
}

impl<'a> Join<'a> {
    /// Prepares a sheet, and refuses it unless a row starts at each of these `lines`.
    pub fn new(bytes: &'a [u8], lines: &[u32], reading: Reading) -> anyhow::Result<Self> {
        const NO_SHEET: &str = "--join needs one sheet, with a header that names M and T and with every case in a row below it; without --join, any file is answered";
        let text = text::decode(bytes).ok().context(NO_SHEET)?;
        let sheet = cases::with_header(&text, reading).context(NO_SHEET)?;
        let line = sheet.header_line;
        let mut places = Vec::with_capacity(1 + lines.len());
        places.push(RowPlace { line, last_line: line, width: sheet.names.len() });
        // Prose below a table in Markdown has no cases, and stays as it is.
        sheet.for_each_row(|place, _| {
            let is_next = lines.get(places.len() - 1) == Some(&(place.line as u32));
            places.extend(is_next.then_some(place));
            Ok(())
        })?;
        anyhow::ensure!(places.len() == 1 + lines.len(), NO_SHEET);
        // ASCII cannot be added to UTF-16, so that becomes UTF-8, and keeps its byte order mark.
        let bytes: Cow<[u8]> = match encoding_rs::Encoding::for_bom(bytes) {
            Some((encoding, 2)) => {
                encoding.decode_without_bom_handling(bytes).0.into_owned().into_bytes().into()
            }
            _ => bytes.into(),
        };
        let is_markdown = text.lines().nth(line).is_some_and(|it| is_ruled(it.as_bytes()));
        let is_utf8 = str::from_utf8(&bytes).is_ok();
        Ok(Self {
            bytes,
            copied: (0, 0),
            names: sheet.names.iter().map(|name| plain_name(name)).collect(),
            style: Style { separator: sheet.separator, is_markdown, is_utf8 },
            header_line: line,
            width: places.iter().map(|place| place.width).max().unwrap_or(0),
            places: places.into_iter(),
            added: 0,
        })
    }

    /// Names a new column, so that it differs from all of the sheet's own.
    pub fn add_column(&mut self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.names.contains(&plain_name(&name)) {
            name.insert_str(0, "solved_");
        }
        self.added += 1;
        name
    }

    /// Copies the sheet onwards, and adds each of the `lines` to the next row, or first to the header.
    pub fn write(&mut self, out: &mut impl Write, lines: &[u8]) -> io::Result<()> {
        for cells in lines.split_inclusive(|&byte| byte == b'\n') {
            let place = self.places.next().expect("each line of answers has its row");
            while self.copied.1 + 1 < place.last_line {
                let is_between_rows = (self.header_line..place.line - 1).contains(&self.copied.1);
                self.copy_line(out, is_between_rows.then_some((None, b"")))?;
            }
            self.copy_line(out, Some((Some(place.width), &cells[..cells.len() - 1])))?;
        }
        Ok(())
    }

    /// Copies the lines below the last row.
    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        while self.copied.0 < self.bytes.len() {
            self.copy_line(out, Some((None, b"")))?;
        }
        Ok(())
    }

    /// Copies one line. Where it ends a row, that gets `new` cells after its own, whose count is
    /// given. An empty row or a comment has no count, and gets empty cells.
    fn copy_line(
        &mut self,
        out: &mut impl Write,
        new: Option<(Option<usize>, &[u8])>,
    ) -> io::Result<()> {
        let rest = &self.bytes[self.copied.0..];
        let (line, after) =
            rest.split_at(rest.iter().take_while(|it| !b"\r\n".contains(it)).count());
        let endings: [&[u8]; 3] = [b"\r\r\n", b"\r\n", b"\r"];
        let ending = endings.into_iter().find(|it| after.starts_with(it)).unwrap_or(b"\n");
        match new {
            Some((_, cells)) if self.style.is_markdown => self.extend_markdown(out, line, cells)?,
            Some((width, cells)) => {
                let mut buffer = [0; 4];
                let separator = &*self.style.separator.encode_utf8(&mut buffer);
                let own = || String::from_utf8_lossy(line).split(separator).count();
                let missing = width.map_or_else(
                    || (self.width + self.added).saturating_sub(own()),
                    |width| self.width + 1 - width,
                );
                out.write_all(line)?;
                (0..missing).try_for_each(|_| out.write_all(separator.as_bytes()))?;
                for (at, cell) in cells.split(|&it| it == CELL_BREAK).enumerate() {
                    out.write_all(if at == 0 { b"" } else { separator.as_bytes() })?;
                    out.write_all(cell)?;
                }
            }
            None => out.write_all(line)?,
        }
        self.copied =
            (self.bytes.len().min(self.copied.0 + line.len() + ending.len()), self.copied.1 + 1);
        out.write_all(ending)
    }

    /// Copies a line of a table in Markdown. A row and the ruled line get more cells.
    fn extend_markdown(&self, out: &mut impl Write, line: &[u8], cells: &[u8]) -> io::Result<()> {
        let cells = match cells {
            [] if self.copied.1 == self.header_line => vec![&b"---"[..]; self.added],
            [] => return out.write_all(line),
            _ => cells.split(|&it| it == CELL_BREAK).collect(),
        };
        // The bars at the two ends of a line may be left out.
        let line = line.trim_ascii_end();
        let bars = line.split(|&it| it == b'|').skip(1).count();
        let own = bars + 1 - usize::from(line.trim_ascii_start().starts_with(b"|"));
        let named = self.names.iter().skip(self.names[0].is_empty().into());
        let columns = named.len() - usize::from(self.names.last().is_some_and(String::is_empty));
        out.write_all(line)?;
        (own..=columns).try_for_each(|_| out.write_all(b" |"))?;
        cells.into_iter().try_for_each(|cell| out.write_all(&[b" ", cell, b" |"].concat()))
    }
}

/// Whether a line is the one below the header of a table in Markdown.
fn is_ruled(line: &[u8]) -> bool {
    line.contains(&b'|') && line.contains(&b'-') && line.iter().all(|byte| b"|-: ".contains(byte))
}
