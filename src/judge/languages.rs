//! The languages that a solution may be in, and how each is built.

use std::{ffi::OsString, fs, path::Path, time::Duration};

use anyhow::{Context, bail};
use regex::Regex;

use super::process::{self, Ending};
use crate::{files, text};

const BUILD_TIME: Duration = Duration::from_secs(120);
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

struct Language {
    /// The first is that of the solution's copy.
    extensions: &'static [&'static str],
    /// The name and the text of the program that calls the solution. In the text, `$SOURCE` is the
    /// solution's file, `$FUNCTION` its function, and `$CALL` that function with any `owner`.
    template: (&'static str, &'static str),
    /// What comes before the function's name where it belongs to `Solution`.
    owner: &'static str,
    /// Changes a solution's text, but moves none of its lines.
    adapt: fn(&str) -> String,
    /// Commands, in which `@` stands for the temporary folder. Each must succeed.
    build: &'static [&'static [&'static str]],
    run: &'static [&'static str],
}

const LANGUAGES: [Language; 6] = [
    Language {
        extensions: &["py"],
        template: ("Judge.py", include_str!("templates/Judge.py")),
        owner: "",
        adapt: str::to_owned,
        build: &[&[PYTHON, "@/Judge.py", "@/Solution.py"]],
        run: &[PYTHON, "@/Judge.py", "@/Solution.py"],
    },
    Language {
        extensions: &["cpp", "cc", "cxx"],
        template: ("Judge.cpp", include_str!("templates/Judge.c")),
        owner: "(new Solution())->",
        adapt: str::to_owned,
        build: &[&["c++", "-std=c++20", "-O2", "-w", "-pthread", "@/Judge.cpp", "-o", "@/judge"]],
        run: &["@/judge"],
    },
    Language {
        extensions: &["c"],
        template: ("Judge.c", include_str!("templates/Judge.c")),
        owner: "",
        adapt: str::to_owned,
        build: &[&["cc", "-O2", "-w", "-pthread", "@/Judge.c", "-o", "@/judge", "-lm"]],
        run: &["@/judge"],
    },
    Language {
        extensions: &["java"],
        template: ("Judge.java", include_str!("templates/Judge.java")),
        owner: "",
        adapt: adapt_java,
        build: &[
            &["javac", "-encoding", "UTF-8", "-nowarn", "@/Solution.java", "@/Judge.java"],
            &["java", "-cp", "@", "Judge"],
        ],
        run: &["java", "-Xss256m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", "@", "Judge"],
    },
    Language {
        extensions: &["js", "mjs", "cjs"],
        template: ("Judge.cjs", include_str!("templates/Judge.cjs")),
        owner: "",
        adapt: |source| without(r"^export (?:\{.*|default \w+;?$|default )?", source),
        build: &[&["node", "@/Judge.cjs", "@/Solution.js"]],
        run: &["node", "@/Judge.cjs", "@/Solution.js"],
    },
    Language {
        extensions: &["rs"],
        template: ("Judge.rs", include_str!("templates/Judge.rs.txt")),
        owner: "Solution::",
        adapt: |source| without(r"^(?://!|#!\[).*", source),
        build: &[&["rustc", "--edition=2021", "-O", "@/Judge.rs", "--out-dir", "@"]],
        run: &["@/Judge"],
    },
];

/// Builds a solution in an empty folder, and gives the command that runs it on a game.
pub(crate) fn build(
    file: &Path,
    folder: &Path,
    is_stopped: &dyn Fn() -> bool,
) -> anyhow::Result<Vec<OsString>> {
    let name = files::shown(file);
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = LANGUAGES.iter().find(|it| it.extensions.contains(&&*extension)).with_context(|| {
        format!("{name} is not Python, C++, C, Java, JavaScript or Rust, by its extension; for any other language, use `judge -- COMMAND`")
    })?;
    let bytes = files::read(file)?;
    let source = text::decode(&bytes).map_err(anyhow::Error::msg).context(name.clone())?;
    let code = without(r"(?s:/\*.*?\*/)|//.*|^ *#.*", &source);
    let function = function_name(&code).with_context(|| {
        format!("{name} has no function named canIWin or can_i_win; give it that name, or use `judge -- COMMAND`")
    })?;
    let is_method =
        regex(&format!(r"(?s)(?:class|struct|impl)\s+Solution\b.*\b{function}\b")).is_match(&code);

    let copy = format!("Solution.{}", language.extensions[0]);
    let (template_name, template) = language.template;
    let call = format!("{}{function}", if is_method { language.owner } else { "" });
    let template =
        template.replace("$SOURCE", &copy).replace("$FUNCTION", function).replace("$CALL", &call);
    fs::write(folder.join(&copy), (language.adapt)(&source))
        .and_then(|()| fs::write(folder.join(template_name), template))
        .context("cannot write to the temporary folder")?;

    let command = |words: &[&str]| -> Vec<OsString> {
        let in_folder = |word: &&str| match word.strip_prefix('@') {
            Some(below) => folder.join(below.trim_start_matches('/')).into(),
            None => OsString::from(word),
        };
        words.iter().map(in_folder).collect()
    };
    for step in language.build {
        match process::run(&command(step), BUILD_TIME, is_stopped)? {
            Ending::Printed(_) | Ending::Stopped => {}
            Ending::TimedOut => bail!("{name} did not build or load within {BUILD_TIME:?}"),
            Ending::Failed(messages) => {
                bail!("{name} cannot be built:\n{}", in_users_terms(&messages, folder, file))
            }
        }
    }
    Ok(command(language.run))
}

/// A toolchain's messages, with the user's file in place of its copy.
pub(crate) fn in_users_terms(messages: &str, folder: &Path, file: &Path) -> String {
    let folder = regex::escape(&folder.to_string_lossy());
    let copy = regex(&format!(r"(?:{folder}[/\\])?\bSolution\.(?:py|cpp|c|java|js|rs)\b"));
    let messages = copy.replace_all(messages, regex::NoExpand(&files::shown(file)));
    without(&format!(r"^In file included from {folder}.*\n|{folder}[/\\]"), &messages)
}

/// As it is spelt where it first takes two arguments, or is assigned.
fn function_name(code: &str) -> Option<&str> {
    let two_arguments = r"\((?:\s*&?self\s*,)?[^(),]*,[^(),]*,?\s*\)";
    let definition = regex(&format!(r"(?i)\b(can_?i_?win)\s*(?:{two_arguments}|[=:])"));
    Some(definition.captures(code)?.get(1)?.as_str())
}

/// Every class goes into one package, in a file that need not have its name.
fn adapt_java(source: &str) -> String {
    let imports = "import java.util.*; import java.util.function.*; import java.util.stream.*; ";
    let source = without(r"^ *package [\w.]+;|^public ", source);
    match regex(r"\bclass\s+\w+[^{;]*\{").is_match(&source) {
        true => format!("{imports}{source}"),
        false => format!("{imports}class Solution {{ {source}\n}}"),
    }
}

fn without(pattern: &str, text: &str) -> String {
    regex(pattern).replace_all(text, "").into_owned()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){pattern}")).expect("the pattern is valid")
}
