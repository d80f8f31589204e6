//! Rows from cells of text, whichever file and program they came through.

use super::{Column, Inspection, MAX_T, Row, Table, consistency};
use crate::{
    game::{Outcome, Rules},
    text,
};

pub(super) struct Parser {
    /// Where each column is among the cells.
    places: [Option<usize>; Column::ALL.len()],
    /// The first row's rules, and the cells that spell them.
    rules: Option<(Rules, [String; 3])>,
    rows: Vec<Row>,
    contradictions: Vec<String>,
    has_other_columns: bool,
}

impl Parser {
    /// Takes the file's columns in order, with `None` for those that are not ours.
    pub fn new(header: impl Iterator<Item = Option<Column>>) -> Result<Self, String> {
        let mut places = [None; Column::ALL.len()];
        let mut has_other_columns = false;
        for (place, column) in header.enumerate() {
            has_other_columns |= column.is_none();
            if let Some(column) = column
                && places[column as usize].replace(place).is_some()
            {
                return Err(format!("it has the column {column} twice"));
            }
        }
        let needed = [Column::M, Column::T, Column::Outcome, Column::WinningMoves];
        if let Some(column) = needed.into_iter().find(|&column| places[column as usize].is_none()) {
            return Err(format!("it lacks the column {column}"));
        }
        Ok(Self {
            places,
            rules: None,
            rows: Vec::new(),
            contradictions: Vec::new(),
            has_other_columns,
        })
    }

    pub fn add(&mut self, cells: &[&str]) -> Result<(), String> {
        let cells = Cells { cells, places: &self.places };
        let spelling = Column::RULES.map(|column| cells.text(column));
        let (rules, first_spelling) = match &self.rules {
            Some(known) => known,
            None => self.rules.insert((text::rules(spelling)?, spelling.map(str::to_owned))),
        };
        let (m, t) = (
            cells.needed(Column::M, text::whole_number)?,
            cells.needed(Column::T, text::whole_u32)?,
        );
        let m = rules.check_size(m).map_err(|error| error.to_string())?;
        if t > MAX_T {
            return Err(format!("t is {t}, and a table holds at most {MAX_T}"));
        }
        let outcome = cells.needed(Column::Outcome, outcome)?;
        let mut row =
            Row::new(rules, m, t, outcome, cells.needed(Column::WinningMoves, text::number_list)?);
        row.advantage = cells.filled(Column::Advantage, text::decimal)?.unwrap_or(row.advantage);
        row.random_win = cells.filled(Column::RandomWin, text::decimal)?;
        row.plies = cells.optional(Column::Plies, text::whole_u32)?;
        row.grundy = cells.optional(Column::Grundy, text::whole_u32)?;

        let mut contradict =
            |problem: String| self.contradictions.push(consistency::at(&row, &problem));
        if let Some(can_win) = cells.filled(Column::CanWin, text::boolean)?
            && can_win != (outcome == Outcome::Win)
        {
            contradict(format!("can_win is {can_win}, but outcome is {outcome}"));
        }
        if spelling != *first_spelling {
            let own = text::rules(spelling)?;
            if own != *rules {
                contradict(format!("the row is under {own}, but the first row is under {rules}"));
            }
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn finish(self) -> Result<Inspection, String> {
        let Self { places, rules, mut rows, mut contradictions, has_other_columns } = self;
        let (rules, _) = rules.ok_or("it has no rows")?;
        rows.sort_by_key(|row| (row.m, row.t));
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
        Ok(Inspection { table, hash_matches: None, contradictions, has_other_columns })
    }
}

struct Cells<'a> {
    cells: &'a [&'a str],
    places: &'a [Option<usize>],
}

type Read<T> = fn(&str) -> Result<T, String>;

impl<'a> Cells<'a> {
    /// Empty for a missing column, and for other programs' spellings of a missing value.
    fn text(&self, column: Column) -> &'a str {
        let cell = self.places[column as usize].map_or("", |place| self.cells[place]);
        let missing = ["na", "nan", "<na>", "n/a", "null", "none"];
        if missing.iter().any(|word| cell.eq_ignore_ascii_case(word)) { "" } else { cell }
    }

    fn optional<T>(&self, column: Column, read: Read<T>) -> Result<Option<T>, String> {
        let cell = Some(self.text(column)).filter(|cell| !cell.is_empty());
        cell.map(read).transpose().map_err(|problem| format!("{column}: {problem}"))
    }

    fn needed<T>(&self, column: Column, read: Read<T>) -> Result<T, String> {
        self.optional(column, read)?
            .ok_or_else(|| format!("{column} is empty, as if the row were cut short"))
    }

    /// The column may be missing, but not its cell.
    fn filled<T>(&self, column: Column, read: Read<T>) -> Result<Option<T>, String> {
        self.places[column as usize].map(|_| self.needed(column, read)).transpose()
    }
}

fn outcome(cell: &str) -> Result<Outcome, String> {
    let named = [Outcome::Win, Outcome::Loss, Outcome::Draw]
        .into_iter()
        .find(|it| cell.eq_ignore_ascii_case(it.name()));
    named.ok_or_else(|| format!("{} is not win, loss or draw", text::quote(cell)))
}
