//! A solution's file, built in a private folder into a program that plays games.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

use super::{
    Bounds, function,
    languages::{LANGUAGES, Language, regex},
    process::{self, Ending, Run},
};
use crate::{files, input::text};

/// The time to compile a solution, and the time to load it.
pub(super) const LOAD_TIME: Duration = Duration::from_secs(120);

pub(crate) struct Solution {
    /// The function that is judged.
    pub function: String,
    language: &'static Language,
    /// The solution's file as the user has named it, and as an absolute path.
    file: (PathBuf, PathBuf),
    folder: TempDir,
}

impl Solution {
    /// Builds the file, and finds the function that is `wanted`, or else the one with a usual name.
    pub fn build(file: &Path, wanted: Option<&str>, bounds: Bounds) -> anyhow::Result<Self> {
        let name = files::shown(file);
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let language = LANGUAGES.iter().find(|it| it.extensions.contains(&&*extension)).with_context(|| {
            format!("{name} is not Python, C++, C, Java, JavaScript or Rust, by its extension; for any other language, use `judge -- COMMAND`")
        })?;
        let bytes = files::read(file)?;
        let source = text::decode(&bytes).map_err(anyhow::Error::msg).context(name.clone())?;
        let mut private = tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = private.prefix("judge").tempdir().context("cannot make a temporary folder")?;
        let file = (file.to_owned(), std::path::absolute(file)?);
        let mut solution = Self { function: String::new(), language, file, folder };
        solution
            .write(&solution.copy_name(), &(language.adapt)(&source, solution.source_folder()))?;
        let wanted = wanted.map(|name| name.replace("::", "."));
        let function = solution.find(&source, wanted.as_deref(), bounds);
        solution.function = function.with_context(|| format!("cannot judge {name}"))?;
        Ok(solution)
    }

    fn find(&self, source: &str, wanted: Option<&str>, bounds: Bounds) -> anyhow::Result<String> {
        let pattern = function::pattern(wanted);
        let chosen = match self.language.call {
            Some(call) => {
                self.find_by_compiling(call, &guesses(source, &pattern, wanted), wanted, bounds)?
            }
            None => {
                self.compile("", bounds)?.map_err(anyhow::Error::msg)?;
                let list = self.results_file()?;
                let command = [self.command(&list, bounds), vec![pattern.into()]].concat();
                self.step(&command, bounds.memory, bounds)?.map_err(anyhow::Error::msg)?;
                let listed =
                    BTreeSet::from_iter(fs::read_to_string(&list)?.lines().map(str::to_owned));
                function::choose(&Vec::from_iter(listed), wanted, |_| Ok(true))?.map(str::to_owned)
            }
        };
        let name = wanted.unwrap_or("canIWin or can_i_win");
        chosen.with_context(|| {
            format!("it has no function named {name} that can be called with two integers; name yours with --function, or use `judge -- COMMAND`")
        })
    }

    /// Only the compiler can tell which guesses are functions. It leaves the chosen one built.
    fn find_by_compiling(
        &self,
        call: fn(Option<&str>, &str) -> String,
        guesses: &[String],
        wanted: Option<&str>,
        bounds: Bounds,
    ) -> anyhow::Result<Option<String>> {
        let compile = |name: &str| match name.rsplit_once('.') {
            Some((class, method)) => {
                self.compile(&call(Some(&class.replace('.', "::")), method), bounds)
            }
            None => self.compile(&call(None, name), bounds),
        };
        let (mut built, mut is_sound) = (None, false);
        let chosen = function::choose(guesses, wanted, |name| {
            built = compile(name)?.is_ok().then(|| name.to_owned());
            if built.is_none() && !is_sound {
                self.compile("false", bounds)?.map_err(anyhow::Error::msg)?;
            }
            is_sound = true;
            Ok(built.is_some())
        })?;
        if let Some(name) = chosen.filter(|_| chosen != built.as_deref()) {
            compile(name)?.map_err(anyhow::Error::msg)?;
        }
        Ok(chosen.map(str::to_owned))
    }

    fn compile(&self, call: &str, bounds: Bounds) -> anyhow::Result<Result<(), String>> {
        let (name, harness) = self.language.harness;
        self.write(name, &harness.replace("$SOURCE", &self.copy_name()).replace("$CALL", call))?;
        let mut first_error = Ok(());
        for build in self.language.build {
            match self.step(&self.filled_in(build, bounds), u64::MAX, bounds)? {
                Ok(()) => return Ok(Ok(())),
                error => first_error = first_error.and(error),
            }
        }
        Ok(first_error)
    }

