//! Known cases, written in every shape among unrelated code and prose, come back exactly.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{THREE, parse_as};

/// In a shape, `<M>` and `<T>` are the game, `<B>` the claim and `<N>` its opposite, `<P>` the claim
/// in Python's spelling, `<not>` and `<!>` what a false claim needs, and `<?>` what a true one does.
struct Language {
    name: &'static str,
    /// With `<CASES>` for where they go.
    frame: &'static str,
    shapes: &'static [&'static str],
    noise: &'static [&'static str],
}

const PYTHON_SOLUTION: &str = "class Solution:\n    def canIWin(self, maxChoosableInteger: int, desiredTotal: int) -> bool:\n        steps = [(0, 1), (1, 0)]\n        def dfs(used, total, first):\n            return used // 2 > total\n        if desiredTotal <= 0:\n            return True\n        return dfs(0, 0, True)\n\n\ndef test_all(self):\n<CASES>";

const LANGUAGES: &[Language] = &[
    Language {
        name: "a.py",
        frame: PYTHON_SOLUTION,
        shapes: &[
            "    assert Solution().canIWin(<M>, <T>) == <P>",
            "    assert <not>s.canIWin(<M>, <T>), 'why'",
            "    assert s.canIWin(desiredTotal=<T>, maxChoosableInteger=<M>) is <P>",
            "    assert <P> == s.canIWin(<M>, <T>)",
            "    assert not (s.canIWin(<M>, <T>) is not <P>)",
            "    self.assert<P>(s.canIWin(<M>, <T>))",
            "    self.assertEqual(\n        s.canIWin(<M>, <T>),\n        <P>,\n    )",
            "    print(s.canIWin(<M>, <T>))  # Expected: <P>",
            "    m, t = <M>, <T>\n    want = <P>\n    got = s.canIWin(m, t)\n    self.assertEqual(want, got)",
            "    '''\n    >>> s.canIWin(<M>, <T>)\n    <P>\n    '''",
        ],
        noise: &[
            "    assert gcd(9, 4) == 1",
            "    # assert s.canIWin(1, 2) == True",
            "    xs = range(1, 5)",
            "    s = Solution()",
        ],
    },
    Language {
        name: "a.rs",
        frame: "impl Solution {\n    pub fn can_i_win(max: i32, total: i32) -> bool {\n        fn go<'a>(seen: &'a mut [u8], left: i32) -> bool { left > 0 }\n        go(&mut vec![0; 1 << max], total)\n    }\n}\n\n#[test]\nfn test_can_i_win() {\n<CASES>}\n",
        shapes: &[
            "    assert_eq!(Solution::can_i_win(<M>, <T>), <B>);",
            "    assert_ne!(<N>, Solution::can_i_win(<M>i32, <T>), \"why\");",
            "    assert!(<!>Solution::can_i_win(<M>, <T>));",
            "    let m: i32 = <M>;\n    let t = <T>;\n    let res = <B>;\n    assert_eq!(can_i_win(m, t), res);",
        ],
        noise: &[
            "    assert_eq!(divides(2, 4), true);",
            "    /* assert!(can_i_win(1, 2)); */",
            "    let quote = '\"';",
        ],
    },
    Language {
        name: "a_test.go",
        frame: "func TestCanIWin(t *testing.T) {\n<CASES>}\n",
        shapes: &[
            "\tif <?>canIWin(<M>, <T>) {\n\t\tt.Fatal(\"wrong\")\n\t}",
            "\tif got := canIWin(<M>, <T>); got != <B> {\n\t\tt.Errorf(\"got %v\", got)\n\t}",
            "\tif canIWin(<M>, <T>) == <N> {\n\t\tt.Fail()\n\t}",
            "\tfmt.Println(canIWin(<M>, <T>))\n\t// Output: <B>",
            "\tassert.Equal(t, <B>, canIWin(<M>, <T>))",
            "\trequire.<P>(t, canIWin(<M>, <T>), \"why\")",
            "\tfmt.Println(canIWin(<M>, <T>)) // <B>",
        ],
        noise: &["\tsum([]int{1, 2, 3, 4})", "\tassert.Equal(t, 3, add(1, 2))"],
    },
    Language {
        name: "b_test.go",
        frame: "func TestOther(t *testing.T) {\n\tcases := []row{{2, 4, true}}\n\tassert.True(t, divides(cases[0]))\n}\n\nfunc TestPool(t *testing.T) {\n\ttests := []struct {\n\t\tmax, total int\n\t\twant bool\n\t}{\n<CASES>\t}\n\tfor _, tt := range tests {\n\t\tif got := canIWin(tt.max, tt.total); got != tt.want {\n\t\t\tt.Errorf(\"got %v\", got)\n\t\t}\n\t}\n}\n",
        shapes: &[
            "\t\t{<M>, <T>, <B>},",
            "\t\t{\"case 1\", args{<M>, <T>}, <B>},",
            "\t\t{\n\t\t\tname: \"one\",\n\t\t\targs: args{desiredTotal: <T>, maxChoosableInteger: <M>},\n\t\t\twant: <B>,\n\t\t},",
            "\t\t{para464{<M>, <T>}, ans464{<B>}},",
        ],
        noise: &["\t\t// {1, 2, true},"],
    },
    Language {
        name: "A.java",
        frame: "class ATest {\n    public boolean canIWin(int max, int total) {\n        return canWin(max, total, 0, new HashMap<>());\n    }\n\n    @Test\n    void plays() {\n<CASES>    }\n}\n",
        shapes: &[
            "        assert<P>(new Solution().canIWin(<M>, <T>));",
            "        Assert.assertEquals(\"why\", <B>, game.canIWin(<M>, <T>));",
            "        assert <!>(game.canIWin(<M>, <T>));",
            "        assertNotEquals(<N>, game.canIWin(<M>, <T>));",
            "        assertThat(game.canIWin(<M>, <T>), equalTo(<B>));",
            "        assertThat(game.canIWin(<M>, <T>)).is<P>();",
            "        System.out.println(game.canIWin(<M>, <T>)); // <B>",
            "        int a = <M>, b = <T>;\n        boolean actual = game.canIWin(a, b);\n        assertEquals(<B>, actual);",
        ],
        noise: &[
            "        int[] xs = {1, 2, 3};",
            "        System.out.println(game.canIWin(3, 3));",
        ],
    },
    Language {
        name: "a.test.ts",
        frame: "import { canIWin } from './a';\n\ndescribe('pool', () => {\n  it('plays', () => {\n<CASES>  });\n});\n",
        shapes: &[
            "    expect(canIWin(<M>, <T>)).toBe(<B>);",
            "    expect(canIWin(<M>, <T>)).not.toStrictEqual(<N>);",
            "    expect(canIWin(<M>, <T>)).toBe<P>();",
            "    expect(canIWin(<M>, <T>)).to.be.<B>;",
            "    t.is(canIWin(<M>, <T>), <B>);",
            "    assert.strictEqual(canIWin(<M>, <T>), <B>);",
            "    console.log(canIWin(<M>, <T>) === <B>);",
        ],
        noise: &["    expect(sum(1, 2)).toBe(3);"],
    },
    Language {
        name: "a.cpp",
        frame: "#include <vector>\n\nTEST(Pool, Plays) {\n<CASES>}\n",
        shapes: &[
            "  EXPECT_<P>(s.canIWin(<M>, <T>));",
            "  ASSERT_EQ(s->canIWin(<M>, <T>), <B>);",
            "  REQUIRE(Solution().canIWin(<M>, <T>) == <B>);",
            "  cout << \"Expected <B>, got \" << (s.canIWin(<M>, <T>) ? \"true\" : \"false\");",
            "  if (<?>s.canIWin(<M>, <T>)) throw 1;",
            "  assert(<!>s.canIWin(<M>, <T>));",
            "  std::cout << s.canIWin(<M>, <T>) << std::endl; // <B>",
        ],
        noise: &["  std::vector<int> xs{1, 2};"],
    },
    Language {
        name: "A.cs",
        frame: "public class Tests\n{\n<CASES>    public void Plays(int max, int total, bool expected)\n    {\n        var actual = new Solution().CanIWin(max, total);\n        actual.Should().Be(expected);\n    }\n}\n",
        shapes: &[
            "    [InlineData(<M>, <T>, <B>)]",
            "    [TestCase(<M>, <T>, ExpectedResult = <B>)]",
        ],
        noise: &["    [Theory]"],
    },
    Language {
        name: "README.md",
        frame: "# 464. Can I Win\n\nGiven `maxChoosableInteger` and `desiredTotal`, return `true` if the first player wins.\n\n<CASES>\n- `1 <= maxChoosableInteger <= 20`\n\n```python\ndef canIWin(m, t):\n    total = 0\n    return dfs(0, 0)\n```\n",
        shapes: &[
            "**Input:** maxChoosableInteger = <M>, desiredTotal = <T>\n**Output:** <B>\n**Explanation:** a total = 11 is not enough.",
            "```\nInput:\nmaxChoosableInteger = <M>\ndesiredTotal = <T>\n\nOutput:\n<B>\n```",
            "<pre><strong>Input:</strong>&nbsp;m = <M>, t = <T><br><b>Output:</b> <B></pre>",
            "\\item $M = <M>$, $\\text{desired\\_total} = <T>$: Output <B>. It is short.",
            "```js\nexpect(canIWin(<M>, <T>)).toBe(<B>);\n```",
        ],
        noise: &[
            "Example 2:",
            "The second player gets a total = 11, which is >= desiredTotal.",
            "Note that desiredTotal = 0 is allowed in this game.",
            "3400",
        ],
    },
    Language {
        name: "a.yaml",
        frame: "title: Pool\nversion: [1, 2, 0]\ncases:\n<CASES>",
        shapes: &[
            "- {m: <M>, t: <T>, want: <B>}",
            "- input: [<M>, <T>]\n  output: <B>",
            "- [<M>, <T>, <B>]",
            "- a: [<M>, <T>]\n  e: <B>",
        ],
        noise: &["# - [1, 2, true]"],
    },
];

