//! `check`, and the files that it and `batch` read.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox, fixture, in_repository};

#[test]
fn each_file_and_folder_has_its_one_result() {
    let sandbox = Sandbox::new();
    for row in fixture("case-files/expected.tsv").lines().skip(1) {
        let [name, checked, wrong, unread] = *Vec::from_iter(row.split('\t')) else {
            panic!("{row}")
        };
        let path = in_repository("tests/fixtures/case-files").join(name);
        let run = sandbox.run(&format!("check {} --json", path.display()));
        let report: Value = serde_json::from_str(&run.out).expect(name);
        let lines = Vec::from_iter(
            report["unread"].as_array().unwrap().iter().map(|it| it["line"].to_string()),
        );
        let found = [
            report["checked"].to_string(),
            report["wrong"].to_string(),
            format!("[{}]", lines.join(",")),
        ];
        assert_eq!(found, [checked, wrong, unread], "{name}: {}", run.err);
        assert_eq!(
            run.status,
            Some(if unread == "[]" { (wrong != "0").into() } else { 2 }),
            "{name}"
        );
    }
}

#[test]
fn in_a_folder_only_files_with_a_case_count_and_the_rest_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/a.md", "Input: maxChoosableInteger = 4, desiredTotal = 6\nOutput: true\n");
    sandbox.write("tests/b.csv", "m,t,outcome,Written by\n4,11,loss,x\n4,x,win,y\n");
    sandbox.write("tests/0464/c.py", "assert canIWin(10, 11) == False\n");
    sandbox.write("tests/0464/bare.txt", "4 6 1\n");
    sandbox.write("tests/deep/letters.md", "Input: m = 4, t = 6\nOutput: false\n");
    let run = sandbox.run("check tests --list");
    let right = "a.md: line 1 (case 1): M = 4, T = 6: claims true, which is right\n";
    assert!(run.out.starts_with(&format!("tests{}{right}", std::path::MAIN_SEPARATOR)));
    assert!(
        run.out.contains("claims loss, but the answer is draw")
            && run.out.ends_with("2 checked, 1 wrong\n")
    );
    for words in [
        "c.py: passed over",
        "letters.md: passed over",
        "passed over 3 files",
        "b.csv: line 3: not read",
        "keys \"Written by\"",
    ] {
        assert!(run.err.contains(words), "{words}: {}", run.err);
    }
    assert_eq!(run.status, Some(2));
    assert_eq!(sandbox.run("check tests --allow-unread").status, Some(1));
    assert!(sandbox.run("check tests/deep/letters.md").out.ends_with("1 checked, 1 wrong\n"));
    sandbox.run("check tests/0464/c.py").refused_with(&["can-i-win judge"]);
    sandbox.copy("output/grid.parquet", "grid.parquet");
    sandbox.run("check grid.parquet").refused_with(&["Parquet", "export"]);
}

#[test]
fn what_is_not_read_hides_nothing_else() {
    let (sandbox, rows) = (Sandbox::new(), "m,t,want\n4,x,1\n4,6,true\n5,6,\n60,900,true\n");
    let run = sandbox.pipe(rows, "check -");
    assert_eq!((run.status, run.out.as_str()), (Some(2), "1 checked, 0 wrong\n"));
    for words in [
        "line 2: not read",
        "line 4: not read: this game has no expected",
        "line 5: not read: cannot solve",
    ] {
        assert!(run.err.contains(words), "{}", run.err);
    }
    sandbox.pipe(rows, "check - --allow-unread").ok();
    sandbox.pipe(rows, "batch -").refused_with(&["line 2", "--keep-going"]);
    let answers = sandbox.pipe(rows, "batch - --keep-going").out;
    assert!(
        answers.contains("error\n,,,,,\"not read: standard input: line 2")
            && answers.contains("\n5,6,false")
    );
}

