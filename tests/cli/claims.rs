//! The reader's contract: each case of a file is read rightly or reported, and nothing else is
//! looked at.

use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use serde_json::{Value, json};

use crate::support::Sandbox;

/// A way to write cases, with each name and value as a word in capitals.
#[derive(Debug, Clone, Copy)]
struct Shape {
    file: &'static str,
    /// The text above the cases, which holds decoys: things that only resemble a case.
    head: &'static str,
    case: &'static str,
    between: &'static str,
    foot: &'static str,
}

const fn shape(file: &'static str, [head, case, between, foot]: [&'static str; 4]) -> Shape {
    Shape { file, head, case, between, foot }
}

const PROSE: &str = "Input: rows = 3, m = 4\nOutput: true\n\n1 &lt;= desiredTotal &lt;= 300, desiredTotal * 2\n\nverdict = canIWin(0)\n\n";
const PAGE: &str = r#"{"up":120,"down":30,"premium":false,"total":2,"code":"w = {'M': 1000}\ntotal = 0","cases":["#;
const BANK: &str =
    "hint: |\n  return can_win(0, desired_total)\n  if desired_total == 0: pass\ncases:\n";

#[rustfmt::skip]
const SHAPES: [Shape; 13] = [
    shape("a.md", [PROSE, "Input: NAME_M = VALUE_M, NAME_T = VALUE_T\nNAME_C: VALUE_C\n", "\n", ""]),
    shape("a.md", [PROSE, "**Input:**\nNAME_M = VALUE_M\nNAME_T = VALUE_T\n\n**NAME_C:**\n`VALUE_C`\n", "\n", ""]),
    shape("a.md", ["3 4 true\n\n| m | t | output |\n|---|---|---|\n", "| VALUE_M | VALUE_T | VALUE_C |\n", "", ""]),
    shape("a.html", [PROSE, "<p>NAME_M = VALUE_M, NAME_T = VALUE_T<br><b>NAME_C:</b> VALUE_C</p>\n", "", ""]),
    shape("a.txt", [PROSE, "NAME_M: VALUE_M; NAME_T: VALUE_T; NAME_C: VALUE_C\n", "", ""]),
    shape("a.txt", ["# 3 4 true\n", "VALUE_M VALUE_T VALUE_C\n", "", ""]),
    shape("a.csv", ["Games played\nm,t,note,expected,why\n", "VALUE_M,VALUE_T,3 4 true,VALUE_C,\n", "# more\n", ""]),
    shape("a.jsonl", ["", "{\"NAME_M\": VALUE_M, \"NAME_T\": VALUE_T, \"NAME_C\": \"VALUE_C\"}\n", "", ""]),
    shape("a.json", [PAGE, "{\"input\":{\"NAME_M\":VALUE_M,\"NAME_T\":VALUE_T},\"NAME_C\":\"VALUE_C\"}", ",", "]}"]),
    shape("a.json", [PAGE, "{\"input\":\"NAME_M = VALUE_M, NAME_T = VALUE_T\",\"NAME_C\":\"VALUE_C\"}", ",", "]}"]),
    shape("a.json", ["[", "[VALUE_M, VALUE_T, \"VALUE_C\"]", ",", "]"]),
    shape("a.yaml", [BANK, "- NAME_M: VALUE_M\n  NAME_T: VALUE_T\n  NAME_C: VALUE_C\n", "", ""]),
    shape("a.yaml", [BANK, "- {NAME_M: VALUE_M, NAME_T: VALUE_T, NAME_C: VALUE_C}\n", "", ""]),
];

