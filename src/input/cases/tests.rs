//! The same cases in every layout that is read, and what is refused.

use super::*;
use crate::game::Outcome;

const AMPLE: Reading =
    Reading { rules: None, columns: None, needs_claims: true, is_named: true, bytes: 1 << 30 };
const THREE: [(u32, i64, bool); 3] = [(4, 6, true), (10, 11, false), (7, 22, false)];

const LAYOUTS: &[&str] = &[
    "m,t,expected\n4,6,true\n10,11,false\n7,22,false",
    "Homework;;\r\n;;\r\nWant;Target;Max Choosable\r\nYES;6,0;4\r\n;;\r\nno;11;10.0\r\nNo;22;7\r\n",
    "note\tDESIRED_TOTAL\tmax-choosable-integer\tanswer\n\"two\nlines\"\t6\t4\t1\n\t11\t10\t0\n#3\t22\t7\t0\n",
    "M T can_win\n4 6 true\n10   11 false\n7 22 false\n",
    "Max Choosable  Desired Total  Output\n4  6  true\n10  11  false\n7  22  false\n",
    "| m | t | want |\n|---|---|---|\n| 4 | 6 | true |\n| 10 | 11 | false |\n| 7 | 22 | false |\n",
    "m,t,expected\n4,6,true\nm,t,expected\n10,11,false\n# skipped, for now\n7,22,false\n",
    "m,t,can_win,outcome,winning_moves\n4,6,true,win,[1]\n10,11,false,loss,[]\n7,22,false,loss,[]\n",
    "ｍ，ｔ，ｗａｎｔ\n４，６，true\n１０，１１，false\n７，２２，false",
    "m，t，note，want\n4，6，a,0，true\n10,11,,false\n7，22，，false",
    "My cases\n\n4\t6\t1\n10\t11\t0\n7\t22\t0\n",
    "\"4\",\"6\",\"TRUE\"\r10.0,11.0,FALSE\r7,22,FALSE\r",
    "4 6 -> win\n10 11 -> loss\n7 22 -> draw\n",
    "4\n6\ntrue\n10\n11\nfalse\n7\n22\nfalse\n",
    "(4, 6, True), # easy\n{10, 11, false}, // hard\n[7, 22, 0],\n",
    "[[4,6,true],[10,11,0],[7,22,false]]",
    "{\"m\":4,\"t\":6,\"want\":true}\n\n{\"m\":10,\"t\":11,\"want\":false}\n[7,22,false]\n",
    r#"{"total":3,"window":[80,24],"suite":{"a":{"m":4,"t":6,"want":true,"run":{"ms":12,"cached":false}},
        "b":{"given":{"M":"10","T":11.0},"answer":0},
        "more":[{"input":"m = 7, t = 22","output":"false","why":"maxChoosable = 7, t = 22 is lost"}]}}"#,
    r#"{"examples":["Input: m = 4, t = 6\nOutput: true"],"more":[[10,11,false],{"m":7,"t":22,"total":0,"can_win":false}]}"#,
    "lost: &lost {expected: no}\ncases:\n- {m: 4, t: 6, expected: yes}\n- {<<: *lost, m: 10, t: 11}\n\
     - <<: *lost\n  m: 7\n  t: 22\nlimits:\n- 1 <= m <= 20\nsolution: |\n  def canIWin(m, t):\n    return t < 2\n",
    "- [4, 6, true]\n- m = 10, t = 11, want = false\n---\nm: 7\nt: 22\nwant: false\n",
    "total=3\nm=4 total=6 want=yes\nm: 10, t: 11 => 0\nmax_choosable = 7; desired total = 22; answer = no\n",
    "**Input:** m = 4, t = 6\n**Output:** true\nThat gives a total = 3.\n\n  3   4\n\nInput: rows = 3, cols = 4\n\
     Output: true\n\nm =\n10\nt =\n11\nOutput\nfalse\n\n$M = 7$, $T = 22$: Output false. So it is.\n1 <= m <= 20\n",
    "<pre><b>Input:</b>&nbsp;m = 4, t = 6<br><b>Output:</b> true</pre>\nm = 10, t = 11 -&gt; false\n\
     \\item $M = 7$ and $\\text{desired\\_total} = 22 \\to$ \\texttt{false}",
    "输入：maxChoosableInteger = 4, desiredTotal = 6\n输出：true\n解释：先选 1。\n输入：m = 10，t = 11 输出：false\n输入m=7,t=22\n输出：false",
];

fn claims(bytes: impl AsRef<[u8]>, name: &str) -> Result<Vec<(u32, i64, bool)>, LineError> {
    let found = Reader::of(Path::new(name), None).unwrap().read(bytes.as_ref(), AMPLE).unwrap();
    let summary = |case: Case| {
        let wins = matches!(case.claim, Some(Claim::CanWin(true) | Claim::Outcome(Outcome::Win)));
        (case.position.game().m(), case.position.game().t(), wins)
    };
    found.unread.into_iter().next().map_or(Ok(found.cases.into_iter().map(summary).collect()), Err)
}

#[test]
fn every_layout_gives_the_same_cases_in_utf8_and_utf16() {
    for layout in LAYOUTS {
        assert_eq!(claims(layout, "-"), Ok(THREE.to_vec()), "{layout}");
        let utf16 = "\u{feff}".encode_utf16().chain(layout.encode_utf16());
        assert_eq!(claims(Vec::from_iter(utf16.flat_map(u16::to_be_bytes)), "-"), Ok(THREE.into()));
    }
}