/// Whole files, which other tests damage.
pub(super) const FILES: &[&str] = &[
    "@pytest.mark.parametrize('m, t, want', [(4, 6, True), (10, 11, False), pytest.param(7, 22, False, id='x')])\ndef test(m, t, want):\n    assert solve(m, t) == want\n",
    "def check(m, t, want):\n    assert can_i_win(m, t) == want\n\ncheck(4, 6, True)\ncheck(10, 11, False)\ncheck(7, 22, False)\n",
    "@ParameterizedTest\n@CsvSource({\"4, 6, true\", \"10, 11, false\", \"7, 22, false\"})\nvoid plays(int m, int t, boolean want) {\n  assertEquals(want, canIWin(m, t));\n}\n",
    "test.each([[4, 6, true], [10, 11, false], [7, 22, false]])('%i', (m, t, want) => {\n  expect(canIWin(m, t)).toBe(want);\n});\n",
    "CASES = {(4, 6): True, (10, 11): False, (7, 22): False}\n\ndef test():\n    for game, want in CASES.items():\n        assert can_i_win(*game) == want\n",
    "/*\n * Input: m = 4, t = 6\n * Output: true\n * Input: m = 10, t = 11\n * Output: false\n * Input: m = 7, t = 22\n * Output: false\n */\nint main() { print(canIWin(3, 3)); }\n",
];

