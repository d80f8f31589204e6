//! A file of questions and their answers: what `batch` and `check` have in common.

use std::{
    fmt::Display,
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};

use super::{
    console::{Bar, note},
    options::{Source, SourceArgs},
};
use crate::{
    cases::{self, Case},
    files,
    game::Position,
    limits::SolveError,
    lookup::{Oracle, Verdict},
    table::Table,
};

pub(super) const NO_CELL_REMEDY: &str = "drop --table to solve it, or sweep a larger grid";

#[derive(clap::Args)]
pub(super) struct QuestionArgs {
    /// A table, JSON, YAML or text with M and T in it, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) struct Questions {
    /// The file, as messages name it.
    pub name: String,
    pub cases: Vec<Case>,
    pub oracle: Oracle,
    table: Option<Table>,
}

impl QuestionArgs {
    pub fn read(&self) -> anyhow::Result<Questions> {
        let Source { solver, table, rules } = self.source.open()?;
        let (name, bytes) = if self.file == Path::new("-") {
            if std::io::stdin().is_terminal() {
                note("Type the cases, such as `4 6 true`, one on each line, and end with Ctrl-D.");
            }
            let bytes = files::read_limited(std::io::stdin().lock(), 0)
                .context("cannot read standard input")?;
            ("standard input".to_owned(), bytes)
        } else {
            (self.file.display().to_string(), files::read(&self.file)?)
        };
        let cases =
            cases::read(&bytes, &self.file, rules.as_ref()).with_context(|| name.clone())?;
        let oracle = Oracle::new(solver, cases[0].position.game().rules());
        Ok(Questions { name, cases, oracle, table })
    }
}

impl Questions {
    /// The table to answer a case from. It holds only the starts of games.
    pub fn table_for(&self, case: &Case) -> Option<&Table> {
        self.table.as_ref().filter(|_| case.position.picked().is_empty())
    }

    pub fn verdicts(&self) -> anyhow::Result<Vec<Verdict>> {
        let to_solve = || self.cases.iter().filter(|case| self.table_for(case).is_none());
        let bar = Bar::new("Solving");
        let solved = self
            .oracle
            .verdicts(to_solve().map(|case| &case.position), &|progress| bar.show(progress));
        let solved = solved.map_err(|failure| {
            let case =
                to_solve().nth(failure.index).expect("the index is of a position that was asked");
            self.at(case, unsolvable(&case.position, &failure.source))
        })?;
        if self.table.is_none() {
            return Ok(solved);
        }
        let mut solved = solved.into_iter();
        let verdict = |case: &Case| match self.table_for(case) {
            Some(table) => Verdict::look_up(table, case.position.game())
                .map_err(|error| self.no_cell(case, error)),
            None => Ok(solved.next().expect("each other case was solved")),
        };
        self.cases.iter().map(verdict).collect()
    }

    pub fn no_cell(&self, case: &Case, error: impl Display) -> anyhow::Error {
        self.at(case, format!("{error}; {NO_CELL_REMEDY}"))
    }

    pub fn at(&self, case: &Case, problem: impl Display) -> anyhow::Error {
        anyhow!("{}: line {}: {problem}", self.name, case.line)
    }
}

pub(super) fn unsolvable(position: &Position, error: &SolveError) -> anyhow::Error {
    let (m, t) = (position.game().m(), position.game().t());
    let remedy = match error {
        SolveError::OutOfMemory { .. } => {
            "raise --memory, or answer from a stored grid with --table"
        }
        _ => "ask about a smaller pool",
    };
    anyhow!("cannot solve M = {m}, T = {t}: {error}; {remedy}")
}
