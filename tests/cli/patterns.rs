//! `plot` and `analyze`.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Sandbox, fixture, in_repository};

fn with_small_grid() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", fixture("grid-m12.csv"));
    sandbox
}

#[test]
fn every_view_is_a_picture_of_its_own() {
    let sandbox = with_small_grid();
    let values = ["outcome", "advantage", "plies", "random_win", "grundy", "reuse"]
        .map(|value| format!("--value {value}"));
    let views = [
        "--x rounds",
        "--x slack",
        "--rows odd",
        "--rows even",
        "--m 4..9",
        "--t 10..",
        "--slack ..9",
        "--m 1 --t 0",
    ];
    let mut pictures = HashSet::new();
    for options in values.iter().map(String::as_str).chain(views) {
        sandbox.run(&format!("plot grid.csv --out new/view.svg {options}")).ok();
        assert!(pictures.insert(sandbox.read("new/view.svg")), "{options}");
    }
}

#[test]
fn a_loss_a_single_move_and_a_draw_each_have_their_colour() {
    let sandbox = with_small_grid();
    let colour = |t| {
        sandbox.run(&format!("plot grid.csv --value outcome --m 4 --t {t} --out cell.svg")).ok();
        // The first box is the background.
        sandbox.read("cell.svg").split("fill=\"").nth(2).unwrap()[..7].to_owned()
    };
    assert_eq!(HashSet::from([5, 6, 7, 11].map(colour)).len(), 4);
    assert_eq!(colour(5), colour(9));
}

#[test]
fn plot_names_what_would_make_it_work() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 5 --no-plots").ok();
    let plot = |options| sandbox.run(&format!("plot output/grid.csv {options}"));
    plot("--out a.png --value grundy")
        .refused_with(&["sweep --max-m 5 --max-t 300 --measures outcome,plies,grundy"]);
    plot("--out a.jpg").refused_with(&[".png or .svg"]);
    plot("--out a.png --m 9..").refused_with(&["no cell", "M from 1 to 5"]);
    plot("--out a.png --t 9..3").refused_with(&["--t", "smaller end first"]);
}

#[test]
fn analyze_counts_what_an_independent_solver_found() {
    let report = with_small_grid().run("analyze grid.csv --json").json();
    for (row, line) in
        report["per_m"].as_array().unwrap().iter().zip(fixture("losses-m28.txt").lines())
    {
        let (m, losses) = (row["m"].as_u64().unwrap(), line.split(' ').count() as u64 - 1);
        assert_eq!(
            (&row["losses"], &row["wins"]),
            (&json!(losses), &json!(m * (m + 1) / 2 - losses))
        );
    }
    assert_eq!(report["per_m"].as_array().unwrap().len(), 12);
    assert_eq!(report["per_m"][3]["mean_advantage"], 0.375);
    assert_eq!(report["longest_games"][0]["plies"], 12);
    assert_eq!(report["laws"][0]["cells"], 78);
    let opening =
        report["openings"].as_array().unwrap().iter().find(|it| it["pick"] == 12).unwrap();
    let wins = fixture("grid-m12.csv").matches("12]").count();
    assert_eq!((&opening["games"], &opening["wins"]), (&json!(78), &json!(wins)));
}

#[test]
fn a_law_reports_its_counter_example() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", "m,t,outcome,winning_moves\n6,14,win,[1]\n6,21,loss,[]\n");
    let report = sandbox.run("analyze grid.csv").ok();
    assert!(
        report.contains("FAILS on 1 of 2 cells") && report.contains("win at M = 6, T = 14"),
        "{report}"
    );
}

#[test]
fn every_law_marked_as_proved_has_its_proof() {
    let proofs = std::fs::read_to_string(in_repository("docs/patterns.md")).unwrap();
    let report = with_small_grid().run("analyze grid.csv --json").json();
    for law in report["laws"].as_array().unwrap() {
        assert!(proofs.contains(&format!("### {}\n", law["name"].as_str().unwrap())), "{law}");
    }
}

#[test]
fn a_planted_family_is_found_unless_it_fails_on_a_larger_pool() {
    let best = |last_m: u32| {
        let mut csv = "m,t,outcome,winning_moves\n".to_owned();
        for m in 16..=30 {
            for t in 3 * m..6 * m {
                let lost = t == 4 * m + 7 && m <= last_m;
                csv += &format!("{m},{t},{}\n", if lost { "loss,[]" } else { "win,[1]" });
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write("grid.csv", csv);
        sandbox.run("analyze grid.csv --json").json()["conjectures"]["best"].take()
    };
    assert_eq!(best(30)[0]["statement"], "T = 4M+7 loses for M >= 16");
    assert!(!best(26).to_string().contains("4M+7"));
}
