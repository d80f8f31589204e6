//! The built-in tables, against their published files and against other ways to the same values.

use can_i_win::{
    EndRule, Game, Grid, Limits, Measure, Outcome, Rules, Solver, Source, Table, ask, built_in,
};

use crate::support::{Sandbox, in_repository};

/// The pool 1 to M as chosen numbers, which no table and no law answers.
fn by_solving(m: u32, t: u32, end: EndRule, measure: Measure) -> can_i_win::Answer {
    let numbers = Vec::from_iter((1..=m).rev());
    let rules = Rules::default().with_numbers(&numbers).unwrap().with_end(end);
    ask(&Game::with_rules(m, t.into(), rules).unwrap().start(), measure, &Limits::default())
        .unwrap()
}

#[test]
fn the_published_files_are_the_built_in_tables() {
    for (name, table) in [("frontier", Table::frontier()), ("wide", Table::wide())] {
        assert!(
            Table::open(in_repository(&format!("output/{name}/grid.parquet"))).unwrap() == table
        );
    }
}

#[test]
fn the_frontier_has_plies_and_grundy_values_as_far_as_it_says() {
    let frontier = Table::frontier();
    for row in frontier.rows().iter().filter(|row| row.is_playable()) {
        assert_eq!((row.plies.is_some(), row.grundy.is_some()), (row.m <= 36, row.m <= 31));
    }
    let grid = Grid::new(Rules::default(), 18, Some(820), &[Measure::Plies, Measure::Grundy]);
    let solved = grid.unwrap().solve(&Solver::default()).unwrap();
    assert!(frontier.rows().starts_with(solved.rows()));
    let report = Sandbox::new().run("verify @frontier").ok();
    assert!(report.contains("plies where it is not known, first at M = 37"), "{report}");
}

#[test]
fn the_wide_table_passes_verify_and_agrees_with_the_walk_where_it_was_searched() {
    Sandbox::new().run("verify @wide").ok();
    let wide = Table::wide();
    let walked = Grid::new(Rules::default(), 64, Some(150), &[]).unwrap().solve(&Solver::default());
    for row in walked.unwrap().rows() {
        assert_eq!(Some(row), wide.get(row.m, row.t));
    }
}

#[test]
fn every_start_up_to_a_target_of_300_is_built_in_and_so_is_its_twin() {
    for m in (1..=301).chain([1000, u32::MAX]) {
        assert!((0..=300).all(|t| built_in(m, t).is_some()), "{m}");
    }
    assert_eq!((built_in(41, 301), built_in(299, 300)), (None, Some(Outcome::Loss)));
    for (m, t) in [(151, 300), (152, 154), (200, 300), (298, 300), (151, 152), (400, 549)] {
        for (m, t, end) in [(m, t, EndRule::Reach), (m - 1, t - m - 1, EndRule::Exact)] {
            let start = Game::with_rules(m, t.into(), Rules::default().with_end(end)).unwrap();
            let stored = ask(&start.start(), Measure::Outcome, &Limits::default()).unwrap();
            assert_eq!(stored.winning_moves, by_solving(m, t, end, Measure::Outcome).winning_moves);
            assert!(matches!(stored.source, Source::Table | Source::Rules), "{m} {t} {end}");
        }
    }
}

#[test]
fn batch_gives_the_built_in_plies_under_both_rules() {
    let sandbox = Sandbox::new();
    for (m, t, end) in
        [(23, 134, "reach"), (22, 110, "exact"), (21, 230, "exact"), (24, 7, "exact")]
    {
        let row =
            sandbox.pipe(&format!("{m} {t}"), &format!("batch - --measures plies --rule {end}"));
        let plies = by_solving(m, t, end.parse().unwrap(), Measure::Plies).plies.unwrap();
        assert!(
            row.ok().contains(&format!(",{plies}{}", if end == "exact" { ",exact" } else { "\n" }))
        );
    }
}

#[test]
fn a_conjecture_from_the_wide_table_claims_no_longer_game() {
    let report = Sandbox::new().run("analyze @wide --json").json();
    let best = report["conjectures"]["best"].as_array().unwrap();
    let is_bounded =
        |it: &serde_json::Value| it["statement"].as_str().unwrap().ends_with("T = 300");
    assert!(!best.is_empty() && best.iter().all(is_bounded));
}
