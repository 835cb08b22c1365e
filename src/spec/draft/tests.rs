//! Drafts of statements and samples that are written for these tests.

use super::{Material, accepts, draft};
use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Size};

fn text_of(statement: &str, inputs: &[&str], reference: &str) -> String {
    let inputs = inputs
        .iter()
        .map(|input| input.replace('/', "\n"))
        .collect();
    draft(&Material {
        statement: statement.into(),
        inputs,
        reference: reference.into(),
    })
    .unwrap()
    .text
}

/// The spec on one line, without its comments. In `inputs`, `/` is a line break.
fn code(statement: &str, inputs: &[&str]) -> String {
    without_comments(&text_of(statement, inputs, ""))
}

fn without_comments(text: &str) -> String {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
        .collect::<Vec<_>>()
        .join("; ")
}

fn listed(constraints: &str, format: &str) -> String {
    format!(
        "## Constraints\n{}\n## Input\n```\n{}\n```\n",
        constraints.replace("; ", "\n"),
        format.replace('/', "\n")
    )
}

#[test]
fn samples_alone_show_the_structure() {
    let cases: [(&[&str], &str); 9] = [
        (&["3/50 7 12", "2/90 3"], "n: 1..10; a[n]: 1..100"),
        (
            &["2/3/40 7 12/2/90 30"],
            "t: 1..10; repeat t {; n: 1..10; a[n]: 1..100; }",
        ),
        (
            &["2 3/#../.#.", "1 4/..#."],
            "n: 1..10, x: 1..10; s: grid(n, x, \".#\")",
        ),
        (&["4/1 2/3 2/2 4", "3/3 1/1 2"], "n: 1..10; tree(n)"),
        (
            &["5 4/2 1/2 3/3 1/4 5", "4 2/1 4/3 2"],
            "x: 1..10, n: 1..10; graph(x, n, simple)",
        ),
        (&["4/2 4 1 3", "3/3 1 2"], "n: 1..10; a: permutation(n)"),
        (
            &["3/add 70/pop/add 4"],
            "n: 1..10; repeat n {; one of {; \"add\", x: 1..100; | \"pop\"; }; }",
        ),
        (
            &["40 9/7 80/3 3/0 0"],
            "repeat 1..10 until \"0 0\" { x: 1..50, y: 1..100 }",
        ),
        (&["5/01101", "7/1110001"], "x: 1..10; s: string(x, \"01\")"),
    ];
    for (inputs, expected) in cases {
        assert_eq!(code("", inputs), expected, "{inputs:?}");
    }
}

#[test]
fn format_blocks_and_constraint_lists_are_read() {
    let cases = [
        (
            r"$1 \leq K \leq N \leq 2 \times 10^5$; $|A_i| \le 10^9$; $A_i$ are distinct.",
            r"N K/A_1 A_2 \ldots A_N",
            "2 1/-5 7",
            "N: 1..2e5, K: 1..N; A[N]: -1e9..1e9 distinct",
        ),
        (
            "2 ≤ n ≤ 2·10⁵; 0 ≤ m ≤ 1,000; 1 ≤ u_i < v_i ≤ n",
            "n m/u_1 v_1/:/u_m v_m",
            "3 1/1 3",
            "n: 2..2e5, m: 0..1000; repeat m { u: 1..n-1, v: u+1..n }",
        ),
        (
            "1 <= H, W <= 50; c_{i,j} is `#` or `.`.",
            "H W/c_{1,1}...c_{1,W}/:/c_{H,1}...c_{H,W}",
            "1 2/#.",
            "H: 1..50, W: 1..50; c: grid(H, W, \".#\")",
        ),
        (
            "2 <= N <= 99; N is odd.; 1 <= p_i < i",
            "N/p_2 ... p_N",
            "3/1 1",
            "N: 2..99; require odd(N); p[i in 2..N]: 1..i-1",
        ),
        (
            "1 <= |S| <= 100; S consists of digits.",
            "S",
            "120",
            "S: string(1..100, \"0-9\")",
        ),
        (
            "2 <= N <= 9; 1 <= a_i < b_i <= N; 1 <= w_i <= 5; The graph is a tree.",
            "N/a_1 b_1 w_1/:/a_{N-1} b_{N-1} w_{N-1}",
            "2/1 2 5",
            "N: 2..9; tree(N, ordered) with w: 1..5",
        ),
        (
            "1 <= N <= 9; 0 <= x_1 < x_2 < ... < x_N <= 50",
            "N/x_1 ... x_N",
            "2/1 2",
            "N: 1..9; x[N]: 0..50 increasing",
        ),
    ];
    for (constraints, format, sample, expected) in cases {
        assert_eq!(code(&listed(constraints, format), &[sample]), expected);
    }
}

