//! Opening stored tables, and `verify`.

use can_i_win::Table;

use crate::support::{Sandbox, fixture, in_repository, losses};

const ROW: &str = "4,7,true,win,\"[1,2]\",0.5,0.5833333333333334,3,3";

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

fn small_parquet() -> Vec<u8> {
    std::fs::read(in_repository("tests/fixtures/format-1/grid.parquet")).unwrap()
}

#[test]
fn tables_of_format_1_still_open_whole() {
    for name in ["grid", "other-rules"] {
        for extension in ["csv", "parquet"] {
            let table =
                Table::open(in_repository(&format!("tests/fixtures/format-1/{name}.{extension}")))
                    .unwrap();
            assert_eq!(
                String::from_utf8(table.to_csv()).unwrap(),
                fixture(&format!("format-1/{name}.csv"))
            );
        }
    }
}

#[test]
fn a_table_opens_as_a_spreadsheet_saves_it() {
    let sandbox = Sandbox::new();
    let saved = "\u{feff}Grid;;\r\nT;M;Outcome;Can Win;Winning Moves;advantage;plies;mine\r\n\
                 7;4;win;TRUE;[1, 2];0,5;3,0;x\r\n;;;;;;;\r\n3;3;win;TRUE;[3];0,33;1;\r\n";
    sandbox.write("saved.csv", saved);
    let table = Table::open(sandbox.path("saved.csv")).unwrap();
    let rows = Vec::from_iter(
        table.rows().iter().map(|row| (row.m, row.t, row.winning_moves.clone(), row.plies)),
    );
    assert_eq!(rows, [(3, 3, vec![3], Some(1)), (4, 7, vec![1, 2], Some(3))]);
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused_with_the_reason() {
    let (sandbox, csv, parquet) = (Sandbox::new(), fixture("grid-m12.csv"), small_parquet());
    let up_to_row = csv.find(ROW).unwrap();
    for (bytes, words) in [
        (parquet[..parquet.len() - 9].to_vec(), "truncated"),
        (replaced(&parquet, b"xxh3-128:", b"xxh3-129:"), "hash"),
        (replaced(&parquet, b"format_version\x18\x011", b"format_version\x18\x012"), "newer"),
        (csv[..up_to_row + 12].into(), "cut short"),
        (csv[..up_to_row + ROW.len() - 2].into(), "grundy is empty"),
        (csv.replace(ROW, &ROW.replace("true", "false")).into(), "can_win is false"),
        (csv.replace(ROW, &ROW.replace("[1,2]", "[1,9]")).into(), "not a legal pick"),
        (csv.replace(ROW, &format!("{ROW}\n{}", ROW.replace("[1,2]", "[1,3]"))).into(), "two rows"),
        (b"m,t\n4,6\n".to_vec(), "lacks the column"),
        (Vec::new(), "not a table"),
    ] {
        sandbox.write("table", bytes);
        sandbox.run("query 4 6 --table table").refused_with(&[words]);
    }
}

#[test]
fn a_table_that_is_cut_in_its_last_row_never_opens_with_a_wrong_value() {
    let sandbox = Sandbox::new();
    let whole = Table::frontier();
    let row = whole
        .rows()
        .iter()
        .find(|it| it.m == 14 && it.winning_moves.len() == 3 && it.plies > Some(9))
        .unwrap();
    let (m, t) = (row.m, row.t);
    let picks = Vec::from_iter(row.winning_moves.iter().map(u32::to_string)).join(",");
    let values = [
        ("winning_moves", format!("\"{picks}\"")),
        ("advantage", format!("{:?}", row.advantage)),
        ("random_win", format!("{:?}", row.random_win.unwrap())),
        ("plies", row.plies.unwrap().to_string()),
    ];
    for last in 0..values.len() {
        let mut values = values.clone();
        values.swap(last, 3);
        let (names, cells): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let text = format!("m,t,outcome,{}\n{m},{t},win,{}", names.join(","), cells.join(","));
        for cut in 0..cells[3].len() {
            sandbox.write("cut.csv", &text[..text.len() - cut]);
            let opened = Table::open(sandbox.path("cut.csv")).ok();
            let is_right = |it: &Table| {
                it.rows()[0].random_win == row.random_win
                    && it.rows()[0].advantage == row.advantage
                    && it.rows()[0].plies == row.plies
            };
            assert!(opened.as_ref().map_or(cut > 0, is_right), "{}", &text[..text.len() - cut]);
        }
    }
}

#[test]
fn a_large_table_is_read_in_parts_with_its_own_line_numbers_and_one_set_of_rules() {
    let sandbox = Sandbox::new();
    let row = |t| format!("4,{t},draw,\"\",reach,\"two\nlines\"\n");
    let text = "m,t,outcome,winning_moves,rule,note\n".to_owned()
        + &String::from_iter((11..=100_000).map(row));
    sandbox.write("a.csv", &text);
    assert_eq!(Table::open(sandbox.path("a.csv")).unwrap().rows().len(), 99_990);
    let (front, back) = text.split_at(text.find("4,20000,").unwrap());
    for (back, words) in [
        (back.replace("4,90000,", "4,x,"), "line 179980"),
        (back.replace("reach", "exact"), "under rule exact"),
    ] {
        sandbox.write("a.csv", front.to_owned() + &back);
        sandbox.run("export a.csv --out b.csv").refused_with(&[words]);
    }
}

#[test]
fn a_list_as_numpy_prints_it_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "m,t,outcome,winning_moves\n4,7,win,\"[np.int32(1), np.int32(2)]\"\n");
    sandbox.run("export a.csv --out b.csv").ok();
    assert!(sandbox.read("b.csv").contains("4,7,true,win,\"[1,2]\""));
}

