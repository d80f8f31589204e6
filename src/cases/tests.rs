use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const THREE: [(u32, i64, Option<bool>); 3] =
    [(4, 6, Some(true)), (10, 11, Some(false)), (7, 22, Some(false))];

/// The same three cases, in each kind of layout.
const LAYOUTS: &[&str] = &[
    "m,t,expected\n4,6,true\n10,11,false\n7,22,false",
    "\u{feff}Homework;;\r\n;;\r\nWant;Target;Max Choosable\r\nYES;6,0;4\r\n;;\r\nno;11;10.0\r\nNo;22;7\r\n",
    "note\tDESIRED_TOTAL\tmax-choosable-integer\tanswer\n\"two\nlines\"\t6\t4\t1\n\t11\t10\t0\n#3\t22\t7\t0\n",
    "```csv\nm,t,want\n4,6,1\n10,11,0\n7,22,0\n```",
    "M T can_win\n4 6 true\n10   11 false\n7 22 false\n",
    "Max Choosable  Desired Total  Output\n4  6  true\n10  11  false\n7  22  false\n",
    "| m | t | want |\n|---|---|---|\n| 4 | 6 | true |\n| 10 | 11 | false |\n| 7 | 22 | false |\n",
    "m,t,expected\n4,6,true\nm,t,expected\n10,11,false\n# skipped, for now\n7,22,false\n",
    "m,t,can_win,outcome,winning_moves\n4,6,true,win,[1]\n10,11,false,loss,[]\n7,22,false,loss,[]\n",
    "My cases\n\n4\t6\t1\n10\t11\t0\n7\t22\t0\n",
    "\"4\",\"6\",\"TRUE\"\r10.0,11.0,FALSE\r7,22,FALSE\r",
    "true;4;6\nfalse;10;11\nfalse;7;22\n",
    "4 6 -> true\n10 11 -> false\n7 22 -> false\n",
    "4\n6\ntrue\n10\n11\nfalse\n7\n22\nfalse\n",
    "cases = [(4, 6, True), (10, 11, False),\n  (7,\n   22,\n   False),\n]\n",
    "[((4, 6), 1), ((10, 11), 0), ((7, 22), 0)]",
    "[[4,6,true],[10,11,false],[7,22,false]]",
    "{4, 6, true}, // easy\n{10, 11, false},\n{7, 22, false},\n",
    "assert f(4, 6) == True\nassertEquals(false, s.canIWin(10, 11));\nexpect(f(7, 22)).toBe(false)\n",
    "total=6 m=4 want=yes\nm: 10, t: 11 => 0\nmax_choosable = 7; desired total = 22; answer = no\n",
    "**Example 1:**\n**Input:** m = 4, t = 6\n**Output:** true\nExplanation: try (1, 2) and so on.\n\
     That gives a total = 3.\n\nm =\n10\nt =\n11\nOutput\nfalse\n\nInput: 7, 22\nOutput:\nfalse\n\n\
     Constraints:\n1 <= m <= 20\n",
    r#"{"total":3,"suite":{"a":{"m":4,"t":6,"want":true},"b":{"given":{"M":"10","T":11.0},"then":{"answer":0}},
        "more":[[7,22,false]]}}"#,
    r#"[{"args":[4,6],"expected":true},{"input":"10\n11","output":"false"},{"m":7,"t":22,"total":0,"can_win":false}]"#,
    "{\"m\":4,\"t\":6,\"want\":true}\n\n{\"m\":10,\"t\":11,\"want\":false}\n[7,22,false]\n",
    "[{'m': 4, 't': 6, 'want': True}, {'m': 10, 't': 11, 'want': False}, {'m': 7, 't': 22, 'want': False}]",
    "lost: &lost {expected: no}\ncases:\n- {m: 4, t: 6, expected: yes}\n- {<<: *lost, m: 10, t: 11}\n\
     - <<: *lost\n  m: 7\n  t: 22\nlimits:\n- 1 <= m <= 20\n",
    "- [4, 6, true]\n- m = 10, t = 11, want = false\n---\nm: 7\nt: 22\nwant: false\n",
];

fn parse(bytes: impl AsRef<[u8]>) -> Result<Vec<(u32, i64, Option<bool>)>, CaseError> {
    let summary = |case: Case| (case.position.game().m(), case.position.game().t(), case.expected);
    Ok(read(bytes.as_ref(), Path::new("-"), None)?.into_iter().map(summary).collect())
}

#[test]
fn every_layout_gives_the_same_cases_in_utf8_and_utf16() {
    for layout in LAYOUTS {
        let marked = "\u{feff}".encode_utf16().chain(layout.encode_utf16());
        assert_eq!(parse(layout), Ok(THREE.to_vec()), "{layout}");
        assert_eq!(
            parse(Vec::from_iter(marked.clone().flat_map(u16::to_le_bytes))),
            Ok(THREE.to_vec())
        );
        assert_eq!(parse(Vec::from_iter(marked.flat_map(u16::to_be_bytes))), Ok(THREE.to_vec()));
    }
}