const CASES: &str = "Input\nThe first line contains an integer $t$ ($1 \\le t \\le 10^4$), the number of test cases.\n\n\
    The first line of each test case contains an integer $n$ ($1 \\le n \\le 2 \\cdot 10^5$). \
    The second line contains a string $s$ of length $n$, consisting of lowercase Latin letters.\n\n\
    It is guaranteed that the sum of $n$ over all test cases does not exceed $2 \\cdot 10^5$.\n\
    Output\nA number.\nExample\nInput\n2\n2\nab\n1\nz\nOutput\n1\n1\n";

#[test]
fn prose_is_read_with_the_samples_in_it() {
    assert_eq!(
        text_of(CASES, &[], ""),
        "t: 1..1e4\nrepeat t {\n  n: 1..2e5\n  s: string(n, \"a-z\")\n}\nrequire total(n) <= 2e5\n"
    );
}

#[test]
fn pasted_text_gets_back_its_powers_and_subscripts() {
    let pasted = "The first line contains n (1 ≤ n ≤ 105). The second line contains n integers a1, a2, ..., an (0 ≤ ai ≤ 231 - 1).";
    let text = text_of(pasted, &["2/0 4"], "");
    assert_eq!(without_comments(&text), "n: 1..1e5; a[n]: 0..2^31-1");
    assert!(
        text.contains("# guess: 105 in the statement is 10^5"),
        "{text}"
    );
}

const CALLS: &str = "Example 1:\nInput: nums = [4,1,7], k = 2\nOutput: 3\nConstraints:\n\
    - `n == nums.length`\n- `1 <= k <= n <= 10^4`\n- `-50 <= nums[i] <= 50`\n";

#[test]
fn examples_of_calls_become_plain_inputs() {
    assert_eq!(
        code(CALLS, &[]),
        "nums_length: 1..1e4; nums[nums_length]: -50..50; k: 1..nums_length"
    );
}

#[test]
fn what_is_guessed_or_not_held_is_a_comment() {
    let statement = listed(
        "1 <= N <= 3; 1 <= M <= 9; The answer fits in a bucket.",
        "N M K",
    );
    let text = text_of(&statement, &["5 2 40"], "");
    for comment in [
        "# guess for K: the range",
        "a sample breaks it as it was read: 1 <= N <= 3",
        "# not understood: The answer fits in a bucket.",
    ] {
        assert!(text.contains(comment), "{text}");
    }
}

#[test]
fn denials_and_special_cases_make_no_rule() {
    let statement = listed(
        "2 <= N <= 9; N is not prime.; If N is large, 5 <= M.; 1 <= M <= 9",
        "N M",
    );
    assert_eq!(code(&statement, &["4 7"]), "N: 2..9, M: 1..9");
}

#[test]
fn a_draft_too_large_to_draw_loses_a_bound_and_says_so() {
    let statement = listed(
        "1 <= H, W <= 10^5; 0 <= a_{i,j} <= 1",
        "H W/a_{1,1} ... a_{1,W}/:/a_{H,1} ... a_{H,W}",
    );
    assert!(text_of(&statement, &["1 2/0 1"], "").contains("no input could be drawn with it"));
}