    /// Runs a command that must succeed. The inner error is what it says if it does not.
    fn step(
        &self,
        command: &[OsString],
        memory: u64,
        bounds: Bounds,
    ) -> anyhow::Result<Result<(), String>> {
        let run = process::run(command, memory, process::within(LOAD_TIME, bounds.is_stopped))?;
        match run.ending {
            Ending::Exited(status) if status.success() => Ok(Ok(())),
            Ending::Exited(_) => Ok(Err(self.load_failure(&run)?)),
            _ => bail!(self.load_failure(&run)?),
        }
    }

    /// Why a run ended before the solution was ready to play.
    pub(super) fn load_failure(&self, run: &Run) -> anyhow::Result<String> {
        Ok(match run.ending {
            Ending::Exited(status) => {
                format!("it does not build or load:\n{}({status})", self.in_users_terms(&run.err)?)
            }
            Ending::OutOfMemory => "it runs out of memory while it loads; raise --memory".into(),
            Ending::TimedOut => format!("it does not build or load within {LOAD_TIME:?}"),
            Ending::Stopped => "it was stopped".into(),
        })
    }

    /// Messages with the user's file in place of its copy. It refuses those that Python 2 causes.
    pub(super) fn in_users_terms(&self, messages: &str) -> anyhow::Result<String> {
        let python_2 = regex(
            r"^\w+Error: .*('(xrange|raw_input|iter(items|keys|values)|has_key|maxint)'|Missing parentheses in call to)",
        );
        let sign = python_2.find(messages).map_or("", |it| it.as_str());
        ensure!(sign.is_empty(), "this is Python 2, and only Python 3 is run; convert it ({sign})");
        let folder = regex::escape(&self.folder.path().to_string_lossy());
        let (copy, whole) =
            (regex::escape(&self.copy_name()), regex::escape(&self.file.1.to_string_lossy()));
        let file = regex(&format!(r"(?:{folder}[/\\])?\b{copy}\b|{whole}"));
        let messages = file.replace_all(messages, regex::NoExpand(&files::shown(&self.file.0)));
        // The harness's own part of a compiler's message or of a stack trace is no help.
        let frames = r"^  File .*Judge\.py.*\n(?:    .*\n)*|^\s+at .*(?:Judge\.|\.reflect\.).*\n";
        let harness =
            regex(&format!(r"^In file included from {folder}.*\n|{frames}|{folder}[/\\]"));
        Ok(harness.replace_all(&messages, "").into_owned())
    }

    /// An empty file for a harness to write to.
    pub(super) fn results_file(&self) -> anyhow::Result<tempfile::TempPath> {
        let file = tempfile::NamedTempFile::new_in(&self.folder);
        Ok(file.context("cannot write to the temporary folder")?.into_temp_path())
    }

    /// The command that starts the harness.
    pub(super) fn command(&self, results: &Path, bounds: Bounds) -> Vec<OsString> {
        [self.filled_in(self.language.run, bounds), vec![results.into()]].concat()
    }

    fn filled_in(&self, command: &str, bounds: Bounds) -> Vec<OsString> {
        // The rest is for the runtime itself.
        let heap = (bounds.memory / 4 * 3) >> 20;
        let fill = |word: &str| match (word.strip_prefix('@'), word.strip_suffix("$FOLDER")) {
            (Some(below), _) => self.folder.path().join(below.trim_start_matches('/')).into(),
            (_, Some(flag)) => {
                OsString::from_iter([flag.as_ref(), self.source_folder().as_os_str()])
            }
            _ if cfg!(windows) && word == "python3" => "python".into(),
            _ if word == "$FILE" => self.file.1.clone().into(),
            _ => word.replace("$HEAP", &heap.to_string()).into(),
        };
        command.split(' ').map(fill).collect()
    }

    fn write(&self, name: &str, text: &str) -> anyhow::Result<()> {
        fs::write(self.folder.path().join(name), text)
            .context("cannot write to the temporary folder")
    }

    fn copy_name(&self) -> String {
        format!("Solution.{}", self.language.extensions[0])
    }

    fn source_folder(&self) -> &Path {
        self.file.1.parent().unwrap_or(&self.file.1)
    }
}

/// Each word that matches the pattern, alone and as a method of each word that may name a class.
fn guesses(source: &str, pattern: &str, wanted: Option<&str>) -> Vec<String> {
    let (is_function, class) =
        (regex(&format!("(?i){pattern}")), regex(r"\b(?:class|struct|impl) +(\w+)|\b(Solution)::"));
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let classes = class.captures_iter(source).map(|it| format!("{}.", it.extract::<1>().1[0]));
    let owners = BTreeSet::from_iter(classes.chain([String::new()]));
    let names = words.filter(|word| is_function.is_match(word));
    let all = names.flat_map(|name| owners.iter().map(move |owner| format!("{owner}{name}")));
    Vec::from_iter(BTreeSet::from_iter(all.chain(wanted.map(str::to_owned))))
}
