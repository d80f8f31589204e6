//! Rows from cells, whichever file and program they came through.

use strum::VariantArray;

use super::{Column, Inspection, MAX_T, Row, Table, cell::Cell, consistency, stamp::content_hash};
use crate::{
    game::{Outcome, Rules},
    input::text,
};

impl Column {
    /// The column with this name, in any letter case or word style, if a table may have it.
    pub fn named(name: &str) -> Option<Self> {
        let plain = text::plain_name(name);
        Self::all().find(|it| it.is_of_tables() && it.to_string().replace('_', "") == plain)
    }
}

/// The rows of one part of a file.
#[derive(Clone)]
pub(super) struct Parser {
    /// Where each column is among the cells.
    places: [Option<usize>; Column::VARIANTS.len()],
    rules: RulesReader,
    rows: Vec<Row>,
    contradictions: Vec<String>,
}

impl Parser {
    /// Takes the names of the file's columns, in order.
    pub fn new(names: &[String]) -> Result<Self, String> {
        let mut places = [None; Column::VARIANTS.len()];
        for (place, column) in names.iter().map(|name| Column::named(name)).enumerate() {
            if let Some(column) = column
                && places[column as usize].replace(place).is_some()
            {
                return Err(format!("it has the column {column} twice"));
            }
        }
        if let Some(column) =
            Column::NEEDED.into_iter().find(|&column| places[column as usize].is_none())
        {
            return Err(format!(
                "it lacks the column {column}; a table needs m, t, outcome and winning_moves. If pandas has made it the index, call reset_index() before saving"
            ));
        }
        Ok(Self {
            places,
            rules: RulesReader::default(),
            rows: Vec::new(),
            contradictions: Vec::new(),
        })
    }

    /// The places of the columns that it reads.
    pub fn places(&self) -> Vec<usize> {
        self.places.into_iter().flatten().collect()
    }

    pub fn add(&mut self, cells: &[Cell]) -> Result<(), String> {
        let cells = RowCells { cells, places: &self.places };
        let (rules, other) = self.rules.read([
            cells.get(Column::Rule),
            cells.get(Column::Copies),
            cells.get(Column::Numbers),
        ])?;
        let (m, t) = (cells.needed(Column::M, Cell::whole)?, cells.needed(Column::T, Cell::whole)?);
        let m = rules.check_size(m.into()).map_err(|error| error.to_string())?;
        if t > MAX_T {
            return Err(format!("t is {t}, and a table holds at most {MAX_T}"));
        }
        let outcome = cells.needed(Column::Outcome, Cell::outcome)?;
        // polars writes an empty list as an empty text.
        let winning_moves = cells.optional(Column::WinningMoves, Cell::list)?.unwrap_or_default();
        let mut row = Row::new(rules, m, t, outcome, winning_moves);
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
        other.into_iter().for_each(|own| contradict(other_rules(&own, rules)));
        self.rows.push(row);
        Ok(())
    }

    /// Makes the table of all the parts, and compares it with the `hash` that the file claims.
    pub fn finish(
        parts: Vec<Self>,
        hash: Option<String>,
        may_be_cut: bool,
    ) -> Result<Inspection, String> {
        let first = parts.iter().find_map(|part| Some((part.places, part.rules.first()?.clone())));
        let (places, rules) = first.ok_or("it has no rows")?;
        let mut rows = Vec::with_capacity(parts.iter().map(|part| part.rows.len()).sum());
        let mut contradictions = Vec::new();
        for mut part in parts {
            let other = part.rules.first().filter(|&own| *own != rules);
            contradictions
                .extend(other.map(|own| consistency::at(&part.rows[0], &other_rules(own, &rules))));
            contradictions.append(&mut part.contradictions);
            rows.append(&mut part.rows);
        }
        let unsure = rows.last().filter(|_| may_be_cut).map(|row| (row.m, row.t));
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
        contradictions.extend(consistency::contradictions(&table, unsure));
        let hash_matches = hash.map(|hash| hash == content_hash(&table));
        Ok(Inspection { table, hash_matches, contradictions })
    }
}

fn other_rules(own: &Rules, first: &Rules) -> String {
    format!("the row is under {own}, but the first row is under {first}")
}

/// The rules of the first row, and the cells that spell them. Later rows nearly always repeat those.
#[derive(Clone, Default)]
pub(crate) struct RulesReader(Option<(Rules, [String; 3])>);

impl RulesReader {
    pub fn first(&self) -> Option<&Rules> {
        self.0.as_ref().map(|(rules, _)| rules)
    }

    /// The first row's rules, and this row's own if they are others.
    #[inline]
    pub fn read(&mut self, cells: [Cell; 3]) -> Result<(&Rules, Option<Rules>), String> {
        let spelling = [cells[0].text(), cells[1].text(), cells[2].text()];
        let parse = || match text::rules(&Rules::default(), spelling.each_ref().map(|it| &**it))? {
            rules if rules.has_unlimited_copies() => {
                Err("copies is unlimited, which no table can have".to_owned())
            }
            rules => Ok(rules),
        };
        let (rules, first) = match &mut self.0 {
            Some(known) => known,
            none => none.insert((parse()?, spelling.clone().map(Into::into))),
        };
        // Comparing the texts as wholes calls `memcmp`, which is slow on empty ones with AVX-512.
        let is_repeated =
            spelling.iter().zip(first).all(|(own, first)| own.bytes().eq(first.bytes()));
        let own = (!is_repeated).then(parse).transpose()?;
        Ok((rules, own.filter(|own| own != rules)))
    }
}

struct RowCells<'a> {
    cells: &'a [Cell<'a>],
    places: &'a [Option<usize>],
}

type Read<'a, T> = fn(Cell<'a>) -> Result<T, String>;

impl<'a> RowCells<'a> {
    /// The cell of a column, which is empty if the column is missing.
    #[inline(always)]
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

    #[inline(always)]
    fn optional<T>(&self, column: Column, read: Read<'a, T>) -> Result<Option<T>, String> {
        let cell = Some(self.get(column)).filter(|cell| !cell.is_empty());
        cell.map(read).transpose().map_err(|problem| format!("{column}: {problem}"))
    }

    #[inline(always)]
    fn needed<T>(&self, column: Column, read: Read<'a, T>) -> Result<T, String> {
        self.optional(column, read)?
            .ok_or_else(|| format!("{column} is empty, as if the row were cut short"))
    }

    /// The value of a column that may be missing. If the column is there, its cell must be filled.
    #[inline(always)]
    fn filled<T>(&self, column: Column, read: Read<'a, T>) -> Result<Option<T>, String> {
        self.places[column as usize].map(|_| self.needed(column, read)).transpose()
    }
}
