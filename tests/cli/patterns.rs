//! `plot` and `analyze`.

use std::collections::HashSet;

use can_i_win::{Row, Table};
use serde_json::json;

use crate::support::{Sandbox, fixture, in_repository};

fn with_small_grid() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", fixture("grid-m12.csv"));
    sandbox
}

/// The cells of an SVG as their left edge, top edge and colour, and all its text.
fn drawn(sandbox: &Sandbox, options: &str) -> (Vec<(i32, i32, String)>, String) {
    sandbox.run(&format!("plot grid.csv --out new/view.svg {options}")).ok();
    let svg = sandbox.read("new/view.svg");
    let attribute = |tag: &str, name: &str| {
        tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let cell = |tag: &str| {
        (
            attribute(tag, "x").parse::<f64>().unwrap() as i32,
            attribute(tag, "y").parse::<f64>().unwrap() as i32,
            attribute(tag, "fill"),
        )
    };
    // The background comes first, and the dark frame follows the cells.
    let cells =
        svg.split("<rect").skip(2).map(cell).take_while(|cell| cell.2 != "#444444").collect();
    (cells, svg)
}

#[test]
fn every_view_colours_two_cells_alike_exactly_when_their_values_are() {
    let sandbox = with_small_grid();
    let table = Table::open(sandbox.path("grid.csv")).unwrap();
    let rows =
        Vec::from_iter(table.rows().iter().filter(|row| row.m == 6 && (1..=22).contains(&row.t)));
    type Class = fn(&Row) -> String;
    let classes: [(&str, Class); 5] = [
        ("outcome", |row| row.outcome.to_string()),
        ("advantage", |row| format!("{} {}", row.outcome, row.advantage)),
        ("plies", |row| format!("{:?}", row.plies)),
        ("grundy", |row| format!("{:?}", row.grundy)),
        ("reuse", |row| format!("{} {}", row.outcome, row.t % 7 == 0)),
    ];
    for (value, class) in classes {
        let cells = drawn(&sandbox, &format!("--value {value} --m 6 --t 1..22")).0;
        assert_eq!(cells.len(), rows.len());
        let pairs = HashSet::<_>::from_iter(
            rows.iter().map(|row| class(row)).zip(cells.iter().map(|cell| &cell.2)),
        );
        let (classes, colours): (HashSet<_>, HashSet<_>) = pairs.iter().cloned().unzip();
        assert_eq!((classes.len(), colours.len()), (pairs.len(), pairs.len()), "{value}");
    }
}

#[test]
fn each_axis_lines_up_the_cells_that_it_should() {
    let sandbox = with_small_grid();
    let loss = drawn(&sandbox, "--value outcome --m 4 --t 5").0.remove(0).2;
    let last_losses = |options: &str| {
        let mut cells = drawn(&sandbox, &format!("--value outcome --rows even {options}")).0;
        cells.retain(|cell| cell.2 == loss);
        Vec::from_iter(cells.chunk_by(|a, b| a.1 == b.1).map(|row| row[row.len() - 1].0))
    };
    // For even M the whole sum is a loss, at slack 0 and after M/2 rounds.
    let (by_slack, by_t) =
        (last_losses("--x slack --m 4..8 --slack 0..30"), last_losses("--m 4..8"));
    assert_eq!(by_slack, [by_slack[0]; 3]);
    assert_eq!((by_t[1] - by_t[0]) * (36 - 21), (by_t[2] - by_t[1]) * (21 - 10));
    let by_rounds = last_losses("--x rounds --m 8..12");
    assert!(
        (by_rounds[1] - by_rounds[0]).abs_diff(by_rounds[2] - by_rounds[1]) < 8,
        "{by_rounds:?}"
    );
}

#[test]
fn a_figure_has_the_size_and_title_given_and_only_the_keys_that_it_uses() {
    let sandbox = with_small_grid();
    let svg =
        drawn(&sandbox, "--value laws --m 4..12 --t 1..13 --rows even --size 600x350 --title <b>&")
            .1;
    assert!(svg.contains(r#"width="600" height="350""#) && svg.contains("&lt;b&gt;&amp;"));
    assert!(
        svg.contains("Proved: short game, win")
            && svg.contains("Proved: short game, loss")
            && svg.contains("Proved: pairs")
            && !svg.contains("T = 0")
    );
    let colour =
        |value: &str| drawn(&sandbox, &format!("--value {value} --m 4 --t 6")).0.remove(0).2;
    assert_ne!(colour("outcome"), colour("advantage"));
}

#[test]
fn a_small_svg_keeps_every_run_of_losses_and_leaves_no_notch() {
    let sandbox = Sandbox::new();
    sandbox.run("export @frontier --out grid.csv").ok();
    let loss = drawn(&sandbox, "--value outcome --m 4 --t 5").0.remove(0).2;
    let (cells, _) = drawn(&sandbox, "--value outcome --bare --size 500x300");
    let top_row = cells.chunk_by(|a, b| a.1 == b.1).next_back().unwrap();
    assert_eq!(top_row.iter().filter(|cell| cell.2 == loss).count(), 59);
    let (cells, svg) = drawn(&sandbox, "--value outcome --x slack");
    let left_edges = cells.chunk_by(|a, b| a.1 == b.1).map(|row| row.iter().map(|it| it.0).min());
    assert_eq!(HashSet::<_>::from_iter(left_edges).len(), 1, "{}", &svg[..500]);
}

#[test]
fn a_scale_gives_a_value_one_colour_in_every_view() {
    let sandbox = with_small_grid();
    // (4, 5) is lost in two picks, and (4, 9) in four.
    let colour = |options: &str| {
        let cells = drawn(&sandbox, &format!("--value plies --t 9..78 {options}")).0;
        cells[0].2.clone()
    };
    assert_ne!(colour("--m 4"), colour("--m 4..12"));
    assert_eq!(colour("--m 4 --scale 1..12"), colour("--m 4..12 --scale 1..12"));
    assert!(drawn(&sandbox, "--value plies --scale 1..5").1.contains("cut to the scale"));
    let plot = |options| sandbox.run(&format!("plot grid.csv --out a.svg {options}"));
    plot("--scale 3..1").refused_with(&["smaller first"]);
    plot("--scale 0..1 --value outcome").refused_with(&["for numbers"]);
}

#[test]
fn a_scale_of_whole_numbers_with_both_signs_has_a_tick_at_zero() {
    let sandbox = Sandbox::new();
    for most in [1, 7, 13, 29, 50] {
        sandbox.write("own.csv", format!("m,t,gain\n4,5,-{most}\n4,6,{most}\n"));
        sandbox.run("plot own.csv --value gain --out a.svg").ok();
        let svg = std::fs::read_to_string(sandbox.path("a.svg")).unwrap();
        assert!(svg.contains(">\n0\n</text>"), "from -{most} to {most}");
    }
}

#[test]
fn labels_stand_in_their_cells_in_a_colour_that_reads() {
    let sandbox = with_small_grid();
    let (cells, svg) = drawn(&sandbox, "--value plies --m 4 --t 5..7 --labels --bare");
    let texts = Vec::from_iter(svg.split("<text").skip(1).take(3));
    for ((text, cell), (value, ink)) in
        texts.iter().zip(cells).zip([(2, "FFFFFF"), (3, "222222"), (3, "222222")])
    {
        let x: i32 = text.split('"').nth(1).unwrap().parse().unwrap();
        assert!((cell.0..cell.0 + 160).contains(&x), "{text}");
        assert!(text.contains(&format!(">\n{value}\n<")) && text.contains(ink), "{text}");
    }
    for options in ["@frontier", "@frontier --m 20", "grid.csv --size 300x200"] {
        sandbox.run(&format!("plot {options} --labels --out a.png")).refused_with(&["--m 1..12"]);
    }
}

#[test]
fn any_column_is_drawn_by_its_kind() {
    let sandbox = Sandbox::new();
    let rows = "m,t,size,gain,flag,<b>,plies\n4,6,1,-2,TRUE,none,9\n4,7,5,0,false,a&b,9\n4,8,inf,1,,,9\n\
                4,9,5,NaN,true,none,9\n7,6,3,2,true,c,9\n";
    sandbox.write("grid.csv", rows);
    let row_4 = |value: &str, texts: &[&str]| {
        let (cells, svg) = drawn(&sandbox, &format!("--value {value}"));
        for text in ["No value", "No cell"].iter().chain(texts) {
            assert!(svg.contains(&format!(">\n{text}\n<")), "{value}: {text}");
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| cells[at].2.clone());
        [a == b, a == d, b == d, c == "#e6e6e6", d == "#e6e6e6"]
    };
    assert_eq!(row_4("size", &[]), [false, false, true, true, false]);
    assert_eq!(row_4("gain", &["-2", "0", "2"]), [false, false, false, false, true]);
    assert_eq!(row_4("flag", &["true", "false"]), [false, true, false, true, false]);
    assert_eq!(row_4("<b>", &["&lt;b&gt;", "a&amp;b", "none"]), [false, true, false, true, false]);
    // 0 has the middle colour, whatever the ends are.
    let zero =
        |scale: &str| drawn(&sandbox, &format!("--value gain --scale {scale}")).0[1].2.clone();
    assert_eq!([zero("-1..9"), zero("-9..1")], ["#8f8888"; 2]);
    // The file is no table, so this is its own column.
    assert!(drawn(&sandbox, "--value plies --labels").1.contains(">\n9\n<"));

    sandbox.run("export @frontier --out grid.parquet").ok();
    for source in ["@frontier", "grid.parquet"] {
        sandbox.run(&format!("plot {source} --value can_win --out {source}.svg")).ok();
    }
    assert!(sandbox.read("@frontier.svg") == sandbox.read("grid.parquet.svg"));
}

#[test]
fn a_column_that_cannot_be_drawn_is_refused_with_the_remedy() {
    let sandbox = Sandbox::new();
    let texts = String::from_iter((0..11).map(|t| format!("4,{t},text {t}\n")));
    for (rows, value, words) in [
        ("4,6,1\n4,6,2\n", "own", &["M = 4, T = 6 twice"][..]),
        (&texts, "own", &["11 different texts", "group them"]),
        ("4,6,1\n", "other", &["no column \"other\"", "\"m\", \"own\", \"t\""]),
        ("4,6,1\n4,x,1\n", "own", &["line 3: t:"]),
        ("4,6,\"1,250\"\n", "own", &["thousands"]),
        ("", "own", &["no rows"]),
    ] {
        sandbox.write("a.csv", format!("m,t,own\n{rows}"));
        sandbox.run(&format!("plot a.csv --value {value} --out a.png")).refused_with(words);
    }
}

#[test]
fn plot_names_what_would_make_it_work() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 5 --no-plots").ok();
    let plot = |options| sandbox.run(&format!("plot output/grid.csv {options}"));
    plot("--out a.png --value grundy").refused_with(&["sweep --measures grundy"]);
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
    assert_eq!(
        report["grundy_values"][3]["cells"],
        fixture("grid-m12.csv").matches(",3\n").count()
    );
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
    let proofs = std::fs::read_to_string(in_repository("docs/laws.md")).unwrap();
    let report = with_small_grid().run("analyze grid.csv --json").json();
    for law in report["laws"].as_array().unwrap() {
        assert!(proofs.contains(&format!("### {}\n", law["name"].as_str().unwrap())), "{law}");
    }
}

/// The best conjecture for a table that loses where `loses` says, under rules that have no laws.
fn best_conjecture(loses: impl Fn(u32, u32) -> bool) -> String {
    let mut csv = "m,t,outcome,winning_moves,copies\n".to_owned();
    for m in 12..=30 {
        for t in 2 * m + 3..=m * (m + 1) {
            let value = if loses(m, t) {
                "loss,[]".to_owned()
            } else {
                format!("win,[{}]", 1 + ((t + 999 * m).wrapping_mul(2_654_435_761) >> 9) % m)
            };
            csv += &format!("{m},{t},{value},2\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", csv);
    sandbox.run("analyze grid.csv --json").json()["conjectures"]["best"][0]["statement"].to_string()
}

#[test]
fn a_planted_line_residue_class_or_wedge_is_found_from_its_least_m() {
    let slack = |m: u32, t: u32| m * (m + 1) - t;
    assert_eq!(
        best_conjecture(|m, t| t == 4 * m + 7 && m >= 14),
        r#""T = 4M+7 loses for M >= 14""#
    );
    assert!(!best_conjecture(|m, t| t == 4 * m + 7 && m <= 26).contains("4M+7 loses"));
    assert_eq!(
        best_conjecture(|m, t| m % 2 == 1 && t % (m + 2) == 3),
        r#""T = 3 mod M+2, above 2M, loses for odd M >= 13""#
    );
    assert_eq!(
        best_conjecture(|m, t| (m + 3..=2 * m - 6).contains(&slack(m, t))),
        r#""Every slack from M+3 to 2M-6 loses for M >= 12""#
    );
}

#[test]
fn a_short_game_conjecture_that_the_search_refutes_is_not_reported() {
    let sandbox = Sandbox::new();
    let row = |m: u32, t: u32| {
        format!("{m},{t},{}\n", if t == 2 * m + 11 { "loss,[]" } else { "win,[1]" })
    };
    let rows = (16..=30).flat_map(|m| (2 * m + 3..3 * m).map(move |t| row(m, t)));
    sandbox.write("grid.csv", "m,t,outcome,winning_moves\n".to_owned() + &rows.collect::<String>());
    let search = sandbox.run("analyze grid.csv --json").json()["conjectures"].take();
    assert!(search["families_confirmed"].as_u64().unwrap() > 0);
    assert!(!search["best"].to_string().contains("2M+11 loses for M"), "{search}");
}

#[test]
fn a_pool_of_chosen_numbers_gets_no_conjectures() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --numbers 2,4,6,8,10,12,14,16,18,20,22,24,26,28 --no-plots").ok();
    assert_eq!(
        sandbox.run("analyze output/grid.csv --json").json()["conjectures"]["best"],
        json!([])
    );
    assert!(!sandbox.run("analyze output/grid.csv").ok().contains("Observed"));
}

#[test]
fn a_range_is_reported_only_where_the_table_shows_its_ends() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 9 --copies 2 --measures outcome --no-plots").ok();
    let report = sandbox.run("analyze output/grid.csv").ok();
    assert!(report.contains("Every T from 1 to M wins") && !report.contains("from -"), "{report}");
}

#[test]
fn the_laws_hold_on_a_table_under_the_exact_rule() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 16 --rule exact --measures outcome --no-plots").ok();
    let report = sandbox.run("analyze output/grid.csv --json").json();
    let laws = report["laws"].as_array().unwrap();
    assert!(laws.iter().all(|law| law["counterexamples"] == json!([])));
    assert!(laws.iter().filter(|law| law["cells"] != 0).count() >= 12, "{laws:?}");
}

#[test]
fn a_bare_figure_keeps_no_room_for_a_heading_and_any_title_is_valid_xml() {
    let sandbox = with_small_grid();
    let ((titled, _), (bare, svg)) = (drawn(&sandbox, "--m 12"), drawn(&sandbox, "--m 12 --bare"));
    assert!(
        bare[0].1 < titled[0].1 / 4 && !svg.contains("Can I Win") && !svg.contains("advantage")
    );
    assert!(drawn(&sandbox, "--title a\u{ffff}b").1.contains("a b"));
}

#[test]
fn the_sweep_that_plot_advises_is_not_refused() {
    let sandbox = Sandbox::new();
    let advice = sandbox.run("plot @wide --value grundy --out a.png").err;
    let sweep = advice.split('`').nth(1).unwrap().trim_start_matches("can-i-win");
    sandbox.run(&format!("{sweep} --dry-run --memory 1TiB")).ok();
}

#[test]
fn top_sets_how_many_of_the_best_conjectures_are_shown() {
    let best = |top| {
        let report = Sandbox::new().run(&format!("analyze @wide --json --top {top}")).json();
        report["conjectures"]["best"].as_array().unwrap().clone()
    };
    let (few, more) = (best(2), best(9));
    assert_eq!((few.len(), more.len(), &few[..]), (2, 9, &more[..2]));
}
