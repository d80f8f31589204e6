//! The game's relatives.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn dudeneys_puzzles_have_their_published_answers() {
    let winning = |game| {
        Sandbox::new().run(&format!("query {game} --copies 4 --rule exact --json")).json()["winning_moves"].take()
    };
    assert_eq!(winning("6 31"), json!([1, 2, 5]));
    assert_eq!(winning("4 22"), json!([1]));
}

#[test]
fn with_unlimited_copies_the_multiples_of_m_plus_1_lose() {
    let questions: String = (1..=120).map(|t| format!("10 {t} {}\n", t % 11 != 0)).collect();
    assert_eq!(
        Sandbox::new().pipe(&questions, "check - --copies unlimited").ok(),
        "120 checked, 0 wrong\n"
    );
    let answer =
        Sandbox::new().run("query 10 100 --copies unlimited --picked 1,1,10 --json").json();
    assert_eq!((&answer["plies"], &answer["rules"]["copies"]), (&json!(16), &json!("unlimited")));
}

#[test]
fn a_sweep_under_every_combination_of_rules_passes_the_plain_solver() {
    for end in ["reach", "exact"] {
        for pool in [
            "--max-m 11",
            "--max-m 4 --copies 3",
            "--numbers 9,2,30,7,4,11",
            "--numbers 5,2,7 --copies 4",
        ] {
            let sandbox = Sandbox::new();
            sandbox
                .run(&format!(
                    "sweep --rule {end} {pool} --max-t 70 --measures plies,grundy --no-plots"
                ))
                .ok();
            for table in ["output/grid.csv", "output/grid.parquet"] {
                assert!(
                    sandbox.run(&format!("verify {table}")).ok().contains("ok      solved again")
                );
            }
            assert!(sandbox.run("check output/grid.csv").ok().ends_with(" 0 wrong\n"));
            assert_eq!(sandbox.read("output/grid.csv").contains("random_win"), end == "reach");
        }
    }
}

#[test]
fn under_the_exact_rule_nobody_may_overshoot() {
    let sandbox = Sandbox::new();
    let answers = sandbox.pipe("5 0\n5 16\n100 2\n", "batch - --rule exact").ok();
    let expected = [
        "5,0,false,loss,[],exact,1,[]",
        "5,16,false,draw,[],exact,1,[]",
        "100,2,true,win,\"[1,2]\",exact,1,[]",
    ];
    assert_eq!(Vec::from_iter(answers.lines().skip(1)), expected);
    sandbox.run("query 5 6 --rule exact --picked 4,3").refused_with(&["past 6"]);
}

#[test]
fn a_table_under_other_rules_is_never_taken_for_a_standard_one() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 4 --copies 4 --rule exact").ok();
    for table in ["output/grid.csv", "output/grid.parquet"] {
        let answer = sandbox.run(&format!("query 4 22 --json --table {table}")).json();
        assert_eq!(answer["rules"], json!({"rule": "exact", "copies": 4, "numbers": null}));
        assert_eq!(answer["winning_moves"], json!([1]));
        sandbox
            .run(&format!("query 4 22 --table {table} --rule reach"))
            .refused_with(&["rule exact, copies 4", "--rule"]);
        sandbox
            .run(&format!("plot {table} --value reuse --out a.png"))
            .refused_with(&["rule exact"]);
        assert_eq!(sandbox.run(&format!("analyze {table} --json")).json()["laws"], json!([]));
    }
    assert!(sandbox.read("output/outcome.svg").contains("rule exact, copies 4"));
    sandbox
        .run("check output/grid.csv --copies 2")
        .refused_with(&["line 2", "copies 4", "copies 2"]);
}

