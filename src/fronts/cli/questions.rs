//! Files of questions and their answers: what `batch` and `check` have in common.

use std::{fmt::Display, path::PathBuf};

use anyhow::anyhow;

use super::{
    advice::announce,
    gather::{CaseFile, Gathering, TEXT_COPIES, gather},
    options::SourceArgs,
    progress::Bar,
};
use crate::{
    Limits, Oracle, Position, Want,
    files::shown,
    input::{
        cases::{Case, ChosenColumns, FileKind, Reading},
        text::RowPlace,
    },
    lookup::{Answers, Batch, Form},
};

#[derive(clap::Args)]
pub(super) struct QuestionArgs {
    /// Files or folders with M and T in them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Read the files as this kind [default: it is told from their extension or contents]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    format: Option<FileKind>,

    /// Say which columns or keys hold M, T and the rest. No others are then read
    #[arg(long, value_name = "m=POOL,t=GOAL,...")]
    columns: Option<ChosenColumns>,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) struct Questions {
    pub files: Vec<CaseFile>,
    oracle: Oracle,
}

impl QuestionArgs {
    /// How the files' names are read.
    pub fn reading(&self) -> Reading<'_> {
        Reading { columns: self.columns.as_ref(), ..Reading::default() }
    }

    pub fn read(&self, needs_claims: bool, gathering: Gathering) -> anyhow::Result<Questions> {
        let sources = self.source.open()?;
        let (rules, bytes) = (sources.rules.as_ref(), sources.solver.free_bytes());
        let reading = Reading { rules, needs_claims, bytes, ..self.reading() };
        let files = gather(&self.files, self.format, reading, gathering)?;
        let held = |file: &CaseFile| {
            let places = if gathering.keeps_bytes {
                file.found.cases.len() + file.found.unread.len()
            } else {
                0
            };
            file.found.bytes
                + TEXT_COPIES * file.bytes.len() as u64
                + (places * size_of::<RowPlace>()) as u64
        };
        let solver = sources.solver.reserving(files.iter().map(held).sum());
        let fits = solver.check_fits(0);
        fits.map_err(|error| {
            anyhow!("cannot hold the sheet: {error}; split it, or raise --memory")
        })?;
        let first = files.iter().find_map(|file| file.found.cases.first());
        let rules = first.map(|case| case.position.game().rules().clone()).unwrap_or_default();
        let oracle = Oracle::new(solver, &rules).with_table(sources.table);
        Ok(Questions { files, oracle: oracle.map_err(anyhow::Error::msg)? })
    }
}

impl Questions {
    /// Each case with its file's name, in the order asked.
    pub fn cases(&self) -> impl Iterator<Item = (&str, &Case)> + Clone {
        self.files
            .iter()
            .flat_map(|file| file.found.cases.iter().map(|case| (file.name.as_str(), case)))
    }

    /// Plans a batch with a row for each case.
    pub fn plan(
        &self,
        want: impl Fn(&Case) -> Want,
        form: Form,
    ) -> anyhow::Result<Batch<&Position>> {
        let rows = self.cases().map(|(_, case)| (&case.position, want(case)));
        Batch::plan(&self.oracle, rows, form, &Limits::default(), None).map_err(|error| {
            anyhow!("cannot hold the questions, for which {error}; split them, or raise --memory")
        })
    }
}

/// Solves each window of a batch when it is asked for, and shows the progress until the last.
pub(super) fn solve(batch: &Batch<&Position>, keep_going: bool) -> impl Iterator<Item = Answers> {
    let way_on = "Nothing is saved, so run it again, perhaps on fewer questions.";
    let mut bar = Some(Bar::new("Solving", Some(way_on)));
    batch.windows().map(move |window| {
        let report = |progress| bar.iter().for_each(|bar| bar.show(progress));
        let limits = Limits::default().reporting_to(&report).announcing_to(&announce);
        let answers = batch.solve(window, keep_going, &limits);
        bar.take_if(|_| window + 1 == batch.windows().end);
        answers
    })
}

pub(super) fn at(file: &str, line: usize, problem: impl Display) -> String {
    format!("{}: line {line}: {problem}", shown(file))
}