#[test]
fn the_reference_settles_what_the_samples_leave_open() {
    let reference = "int b[8]; char s[9]; int main() { scanf(\"%d %d\", &k, &m); for (i = 0; i < m; i++) scanf(\"%d\", &b[i]); scanf(\"%s\", s); }";
    let text = text_of("", &["2 2/70 15/121"], reference);
    assert_eq!(
        without_comments(&text),
        "k: 1..10, m: 1..7; b[m]: 1..100; s: string(1..8, \"12\")"
    );
}

#[test]
fn integers_and_reals_are_not_taken_for_strings() {
    let split =
        "n, m, p, s = input().split()\nprint(int(n) * int(m) * float(p), int(s[0]))\nprint(s)";
    assert_eq!(
        without_comments(&text_of("", &["3 7 0.5 12"], split)),
        "n: 1..10, m: 1..10, p: 0..1 decimals 1, s: string(1..10, \"12\")"
    );
    let digits = "One line with integers n (1 <= n <= 9) and a real p (0 <= p <= 1), given with exactly two digits.";
    assert_eq!(code(digits, &["3 0.25"]), "n: 1..9, p: 0..1 decimals 2");
    // Each real is as long as the integer before it says.
    assert!(!code("", &["4 0.25", "5 0.125"]).contains("string"));
}

#[test]
fn any_text_gives_a_working_draft_or_a_refusal() {
    let block = listed(
        r"$1 \le N \le 10^{5}$; $(x_i, y_i) \neq (x_j, y_j)$; $0 < p_i < 1$",
        r"N/x_1 y_1 p_1/\vdots/x_N y_N p_N",
    );
    let statements = [CASES, CALLS, &block, ""];
    let samples = [
        "2\n2\nab\n1\nz\n",
        "2\n1 2 0.5\n3 4 0.25\n",
        "3 2\n1 2\n2 3\nadd 1\n",
        "0\n",
    ];
    let noise: Vec<_> = "$ ` \" ( ) { } | ^ _ \\ \n \n\n ... ≤ < = != , - 0 -1 1e30 10^{99} 170141183460469231731687303715884105727 0.5 é ⁵ \0 n i sum of lines \\frac{ distinct tree a_{".split(' ').chain([" "]).collect();
    let mut rng = Rng::new(1, "fuzz");
    let mutated = |text: &str, edits: u64, rng: &mut Rng| {
        let mut text = text.to_owned();
        for _ in 0..rng.below(edits) {
            let start = text.floor_char_boundary(rng.index(text.len() + 1));
            let end = text.floor_char_boundary(start + rng.index(4));
            text.replace_range(
                start..end,
                &noise[rng.index(noise.len())].repeat(if rng.chance(1, 20) { 60 } else { 1 }),
            );
        }
        text
    };
    let rounds = std::env::var("DRAFT_FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let mut drafted = 0;
    for _ in 0..rounds {
        let statement = mutated(statements[rng.index(statements.len())], 12, &mut rng);
        let sample = samples[rng.index(samples.len())];
        let inputs = (0..rng.below(3))
            .map(|_| mutated(sample, 3, &mut rng))
            .collect();
        let material = Material {
            statement,
            inputs,
            reference: mutated("for(i<n){scanf(\"%d%s\",&a[i],s);} cin>>n;", 4, &mut rng),
        };
        let Ok(draft) = draft(&material) else {
            continue;
        };
        drafted += 1;
        assert!(
            material
                .inputs
                .iter()
                .all(|input| accepts(&draft.spec, input)),
            "{material:?}"
        );
        let request = DrawRequest::random(Size::About(5));
        assert!(draft.spec.draw(&request, &mut rng).is_ok(), "{material:?}");
    }
    assert!(drafted > rounds / 2, "{drafted}");
}
