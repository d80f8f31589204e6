use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

mod shapes;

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
    "m = 4, t = 6 -> true\nassert not can_i_win(10, 11)\nassert not can_i_win(7, 22)\n",
    "m,t,want,note\n4,6,true,\"\n10,11,false,\"\n7,22,false,\"5 inch",
    "4 6 win\n10 11 loss\n7 22 draw\n",
    "4 6 -> true\n10 11 -> false\n7 22 -> false\n",
    "4\n6\ntrue\n10\n11\nfalse\n7\n22\nfalse\n",
    "cases = [(4, 6, True), (10, 11, False),\n  (7,\n   22,\n   False),\n]\n",
    "[((4, 6), 1), ((10, 11), 0), ((7, 22), 0)]",
    "[[4,6,true],[10,11,false],[7,22,false]]",
    "{4, 6, true}, // easy\n{10, 11, false},\n{7, 22, false},\n",
    "assert f(4, 6) == True\nassertEquals(false, s.f(10, 11));\nexpect(f(7, 22)).toBe(false)\n",
    "ｍ，ｔ，ｗａｎｔ\n４，６，true\n１０，１１，false\n７，２２，false",
    "输入：maxChoosableInteger = 4, desiredTotal = 6\n输出：true\n解释：先选 1。\n输入：m = 10, t = 11 输出：false\n输入：7, 22\n输出：false",
    "# Cases\n\nSee below.\n\n| m | t | want |\n|---|---|---|\n| 4 | 6 | true |\n| 10 | 11 | false |\n| 7 | 22 | false |\n",
    r#"[{"m":4,"t":6,"want":true,"run":{"ms":12,"kb":30,"passed":true}},{"input":{"a":10,"b":11},"output":false},[7,22,false]]"#,
    r#"[{"m":4,"t":6,"ok":true},{"id":2,"pair":[10,11],"ok":false},{"given":[7,22],"expected":false}]"#,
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

type Summary = (u32, i64, Option<bool>);

const ROOMY: Reading = Reading { rules: None, needs_claims: true, bytes: 1 << 30 };

