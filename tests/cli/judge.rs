//! `judge`, in each of its languages.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn judge(file: &str, options: &str) -> (Option<i32>, Value) {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("tests/fixtures/solutions/{file}"), file);
    let run = sandbox.run(&format!("judge {file} --json {options}"));
    (run.status, serde_json::from_str(&run.out).expect(&run.err))
}

#[test]
fn a_right_solution_passes_however_it_is_written() {
    for file in
        ["big-member.cpp", "keeps-memo.py", "none-for-loss.py", "static-memo.java", "own-main.rs"]
    {
        assert_eq!(
            judge(file, "--max-m 4"),
            (Some(0), json!({"games": 32, "failure": null})),
            "{file}"
        );
    }
}

#[test]
fn the_smallest_failing_game_is_reported() {
    for (file, options, games, failure) in [
        ("strict-reach.js", "", 1, json!({"m": 1, "t": 1, "expected": true, "got": false})),
        ("crashes.c", "", 7, json!({"m": 2, "t": 3, "expected": false, "got": "crash"})),
        (
            "never-returns.py",
            "--timeout 5",
            7,
            json!({"m": 2, "t": 3, "expected": false, "got": "timeout"}),
        ),
    ] {
        assert_eq!(judge(file, options), (Some(1), json!({"games": games, "failure": failure})));
    }
}

#[test]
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
        (Some(1), format!("{report}15 games right, up to M = 3, T = 4\n"))
    );

    // The child holds the pipe, so `cat` ends only once that is gone too.
    sandbox.write("hangs.sh", "sleep 1000 3>pipe & wait");
    let run =
        sandbox.shell("mkfifo pipe; \"$0\" judge --timeout 2 -- sh hangs.sh & cat pipe; wait");
    assert!(run.out.contains("M = 1, T = 0: the solution gives no answer"), "{}", run.out);
}