#[test]
fn questions_need_no_claim_and_keep_their_order() {
    let reading = Reading { needs_claims: false, ..AMPLE };
    for text in [
        "4\n6\n10\n-11\n",
        "t,m\n6,4\n-11,10\n",
        "[[4, 6], [10, -11]]",
        r#"{"z":{"m":4,"t":6},"a":{"m":10,"t":-11}}"#,
        "Who wins with m = 4, t = 6? And with m = 10 and t = -11?",
    ] {
        let Found { cases, unread, .. } =
            Reader::of(Path::new("-"), None).unwrap().read(text.as_bytes(), reading).unwrap();
        let games =
            Vec::from_iter(cases.iter().map(|it| (it.position.game().m(), it.position.game().t())));
        assert_eq!((games, unread), (vec![(4, 6), (10, -11)], Vec::new()), "{text}");
    }
}

#[test]
fn what_may_be_a_case_but_cannot_be_read_is_listed_at_its_line() {
    for (text, line, words) in [
        ("", 1, "no case"),
        ("m,t,expected\n4,6,true\n\n\n10,eleven,false\n", 5, "not a number"),
        ("m,t,expected\n4,6,maybe\n", 2, "true/false"),
        ("m;t;want\n20;1.000;1\n", 2, "thousands"),
        ("m,t,want\n0,6,1\n", 2, "M must be"),
        ("m,t\n4,6,true\n", 2, "beyond the header"),
        ("m,t,mask,want\n4,6,1,1\n", 2, "may change the game"),
        ("m,t,expected,output\n4,6,true,false\n", 2, "both"),
        ("m,t,can_win,outcome\n4,6,true,loss\n", 2, "both"),
        ("m,t,want,note\n4,6,true,\"\n10,11,false,\"\n", 2, "quotation mark"),
        ("rule,exact\nm,t,want\n6,31,true\n", 1, "outside a case"),
        ("4,6,false\nm,t,want\n10,11,false\n", 1, "below any header"),
        ("goal,size,truth\n6,4,true\n", 1, "does not name M and T"),
        ("4,6,true\nfour,six,true\n", 2, "is not read"),
        ("4,6,true\n#WERT!,#NV,\n", 2, "is not read"),
        ("m,t,want\n#REF!,,\n", 2, "not a number"),
        ("4 6 1\n10 11\n", 2, "is not read"),
        ("4,6,1\n4,,1\n", 2, "is not read"),
        ("true;4;6\n", 1, "third value"),
        ("m = 4, t = 10^2 -> true\n", 1, "not a number"),
        ("m = 4, t = 6 is not true\n", 1, "no expected value"),
        ("m = 4, t = 6 -> 1 wins\n", 1, "no expected value"),
        ("Input: m = 4, t = 6\nOutput: not true\n", 1, "no expected value"),
        ("m = 4, t = 6, picks = [1], want = false\n", 1, "picks or rules"),
        ("m = 4, t = 6\nexpected = false\npicked = 1\n", 1, "picks or rules"),
        ("Under the exact rule, m = 4, t = 6 -> false\n", 1, "picks or rules"),
        ("m = 4, t = 6 -> true\nassert not can_i_win(10, 11)\n", 2, "part of no case"),
        ("m = 4, t = 6 -> true\n\nt = 11, m = 10 -> true\n", 3, "part of no case"),
        ("[\n{\"m\":4,\"t\":6,\"want\":1},\n{\"m\":4,\"want\":true}\n]", 3, "part of no case"),
        ("[\n{\"m\":4,\"t\":6,\"want\":1},\n{\"a\":[4,6],\"e\":true}\n]", 3, "is no case"),
        ("m,t,want,note\n4,6,true,but max_choosable=10 t=11 output: true\n", 2, "both"),
        ("m,t,want,note\n4,6,true,\"canIWin(4, 5)\"\n", 2, "part of no case"),
        ("given: {rule: exact}\ncases:\n- {m: 4, t: 6, want: 1}\n", 1, "--rule"),
        ("{\"m\":9,\"t\":9,\"want\":1,\"moves\":[{\"pick\":3}]}", 1, "may change the game"),
        ("{\"m\":4,\"t\":6,\n\"t\":7}", 1, "both"),
        ("{\"input\":{\"m\":null,\"t\":6},\"output\":true}", 1, "not a number"),
        ("rule: exact\ncases:\n- {m: 4, t: 6, want: 1}\n", 1, "--rule"),
    ] {
        let error = claims(text, "-").expect_err(text);
        assert!(error.line == line && error.problem.contains(words), "{text:?} gave {error}");
    }
}

#[test]
fn deep_nesting_broken_syntax_and_alias_bombs_are_refused() {
    let level =
        |at: usize| format!("a{at}: &a{at} [{}]\n", vec![format!("*a{}", at - 1); 9].join(", "));
    let bomb = format!("a0: &a0 [x]\n{}", String::from_iter((1..20).map(level)));
    for (text, name, words) in [
        (bomb, "a.yaml", "aliases"),
        ("[".repeat(100_000), "a.json", "64 deep"),
        ("- ".repeat(100_000), "a.yaml", "64 deep"),
        ("{\"m\":4,\"t\"".to_owned(), "a.json", "not valid JSON"),
        (r#"["\ud800"]"#.to_owned(), "a.json", "broken escape"),
        ("a: [".to_owned(), "a.yaml", "not valid YAML"),
    ] {
        let error = claims(text, name).unwrap_err();
        assert!(error.problem.contains(words), "{name}: {error}");
    }
}
