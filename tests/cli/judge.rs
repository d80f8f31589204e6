//! `judge`, in each of its languages.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, fixture, in_repository};

/// Judges each sample that has one of the extensions, and holds it to its row of `expected.tsv`.
fn samples_get_their_verdicts(extensions: &[&str]) {
    let rows = fixture("solutions/expected.tsv");
    let rows = rows.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    let rows = Vec::from_iter(rows.filter(|row| extensions.iter().any(|it| row[0].ends_with(it))));
    assert!(!rows.is_empty());
    for row in rows {
        let [file, options, function, verdict] = row[..] else { panic!("{row:?}") };
        let sandbox = Sandbox::new();
        let path = in_repository("tests/fixtures/solutions").join(file);
        for entry in fs::read_dir(path.parent().unwrap()).unwrap().map(Result::unwrap) {
            let name = format!("a b/{}", entry.file_name().display());
            fs::read(entry.path()).into_iter().for_each(|bytes| sandbox.write(&name, bytes));
        }
        let name = format!("a b/{}", path.file_name().unwrap().display());
        let words = ["judge", &name, "--json", "--max-m", "5"].into_iter();
        let run = sandbox.run_words(words.chain(options.split_whitespace()));
        if let Some(words) = verdict.strip_prefix("refused: ") {
            run.refused_with(&[words]);
            continue;
        }
        let report: Value = serde_json::from_str(&run.out).expect(&run.err);
        let found = match &report["failure"] {
            Value::Null => format!("{} right", report["games"]),
            it if it["kept_state"] == true => "kept state".to_owned(),
            it => format!("{} at ({}, {})", it["got"], it["m"], it["t"]).replace('"', ""),
        };
        assert_eq!((&report["function"], &*found), (&json!(function), verdict), "{file}");
        assert_eq!(run.status, Some((!verdict.ends_with("right")).into()), "{file}");
    }
}

#[test]
fn rust_solutions_get_their_verdicts() {
    samples_get_their_verdicts(&[".rs"]);
}

#[test]
#[ignore = "needs c++, and POSIX threads"]
fn c_and_cpp_solutions_get_their_verdicts() {
    samples_get_their_verdicts(&[".c", ".cpp"]);
}