#[test]
fn the_whole_output_of_batch_is_checked() {
    let (sandbox, questions) = (Sandbox::new(), "4 7\n10 11\n");
    for flags in ["", "--json"] {
        let answers =
            sandbox.pipe(questions, &format!("batch - --measures plies,grundy {flags}")).ok();
        assert_eq!(sandbox.pipe(&answers, "check -").ok(), "2 checked, 0 wrong\n");
    }
    let by_law = sandbox.pipe("1000 100101\n", "batch -").ok();
    sandbox.pipe(&by_law, "check -").ok();
    let run = sandbox.pipe("m,t,can_win,plies,grundy\n4,7,true,5,2\n", "check - --json");
    let report: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(
        report["cases"][0]["wrong_details"],
        json!(["plies 5, but it is 3", "grundy 2, but it is 3"])
    );
}

#[test]
fn a_detail_is_a_claim_by_itself() {
    let sandbox = Sandbox::new();
    for (column, right, wrong) in
        [("plies", "3", "5"), ("grundy", "3", "0"), ("winning_moves", "[1 2]", "[1]")]
    {
        let run = sandbox.pipe(&format!("m,t,{column}\n4,7,{right}\n4,7,{wrong}\n"), "check -");
        assert!(
            run.out.contains("line 3") && run.out.ends_with("2 checked, 1 wrong\n"),
            "{}",
            run.out
        );
    }
    let at_zero = "m,t,grundy\n4,0,0\n";
    assert_eq!(sandbox.pipe(at_zero, "check - --rule exact").ok(), "1 checked, 0 wrong\n");
    assert_eq!(sandbox.pipe(at_zero, "check -").status, Some(1));
}

