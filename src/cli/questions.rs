//! Files of questions and their answers: what `batch` and `check` have in common.

use std::{collections::HashMap, fmt::Display, path::PathBuf};

use super::{
    advice::{announce, unsolvable},
    console::Bar,
    gather::{CaseFile, Gathered},
    options::SourceArgs,
};
use crate::{
    Answer, Batch, Limits, Oracle, Position, SolveError, Verdict, Want,
    cases::{Case, FileKind, Reading},
    files::shown,
};

#[derive(clap::Args)]
pub(super) struct QuestionArgs {
    /// Files or folders with M and T in them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// What the files are [default: by their extension, and then by their contents]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    format: Option<FileKind>,

    #[command(flatten)]
    source: SourceArgs,
}

pub(super) struct Questions {
    pub files: Vec<CaseFile>,
    oracle: Oracle,
    limit: u64,
}

/// The answers to the questions with one want, with all the work that could fail behind them.
pub(super) struct Answers<'a> {
    batch: Batch<'a>,
    pub refusals: HashMap<&'a Position, String>,
}

impl QuestionArgs {
    pub fn read(&self, needs_claims: bool, names_every_file: bool) -> anyhow::Result<Questions> {
        let sources = self.source.open()?;
        let reading =
            Reading { rules: sources.rules.as_ref(), needs_claims, bytes: sources.solver.memory() };
        let gathered = Gathered::read(&self.files, self.format, reading)?;
        gathered.report(names_every_file)?;
        let files = gathered.files;
        let solver = sources.solver.reserving(files.iter().map(|file| file.found.bytes).sum());
        let first = files.iter().find_map(|file| file.found.cases.first());
        let rules = first.map(|case| case.position.game().rules().clone()).unwrap_or_default();
        let oracle = sources.give_table_to(Oracle::new(solver, &rules));
        Ok(Questions { files, oracle, limit: sources.limit })
    }
}

impl Questions {
    /// Each case with its file's name, in the order asked.
    pub fn cases(&self) -> impl Iterator<Item = (&str, &Case)> + Clone {
        self.files
            .iter()
            .flat_map(|file| file.found.cases.iter().map(|case| (file.name.as_str(), case)))
    }

    /// Finds every question that must be refused, and then solves, if there is none or `keep_going`.
    pub fn solve<'a>(
        &'a self,
        positions: impl Iterator<Item = &'a Position> + Clone,
        want: Want,
        keep_going: bool,
    ) -> Answers<'a> {
        let mut batch = self.oracle.batch(positions.clone(), want, &Limits::default());
        let will_solve = keep_going || !batch.has_refusals();
        let _notice = will_solve.then(|| announce(batch.cost(), batch.may_end_early(), None));
        let bar = Bar::new("Solving");
        let mut positions = positions.enumerate();
        let refusals = batch
            .solve(keep_going, &|progress| bar.show(progress))
            .into_iter()
            .filter_map(|refusal| {
                let (_, position) = positions.find(|(index, _)| *index == refusal.index)?;
                Some((position, unsolvable(position, refusal.source, self.limit)))
            });
        Answers { refusals: refusals.collect(), batch }
    }
}

impl Answers<'_> {
    /// False where a law has told who wins, but not the value of every pick.
    pub fn are_complete(&self) -> bool {
        self.batch.is_complete()
    }

    pub fn verdict(&self, position: &Position) -> Result<Verdict, String> {
        self.recall(position, || self.batch.verdict(position))
    }

    pub fn answer(&self, position: &Position) -> Result<Answer, String> {
        self.recall(position, || self.batch.answer(position))
    }

    fn recall<T>(
        &self,
        position: &Position,
        find: impl FnOnce() -> Result<T, SolveError>,
    ) -> Result<T, String> {
        match self.refusals.get(position) {
            Some(problem) => Err(problem.clone()),
            None => find().map_err(|error| error.to_string()),
        }
    }
}

pub(super) fn at(file: &str, line: usize, problem: impl Display) -> String {
    format!("{}: line {line}: {problem}", shown(file))
}