#[test]
fn no_changed_byte_of_a_parquet_file_changes_a_value_unnoticed() {
    let (sandbox, parquet) = (Sandbox::new(), small_parquet());
    let mut refused = 0;
    for at in (0..parquet.len()).step_by(7) {
        let mut bytes = parquet.clone();
        bytes[at] ^= 1 << (at % 8);
        sandbox.write("damaged.parquet", bytes);
        match Table::open(sandbox.path("damaged.parquet")) {
            Ok(table) => {
                assert_eq!(table.to_csv(), fixture("format-1/grid.csv").as_bytes(), "byte {at}")
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}

#[test]
fn verify_passes_a_true_table_and_catches_a_changed_value_in_each_column() {
    let (sandbox, csv) = (Sandbox::new(), fixture("grid-m12.csv"));
    sandbox.write("grid.csv", &csv);
    assert!(sandbox.run("verify grid.csv").ok().ends_with("0 problems found\n"));
    for (old, new, words) in [
        ("4,7,", "5,7,", "lacks 1 of its"),
        ("4,7,", "4,8,", "lacks 1 of its"),
        ("true", "false", "can_win is false"),
        (
            &ROW[4..],
            "false,loss,[],0.0,0.5833333333333334,4,0",
            "outcome is loss, but should be win",
        ),
        ("[1,2]", "[1,3]", "winning_moves is [1,3], but should be [1,2]"),
        ("0.5,", "0.5001,", "advantage is 0.5001"),
        ("0.58333", "0.58334", "random_win is 0.58334"),
        (",3,3", ",1,3", "plies is 1, but should be 3"),
        (",3,3", ",3,2", "grundy is 2, but should be 3"),
    ] {
        sandbox.write("grid.csv", csv.replace(ROW, &ROW.replace(old, new)));
        let run = sandbox.run("verify grid.csv");
        assert!(
            run.status == Some(1) && run.out.contains(words),
            "{words}: {}{}",
            run.out,
            run.err
        );
    }
    sandbox.write("grid.parquet", replaced(&small_parquet(), b"xxh3-128:", b"xxh3-129:"));
    assert!(sandbox.run("verify grid.parquet").out.contains("FAILED  hash"));
}

#[test]
fn verify_checks_large_pools_by_search_and_by_law_and_says_what_is_left() {
    let sandbox = Sandbox::new();
    let rows = "m,t,outcome,winning_moves\n30,32,win,[2]\n30,310,win,[1]\n30,311,loss,[]\n";
    sandbox.write("grid.csv", format!("{rows}30,200,loss,[]\n"));
    let report = sandbox.run("verify grid.csv").out;
    for words in [
        "T = 32, winning_moves is [2], but should be [1",
        "T = 310, outcome is win, against the law",
        "3 longer games",
    ] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn the_frontier_table_is_built_in_whole_and_agrees_with_an_independent_solver() {
    let table = Table::frontier();
    assert_eq!(table.rows().len(), 40 * 821);
    assert_eq!(losses(&table, 28), Vec::from_iter(fixture("losses-m28.txt").lines()));
    let sandbox = Sandbox::new();
    let report = sandbox.run("analyze @frontier --json").json();
    assert!(report["settled_share"].as_f64().unwrap() > 0.43);
    let laws = &report["laws"];
    assert!(
        laws.as_array().unwrap().iter().all(|law| law["counterexamples"] == serde_json::json!([]))
    );
}

#[test]
fn verify_says_that_it_leaves_the_chances_of_a_huge_pool_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", "m,t,outcome,winning_moves,random_win\n1000,100000,loss,[],0.5\n");
    assert!(sandbox.run("verify grid.csv").out.contains("random_win in pools of more than 200"));
}

#[cfg(unix)]
#[test]
fn export_writes_through_a_link_or_a_pipe_and_keeps_the_mode() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", fixture("grid-m12.csv"));
    let script = "touch real; chmod 640 real; ln -s real link.csv; mkfifo pipe.csv; cat pipe.csv > piped &
        for out in link pipe; do \"$0\" export grid.csv --out $out.csv > /dev/null; done; wait
        test -L link.csv && test -p pipe.csv && cmp real grid.csv && cmp piped grid.csv && ls -l real";
    assert!(sandbox.shell(script).ok().starts_with("-rw-r-----"));
}

#[test]
fn export_prints_a_table_and_adds_the_law_of_each_game() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", fixture("grid-m12.csv"));
    for out in ["-", "/dev/stdout", "- --format csv"] {
        assert_eq!(
            sandbox.run(&format!("export grid.csv --out {out}")).ok(),
            fixture("grid-m12.csv")
        );
    }
    let with_laws = sandbox.run("export grid.csv --out - --with-laws").ok();
    let answers = sandbox.run("batch grid.csv --json").ok();
    assert_eq!(with_laws.lines().count(), 1 + answers.lines().count());
    for (row, answer) in with_laws.lines().skip(1).zip(answers.lines()) {
        let answer: serde_json::Value = serde_json::from_str(answer).unwrap();
        let law = answer["law"].as_str().unwrap_or_default();
        assert!(
            row.ends_with(&format!(",{law}")) || row.ends_with(&format!(",\"{law}\"")),
            "{row}"
        );
    }
    sandbox.run("export grid.csv --out laws --format parquet --with-laws").ok();
    assert_eq!(sandbox.run("export laws --out -").ok(), fixture("grid-m12.csv"));
    sandbox.run("export grid.csv --out a.csv --format parquet").refused_with(&["differ"]);
}

#[test]
fn verify_takes_32_bit_floats_and_says_what_a_table_is() {
    let sandbox = Sandbox::new();
    sandbox
        .write("out/grid.csv", fixture("grid-m12.csv").replace("0.5833333333333334", "0.5833333"));
    assert!(sandbox.run("verify out/grid.csv").ok().ends_with("0 problems found\n"));
    sandbox.run("verify out").refused_with(&["a folder", "CSV or Parquet file"]);
    sandbox.run("verify http://127.0.0.1/grid.csv").refused_with(&["a URL", "CSV or Parquet file"]);
}

#[test]
fn verify_is_brief_about_a_few_rows_and_claims_no_check_that_covered_none() {
    let sandbox = Sandbox::new();
    sandbox.write("few.csv", "m,t,outcome,winning_moves\n50,603,win,[7]\n");
    let report = sandbox.run("verify few.csv").out;
    assert!(
        report.contains("lacks 30199 of its 30200 rows") && report.ends_with("1 problem found\n")
    );
    assert!(!report.contains(" 0 cells") && report.contains("they cover no cell"), "{report}");
}
