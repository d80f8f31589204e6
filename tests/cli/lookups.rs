use serde_json::json;

use crate::support::{Sandbox, fixture};

#[test]
fn query_gives_every_move_and_the_best_line() {
    let expected = concat!(
        r#"{"m":4,"t":6,"picked":[],"total":0,"to_move":"first","can_win":true,"outcome":"win","plies":3,"#,
        r#""winning_moves":[1],"moves":[{"pick":1,"outcome":"win","plies":3},{"pick":2,"outcome":"loss","plies":2},"#,
        r#"{"pick":3,"outcome":"loss","plies":2},{"pick":4,"outcome":"loss","plies":2}],"line":[1,2,3]}"#,
        "\n"
    );
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("query 4 6 --json").ok(), expected);
    assert!(
        sandbox
            .run("query 4 6")
            .ok()
            .starts_with("The first player wins in 3 picks, and only by picking 1.\n")
    );
}

#[test]
fn query_knows_finished_games_draws_and_huge_easy_ones() {
    let sandbox = Sandbox::new();
    for (question, outcome, plies, line) in [
        ("4 6 --picked 4,2", "loss", json!(0), json!([])),
        ("4 0", "win", json!(0), json!([])),
        ("4 -5", "win", json!(0), json!([])),
        ("4 11 --picked 2", "draw", json!(null), json!([1, 3, 4])),
        ("1000 700", "win", json!(1), json!([700])),
    ] {
        let answer = sandbox.run(&format!("query {question} --json")).json();
        assert_eq!(
            [&answer["outcome"], &answer["plies"], &answer["line"]],
            [&json!(outcome), &plies, &line]
        );
    }
}

#[test]
fn the_line_of_a_large_pool_takes_the_first_move_each_time() {
    let sandbox = Sandbox::new();
    let answer = sandbox.run("query 23 134 --json").json();
    assert_eq!(answer["outcome"], "loss");
    let line = answer["line"].as_array().unwrap();
    assert_eq!(answer["plies"], line.len());
    for (made, pick) in line.iter().enumerate().skip(1) {
        let picked = json!(line[..made]).to_string();
        let later = sandbox.run(&format!("query 23 134 --json --picked {picked}")).json();
        assert_eq!(
            (&later["moves"][0]["pick"], &later["plies"]),
            (pick, &json!(line.len() - made))
        );
    }
}

#[test]
fn bad_questions_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    for (question, words) in [
        ("0 5", "1 to 1000"),
        ("4 x", "<T>"),
        ("4 6 --picked 5", "not in the pool"),
        ("4 6 --picked 1,1", "already been picked"),
        ("4 6 --picked 4,2,1", "after the game had ended"),
        ("4 6 --picked 1,,2", "--picked"),
        ("60 900", "--memory"),
        ("100 900", "at most 64"),
    ] {
        sandbox.run(&format!("query {question}")).refused_with(&[words]);
    }
}

#[test]
fn a_stored_table_answers_what_it_can_tell() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 6 --max-t 15 --measures outcome --no-plots").ok();
    let answer = sandbox.run("query 4 8 --json --table output/grid.parquet").json();
    assert_eq!(
        [&answer["winning_moves"], &answer["plies"], &answer["line"]],
        [&json!([3, 4]), &json!(null), &json!(null)]
    );
    assert_eq!(answer["moves"][2], json!({"pick": 1, "outcome": "loss", "plies": null}));
    sandbox.run("query 7 8 --table output/grid.csv").refused_with(&["no cell for M = 7, T = 8"]);
    sandbox
        .pipe("4 8\n6 16\n", "batch - --table output/grid.csv")
        .refused_with(&["line 2", "no cell"]);
}

#[test]
fn batch_answers_in_the_order_asked() {
    let sandbox = Sandbox::new();
    let questions = "m,t,picked\n22,23,\n4,6,\n4,6,2\n500,999999,\n4,-1,\n4,6,\n";
    let expected = "m,t,can_win,outcome,winning_moves,picked\n22,23,false,loss,[],[]\n4,6,true,win,[1],[]\n\
                    4,6,true,win,[4],[2]\n500,999999,false,draw,[],[]\n4,-1,true,win,[],[]\n4,6,true,win,[1],[]\n";
    assert_eq!(sandbox.pipe(questions, "batch -").ok(), expected);

    let lines = sandbox.pipe(questions, "batch - --json").ok();
    assert!(lines.starts_with(&sandbox.run("query 22 23 --json").ok()));
    assert_eq!(sandbox.pipe(&lines, "check -").ok(), "6 checked, 0 wrong\n");
}

#[test]
fn batch_agrees_with_an_independent_solver_on_every_small_game() {
    let (sandbox, grid) = (Sandbox::new(), fixture("grid-m12.csv"));
    let (csv, json) =
        (sandbox.pipe(&grid, "batch -").ok(), sandbox.pipe(&grid, "batch - --json").ok());
    assert_eq!((csv.lines().count(), json.lines().count()), (973, 972));
    for ((expected, row), answer) in grid.lines().zip(csv.lines()).skip(1).zip(json.lines()) {
        assert!(expected.starts_with(&format!("{row},")), "{row}");
        let plies = serde_json::from_str::<serde_json::Value>(answer).unwrap()["plies"].as_u64();
        assert_eq!(plies, expected.rsplit(',').nth(1).unwrap().parse().ok());
    }
}

#[test]
fn every_case_that_public_solutions_got_wrong_is_right_and_its_mistake_is_caught() {
    let (sandbox, reported) = (Sandbox::new(), fixture("reported.csv"));
    assert_eq!(sandbox.pipe(&reported, "check -").ok(), "11 checked, 0 wrong\n");
    let mistaken = reported.replace(",true,", ",0,").replace(",false,", ",1,");
    let run = sandbox.pipe(&mistaken, "check -");
    assert_eq!(run.status, Some(1));
    let last = "line 12 (case 11): M = 4, T = 6: claims false, but the answer is true: picking 1 wins\n11 checked, 11 wrong\n";
    assert!(run.out.ends_with(last), "{}", run.out);
}

#[test]
fn check_never_passes_what_it_could_not_check() {
    let sandbox = Sandbox::new();
    sandbox.pipe("", "check -").refused_with(&["no case"]);
    sandbox
        .pipe("m,t,want\n4,6,true\n5,6,\n", "check -")
        .refused_with(&["line 3", "no expected value"]);
    sandbox.pipe("4 6 1\n60 900 1\n", "check -").refused_with(&["line 2", "memory"]);
    sandbox.run("check absent.csv").refused_with(&["absent.csv"]);
    std::fs::File::create(sandbox.path("huge.csv")).unwrap().set_len(300 << 20).unwrap();
    sandbox.run("check huge.csv").refused_with(&["256 MiB"]);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("many.txt", "4 6\n".repeat(100_000));
    for flags in ["", "--json"] {
        let run = sandbox
            .shell(&format!("{{ \"$0\" batch many.txt {flags}; echo $? >&2; }} | head -n 1"));
        assert_eq!((run.err.as_str(), run.out.lines().count()), ("0\n", 1));
    }
}