#[test]
fn columns_are_the_way_out_of_every_error_about_a_name() {
    let sandbox = Sandbox::new();
    let sheets = ["picked_1", "first pick", "usedSoFar", "total", "history", "moves", "output"]
        .map(|name| format!("m,t,{name},expected\n4,6,3,true\n"));
    let trees = [r#""picked": {"by": 3}"#, r#""run": {"used": 3}"#, r#""plies": [[3]]"#]
        .map(|entry| format!(r#"{{"m": 4, "t": 6, {entry}, "expected": true}}"#));
    let stray = r#"{"output": "bool", "cases": [{"m": 4, "t": 6, "expected": true}]}"#.to_owned();
    for text in sheets.iter().chain(&trees).chain([&stray]) {
        let run = sandbox.pipe(text, "check -");
        assert!(run.status == Some(2) && run.err.contains("--columns"), "{text}: {}", run.err);
        assert_eq!(
            sandbox.pipe(text, "check - --columns m,t,expected").ok(),
            "1 checked, 0 wrong\n"
        );
    }
}

#[test]
fn columns_give_any_name_a_meaning_and_must_be_there() {
    let (sandbox, sheet) = (Sandbox::new(), "t,Pool,GOAL,moves\n0.5,4,6,2\n");
    sandbox.pipe(sheet, "batch -").refused_with(&["--columns"]);
    let command = "batch - --columns m=pool,t=GOAL,picked=moves";
    for text in [sheet, r#"[{"pool": 4, "goal": 6, "moves": [2]}]"#] {
        assert!(sandbox.pipe(text, command).ok().ends_with("\n4,6,true,win,[4],[2]\n"));
    }
    assert!(sandbox.pipe(sheet, &format!("{command} --join")).ok().ends_with(",2,true,win,[4]\n"));
    sandbox.pipe(sheet, &command.replace("moves", "movs")).refused_with(&["\"movs\""]);
    sandbox.pipe(sheet, "batch - --columns m=pool").refused_with(&["m and t"]);
    sandbox.pipe(sheet, "batch - --columns m,t,goal=x").refused_with(&["\"goal\" is not"]);
    sandbox.pipe(sheet, "batch - --columns m=t,t").refused_with(&["twice"]);
}

#[test]
fn a_join_keeps_every_line_and_byte_of_a_sheet() {
    let sandbox = Sandbox::new();
    let lines: [(&[u8], &str); 8] = [
        (b"My games", ""),
        (b"Note;M;T;Error", ";;can_win;outcome;winning_moves;solved_error"),
        (b" caf\xe9 ;4;6.0", ";;;true;win;[1];"),
        (b";;", ";;;;;;"),
        (b"\"two", ""),
        (b"lines\";10;11;x;", ";false;loss;[];"),
        (b"=1+1;4;six;", ";;;;;\"not read: a.csv: line 7: t: \"\"six\"\" is not a number\""),
        (b"", ";;;;;;;;"),
    ];
    sandbox.write("a.csv", lines.map(|(own, _)| [own, b"\r\n"].concat()).concat());
    let mut command = Command::new(BINARY);
    command.args(["batch", "a.csv", "--join", "--keep-going"]).current_dir(sandbox.path(""));
    let output = command.output().unwrap();
    let joined = lines.map(|(own, added)| [own, added.as_bytes(), b"\r\n"].concat()).concat();
    assert_eq!(output.stdout.escape_ascii().to_string(), joined.escape_ascii().to_string());
    assert_eq!(output.status.code(), Some(2));

    sandbox.run("batch a.csv --join").refused_with(&["line 7", "--keep-going"]);
    sandbox.run("batch a.csv a.csv --join --keep-going").refused_with(&["one sheet"]);
    sandbox.pipe("4 6\n", "batch - --join").refused_with(&["header"]);
}

#[test]
fn a_join_keeps_the_form_and_the_encoding_of_a_sheet() {
    let sandbox = Sandbox::new();
    let join = |name: &str, sheet: &[u8]| {
        sandbox.write(name, sheet);
        let mut command = Command::new(BINARY);
        command.args(["batch", name, "--join", "--keep-going"]).current_dir(sandbox.path(""));
        command.output().unwrap().stdout
    };
    let page =
        "# Games\n\n| m | t | why |\n|--:|---|---|\n| 4 | 7 | a |\n| 10 | 11\n\nThat is all.\n";
    let joined = "# Games\n\n| m | t | why | can_win | outcome | winning_moves | error |\n\
        |--:|---|---| --- | --- | --- | --- |\n| 4 | 7 | a | true | win | [1,2] |  |\n\
        | 10 | 11 | | false | loss | [] |  |\n\nThat is all.\n";
    assert_eq!(String::from_utf8(join("a.md", page.as_bytes())).unwrap(), joined);

    let wide = "m，t，can_win，outcome，winning_moves，error\n4，7，true，win，[1,2]，\n";
    assert_eq!(join("a.csv", "m，t\n4，7\n".as_bytes()), wide.as_bytes());
    assert_eq!(sandbox.pipe(wide, "check -").ok(), "1 checked, 0 wrong\n");

    let latin = join("é.csv", b"m,t\n4,z\xe9ro\n");
    assert_eq!(Vec::from_iter(latin.into_iter().filter(|byte| !byte.is_ascii())), [0xe9]);
    let utf16 = Vec::from_iter("\u{feff}m,t\n4,6\n".encode_utf16().flat_map(u16::to_le_bytes));
    for marked in [&utf16, "\u{feff}m,t\n4,6\n".as_bytes()] {
        assert!(join("a.csv", marked).starts_with("\u{feff}m,t,can_win".as_bytes()));
    }
}

#[test]
fn a_list_with_no_questions_gets_a_header() {
    assert_eq!(Sandbox::new().pipe("m,t\n", "batch -").ok(), "m,t,can_win,outcome,winning_moves\n");
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_but_not_in_circles() {
    let sandbox = Sandbox::new();
    sandbox.write("elsewhere/cases.csv", "m,t,want\n4,6,true\n");
    sandbox
        .shell("mkdir tests; cd tests; ln -s ../elsewhere; ln -s nowhere broken; ln -s . self")
        .ok();
    assert_eq!(sandbox.run("check tests").ok(), "1 checked, 0 wrong\n");
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_forge_a_line() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/a\n0 wrong\x1b.csv", "m,t,want\n4,6,false\n");
    let report = sandbox.run("check tests").out;
    assert!(report.lines().count() == 2 && !report.contains('\x1b'), "{report}");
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
    sandbox.pipe("60 900 1\n", "check - --allow-unread").refused_with(&["line 1", "memory"]);
    sandbox.run("check absent.csv").refused_with(&["absent.csv"]);
    std::fs::File::create(sandbox.path("huge.csv")).unwrap().set_len(300 << 20).unwrap();
    sandbox.run("check huge.csv").refused_with(&["256 MiB"]);
}
