//! Rows from cells, whichever file and program they came through.

use strum::VariantArray;

use super::{Column, Inspection, MAX_T, Row, Table, cell::Cell, consistency, stamp::content_hash};
use crate::{
    game::{Outcome, Rules},
    text,
};

impl Column {
    /// The column with this name, in any letter case or word style, if a table may have it.
    pub fn named(name: &str) -> Option<Self> {
        let plain = text::plain_name(name);
        Self::all().find(|it| it.is_of_tables() && it.to_string().replace('_', "") == plain)
    }
}

pub(super) struct Parser {
    /// Where each column is among the cells.
    places: [Option<usize>; Column::VARIANTS.len()],
    /// The first row's rules, and the cells that spell them.
    rules: Option<(Rules, [String; 3])>,
    rows: Vec<Row>,
    contradictions: Vec<String>,
}

impl Parser {
    /// Takes the file's columns in order, with `None` for those that are not ours.
    pub fn new(header: impl Iterator<Item = Option<Column>>) -> Result<Self, String> {
        let mut places = [None; Column::VARIANTS.len()];
        for (place, column) in header.enumerate() {
            if let Some(column) = column
                && places[column as usize].replace(place).is_some()
            {
                return Err(format!("it has the column {column} twice"));
            }
        }
        let needed = [Column::M, Column::T, Column::Outcome, Column::WinningMoves];
        if let Some(column) = needed.into_iter().find(|&column| places[column as usize].is_none()) {
            return Err(format!(
                "it lacks the column {column}; a table needs m, t, outcome and winning_moves. If pandas has made it the index, call reset_index() before saving"
            ));
        }
        Ok(Self { places, rules: None, rows: Vec::new(), contradictions: Vec::new() })
    }

    pub fn add(&mut self, cells: &[Cell]) -> Result<(), String> {
        let cells = Cells { cells, places: &self.places };
        let spelling = Column::RULES.map(|column| cells.get(column).text());
        let spelling = spelling.each_ref().map(|text| &**text);
        let (rules, first_spelling) = match &self.rules {
            Some(known) => known,
            None => self
                .rules
                .insert((text::rules(&Rules::default(), spelling)?, spelling.map(str::to_owned))),
        };
        if rules.has_unlimited_copies() {
            return Err("copies is unlimited, which no table can have".to_owned());
        }
        let (m, t) = (cells.needed(Column::M, Cell::whole)?, cells.needed(Column::T, Cell::whole)?);
        let m = rules.check_size(m.into()).map_err(|error| error.to_string())?;
        if t > MAX_T {
            return Err(format!("t is {t}, and a table holds at most {MAX_T}"));
        }
        let outcome = cells.needed(Column::Outcome, Cell::outcome)?;
        let mut row =
            Row::new(rules, m, t, outcome, cells.needed(Column::WinningMoves, Cell::list)?);
        row.advantage = cells.filled(Column::Advantage, Cell::decimal)?.unwrap_or(row.advantage);
        row.random_win = cells.filled(Column::RandomWin, Cell::decimal)?;
        row.plies = cells.optional(Column::Plies, Cell::whole)?;
        row.grundy = cells.optional(Column::Grundy, Cell::whole)?;

        let mut contradict =
            |problem: String| self.contradictions.push(consistency::at(&row, &problem));
        if let Some(can_win) = cells.filled(Column::CanWin, Cell::boolean)?
            && can_win != (outcome == Outcome::Win)
        {
            contradict(format!("can_win is {can_win}, but outcome is {outcome}"));
        }
        if spelling != *first_spelling {
            let own = text::rules(&Rules::default(), spelling)?;
            if own != *rules {
                contradict(format!("the row is under {own}, but the first row is under {rules}"));
            }
        }
        self.rows.push(row);
        Ok(())
    }

    /// Makes the table of the rows so far, and compares it with the `hash` that the file claims.
    pub fn finish(self, hash: Option<String>) -> Result<Inspection, String> {
        let Self { places, rules, mut rows, mut contradictions } = self;
        let (rules, _) = rules.ok_or("it has no rows")?;
        rows.sort_unstable_by_key(|row| (row.m, row.t));
        rows.dedup_by(|later, first| {
            let same_game = (later.m, later.t) == (first.m, first.t);
            if same_game && later != first {
                contradictions.push(consistency::at(first, "two rows give different values"));
            }
            same_game
        });
        let extras = Column::EXTRAS.into_iter().filter(|&column| places[column as usize].is_some());
        let table = Table::new(rules, extras.collect(), rows);
        contradictions.extend(consistency::contradictions(&table));
        let hash_matches = hash.map(|hash| hash == content_hash(&table));
        Ok(Inspection { table, hash_matches, contradictions })
    }
}

struct Cells<'a> {
    cells: &'a [Cell<'a>],
    places: &'a [Option<usize>],
}

type Read<'a, T> = fn(Cell<'a>) -> Result<T, String>;

impl<'a> Cells<'a> {
    /// The cell of a column, which is empty if the column is missing.
    fn get(&self, column: Column) -> Cell<'a> {
        let cell = |column: Column| {
            self.places[column as usize].map_or(Cell::EMPTY, |place| self.cells[place])
        };
        // Only T can be in the thousands, and `12.000` is not if the row's shares have that point.
        let has_decimal_mark = |text: &str| {
            let shares =
                [Column::M, Column::Advantage, Column::RandomWin].map(|it| cell(it).text());
            ['.', ',']
                .into_iter()
                .any(|mark| text.contains(mark) && shares.iter().any(|it| it.contains(mark)))
        };
        match (column, cell(column)) {
            (Column::M | Column::Plies | Column::Grundy | Column::Copies, cell) => {
                cell.as_decimal()
            }
            (Column::T, cell @ Cell::Text(text))
                if text.contains(['.', ',']) && has_decimal_mark(text) =>
            {
                cell.as_decimal()
            }
            (_, cell) => cell,
        }
    }

    fn optional<T>(&self, column: Column, read: Read<'a, T>) -> Result<Option<T>, String> {
        let cell = Some(self.get(column)).filter(|cell| !cell.is_empty());
        cell.map(read).transpose().map_err(|problem| format!("{column}: {problem}"))
    }

    fn needed<T>(&self, column: Column, read: Read<'a, T>) -> Result<T, String> {
        self.optional(column, read)?
            .ok_or_else(|| format!("{column} is empty, as if the row were cut short"))
    }

    /// The value of a column that may be missing. If the column is there, its cell must be filled.
    fn filled<T>(&self, column: Column, read: Read<'a, T>) -> Result<Option<T>, String> {
        self.places[column as usize].map(|_| self.needed(column, read)).transpose()
    }
}
