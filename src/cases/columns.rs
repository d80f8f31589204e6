//! Tables with a header.

use super::{
    Case,
    draft::{Draft, Field},
    prose,
};
use crate::{
    game::Rules,
    text::{LineError, Sheet},
};

/// `None` if the text has no header that names M and T.
pub(super) fn read(text: &str, rules: Option<&Rules>) -> Option<Result<Vec<Case>, LineError>> {
    let sheet = Sheet::find(text, |names| {
        let has = |field| names.iter().any(|name| Field::named(name) == Some(field));
        has(Field::M) && (has(Field::T) || has(Field::Total))
    })?;
    Some(read_sheet(&sheet, rules))
}

fn read_sheet(sheet: &Sheet, rules: Option<&Rules>) -> Result<Vec<Case>, LineError> {
    // A title can be any text, but a case in it must not be lost.
    let mut cases = prose::read(sheet.title, 1, rules).unwrap_or_default();
    let fields: Vec<Option<Field>> = sheet.names.iter().map(|name| Field::named(name)).collect();
    sheet.for_each_row(|line, cells| {
        let mut draft = Draft::default();
        for (field, &cell) in fields.iter().zip(cells) {
            field
                .map_or(Ok(()), |field| draft.set(field, cell, line))
                .map_err(|error| error.problem)?;
        }
        if !draft.is_empty() {
            cases.push(draft.finish(rules).map_err(|error| error.problem)?);
        } else if cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit())) {
            return Err("this row has numbers, but none under M or T".to_owned());
        }
        Ok(())
    })?;
    Ok(cases)
}
