//! `cairn stress`: finding, shrinking, saving, and blaming the right program.

use std::fs;

use crate::common::{Desk, Reply, repository};
use serde_json::Value;

const SUM: &str = "#include <stdio.h>\n\
    int main(void) { long n, x, sum = 0; scanf(\"%ld\", &n); while (n--) { scanf(\"%ld\", &x); sum += x; } printf(\"%ld\\n\", sum); }\n";
const SPEC: &str = "n: 1..50; a[n]: 1..100";

/// `ref.c` sums an array; `sol.c` does `bug` to each value first.
fn desk_with(bug: &str) -> Desk {
    let desk = Desk::new();
    desk.write("ref.c", SUM).write(
        "sol.c",
        SUM.replace("sum += x;", &format!("{bug} sum += x;")),
    );
    desk
}

fn stress(desk: &Desk, args: &[&str]) -> Reply {
    desk.cairn(&[&["stress", "--json", "--seed", "1"], args].concat())
}

#[track_caller]
fn find(desk: &Desk, solution: &str, reference: &str, spec: &str) -> Value {
    stress(
        desk,
        &[
            solution,
            "--ref",
            reference,
            "--input",
            spec,
            "--iterations",
            "20000",
        ],
    )
    .exits(1)
    .json()
}

/// Each fixture names its spec and the least failing input in its first lines,
/// and has its bug only when `BUG` is defined.
#[test]
fn planted_bugs_are_found_and_shrunk_to_their_minimum() {
    let fixtures: Vec<_> = fs::read_dir(repository("tests/fixtures/stress"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(fixtures.len() >= 10);
    let mut misses = Vec::new();
    for path in fixtures {
        let source = fs::read_to_string(&path).unwrap();
        let header = |key: &str| {
            source
                .lines()
                .find_map(|line| line.strip_prefix(key))
                .unwrap()
        };
        let desk = Desk::new();
        desk.write("ref.c", &source)
            .write("sol.c", format!("#define BUG\n{source}"));
        let found = find(&desk, "sol.c", "ref.c", header("// spec: "));
        if found["input"] != expand(header("// least: ")) {
            misses.push(format!("{}: {}", path.display(), found["input"]));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

/// `2; 1*3` is the lines `2` and `1 1 1`.
fn expand(lines: &str) -> String {
    let word = |word: &str| {
        word.split_once('*')
            .map_or(word.to_owned(), |(value, times)| {
                vec![value; times.parse().unwrap()].join(" ")
            })
    };
    lines
        .split("; ")
        .map(|line| line.split(' ').map(word).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[test]
fn a_sound_solution_passes_the_stated_number_of_inputs() {
    let json = stress(
        &desk_with(""),
        &[
            "sol.c",
            "--ref",
            "ref.c",
            "--input",
            SPEC,
            "--iterations",
            "300",
        ],
    )
    .exits(0)
    .json();
    assert_eq!(
        (
            &json["found"],
            &json["iterations"],
            &json["seed"],
            &json["largest_size"]
        ),
        (&false.into(), &300.into(), &1.into(), &50.into())
    );
}

#[test]
fn crashes_and_endless_loops_are_caught_and_shrunk_too() {
    for (bug, verdict) in [
        ("if (x > 41) return 1;", "RTE"),
        ("if (x > 1) for (volatile int i;;) i = 0;", "TLE"),
    ] {
        let args = [
            "sol.c",
            "--ref",
            "ref.c",
            "--input",
            SPEC,
            "--time-limit",
            "0.3",
            "--iterations",
            "1000",
        ];
        let json = stress(&desk_with(bug), &args).exits(1).json();
        assert_eq!(
            (&json["verdict"], &json["input"]),
            (
                &verdict.into(),
                &if verdict == "RTE" {
                    "1\n42\n"
                } else {
                    "1\n2\n"
                }
                .into()
            )
        );
    }
}

#[test]
fn the_replay_command_shows_the_failure_until_it_is_mended() {
    let desk = desk_with("if (x == 3) x = 4;");
    let found = find(&desk, "sol.c", "ref.c", SPEC);
    assert_eq!(
        (&found["input"], &found["expected"], &found["actual"]),
        (&"1\n3\n".into(), &"3\n".into(), &"4\n".into())
    );
    assert_eq!(desk.read(found["saved"].as_str().unwrap()), "1\n3\n");
    let replay: Vec<&str> = found["replay"]
        .as_str()
        .unwrap()
        .split(' ')
        .skip(1)
        .collect();
    desk.cairn(&replay).exits(1).says("expected `3`, got `4`");
    desk.write("sol.c", SUM).cairn(&replay).exits(0);
}

#[test]
fn the_next_judge_tries_a_saved_case_first_but_only_on_its_own_problem() {
    let desk = desk_with("if (x == 3) x = 4;");
    desk.test("1", "2\n5 6\n", "11\n")
        .expect("AC", &["tests", "sol.c"]);
    for problem in [&["tests"][..], &[]] {
        _ = fs::remove_dir_all(desk.path(".cairn"));
        stress(
            &desk,
            &[
                problem,
                &[
                    "sol.c",
                    "--ref",
                    "ref.c",
                    "--input",
                    SPEC,
                    "--iterations",
                    "5000",
                ],
            ]
            .concat(),
        )
        .exits(1);
        let json = desk.expect("WA", &["tests", "sol.c"]);
        assert!(
            json["tests"][0]["name"]
                .as_str()
                .unwrap()
                .starts_with("saved/"),
            "{json}"
        );
    }
    // The same names now stand for another problem, in which 3 gives 4.
    desk.test("1", "1\n3\n", "4\n")
        .expect("AC", &["tests", "sol.c"]);
}

#[test]
fn with_a_generator_the_smallest_failure_seen_is_reported() {
    let desk = desk_with("x++;");
    desk.write("gen.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { int n = 9 - atoi(words[1]); printf(\"%d\\n\", n); while (n--) puts(\"5\"); }");
    let json = stress(
        &desk,
        &[
            "sol.c",
            "--ref",
            "ref.c",
            "--gen",
            "gen.c",
            "--iterations",
            "3",
            "--jobs",
            "3",
        ],
    )
    .exits(1)
    .json();
    assert!(["6", "7", "8"].contains(&&json["input"].as_str().unwrap()[..1]));
    assert_eq!(
        json["input"].as_str().unwrap()[..1],
        (9 - json["iterations"].as_u64().unwrap()).to_string()
    );
}

#[test]
fn a_failing_reference_or_generator_is_blamed_and_the_input_kept() {
    let desk = desk_with("if (x == 3) return 5;");
    let reply = stress(
        &desk,
        &[
            "ref.c",
            "--ref",
            "sol.c",
            "--input",
            SPEC,
            "--iterations",
            "5000",
        ],
    );
    reply
        .exits(3)
        .says("the reference failed")
        .says("exit code 5");
    let kept = reply
        .stderr
        .lines()
        .find_map(|line| line.trim().strip_prefix("at:"))
        .unwrap()
        .trim();
    assert!(
        fs::read_to_string(kept)
            .unwrap()
            .split_whitespace()
            .any(|value| value == "3")
    );

    desk.write("mute.c", "int main(void) {}").write(
        "wild.c",
        "int puts(const char *);\nint main(void) { puts(\"1\\n500\"); }",
    );
    stress(&desk, &["sol.c", "--ref", "ref.c", "--gen", "mute.c"])
        .exits(3)
        .says("the generator printed nothing");
    stress(
        &desk,
        &[
            "sol.c", "--ref", "ref.c", "--gen", "wild.c", "--input", SPEC,
        ],
    )
    .exits(3)
    .says("invalid input");
}

#[test]
fn sizes_stay_within_what_a_slow_reference_can_do() {
    let desk = desk_with("");
    desk.write(
        "slow.c",
        SUM.replace(
            "while (n--)",
            "for (volatile long i = 0; i < 1000L << (n < 40 ? n : 40); i++); while (n--)",
        ),
    );
    let reply = stress(
        &desk,
        &[
            "sol.c",
            "--ref",
            "slow.c",
            "--input",
            "n: 1..1e5; a[n]: 1..9",
            "--iterations",
            "100",
        ],
    );
    let json = reply.exits(0).says("the reference is slow").json();
    assert!(json["largest_size"].as_u64().unwrap() < 25, "{json}");
}

#[test]
fn judge_shrinks_a_large_failure_of_a_problem_with_a_spec() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 1\n",
    )
    .write("p/generators/input.spec", "n: 1..300\na[n]: 1..100\n")
    .write("p/submissions/accepted/ref.c", SUM)
    .write(
        "sol.c",
        SUM.replace("while (n--)", "sum = n > 30; while (n--)"),
    );
    assert_eq!(
        desk.expect("WA", &["p", "sol.c"])["shrunk"]["input"],
        expand("31; 1*31")
    );
    assert!(desk.expect("WA", &["p", "sol.c", "--no-shrink"])["shrunk"].is_null());
}

#[test]
fn the_write_ups_rule_is_shrunk_to_a_single_pile_on_both_games() {
    let desk = Desk::new();
    desk.write(
        "rule.cpp",
        "class Solution { public: bool stoneGameIX(vector<int>& piles) {\n\
         int count[3] = {}; for (int pile : piles) count[pile % 3]++;\n\
         return (count[1] && count[2]) || (count[1] + count[2]) % 2; } };",
    );
    for (problem, input) in [("stone-row", "1\n3\n"), ("stone-game-ix", "1\n1\n")] {
        assert_eq!(
            stress(&desk, &[problem, "rule.cpp", "--iterations", "5000"])
                .exits(1)
                .json()["input"],
            input
        );
    }
}

#[test]
fn the_sanitizer_shows_the_faulty_line() {
    let desk = desk_with("\nlong seen[10]; seen[x] = 1; x *= seen[x];\n");
    let args = [
        "sol.c",
        "--ref",
        "ref.c",
        "--input",
        "n: 1..5; a[n]: 1..10",
        "--sanitize",
        "--iterations",
        "2000",
    ];
    let json = stress(&desk, &args).exits(1).says("sol.c:3").json();
    assert_eq!(
        (&json["verdict"], &json["input"]),
        (&"RTE".into(), &"1\n10\n".into())
    );
}

/// The doubts of a search that found nothing.
#[track_caller]
fn doubts(desk: &Desk, args: &str) -> String {
    let args = Vec::from_iter(args.split(' '));
    let json = stress(desk, &args).exits(0).json();
    let reply = desk.cairn(&[&["stress"], &args[..]].concat());
    assert_eq!(reply.stdout.starts_with("OK"), json["doubts"][0].is_null());
    json["doubts"].to_string()
}

#[test]
fn a_search_that_shows_little_is_no_plain_ok() {
    let desk = desk_with("x += 0;");
    desk.write("input.spec", SPEC)
        .write(
            "same.c",
            "int puts(const char *);\nint main(void) { puts(\"1 5\"); }",
        )
        .write("mute.c", "int main(void) {}")
        .write("silent.c", "int main(void) { return 0; }")
        .write(
            "no.c",
            "int puts(const char *);\nint main(void) { puts(\"no\"); }",
        )
        .write(
            "NO.c",
            "int puts(const char *);\nint main(void) { puts(\"NO\"); }",
        );
    let drawn = "--input input.spec --iterations 60";
    assert_eq!(doubts(&desk, &format!("sol.c --ref ref.c {drawn}")), "[]");
    for (args, words) in [
        (
            "sol.c --ref ref.c --gen same.c --iterations 30".into(),
            "1 distinct input for 30 seeds",
        ),
        (
            "sol.c --ref ref.c --input input.spec --iterations 3".into(),
            "only 3 inputs",
        ),
        (
            format!("mute.c --ref silent.c {drawn}"),
            "neither program printed",
        ),
        (format!("no.c --ref NO.c {drawn}"), "`no` for every input"),
        (format!("ref.c --ref ref.c {drawn}"), "the same code"),
    ] {
        let doubts = doubts(&desk, &args);
        assert!(doubts.contains(words), "{args}: {doubts}");
    }
}

#[test]
fn repeated_inputs_are_counted_once() {
    let desk = desk_with("x += 0;");
    let args = [
        "stress",
        "sol.c",
        "--ref",
        "ref.c",
        "--input",
        "n: 1..1; a[n]: 1..3",
        "--iterations",
        "90",
    ];
    desk.cairn(&args)
        .exits(0)
        .says("3 distinct inputs in 90 runs");
}

#[test]
fn the_folders_settings_count_as_they_do_for_judge() {
    let desk = desk_with("if (x == 3) x = 4;");
    desk.write("problem.yaml", "validator_flags: float_tolerance 1e-6\n")
        .write("point.c", SUM.replace("%ld\\n", "%ld.000\\n"));
    let args = [
        "point.c",
        "--ref",
        "ref.c",
        "--input",
        SPEC,
        "--iterations",
        "30",
    ];
    stress(&desk, &args).exits(0);
    for has_tests in [false, true] {
        if has_tests {
            desk.test("1", "1\n1\n", "1\n");
        }
        let found = find(&desk, "sol.c", "ref.c", SPEC);
        let replay = Vec::from_iter(found["replay"].as_str().unwrap().split(' ').skip(1));
        desk.cairn(&replay).exits(1).says("expected `3`, got `4`");
    }
}

/// The bug is rare enough to be met only once batch runs have taken over.
#[test]
fn batch_runs_find_what_ordinary_runs_find_on_any_number_of_cores() {
    let desk = desk_with("if (n == 7 && x == 77 && sum % 8 == 1) x++;");
    desk.write(
        "ref.py",
        "import sys\ninput()\nprint(sum(map(int, input().split())))\nsys.exit()\n",
    );
    let run = |more: &[&str]| {
        let args = [&["sol.c", "--input", SPEC, "--iterations", "50000"], more].concat();
        let json = stress(&desk, &args).exits(1).json();
        // How far it is shrunk depends on the clock.
        assert!(json["input"].as_str().unwrap().contains("77"), "{json}");
        json["iterations"].as_u64().unwrap()
    };
    // Named files leave no room for batches; these programs ignore them.
    let ordinary = run(&["--ref", "ref.c", "--output-file", "unused"]);
    assert!(ordinary > 500, "{ordinary}");
    assert_eq!(run(&["--ref", "ref.c", "--jobs", "3"]), ordinary);
    assert_eq!(run(&["--ref", "ref.py", "--jobs", "2"]), ordinary);
}

/// So does a Python source that a driver imports. These tell a batch by the file that it keeps open.
#[test]
fn programs_that_print_nothing_in_a_batch_do_not_agree() {
    let source = |answer: &str| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{\n\
             int n; if (dup(60) < 0 && scanf(\"%d\", &n) == 1) printf(\"%d\\n\", {answer});\n}}\n"
        )
    };
    let desk = Desk::new();
    desk.write("sol.c", source("n + (n == 333)"))
        .write("ref.c", source("n"))
        .write(
            "gen.c",
            "#include <stdio.h>\nint main(int count, char **words) { puts(words[1]); }\n",
        );
    let args = "stress sol.c --ref ref.c --gen gen.c --seed 0 --iterations 450 --jobs 1 --json";
    let found = desk.cairn(&Vec::from_iter(args.split(' '))).exits(1).json();
    assert_eq!(found["input"], "333\n");
}
