//! A user's own sheet, with more cells at the end of each row.
//!
//! The sheet's lines are copied as bytes, so its cells, its encoding and its line endings all stay.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use anyhow::Context;

use crate::{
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
    separator: String,
    header_line: usize,
    /// The header, and then each row that gets an answer.
    places: std::vec::IntoIter<RowPlace>,
    /// The cells of the widest row, after which the new ones come.
    width: usize,
    /// How many new cells each row gets.
    added: usize,
}

impl<'a> Join<'a> {
    /// Prepares a sheet, and refuses it unless its rows start at exactly these `lines`.
    pub fn new(bytes: &'a [u8], lines: &[u32], reading: Reading) -> anyhow::Result<Self> {
        const NO_SHEET: &str = "--join needs one sheet, with a header that names M and T and with every case in a row below it; without --join, any file is answered";
        let text = text::decode(bytes).ok().context(NO_SHEET)?;
        let sheet = cases::with_header(&text, reading).context(NO_SHEET)?;
        let line = sheet.header_line;
        let mut places = Vec::with_capacity(1 + lines.len());
        places.push(RowPlace { line, last_line: line, width: sheet.names.len() });
        sheet.for_each_row(|place, _| {
            places.push(place);
            Ok(())
        })?;
        anyhow::ensure!(
            places[1..].iter().map(|place| place.line as u32).eq(lines.iter().copied()),
            NO_SHEET
        );
        // ASCII cannot be added to UTF-16, so that becomes UTF-8.
        let bytes = match encoding_rs::Encoding::for_bom(bytes) {
            Some((encoding, 2)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
            _ => bytes.into(),
        };
        Ok(Self {
            bytes,
            copied: (0, 0),
            names: sheet.names.iter().map(|name| plain_name(name)).collect(),
            separator: sheet.separator.into(),
            header_line: line,
            width: places.iter().map(|place| place.width).max().unwrap_or(0),
            places: places.into_iter(),
            added: 0,
        })
    }

    /// The byte that parts the cells of the lines that [`Join::write`] takes.
    pub fn delimiter(&self) -> u8 {
        if let &[byte] = self.separator.as_bytes() { byte } else { CELL_BREAK }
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
        out.write_all(line)?;
        if let Some((width, cells)) = new {
            let missing = match width {
                Some(width) => self.width + 1 - width,
                None => (self.width + self.added)
                    .saturating_sub(String::from_utf8_lossy(line).split(&self.separator).count()),
            };
            (0..missing).try_for_each(|_| out.write_all(self.separator.as_bytes()))?;
            out.write_all(
                &Vec::from_iter(cells.split(|&it| it == CELL_BREAK))
                    .join(self.separator.as_bytes()),
            )?;
        }
        self.copied =
            (self.bytes.len().min(self.copied.0 + line.len() + ending.len()), self.copied.1 + 1);
        out.write_all(ending)
    }
}
