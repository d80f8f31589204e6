//! Rows under a header, and bare rows.

use super::{
    case::Cases,
    draft::{Draft, Field, is_claim_word},
    statement,
    words::{Token, bare_values, near_miss, resembles_a_case, tokenize},
};
use crate::text::{LineError, Sheet, plain_name, quote};

fn find_header(text: &str) -> Option<Sheet<'_>> {
    Sheet::find(text, |names| {
        let has = |field| names.iter().any(|name| Field::named(name) == Some(field));
        has(Field::M) && (has(Field::T) || has(Field::Total))
    })
}

/// Whether a line names M and T in cells of their own, over rows that are not code.
pub(super) fn has_header(text: &str) -> bool {
    find_header(text).is_some_and(|sheet| {
        let is_code =
            |line: &str| line.trim_end().ends_with(['(', '[', '{', ':']) || line.contains("def ");
        let is_in_code =
            sheet.title.lines().next_back().is_some_and(|line| line.trim_end().ends_with('('));
        !is_in_code && !sheet.header.contains(['[', '{']) && !is_code(sheet.header)
    })
}

pub(super) fn read(text: &str, cases: &mut Cases) -> Result<(), LineError> {
    let Some(sheet) = find_header(text) else {
        return read_rows(text, cases);
    };
    // A title can be any text, but a case in it must not be lost.
    if statement::has_fields(sheet.title) || statement::has_examples(sheet.title) {
        statement::read(sheet.title, cases)?;
    } else if sheet.title.lines().any(is_more_than_a_title) {
        read_rows(sheet.title, cases)?;
    }
    let fields: Vec<Option<Field>> = sheet.names.iter().map(|name| Field::named(name)).collect();
    for (name, _) in sheet.names.iter().zip(&fields).filter(|(_, field)| field.is_none()) {
        cases.ignore(name);
    }
    sheet.for_each_row(|line, cells| {
        let draft = cells.map_err(|problem| LineError::new(line, problem)).and_then(|cells| {
            let mut draft = Draft::default();
            for ((field, name), &cell) in fields.iter().zip(&sheet.names).zip(cells) {
                field.map_or(Ok(()), |field| draft.set_named(field, name, cell, line))?;
            }
            match draft.is_empty()
                && cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()))
            {
                true => Err(LineError::new(line, "this row has numbers, but none under M or T")),
                false => Ok(draft),
            }
        });
        match draft {
            Ok(draft) if draft.is_empty() => Ok(()),
            Ok(draft) => draft.finish(cases),
            Err(error) => cases.go_on(Err(error)),
        }
    })
}

fn is_more_than_a_title(line: &str) -> bool {
    let mut tokens = Vec::new();
    tokenize(line, &mut tokens);
    bare_values(&tokens).is_some_and(|values| values.len() > 1)
        || resembles_a_case(&tokens)
        || setting(&tokens).is_some()
}

/// A row such as `rule,exact`.
fn setting<'a>(tokens: &[Token<'a>]) -> Option<(Field, &'a str)> {
    let mut texts = tokens.iter().filter_map(|token| token.text());
    let field = Field::named(&plain_name(texts.next()?)).filter(|field| field.is_setting())?;
    Some((field, texts.next()?))
        .filter(|_| tokens.iter().filter(|token| matches!(token, Token::Word(_))).count() <= 2)
}

fn read_rows(text: &str, cases: &mut Cases) -> Result<(), LineError> {
    let mut rows = Rows { cases, draft: Draft::default(), width: None, heading: None };
    let mut tokens = Vec::new();
    for (source, line) in text.lines().zip(1..) {
        tokens.clear();
        tokenize(source, &mut tokens);
        for token in &mut tokens {
            // These are too common in prose to be claims anywhere but in a row.
            if let Token::Word(word) = *token
                && is_claim_word(word)
            {
                *token = Token::Truth(word);
            }
        }
        let read = match bare_values(&tokens).as_deref() {
            Some([]) => Ok(()),
            Some(values) => rows.read_row(source, values, line),
            None => rows.read_other(source, &tokens, line),
        };
        rows.cases.go_on(read)?;
    }
    rows.end_draft()
}