#[test]
fn questions_need_no_expected_value_and_keep_their_order() {
    for text in
        ["4\n6\n10\n-11\n", "t,m\n6,4\n-11,10\n", r#"{"z":{"m":4,"t":6},"a":{"m":10,"t":-11}}"#]
    {
        assert_eq!(parse(text), Ok(vec![(4, 6, None), (10, -11, None)]), "{text}");
    }
}

#[test]
fn what_looks_like_a_case_but_cannot_be_read_is_an_error_at_its_line() {
    let faults = [
        ("m,t,expected\n4,6,true\n\n\n10,eleven,false\n", 5, "not a number"),
        ("m,t,expected\n4,6,maybe\n", 2, "true/false"),
        ("m,t,expected\n4,6.5,true\n", 2, "whole number"),
        ("m;t\n20;1.000\n", 2, "thousands"),
        ("m,t\n0,6\n", 2, "M must be"),
        ("m,t\n4,6,true\n", 2, "beyond the header"),
        ("m,t,note\n4,6,\"open\n5,7,x\n6,8,y\n", 2, "never closed"),
        ("m,t,expected,output\n4,6,true,false\n", 2, "both"),
        ("goal,size,truth\n6,4,true\n", 1, "does not name M and T"),
        ("4,6,true\nfour,six,true\n", 2, "looks like a case"),
        ("4,six,true\n10,11,false\n", 1, "looks like a case"),
        ("4 6 1\n10 11\n", 2, "3 values"),
        ("4,,1\n", 1, "empty cell"),
        ("4\n6\n10\n", 3, "no T"),
        ("(4, 6, True),\n(10, x, False),\n", 2, "not a number"),
        ("(4, 6, True),\n(10, 11, Fal", 2, "never closed"),
        ("m = 4\nm = 5, t = 6\n", 1, "no T"),
        ("m = 4, t = 10^2\n", 1, "not a number"),
        ("m = 4, t = 6\nm = 4, t =\n", 2, "no T"),
        ("assert f(4, 6) != True\n", 1, "negated"),
        ("[\n{\"m\":4,\"t\":6},\n{\"m\":4,\"want\":true}\n]", 3, "no T"),
        ("[\n{\"m\":4,\"t\":6},\n{\"size\":4,\"goal\":6}\n]", 3, "among cases"),
        ("{\"m\":4,\"t\":6}\n{\"m\":4,\"t\"", 2, "not valid JSON"),
        ("{\"m\":4,\"t\":6,\n\"t\":7}", 2, "both"),
        ("cases:\n- m: 4\n  t: 6\n- m: 5\n  t: six\n", 5, "not a number"),
        ("rule: exact\ncases:\n- {m: 4, t: 6}\n", 1, "--rule exact"),
    ];
    for (text, line, words) in faults {
        let Err(CaseError::At(error)) = parse(text) else {
            panic!("{text:?} gave {:?}", parse(text))
        };
        assert!(error.line == line && error.problem.contains(words), "{text:?} gave {error}");
    }
}

#[test]
fn a_file_without_cases_is_an_error() {
    for text in
        ["", "m,t,expected\n", "[]", "{}", "Nothing to see here.\n", "title: none\nlist:\n- a\n"]
    {
        assert_eq!(parse(text), Err(CaseError::NoCases), "{text:?}");
    }
}

#[test]
fn deep_nesting_and_alias_bombs_are_refused() {
    let mut bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..20 {
        bomb +=
            &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(", "));
    }
    let chain = (1..100).fold("a0: &a0 [x]\n".to_owned(), |text, at| {
        text + &format!("a{at}: &a{at} [*a{}]\n", at - 1)
    });
    let deep_json = "{\"a\":".repeat(100_000) + "1" + &"}".repeat(100_000);
    let deep_list = "[".repeat(100_000) + "4,6,true" + &"]".repeat(100_000);
    for text in [bomb, chain, deep_json, deep_list, "- ".repeat(1000) + "x"] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.contains("the limit of"), "{error}");
    }
}

fn damaged_layout() -> impl Strategy<Value = Vec<u8>> {
    let byte =
        prop_oneof![any::<u8>(), prop::sample::select(b"\n\t ,;:=-#&*!<>()[]{}\"'01".to_vec())];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), byte, 0..3u8), 1..6);
    (prop::sample::select(LAYOUTS), edits).prop_map(|(layout, edits)| {
        let mut bytes = layout.as_bytes().to_vec();
        for (place, byte, edit) in edits {
            let at = place.index(bytes.len());
            match edit {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => bytes.truncate(at + 1),
            }
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_cases_or_an_error_and_never_a_panic(
        bytes in prop_oneof![1 => any::<Vec<u8>>(), 4 => damaged_layout()],
        name in prop::sample::select(vec!["-", "cases.yaml"]),
    ) {
        if let Ok(cases) = read(&bytes, Path::new(name), None) {
            prop_assert!(!cases.is_empty() && cases.iter().all(|case| (1..=bytes.len()).contains(&case.line)));
        }
    }
}
