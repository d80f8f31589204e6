//! The languages that a solution may be in.
//!
//! Each has a harness in `templates`, which takes the path of a file to append its results to.
//! Given a function's name and then M and T of each game, it writes `L` once the solution is loaded,
//! and `1` or `0` for each game. Before each game it prints [`GAME_MARK`] on both streams. Given a
//! pattern alone, the harness of a language with reflection lists the functions that match it.

use std::path::Path;

use regex::{Captures, Regex};

pub(super) const GAME_MARK: char = '\u{1e}';

/// A language's commands are split at spaces, and then filled in. `@` stands for the temporary
/// folder, `$FILE` for the user's file, `$FOLDER` for the folder of that file, and `$HEAP` for the
/// mebibytes that a garbage collector may use.
pub(super) struct Language {
    /// The extensions of its files. The solution's copy gets the first.
    pub extensions: &'static [&'static str],
    /// The name and the text of the harness. In the text, `$SOURCE` is the name of the copy.
    pub harness: (&'static str, &'static str),
    /// For a language without reflection: the `$CALL` of a function, with its class if it has one.
    pub call: Option<fn(Option<&str>, &str) -> String>,
    /// Changes the text of a solution in some folder, but moves none of its lines.
    pub adapt: fn(&str, &Path) -> String,
    /// The commands that may compile the solution, which are tried in turn.
    pub build: &'static [&'static str],
    pub run: &'static str,
}

pub(super) const LANGUAGES: [Language; 6] = [
    Language {
        extensions: &["py"],
        harness: ("Judge.py", include_str!("templates/Judge.py")),
        call: None,
        adapt: unchanged,
        build: &[],
        // Without UTF-8, Python on Windows would crash on printing what its code page lacks.
        run: "python3 -B -Xutf8 @/Judge.py @/Solution.py $FILE",
    },
    Language {
        extensions: &["cpp", "cc", "cxx"],
        harness: ("Judge.cpp", include_str!("templates/Judge.c")),
        call: Some(|class, function| match class {
            Some(class) => format!("std::make_unique<{class}>()->{function}(m, t)"),
            None => format!("{function}(m, t)"),
        }),
        adapt: unchanged,
        build: &["c++ -std=c++20 -O2 -w -pthread -iquote$FOLDER @/Judge.cpp -o @/Judge"],
        run: "@/Judge",
    },
    Language {
        extensions: &["c"],
        harness: ("Judge.c", include_str!("templates/Judge.c")),
        call: Some(|class, function| format!("{}{function}(m, t)", prefix(class))),
        adapt: unchanged,
        build: &["cc -O2 -w -pthread -iquote$FOLDER @/Judge.c -o @/Judge -lm"],
        run: "@/Judge",
    },
    Language {
        extensions: &["java"],
        harness: ("Judge.java", include_str!("templates/Judge.java")),
        call: None,
        adapt: adapt_java,
        build: &[
            "javac -encoding UTF-8 -nowarn -d @ -cp @ -sourcepath $FOLDER @/Solution.java @/Judge.java",
            // javac also reads files beside the solution that it does not need.
            "javac -encoding UTF-8 -nowarn -d @ -cp @ @/Solution.java @/Judge.java",
        ],
        run: "java -Xss256m -Xmx$HEAPm -XX:+UseSerialGC -XX:-UsePerfData -cp @ harness.Judge",
    },
    Language {
        extensions: &["js", "mjs", "cjs"],
        harness: ("Judge.cjs", include_str!("templates/Judge.cjs")),
        call: None,
        adapt: unchanged,
        build: &[],
        run: "node --max-old-space-size=$HEAP @/Judge.cjs @/Solution.js $FILE",
    },
    Language {
        extensions: &["rs"],
        harness: ("Judge.rs", include_str!("templates/Judge.rs.txt")),
        call: Some(|class, function| format!("{}{function}(m as _, t as _)", prefix(class))),
        adapt: adapt_rust,
        build: &["rustc --edition=2021 -O @/Judge.rs --out-dir @"],
        run: "@/Judge",
    },
];

fn prefix(class: Option<&str>) -> String {
    class.map(|class| format!("{class}::")).unwrap_or_default()
}

fn unchanged(source: &str, _: &Path) -> String {
    source.to_owned()
}

/// Every class goes into one package, in a file that need not have its name.
fn adapt_java(source: &str, _: &Path) -> String {
    let imports = "import java.util.*; import java.util.function.*; import java.util.stream.*; ";
    let source = regex(r"^ *package [\w.]+;|^public ").replace_all(source, "");
    match regex(r"\bclass\s+\w+[^{;]*\{").is_match(&source) {
        true => format!("{imports}{source}"),
        false => format!("{imports}class Solution {{ {source}\n}}"),
    }
}

/// The text is included in a module, which takes no inner attributes, in another folder.
fn adapt_rust(source: &str, source_folder: &Path) -> String {
    let with_path = |found: &Captures| {
        format!("#[path = {:?}] {}", source_folder.join(&found[1]).with_extension("rs"), &found[0])
    };
    let source = regex(r"^(?://!|#!\[).*").replace_all(source, "");
    regex(r"^(?:pub )?mod (\w+);").replace_all(&source, with_path).into_owned()
}

pub(super) fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){pattern}")).expect("the pattern is valid")
}
