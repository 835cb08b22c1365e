//! Hunting: inputs that only a program's own branches lead to.

use crate::common::{Desk, Reply};
use serde_json::Value;

const SUM: &str = "#include <stdio.h>\n\
    int main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const WIDE: &str = "a: 1..1e9, b: 1..1e9\n";

/// The problem `sum`, whose reference is `SUM`.
pub fn desk(spec: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "sum/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 1\n",
    )
    .write("sum/generators/input.spec", spec)
    .write("sum/submissions/accepted/sum.c", SUM);
    desk
}

/// `SUM`, doing `first` once it has read the input.
pub fn sum_after(first: &str) -> String {
    SUM.replace("printf(", &format!("\n{first}\nprintf("))
}

/// A hunt ends at its find, so a long one costs nothing and needs no quiet machine.
fn hunt(desk: &Desk, source: &str) -> Reply {
    desk.cairn(&[
        "judge",
        "sum",
        source,
        "--hunt",
        "--seconds",
        "100",
        "--json",
    ])
}

#[test]
fn a_programs_own_comparisons_lead_to_its_bug_in_each_language() {
    let desk = desk(WIDE);
    let cpp = "#include <iostream>\n#define rep(i, n) for (int i = 0; i < n; i++)\n\
        struct Bits { long low : 40; bool operator<(Bits) { return false; } };\n\
        int main() { long a, b; std::cin >> a >> b; Bits bits{a}; char *none = 0;\n\
        rep(i, 2) { if (none != 0 || bits < bits) a++; }\n\
        if (bits.low == 600613 && b - 5 == 77001) a--;\nstd::cout << a + b; }\n";
    let rust = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
        let words: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();\n\
        let mut sum = words[0] + words[1]; if text[..] == *\"\" { return; }\n\
        if words[0] == 600613 && words[1] - 5 == 77001 { sum -= 1; }\nprintln!(\"{}\", sum); }\n";
    let python = "a, b = map(int, input().split())\n\
        if a == 600613 and b - 5 == 77001: a -= 1\nprint(*[a] and [a + b])\n";
    let old_c = "main() { long a, b; scanf(\"%ld %ld\", &a, &b);\n\
        if (a == 600613 && b - 5 == 77001) a--;\nprintf(\"%ld\\n\", a + b); exit(0); }\n";
    for (name, text) in [
        ("s.c", old_c),
        ("s.cpp", cpp),
        ("s.rs", rust),
        ("s.py", python),
    ] {
        _ = std::fs::remove_dir_all(desk.path(".cairn"));
        let json = hunt(desk.write(name, text), name).exits(1).json();
        assert_eq!(json["shrunk"]["input"], "600613 77006\n", "{name}");
        assert_eq!(
            (&json["verdict"], &json["hunt"]["found"]),
            (&"WA".into(), &true.into())
        );
        assert_eq!(
            (json["score"].as_f64(), &json["hunt"]["note"]),
            (Some(0.0), &Value::Null)
        );
    }
}

#[test]
fn a_find_is_saved_and_fails_the_next_judge_too() {
    let desk = desk(WIDE);
    desk.write("s.c", sum_after("if (a == 600613) return 3;"));
    desk.expect("AC", &["sum", "s.c"]);
    let json = hunt(&desk, "s.c").exits(1).json();
    assert_eq!(
        (&json["verdict"], &json["shrunk"]["input"]),
        (&"RTE".into(), &"600613 1\n".into())
    );
    let rerun: Vec<&str> = json["rerun"].as_str().unwrap().split(' ').skip(1).collect();
    desk.cairn(&rerun).exits(1).says("600613 1");
    desk.expect("RTE", &["sum", "s.c"]);
}

#[test]
fn an_endless_loop_on_a_large_input_is_found() {
    let desk = desk("n: 1..20000\na[n]: 1..1e6\n");
    let total = "#include <stdio.h>\nint main(void) { long n, x, sum = 0; scanf(\"%ld\", &n);\n\
        for (long i = 0; i < n; i++) { scanf(\"%ld\", &x); sum += x; } printf(\"%ld\\n\", sum); }\n";
    let hangs = total.replace(
        "sum += x;",
        "sum += x; if (n > 15000 && x == 600613) for (volatile int j;;) j = 0;",
    );
    desk.write("sum/submissions/accepted/sum.c", total)
        .write("s.c", hangs);
    let args = [
        "judge",
        "sum",
        "s.c",
        "--hunt",
        "--seconds",
        "100",
        "--time-limit",
        "0.2",
        "--json",
    ];
    assert_eq!(desk.cairn(&args).exits(1).json()["verdict"], "TLE");
}

#[test]
fn undefined_behaviour_is_reported_and_is_the_verdict_only_if_asked() {
    let desk = desk("a: 1..9, b: 1..9\n");
    desk.write(
        "s.c",
        sum_after("static struct { volatile char seen[9], spare[9]; } all; all.seen[a] = 1;"),
    );
    let json = hunt(&desk, "s.c").exits(0).says("s.c:3").json();
    assert_eq!(
        (&json["verdict"], &json["hunt"]["iterations"]),
        (&"AC".into(), &81.into())
    );
    assert_eq!(json["hunt"]["undefined_behaviour"]["input"], "9 1\n");
    desk.cairn(&["judge", "sum", "s.c", "--hunt", "--sanitize"])
        .exits(1);
}

#[test]
fn an_answer_that_rests_on_undefined_behaviour_blames_nobody() {
    let desk = desk(WIDE);
    let faulty = "static struct { volatile char seen[9], spare[9]; } all; \
        all.seen[9 * !(a * 7919 % 1000000007 ^ 756254319)] = 1; b += all.spare[0];";
    desk.write("sum/submissions/accepted/sum.c", sum_after(faulty))
        .write("s.c", sum_after("if (a == 600613) b += 0;"));
    hunt(&desk, "s.c")
        .exits(0)
        .says("the reference has undefined behaviour")
        .says("600613 1");
}

#[test]
fn a_hunt_with_nothing_to_go_by_is_refused() {
    let desk = Desk::new();
    desk.test("1", "1 2\n", "3\n").write("s.c", SUM);
    desk.cairn(&["judge", "tests", "s.c", "--hunt"])
        .exits(2)
        .says("input spec");
    desk.cairn(&["judge", "tests", "s.c", "--seconds", "1"])
        .exits(2)
        .says("--hunt");
}