#[test]
fn tables_helpers_and_header_comments_give_their_cases() {
    for (text, name) in FILES.iter().zip(["a.py", "a.py", "A.java", "a.js", "a.py", "a.cpp"]) {
        assert_eq!(parse_as(name, text), Ok(THREE.to_vec()), "{text}");
    }
}

fn written(shape: &str, (m, t, claim): (u32, i64, bool)) -> String {
    let either = |yes: &str, no: &str| if claim { yes } else { no }.to_owned();
    let fillings = [
        ("<M>", m.to_string()),
        ("<T>", t.to_string()),
        ("<B>", either("true", "false")),
        ("<N>", either("false", "true")),
        ("<P>", either("True", "False")),
        ("<not>", either("", "not ")),
        ("<!>", either("", "!")),
        ("<?>", either("!", "")),
    ];
    fillings.iter().fold(shape.to_owned(), |text, (hole, filling)| text.replace(hole, filling))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cases_in_every_shape_are_read_back_exactly(
        language in 0..LANGUAGES.len(),
        items in prop::collection::vec(((1..=20u32, 0..=300i64, any::<bool>()), any::<prop::sample::Index>(), any::<Option<prop::sample::Index>>()), 1..6),
    ) {
        let Language { name, frame, shapes, noise } = LANGUAGES[language];
        let mut lines = String::new();
        for (case, shape, before) in &items {
            lines += &format!("{}\n\n{}\n\n", before.map_or("", |it| noise[it.index(noise.len())]), written(shapes[shape.index(shapes.len())], *case));
        }
        let text = frame.replace("<CASES>", &lines);
        let expected = Vec::from_iter(items.iter().map(|&((m, t, claim), ..)| (m, t, Some(claim))));
        prop_assert_eq!(parse_as(name, &text), Ok(expected), "{}", text);
    }
}