#[test]
fn bad_pools_are_refused() {
    for (options, words) in [
        ("--numbers 2,0", "1 to 1000"),
        ("--numbers -2,3", "1 to 1000"),
        ("--numbers 2,99999999999", "1 to 1000"),
        ("--numbers 2,3,2", "listed twice"),
        ("--numbers 2,3 --max-m 3", "only 2 numbers"),
        ("--copies 0", "1 to 1000"),
        ("--copies 4", "too many numbers"),
        ("--copies 3", "memory"),
        ("--rule misere", "reach or exact"),
        ("--copies unlimited", "count of copies"),
    ] {
        Sandbox::new().run(&format!("sweep {options}")).refused_with(&[words]);
    }
}

#[test]
fn the_built_in_table_and_the_laws_answer_the_exact_rule() {
    let sandbox = Sandbox::new();
    let ask = |game: &str| {
        sandbox.run(&format!("query {game} --measures outcome --memory 50M --json")).json()
    };
    let (exact, twin) = (ask("37 331 --rule exact"), ask("38 370"));
    assert_eq!((&exact["source"], &exact["outcome"]), (&json!("table"), &twin["outcome"]));
    let by_law = ask("100 2020 --rule exact");
    assert_eq!((&by_law["source"], &by_law["outcome"]), (&json!("law"), &json!("loss")));
}

#[test]
fn one_position_has_a_grundy_value_under_any_rules() {
    let sandbox = Sandbox::new();
    let grid = crate::support::fixture("grid-m12.csv");
    let answers = sandbox.pipe(&grid, "batch - --measures plies,grundy").ok();
    let measures = |csv: &str| {
        Vec::from_iter(csv.lines().map(|row| row.rsplitn(3, ',').take(2).collect::<String>()))
    };
    assert_eq!(measures(&answers), measures(&grid));
    // With unlimited copies and the exact rule, it is the subtraction game.
    for (game, grundy) in
        [("10 1000 --copies unlimited --rule exact", json!(1000 % 11)), ("4 11", json!(null))]
    {
        let answer = sandbox.run(&format!("query {game} --measures grundy --json")).json();
        assert_eq!(answer.get("grundy"), Some(&grundy));
    }
    assert!(sandbox.run("query 4 7 --measures grundy").ok().contains("The Grundy value is 3."));
}

#[test]
fn a_small_slack_and_many_copies_have_plies_in_a_pool_of_any_size() {
    let answer = Sandbox::new().run("query 792 314019 --measures plies --json").json();
    assert_eq!(answer["outcome"], "loss");
    assert_eq!(answer["plies"], answer["line"].as_array().unwrap().len());
}

#[test]
fn a_sweep_counts_the_games_whose_copies_are_too_many_for_the_walk() {
    for rule in ["reach", "exact"] {
        let sandbox = Sandbox::new();
        let options = format!("--copies 33 --max-m 2 --rule {rule} --measures plies,grundy");
        let table = sandbox.run(&format!("sweep {options} --no-plots")).ok();
        assert!(table.starts_with("602 cells"), "{table}");
        let table = can_i_win::Table::open(sandbox.path("output/grid.csv")).unwrap();
        // The plies and the Grundy value, by how many ones and twos are left, found by plain recursion.
        for t in 1..=99 {
            let mut values = [[(0, 0); 34]; 34];
            for (ones, twos) in (0..34).flat_map(|ones| (0..34).map(move |twos| (ones, twos))) {
                let gap = t - 99 + (ones + 2 * twos) as i32;
                let children = [
                    (ones > 0 && gap > 0).then(|| values[ones - 1][twos]),
                    (twos > 0 && gap > i32::from(rule == "exact")).then(|| values[ones][twos - 1]),
                ];
                let plies = || children.iter().flatten().map(|child| child.0 + 1);
                let best = plies().filter(|it| it % 2 == 1).min().or(plies().max());
                let is_free = |&value: &u32| children.iter().flatten().all(|it| it.1 != value);
                values[ones][twos] = (best.unwrap_or(0), (0..3).find(is_free).unwrap());
            }
            let row = table.get(2, t as u32).unwrap();
            assert_eq!(row.plies.zip(row.grundy), Some(values[33][33]), "{rule}, T = {t}");
        }
    }
}