fn parse_as(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Summary>, CaseError> {
    let claims_a_win =
        |claim| [Claim::CanWin(true), Claim::Outcome(crate::Outcome::Win)].contains(&claim);
    let summary = |case: Case| {
        (case.position.game().m(), case.position.game().t(), case.claim.map(claims_a_win))
    };
    let Found { cases, unread, .. } = read(bytes.as_ref(), Path::new(name), None, ROOMY)?;
    unread
        .into_iter()
        .next()
        .map_or(Ok(cases.into_iter().map(summary).collect()), |it| Err(it.into()))
}

fn parse(bytes: impl AsRef<[u8]>) -> Result<Vec<Summary>, CaseError> {
    parse_as("-", bytes)
}

#[test]
fn an_extension_that_misleads_loses_no_case() {
    for name in ["a.csv", "a.json", "a.md", "a.py", "a.txt"] {
        let starts = ["m,t,expected", "My cases", "cases = [", "total=6", "{\"m\":4"];
        for text in starts.map(|start| LAYOUTS.iter().find(|it| it.starts_with(start)).unwrap()) {
            assert_eq!(parse_as(name, text), Ok(THREE.to_vec()), "{name}: {text}");
        }
    }
}

#[test]
fn a_long_list_is_read_in_parts_in_little_memory_and_in_order() {
    let item = |at: i64| format!(r#"{{"m": 20, "t": {at}, "want": true}}"#);
    let items = Vec::from_iter((1..=20_000).map(item));
    let yaml = format!("first: {}\ncases:\n- {}\n", item(0), items.join("\n- "));
    let json = format!("{{\"first\": {},\n\"cases\": [{}]}}", item(0), items.join(",\n"));
    for text in [yaml, json] {
        let cases =
            read(text.as_bytes(), Path::new("-"), None, Reading { bytes: 3 << 20, ..ROOMY })
                .unwrap()
                .cases;
        assert!(cases.iter().map(|case| case.position.game().t()).eq(0..=20_000));
        let refusal =
            read(text.as_bytes(), Path::new("-"), None, Reading { bytes: 1 << 20, ..ROOMY })
                .unwrap_err();
        assert!(refusal.to_string().contains("--memory"));
    }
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
        (r#"{"goal": 6, "size": 4, "ok": true}"#, 1, "would be a guess"),
        ("m,t,mask\n4,6,1\n", 2, "may change the game"),
        ("// true\nprint(can_i_win(4, 6))\n// false\nprint(can_i_win(10, 11))\n", 2, "not clear"),
        ("m,t,expected,output\n4,6,true,false\n", 2, "both"),
        ("goal,size,truth\n6,4,true\n", 1, "does not name M and T"),
        ("4,6,true\nfour,six,true\n", 2, "looks like a case"),
        ("4,six,true\n10,11,false\n", 1, "looks like a case"),
        ("4 6 1\n10 11\n", 2, "3 values"),
        ("4,,1\n", 1, "empty cell"),
        ("4\n6\n10\n", 3, "no T"),
        ("(4, 6, True),\n(10, x, False),\n", 2, "two whole numbers"),
        ("(4, 6, True),\n(10, 11, Fal", 2, "never closed"),
        ("m = 4\nm = 5, t = 6\n", 1, "no T"),
        ("m = 4, t = 10^2\n", 1, "not a number"),
        ("m = 4, t = 6\nm = 4, t =\n", 2, "no T"),
        ("m = 4, t = 6 is not true\n", 1, "negated"),
        ("Input: m = 4, t = 6\nOutput: not true\n", 2, "negated"),
        ("assert can_i_win(4, 6) and can_i_win(5, 7)\n", 1, "not clear"),
        ("assertDiffers(true, canIWin(4, 6));\n", 1, "not clear"),
        ("print(can_i_win(4, 6))  # not True\n", 1, "not clear"),
        ("assert can_i_win(4, 6)\nassert can_i_win(n, 6)\n", 2, "computed"),
        ("n = 4\nn += 1\nassert can_i_win(n, 6)\n", 3, "computed"),
        ("for m, t, want in load():\n    assert can_i_win(m, t) == want\n", 2, "no table"),
        ("for m, t, want in [(4, 6, True)]:\n    assert can_i_win(m, t) != want\n", 2, "not clear"),
        (
            "for t, m, want in [(6, 4, True)]:\n    assert can_i_win(m, t) == want\n",
            2,
            "T before M",
        ),
        ("assert f(4, 6) == True\nassert gcd(9, 4) == 1\n", 2, "both f and gcd"),
        ("print(f'{can_i_win(4, 6)}, expected True')\nassert can_i_win(5, 5)\n", 1, "not clear"),
        ("assert can_i_win(pow(2, 3))\n", 1, "computed"),
        ("m,t,can_win,outcome\n4,6,true,loss\n", 2, "both"),
        ("m = 4, t = 6, picks = [1], want = false\n", 1, "may change the game"),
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
    (prop::sample::select([LAYOUTS, shapes::FILES].concat()), edits).prop_map(|(layout, edits)| {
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
        name in prop::sample::select(vec!["-", "cases.yaml", "a.md", "a.py", "a.rs"]),
    ) {
        if let Ok(Found { cases, unread, .. }) = read(&bytes, Path::new(name), None, ROOMY) {
            prop_assert!(cases.len() + unread.len() > 0 && cases.iter().all(|case| (1..=bytes.len()).contains(&(case.line as usize))));
        }
    }
}

#[test]
fn a_long_list_of_picks_is_kept() {
    let picks = format!("{:?}", [1; 1500]);
    let text = format!(r#"{{"m": 2, "t": 2000, "copies": "unlimited", "picked": {picks}}}"#);
    for name in ["a.json", "a.yaml"] {
        let found = read(text.as_bytes(), Path::new(name), None, ROOMY).unwrap();
        assert_eq!(found.cases[0].position.picked().len(), 1500);
    }
}

#[test]
fn only_whole_words_name_the_game() {
    for (path, is_named) in [
        ("0464.py", true),
        ("p464/a.go", true),
        ("CanIWin.cs", true),
        ("1464.py", false),
        ("scan_i_windows.c", false),
    ] {
        assert_eq!(path_names_the_game(Path::new(path)), is_named, "{path}");
    }
    for (name, is_named) in [
        ("can_i_win_fastest", true),
        ("canIWinMinimax", true),
        ("canWinNim", false),
        ("TestCanIWin", false),
    ] {
        assert_eq!(evidence::is_named_like_the_game(name), is_named, "{name}");
    }
}

#[test]
fn solutions_below_a_statement_are_not_read() {
    let python = "class Solution:\n    def canIWin(self, m, t):\n        used = [False] * 21\n        dp[0] = True\n\n        return dfs(0, 0, True)\n";
    let java = "public boolean canIWin(int m, int t) {\n    int used = 0, total = 0;\n    if (t <= 0) return true;\n}\n";
    let unindented = python.replace("    ", "");
    let page = format!("Input: m = 4, t = 6\nOutput: true\n\n{python}\n{java}\n{unindented}");
    assert_eq!(parse_as("page.txt", page), Ok(vec![THREE[0]]));
}
