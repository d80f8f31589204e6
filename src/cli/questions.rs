//! Files of questions and their answers: what `batch` and `check` have in common.

use std::{
    collections::HashMap,
    fmt::Display,
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};

use super::{
    advice::{announce, unsolvable},
    console::{Bar, counted, note},
    options::SourceArgs,
};
use crate::{
    cases::{self, Case, CaseError, FileKind, Reading},
    files,
    game::Position,
    limits::{Limits, SolveError},
    lookup::{Answer, Batch, Oracle, Unanswered, Verdict, Want},
};

const SHOWN_REFUSALS: usize = 20;
/// A file is in memory twice while its encoding or line endings are changed.
const TEXT_COPIES: u64 = 2;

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
    /// Each file as messages name it, with its cases.
    files: Vec<(String, Vec<Case>)>,
    oracle: Oracle,
    limit: u64,
}

/// The questions, with all the work that could fail behind them.
pub(super) struct Answers<'a> {
    batch: Batch<'a>,
    pub refusals: HashMap<&'a Position, String>,
}

impl QuestionArgs {
    pub fn read(&self, needs_claims: bool) -> anyhow::Result<Questions> {
        let sources = self.source.open()?;
        let mut solver = sources.solver.clone();
        let (mut found, mut barren) = (Vec::new(), 0);
        for given in &self.files {
            let paths = if given.is_dir() {
                files::walk(given, cases::may_hold_cases)?
            } else {
                vec![given.clone()]
            };
            for path in &paths {
                let (name, bytes) = contents(path, solver.memory() / TEXT_COPIES)?;
                let room = solver.memory() - TEXT_COPIES * bytes.len() as u64;
                match cases::read(
                    &bytes,
                    path,
                    self.format,
                    Reading { rules: sources.rules.as_ref(), needs_claims, bytes: room },
                ) {
                    Err(CaseError::NoCases) if path != given => barren += 1,
                    cases => {
                        let cases = cases.with_context(|| name.clone())?;
                        solver = solver.reserving(cases.iter().map(Case::bytes).sum());
                        found.push((name, cases));
                    }
                }
            }
        }
        let Some((_, first)) = found.first() else {
            bail!(
                "no case was found in any of the {}; name a file to see why",
                counted(barren, "file")
            );
        };
        if barren > 0 {
            note(format!("note: no case was found in {}", counted(barren, "other file")));
        }
        let oracle = sources.give_table_to(Oracle::new(solver, first[0].position.game().rules()));
        Ok(Questions { files: found, oracle, limit: sources.limit })
    }
}

fn contents(path: &Path, max_bytes: u64) -> anyhow::Result<(String, Vec<u8>)> {
    if path != Path::new("-") {
        return Ok((path.display().to_string(), files::read_within(path, max_bytes)?));
    }
    if std::io::stdin().is_terminal() {
        note("Type the cases, such as `4 6 true`, one on each line, and end with Ctrl-D.");
    }
    let bytes = files::read_limited(std::io::stdin().lock(), 0, max_bytes);
    Ok(("standard input".to_owned(), bytes.context("cannot read standard input")?))
}

impl Questions {
    /// Each case with its file's name, in the order asked.
    pub fn cases(&self) -> impl Iterator<Item = (&str, &Case)> {
        self.files
            .iter()
            .flat_map(|(name, cases)| cases.iter().map(move |case| (name.as_str(), case)))
    }

    /// Finds every question that must be refused, and only then solves.
    pub fn solve(&self, want: Want, keep_going: bool) -> anyhow::Result<Answers<'_>> {
        let positions = self.cases().map(|(_, case)| &case.position);
        let mut batch = self.oracle.batch(positions, want, &Limits::default());
        let refused = {
            let will_solve = keep_going || !batch.has_refusals();
            let _notice = will_solve.then(|| announce(batch.cost(), batch.may_end_early(), None));
            let bar = Bar::new("Solving");
            batch.solve(keep_going, &|progress| bar.show(progress))
        };
        let mut refused: HashMap<usize, Unanswered> =
            refused.into_iter().map(|it| (it.index, it)).collect();
        let (mut refusals, mut lines) = (HashMap::new(), Vec::new());
        for (index, (file, case)) in
            self.cases().enumerate().take(refused.keys().max().map_or(0, |last| last + 1))
        {
            let Some(Unanswered { source, .. }) = refused.remove(&index) else { continue };
            let problem = unsolvable(&case.position, source, self.limit);
            lines.push(at(file, case, &problem));
            refusals.insert(&case.position, problem);
        }
        if !keep_going && !lines.is_empty() {
            let more = lines.len().saturating_sub(SHOWN_REFUSALS);
            lines.truncate(SHOWN_REFUSALS);
            lines.extend((more > 0).then(|| format!("and {more} more")));
            return Err(anyhow!(lines.join("\n       ")));
        }
        Ok(Answers { batch, refusals })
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

pub(super) fn at(file: &str, case: &Case, problem: impl Display) -> String {
    format!("{file}: line {}: {problem}", case.line)
}
