//! No wrong claim passes `check`, however it is written.

use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use serde_json::Value;

use crate::support::Sandbox;

/// Ordinary ways to write a case, with each value as a word in capitals.
const WAYS_TO_WRITE: [(&str, &str, &str, &str); 12] = [
    ("a.md", "", "Input: NAME_M = VALUE_M, NAME_T = VALUE_T\nNAME_C: VALUE_C\n\n", ""),
    (
        "a.md",
        "",
        "**Input:**\nNAME_M = VALUE_M\nNAME_T = VALUE_T\n\n**NAME_C:**\n`VALUE_C`\n\n",
        "",
    ),
    ("a.md", "| m | t | output |\n|---|---|---|\n", "| VALUE_M | VALUE_T | VALUE_C |\n", ""),
    ("a.html", "", "<p>NAME_M = VALUE_M, NAME_T = VALUE_T<br><b>NAME_C:</b> VALUE_C</p>\n", ""),
    ("a.txt", "", "NAME_M: VALUE_M; NAME_T: VALUE_T; NAME_C: VALUE_C\n", ""),
    ("a.txt", "", "VALUE_M VALUE_T VALUE_C\n", ""),
    ("a.csv", "m,t,expected\n", "VALUE_M,VALUE_T,VALUE_C\n", ""),
    ("a.jsonl", "", "{\"NAME_M\": VALUE_M, \"NAME_T\": VALUE_T, \"NAME_C\": \"VALUE_C\"}\n", ""),
    (
        "a.json",
        "[",
        "{\"input\":{\"NAME_M\":VALUE_M,\"NAME_T\":VALUE_T},\"NAME_C\":\"VALUE_C\"},",
        "0]",
    ),
    (
        "a.json",
        "[",
        "{\"input\":\"NAME_M = VALUE_M, NAME_T = VALUE_T\",\"NAME_C\":\"VALUE_C\"},",
        "0]",
    ),
    ("a.yaml", "", "- NAME_M: VALUE_M\n  NAME_T: VALUE_T\n  NAME_C: VALUE_C\n", ""),
    ("a.yaml", "", "- {NAME_M: VALUE_M, NAME_T: VALUE_T, NAME_C: VALUE_C}\n", ""),
];

/// Each spoils how a case is written, and leaves its claim plain to a person.
const SPOILS: [fn(&str) -> String; 16] = [
    |case| case.to_owned(),
    |case| case.lines().map(|line| format!("> {line}\n")).collect(),
    |case| case.lines().map(|line| format!("- {line}\n")).collect(),
    |case| case.lines().zip(1..).map(|(line, at)| format!("{at}. {line}\n")).collect(),
    |case| case.replace("VALUE_C", "“VALUE_C”"),
    |case| case.replace("VALUE_T", "'VALUE_T'"),
    |case| case.replace("NAME_M", "NAME_Mx"),
    |case| case.replace("NAME_T", "xNAME_T"),
    |case| case.replace("NAME_C", "NAME_Ct"),
    |case| case.replace(": ", ":").replace(" = ", "="),
    |case| case.replace(' ', "\u{a0}"),
    |case| case.replace("_M", "_X").replace("_T", "_M").replace("_X", "_T"),
    |case| case.replace("\"NAME_T\"", "\"tests\":[{\"NAME_T\"").replace("C\"}", "C\"}]}"),
    |case| case.replace("  NAME_T", "  tests:\n  - NAME_T").replace("  NAME_C", "    NAME_C"),
    |case| case.replace("\"VALUE_C\"", "{\"value\":\"VALUE_C\"}"),
    |case| case.replace('\n', "\r\n"),
];

const ENCODINGS: [fn(&str) -> Vec<u8>; 4] = [
    |text| text.into(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
];

/// The name and the bytes of a file with a right claim and a spoilt wrong one.
fn any_file() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let names = select(&[["m", "t"], ["maxChoosableInteger", "desiredTotal"]]);
    let words = (names, select(&["Output", "expected", "result"]));
    let truths = select(&[["true", "false"], ["True", "False"], ["yes", "no"], ["1", "0"]]);
    let looks = (select(&SPOILS), select(&ENCODINGS), any::<bool>());
    (select(&WAYS_TO_WRITE), words, truths, looks).prop_map(
        |(
            (name, head, case, foot),
            ([m, t], claim),
            [yes, no],
            (spoil, encode, is_wrong_first),
        )| {
            let write = |case: &str, values: [&str; 3]| {
                let words = [("NAME_M", m), ("NAME_T", t), ("NAME_C", claim)].into_iter();
                let words = words.chain(["VALUE_M", "VALUE_T", "VALUE_C"].into_iter().zip(values));
                words.fold(case.to_owned(), |text, (word, value)| text.replace(word, value))
            };
            // Both games are won, and the second also with its numbers swapped.
            let mut cases = [write(case, ["4", "6", yes]), write(&spoil(case), ["10", "12", no])];
            cases.rotate_left(is_wrong_first.into());
            (name, encode(&format!("{head}{}{foot}", cases.concat())))
        },
    )
}

#[test]
fn a_wrong_claim_beside_a_right_one_never_passes() {
    let (mut seeded, mut passed) = (TestRunner::deterministic(), Vec::new());
    for _ in 0..10 {
        let sandbox = Sandbox::new();
        let files = Vec::from_iter((0..800).map(|at| {
            let (name, bytes) = any_file().new_tree(&mut seeded).unwrap().current();
            sandbox.write(&format!("{at}{name}"), &bytes);
            (format!("{at}{name}"), bytes)
        }));
        let run =
            sandbox.run_words(["check", "--json"].into_iter().chain(files.iter().map(|it| &*it.0)));
        // Alone, a file has the status 0 exactly if it is in neither of these lists.
        let report: Value = serde_json::from_str(&run.out).expect(&run.err);
        let listed =
            || ["cases", "unread"].into_iter().flat_map(|it| report[it].as_array().unwrap());
        let unlisted = files.iter().filter(|(name, _)| listed().all(|it| it["file"] != **name));
        passed.extend(unlisted.map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned()));
    }
    assert!(
        passed.is_empty(),
        "{} passed, such as {:#?}",
        passed.len(),
        &passed[..passed.len().min(8)]
    );
}
