use serde_json::json;

use crate::support::{Sandbox, fixture};

#[test]
fn query_gives_every_move_and_the_best_line() {
    let expected = concat!(
        r#"{"m":4,"t":6,"picked":[],"total":0,"to_move":"first","can_win":true,"outcome":"win","plies":3,"#,
        r#""winning_moves":[1],"moves":[{"pick":1,"outcome":"win","plies":3},{"pick":2,"outcome":"loss","plies":2},"#,
        r#"{"pick":3,"outcome":"loss","plies":2},{"pick":4,"outcome":"loss","plies":2}],"line":[1,2,3],"#,
        r#""source":"table","law":"Three picks","complete":true}"#,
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
fn json_changes_only_the_format() {
    let sandbox = Sandbox::new();
    let answer = sandbox.run("query 34 300 --json --memory 1TiB").json();
    assert_eq!((&answer["source"], &answer["line"]), (&json!("table"), &json!(null)));
    assert_eq!(sandbox.pipe("34 300", "batch - --json --memory 1TiB").json(), answer);
    let start = can_i_win::Game::new(34, 300).unwrap().start();
    assert_eq!(json!(can_i_win::solve(&start).unwrap()), answer);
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
        ("60 900", "PiB of memory"),
        ("33 300 --picked 1 --memory 60M", "raise --memory"),
        ("33 300 --picked 1 --memory 200M --measures plies", "--measures outcome"),
        ("4 6 --rule misere", "exact rule to T-1"),
        ("4 100001 --copies unlimited", "at most 100000"),
        ("100 900", "too many numbers"),
    ] {
        sandbox.run(&format!("query {question}")).refused_with(&[words]);
    }
}

#[test]
fn a_stored_table_answers_what_is_dear_and_makes_nothing_worse() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", "m,t,outcome,winning_moves\n24,150,loss,[]\n50,603,win,[7]\n");
    let answer = sandbox.run("query 50 603 --json --table grid.csv").json();
    let fields = ["winning_moves", "plies", "line", "source"].map(|name| answer[name].clone());
    assert_eq!(fields, [json!([7]), json!(null), json!(null), json!("table")]);
    assert_eq!(answer["moves"][1], json!({"pick": 1, "outcome": "loss", "plies": null}));
    for game in ["24 150", "7 8"] {
        let alone = sandbox.run(&format!("query {game} --json")).json();
        assert!(alone["line"].is_array());
        assert_eq!(sandbox.run(&format!("query {game} --json --table grid.csv")).json(), alone);
    }
}

#[test]
fn a_table_that_contradicts_what_is_known_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.txt", "6 14 true\n");
    for (row, truth) in [("6,14,win,[1]", "it is a loss"), ("200,402,win,[1]", "\"Mirror\"")] {
        sandbox.write("grid.csv", format!("m,t,outcome,winning_moves\n{row}\n"));
        for command in
            ["query 6 14", "batch cases.txt", "check cases.txt", "serve --listen 127.0.0.1:0"]
        {
            let run = sandbox.run(&format!("{command} --table grid.csv"));
            run.refused_with(&["as a win by 1", truth, "other rules"]);
        }
    }
}

#[test]
fn a_table_is_refused_for_whatever_can_be_refuted_at_no_cost() {
    let sandbox = Sandbox::new();
    for (row, words) in [
        ("200,390,win,\"[189,195]\",", "the pick 195 is a loss"),
        ("200,390,win,[1],", "the pick 189 is a win"),
        ("50,603,win,[7],3", "plies is 3"),
        ("36,369,win,WINS,27", "plies is 25 and not 27"),
        ("201,1111,win,[7],", "the pick"),
    ] {
        let wins = sandbox.run("query 36 369 --measures outcome --json").json();
        let row = row.replace("WINS", &format!("\"{}\"", wins["winning_moves"]));
        sandbox.write("grid.csv", format!("m,t,outcome,winning_moves,plies\n{row}\n"));
        sandbox.run("query 4 6 --table grid.csv").refused_with(&[words]);
    }
}

#[test]
fn short_games_have_grundy_values_in_any_pool() {
    let answer = Sandbox::new().run("query 60 60 --rule exact --measures grundy --json").json();
    assert_eq!(answer["grundy"], 10);
}