/// Each spoils how a case is written, and leaves it plain to a person. Those that add picks make
/// it another position.
const SPOILS: [fn(&str) -> String; 22] = [
    |case| case.to_owned(),
    |case| case.lines().map(|line| format!("> {line}\n")).collect(),
    |case| case.lines().map(|line| format!("- {line}\n")).collect(),
    |case| case.replace("Input:", "1. Input:").replace("\nNAME_C", "\n2. NAME_C"),
    |case| case.replace("VALUE_C", "“VALUE_C”"),
    |case| case.replace("VALUE_T", "'VALUE_T'"),
    |case| case.replace("NAME_M", "NAME_Mx"),
    |case| case.replace("NAME_T", "xNAME_T"),
    |case| case.replace("NAME_C", "NAME_Ct"),
    |case| case.replace(": ", ":").replace(" = ", "="),
    |case| case.replace(' ', "\u{a0}"),
    |case| case.replace("NAME_M = VALUE_M, NAME_T = VALUE_T", "NAME_T = VALUE_T, NAME_M = VALUE_M"),
    |case| case.replace("\"NAME_T\"", "\"tests\":[{\"NAME_T\"").replace("C\"}", "C\"}]}"),
    |case| case.replace("  NAME_T", "  tests:\n  - NAME_T").replace("  NAME_C", "    NAME_C"),
    |case| case.replace("\"VALUE_C\"", "{\"value\":\"VALUE_C\"}"),
    |case| case.replace('\n', "\r\n"),
    |case| case.replace("\"NAME_", "\"x").replace(" NAME_C: VALUE_C}", " x: VALUE_C}"),
    |case| case.replace("\"NAME_C\"", "\"picked\":{\"first\":[3]},\"NAME_C\""),
    |case| case.replace("\"NAME_C\"", "\"state\":{\"picked\":[3]},\"NAME_C\""),
    |case| case.replace("\"NAME_C\"", "\"picked\":[[3]],\"NAME_C\""),
    |case| case.replace("  NAME_C", "  picked:\n  - by: 3\n  NAME_C"),
    |case| case.replace("VALUE_T\n", "VALUE_T\n  picked: [[3]]\n"),
];

const ENCODINGS: [fn(&str) -> Vec<u8>; 3] = [
    |text| text.into(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
];

#[derive(Debug)]
struct Sample {
    shape: Shape,
    bytes: Vec<u8>,
    /// M, T and the claim of each case. One of them may be spoilt.
    cases: Vec<Value>,
    is_spoilt: bool,
    has_picks: bool,
}

fn any_sample() -> impl Strategy<Value = Sample> {
    let names = [["maxChoosableInteger", "desiredTotal"], ["max_choosable", "desired_total"]];
    let words = (select(names.to_vec()), select(&["Output", "expected", "result"]));
    let truths = select(&[["false", "true"], ["False", "True"], ["no", "yes"], ["0", "1"]]);
    let looks = (select(&SHAPES), select(&SPOILS), select(&ENCODINGS), 0..3usize);
    let cases = proptest::array::uniform3((4..12u32, 20..50u32, any::<bool>()));
    (words, truths, looks, cases).prop_map(|(([m, t], claim), truths, looks, cases)| {
        let (shape, spoil, encode, spoilt_at) = looks;
        let spoilt = spoil(shape.case);
        let write = |(at, &(size, target, wins)): (usize, &(u32, u32, bool))| {
            let case = if at == spoilt_at { &spoilt } else { shape.case };
            let case = case.replace("NAME_M", m).replace("NAME_T", t).replace("NAME_C", claim);
            let case = case.replace("VALUE_M", &size.to_string());
            case.replace("VALUE_T", &target.to_string()).replace("VALUE_C", truths[wins as usize])
        };
        let body = Vec::from_iter(cases.iter().enumerate().map(write)).join(shape.between);
        Sample {
            shape,
            bytes: encode(&format!("{}{body}{}", shape.head, shape.foot)),
            cases: cases.iter().map(|case| json!(case)).collect(),
            is_spoilt: spoilt != shape.case,
            has_picks: spoilt.contains("pick"),
        }
    })
}

#[test]
fn each_case_is_read_rightly_or_reported_and_no_decoy_is_either() {
    let mut seeded = TestRunner::deterministic();
    for _ in 0..10 {
        let sandbox = Sandbox::new();
        let files = Vec::from_iter((0..600).map(|at| {
            let sample = any_sample().new_tree(&mut seeded).unwrap().current();
            let name = format!("{at}{}", sample.shape.file);
            sandbox.write(&name, &sample.bytes);
            (name, sample)
        }));
        let names = files.iter().map(|it| &*it.0);
        let run = sandbox.run_words(["check", "--json", "--list"].into_iter().chain(names));
        let report: Value = serde_json::from_str(&run.out).expect(&run.err);
        for (name, sample) in &files {
            let of_file = |list: &str| {
                Vec::from_iter(
                    report[list].as_array().unwrap().iter().filter(|it| it["file"] == **name),
                )
            };
            let summary = |case: &Value| json!([case["m"], case["t"], case["claim"]]);
            let (read, unread) =
                (Vec::from_iter(of_file("cases").into_iter().map(summary)), of_file("unread"));
            let is_right = match unread.is_empty() {
                true => read == sample.cases && !sample.has_picks,
                false => sample.is_spoilt && read.iter().all(|case| sample.cases.contains(case)),
            };
            let text = String::from_utf8_lossy(&sample.bytes);
            assert!(is_right, "{name}:\n{text}\ngave {read:?} and {unread:?}");
        }
    }
}