struct Rows<'a, 'c, 'r> {
    cases: &'c mut Cases<'r>,
    /// In the judge's layout, the values so far: one on each line.
    draft: Draft<'a>,
    /// How many values each row has.
    width: Option<usize>,
    /// The last line that held no case, and its number.
    heading: Option<(&'a str, usize)>,
}

impl<'a> Rows<'a, '_, '_> {
    fn read_row(&mut self, source: &str, values: &[&'a str], line: usize) -> Result<(), LineError> {
        if let (&[value], None) = (values, self.width) {
            let field = match value.starts_with(char::is_alphabetic) {
                true => Field::Expected,
                false if self.draft.has(Field::M) && !self.draft.has_target() => Field::T,
                false => Field::M,
            };
            if self.draft.has(field) {
                self.end_draft()?;
            }
            return self.draft.set(field, value, line);
        }
        let row = source.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        let mixed = row.contains([';', '\t']) && row.contains(',') && !row.contains(",\t");
        if mixed || row.contains(",,") || row.contains(";;") || row.contains(",00") {
            return Err(LineError::new(
                line,
                format!("{} has an empty cell or a comma within a number", quote(row)),
            ));
        }
        match self.width {
            None => self.check_heading(values.len())?,
            Some(width) if width == values.len() => {}
            Some(width) => {
                let problem =
                    format!("the rows above have {width} values, but this has {}", values.len());
                return Err(LineError::new(line, problem));
            }
        }
        self.end_draft()?;
        let draft = Draft::from_values(values, line)?;
        self.width = Some(values.len());
        draft.finish(self.cases)
    }

    fn read_other(
        &mut self,
        source: &'a str,
        tokens: &[Token<'a>],
        line: usize,
    ) -> Result<(), LineError> {
        if let Some((field, value)) = setting(tokens) {
            let mut draft = Draft::default();
            draft.set(field, value, line)?;
            return Err(draft.apart());
        }
        let values = tokens.iter().filter(|token| token.value().is_some()).count();
        let words = tokens.iter().filter(|token| matches!(token, Token::Word(_))).count();
        let first = tokens.iter().find_map(|token| token.text()).unwrap_or_default();
        let starts_with_digit = first.starts_with(|c: char| c.is_ascii_digit());
        let is_a_row = match self.width {
            Some(_) => values > 0 || starts_with_digit || tokens.contains(&Token::Separator),
            None => {
                words <= 1
                    && (values >= 2 || starts_with_digit)
                    && !tokens.contains(&Token::Compare)
            }
        };
        if is_a_row || resembles_a_case(tokens) {
            return Err(near_miss(source, line));
        }
        self.heading = Some((source, line));
        Ok(())
    }

    /// Columns under names that we do not know may be in any order, so they are not guessed at.
    fn check_heading(&self, width: usize) -> Result<(), LineError> {
        let Some((heading, line)) = self.heading else {
            return Ok(());
        };
        let cells = heading.split([',', ';', '\t', '|']).filter(|cell| !cell.trim().is_empty());
        let words: Vec<&str> = heading.split_whitespace().collect();
        let names_a_field = words.iter().any(|word| Field::named(&plain_name(word)).is_some());
        if cells.count() == width || words.len() == width && names_a_field {
            let remedy = "does not name M and T; call the columns m, t and expected";
            return Err(LineError::new(line, format!("the header {} {remedy}", quote(heading))));
        }
        Ok(())
    }

    fn end_draft(&mut self) -> Result<(), LineError> {
        if self.draft.is_empty() {
            Ok(())
        } else {
            std::mem::take(&mut self.draft).finish(self.cases)
        }
    }
}