#[test]
fn each_question_goes_to_the_cheapest_source_that_knows() {
    let sandbox = Sandbox::new();
    for (question, source, law, is_complete, has_plies) in [
        ("1000 700", "rules", Some("One pick"), true, true),
        ("36 400 --measures outcome", "table", None, true, false),
        ("37 437 --picked 37 --measures outcome", "table", None, true, false),
        ("36 400 --memory 100M", "table", None, true, false),
        ("24 150", "solver", Some("Mirror"), true, true),
        ("31 207 --picked 1 --memory 60M", "solver", None, true, false),
        ("100 101", "search", Some("Just out of reach"), true, true),
        ("100 300 --measures outcome", "table", Some("Halving"), true, false),
        ("70 300", "table", None, true, false),
        ("120 360 --measures outcome", "search", None, true, false),
        ("100 5026", "law", Some("Small slack"), true, false),
        ("100 5040 --measures plies", "search", Some("Small slack"), true, true),
        ("1000 100100", "law", Some("Mirror"), true, false),
        ("1000 100100 --picked 5,996", "law", Some("Pairs"), true, false),
        ("1000 100100 --picked 5", "law", Some("Pairs"), false, false),
    ] {
        let answer = sandbox.run(&format!("query {question} --json")).json();
        let found =
            (answer["source"].as_str(), answer["law"].as_str(), answer["complete"].as_bool());
        assert_eq!(found, (Some(source), law, Some(is_complete)), "{question}");
        assert_eq!(answer["line"].is_array(), has_plies, "{question}");
    }
}

#[test]
fn where_plies_are_known_the_replies_are_the_quickest_and_answer_the_slowest_losses() {
    let sandbox = Sandbox::new();
    for game in ["200 418", "10 44", "12 39"] {
        let answer = sandbox.run(&format!("query {game} --json")).json();
        let text = sandbox.run(&format!("query {game}")).ok();
        let replies = text.split([',', '\n']).filter_map(|it| it.trim().split_once(" -> "));
        let replies = Vec::from_iter(replies);
        let slowest = answer["moves"].as_array().unwrap().iter().take(40);
        assert_eq!(replies.len(), slowest.len(), "{text}");
        for pick in slowest.map(|step| step["pick"].to_string()) {
            let after = sandbox.run(&format!("query {game} --picked {pick} --json")).json();
            assert!(replies.contains(&(&pick, &after["line"][0].to_string())), "{pick}: {text}");
        }
    }
}

#[test]
fn plain_words_name_the_law_the_replies_and_the_way_to_more() {
    let sandbox = Sandbox::new();
    for (question, words) in [
        ("10 44", "in the pairs (1, 10), (2, 9), (3, 8), (4, 7), (5, 6)."),
        ("30 310", "mirror image, 31-i"),
        ("4 9", "answers 1 with 4; 2, 3 or 4 with 1."),
        ("50 510", "50 -> 1"),
        ("4 9", "1 -> "),
        ("7 14", "wins in 3 picks, by picking 6 or 7. Picking 3 wins too, but takes longer."),
        ("7 14", "\"Three picks\" covers this position. The winner picks 6, then answers any"),
        ("20 150", "No law covers this position. The answer was found by solving"),
        ("40 400", "The answer comes from the built-in table."),
        ("40 700 --picked 9", "wins, with any pick."),
        (
            "40 700 --picked 9",
            "book.\n\nThe second player's moves:\n  win               1 to 8, 10 to 40\n",
        ),
        ("36 400 --memory 1TiB", "add --measures plies"),
        ("1000 100100 --picked 5", "Picking 996 wins, and other picks may too"),
    ] {
        let text = sandbox.run(&format!("query {question}")).ok();
        assert!(text.contains(words), "{text}");
    }
    assert!(sandbox.run("query 1000 100100").ok().lines().count() < 24);
    assert!(!sandbox.run("query 36 400 --memory 1GiB").ok().contains("--measures"));
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    let (sandbox, question) = (Sandbox::new(), "query 31 310 --picked 1 --json --memory");
    let refusal = sandbox.run(&format!("{question} 30M")).err;
    let needed = refusal.split("needs ").nth(1).unwrap().split(" of memory").next().unwrap();
    sandbox.run(&format!("{question} {}", needed.replace(' ', ""))).ok();
}

#[test]
fn batch_names_every_refusal_before_it_solves_or_else_keeps_going() {
    let (sandbox, questions) = (Sandbox::new(), "60 900\n4 6\n100 900\n1000 100101\n");
    sandbox.pipe(questions, "batch -").refused_with(&["line 1", "line 3"]);
    let run = sandbox.pipe(questions, "batch - --keep-going");
    let rows = Vec::from_iter(run.out.lines());
    assert_eq!((run.status, rows.len()), (Some(2), 5));
    assert_eq!(
        [rows[0], rows[2]],
        ["m,t,can_win,outcome,winning_moves,complete,error", "4,6,true,win,[1],true,"]
    );
    assert!(
        rows[1].starts_with("60,900,,,,,\"cannot solve") && rows[4].ends_with(",false,"),
        "{rows:?}"
    );
}

#[test]
fn starts_at_one_slack_share_a_solve_and_get_their_own_answers() {
    let numbers = Vec::from_iter((1..=26).map(|number| number.to_string())).join(",");
    let (sandbox, questions) = (Sandbox::new(), "26 251\n24 200\n25 225\n25 224\n");
    let solved = sandbox.pipe(questions, &format!("batch - --numbers {numbers}")).ok();
    let stored = sandbox.pipe(questions, "batch -").ok();
    assert_eq!(solved.lines().count(), 5);
    assert!(solved.lines().zip(stored.lines()).all(|(solved, stored)| solved.starts_with(stored)));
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