#[test]
#[ignore = "needs python3"]
fn python_solutions_get_their_verdicts() {
    samples_get_their_verdicts(&[".py"]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_solutions_get_their_verdicts() {
    samples_get_their_verdicts(&[".java"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_broken_java_file_beside_a_solution_matters_only_if_it_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write("List.java", "class {");
    for name in ["Solution.java", "Pool.java"] {
        sandbox.copy(&format!("tests/fixtures/solutions/neighbour/{name}"), name);
    }
    sandbox.run("judge Solution.java --max-m 2").ok();
    sandbox.write("Pool.java", "class {");
    sandbox.run("judge Solution.java --max-m 2").refused_with(&["Pool.java"]);
    sandbox.write("module-info.java", "module {");
    sandbox.write("Own.java", "boolean canIWin(int m, int t) { return List.of(t).get(0) <= m; }");
    sandbox.run("judge Own.java --max-m 2").ok();
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_solutions_get_their_verdicts() {
    samples_get_their_verdicts(&["js"]);
}

#[test]
fn a_failure_comes_with_the_prints_of_its_own_game_and_the_next_step() {
    let sandbox = Sandbox::new();
    let source = "static mut CALLS: i32 = 0;
        fn can_i_win(m: i32, t: i32) -> bool {
            println!(\"playing {m} {t}\");
            unsafe { CALLS += 1; CALLS != 2 && t <= m }
        }";
    sandbox.write("counts.rs", source);
    let Run { status, out, err } = sandbox.run("judge counts.rs");
    assert!(status == Some(1) && out.starts_with("M = 1, T = 1: the solution says false"), "{out}");
    assert!(out.contains("keeps state") && out.ends_with("1 game right, up to M = 1, T = 0\n"));
    assert!(err.contains("Judging can_i_win") && err.contains("can-i-win query 1 1"), "{err}");
    assert!(err.contains("playing 1 1") && err.matches("playing").count() == 1, "{err}");
}

#[test]
fn only_a_failure_that_comes_again_is_blamed_on_kept_state() {
    let sandbox = Sandbox::new();
    let judge = |name: &str, once: &str| {
        let source = format!(
            "fn can_i_win(m: i32, t: i32) -> bool {{
                if (m, t) == (2, 1) && std::fs::File::create_new(\"{name}\").is_ok() {{ {once} }}
                t <= m
            }}"
        );
        sandbox.write("once.rs", source);
        let run = sandbox.run("judge once.rs --max-m 2 --timeout 2 --json");
        serde_json::from_str::<Value>(&run.out).expect(&run.err)
    };
    let slow = judge("slow", "loop { std::thread::park() }");
    assert_eq!((&slow["games"], &slow["failure"]), (&json!(12), &Value::Null));
    let wrong = &judge("wrong", "return false")["failure"];
    assert_eq!((&wrong["got"], &wrong["kept_state"]), (&json!(false), &json!(false)));
}

#[test]
fn state_that_only_grows_is_found_and_no_process_plays_more_than_64_games() {
    let sandbox = Sandbox::new();
    let source = "static mut SEEN: (i32, i32) = (0, 0);
        fn wins(left: i32, gap: i32) -> bool {
            (1..9).any(|x| left >> x & 1 == 1 && (x >= gap || !wins(left ^ 1 << x, gap - x)))
        }
        fn can_i_win(m: i32, t: i32) -> bool {
            let (games, pool) = unsafe { SEEN = (SEEN.0 + 1, SEEN.1 & KEPT | (2 << m) - 2); SEEN };
            games <= 64 && t <= m * (m + 1) / 2 && wins(pool, t)
        }";
    sandbox.write("right.rs", source.replace("KEPT", "0"));
    assert_eq!(
        sandbox.run("judge right.rs --max-m 7").ok(),
        "112 games right, up to M = 7, T = 300\n"
    );
    sandbox.write("grows.rs", source.replace("KEPT", "-1"));
    let Run { status, out, .. } = sandbox.run("judge grows.rs --max-m 7");
    assert!(status == Some(1) && out.contains("The game before was M = "), "{out}");
    assert!(out.ends_with("112 games right, up to M = 7, T = 300\n"), "{out}");
}

#[test]
#[ignore = "needs c++, python3 and a JDK"]
fn what_cannot_be_run_is_refused_in_the_users_terms() {
    let sandbox = Sandbox::new();
    for (file, source, words) in [
        ("a$(x).cpp", "// one\nbool canIWin(int m, int t) { return nothing; }", "a$(x).cpp:2"),
        ("b.py", "\nimport no_such_module\ndef can_i_win(m, t): pass", "\"b.py\", line 2"),
        ("c.java", "\n\nboolean canIWin(int m, int t) { return 1; }", "c.java:3"),
        ("d.py", "# canIWin(m, t)\ndef solve(m, t): pass", "no function named"),
        ("e.rb", "def can_i_win(m, t) end", "judge -- COMMAND"),
    ] {
        sandbox.write(file, source);
        sandbox.run(&format!("judge {file}")).refused_with(&[words]);
    }
    sandbox.run("judge -- no-such-program").refused_with(&["no-such-program", "PATH"]);
    sandbox.run("judge -- rustc absent.rs").refused_with(&["answers no game"]);
}

#[cfg(unix)]
#[test]
fn any_command_can_be_judged_and_none_outlives_its_game() {
    let sandbox = Sandbox::new();
    sandbox.write("short.sh", "echo thinking; [ $2 -le $1 ] && echo true || echo false");
    let run = sandbox.run("judge -- sh short.sh");
    let report = "M = 3, T = 5: the solution says false, but the answer is true: picking 1 wins\n";
    assert_eq!(
        (run.status, run.out),
        (Some(1), format!("{report}17 games right, up to M = 3, T = 4\n"))
    );

    // The child holds the pipe, so `cat` ends only once that is gone too.
    sandbox.write("hangs.sh", "sleep 1000 3>pipe & wait");
    let run =
        sandbox.shell("mkfifo pipe; \"$0\" judge --timeout 2 -- sh hangs.sh & cat pipe; wait");
    assert!(run.out.contains("M = 1, T = 0: the solution gives no answer"), "{}", run.out);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script, which gives judge a terminal"]
fn a_solution_has_no_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("asks.sh", "[ $1 = 4 ] || read _ </dev/tty || exit 1; echo true");
    let run =
        sandbox.shell("sleep 3 | timeout 20 script -qec \"$0 judge -- sh asks.sh\" /dev/null");
    assert!(run.out.contains("M = 1, T = 0: the solution crashes"), "{}", run.out);
}

#[cfg(unix)]
#[test]
fn a_solution_ends_even_if_judge_is_killed_and_only_its_owner_can_read_the_copy() {
    let sandbox = Sandbox::new();
    let source = "fn can_i_win(_: i32, _: i32) -> bool {
        let _held = std::fs::File::create(\"pipe\");
        loop { std::thread::park() }
    }";
    sandbox.write("endless.rs", source);
    // Opening the pipe waits for the solution, and `cat` ends only once that is gone.
    let script = "mkfifo pipe; TMPDIR=$PWD \"$0\" judge endless.rs --max-m 1 &
        exec 3<pipe; kill -KILL $!; cat <&3; ls -ld judge*";
    assert!(sandbox.shell(script).ok().starts_with("drwx------"));
}
