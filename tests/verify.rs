//! `cairn verify`, on small packages that each have one thing right or wrong.

use std::fs;

use crate::common::Desk;
use serde_json::Value;

const CURRENT: &str = "problem_format_version: 2025-09\nname: Double\nuuid: 1";
const VALIDATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **args) { int n, most = count > 1 ? atoi(args[1]) : 9;\n\
    if (scanf(\"%d\", &n) == 1 && n <= most) return 42; puts(\"n is too large\"); return 43; }\n";

/// A solution that doubles its input, after the statements in `quirks`.
fn solution(quirks: &str) -> String {
    format!(
        "#include <stdio.h>\n#define WA puts(\"0\")\n#define TLE for (volatile int i = 0;; i = !i)\n\
         #define RTE return 1\nint main(void) {{ int n; scanf(\"%d\", &n); {quirks}; printf(\"%d\\n\", 2 * n); }}\n"
    )
}

/// The sound package `p`, with the inputs 1 (a sample) to 4.
fn sound(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        format!("{yaml}\nlimits:\n  time_limit: 0.25\n  time_resolution: 0.25\n"),
    );
    for (n, name) in (1..).zip(["sample/1", "secret/a/2", "secret/b/3", "secret/b/4"]) {
        desk.write(format!("p/data/{name}.in"), format!("{n}\n"));
        desk.write(format!("p/data/{name}.ans"), format!("{}\n", 2 * n));
    }
    desk.write("p/input_validators/small.c", VALIDATOR)
        .write("p/statement/problem.en.md", "Double it.");
    submit(&desk, "accepted/right.c", "");
    desk
}

fn submit(desk: &Desk, path: &str, quirks: &str) {
    desk.write(format!("p/submissions/{path}"), solution(quirks));
}

#[track_caller]
fn verify(desk: &Desk, args: &[&str], code: i32) -> Value {
    let json = desk
        .cairn(&[&["verify", "--json"], args].concat())
        .exits(code)
        .json();
    assert_eq!(json["ok"], code == 0, "{json:#}");
    json
}

#[track_caller]
fn find<'a>(json: &'a Value, list: &str, key: &str, name: &str) -> &'a Value {
    json[list]
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item[key] == name)
        .unwrap_or_else(|| panic!("no {name}: {json:#}"))
}

/// Checks `expected verdict ok|missed|skipped` for each submission.
#[track_caller]
fn assert_outcomes(json: &Value, outcomes: &[(&str, &str)]) {
    for (path, words) in outcomes {
        let outcome = find(json, "submissions", "path", path);
        let standing = match (outcome["ok"] == true, outcome["skipped"] == true) {
            (true, false) => "ok",
            (false, false) => "missed",
            (false, true) => "skipped",
            (true, true) => "skipped, yet passed",
        };
        let [expected, verdict] =
            ["expected", "verdict"].map(|key| outcome[key].as_str().unwrap_or("-"));
        assert_eq!(
            format!("{expected} {verdict} {standing}"),
            *words,
            "{outcome:#}"
        );
    }
}

#[track_caller]
fn assert_check(json: &Value, name: &str, status: &str, words: &str) {
    let check = find(json, "checks", "name", name);
    assert!(
        check["status"] == status && check.to_string().contains(words),
        "{check:#}"
    );
}

#[test]
fn a_sound_package_passes_with_its_grid_and_the_room_on_each_side() {
    let desk = sound("");
    submit(&desk, "wrong_answer/three.c", "if (n == 3) WA");
    submit(&desk, "time_limit_exceeded/four.c", "if (n == 4) TLE");
    submit(&desk, "run_time_error/two.c", "if (n == 2) RTE");
    desk.write("p/data/invalid_input/ten.in", "10\n");
    let reply = desk.cairn(&["verify", "p"]);
    reply
        .exits(0)
        .says("OK    p: 4 of 4 submissions as expected\n")
        .says("1 of 1 are refused");
    reply
        .says(". . ..\n")
        .says(". . W-\n")
        .says(". . .T\n")
        .says(". R --\n");
    reply
        .says("room below")
        .says("(2× wanted): time_limit_exceeded/four.c takes over")
        .never_says("warning");
}

#[test]
fn a_submission_that_misses_its_folder_is_a_fault() {
    let desk = sound("");
    submit(&desk, "accepted/three.c", "if (n == 3) WA");
    submit(&desk, "wrong_answer/right.c", "");
    submit(&desk, "time_limit_exceeded/two.c", "if (n == 2) RTE");
    desk.write("p/submissions/wrong_answer/broken.c", "not C");
    let outcomes = [
        ("accepted/right.c", "AC AC ok"),
        ("accepted/three.c", "AC WA missed"),
        ("wrong_answer/right.c", "WA AC missed"),
        ("wrong_answer/broken.c", "WA CE missed"),
        ("time_limit_exceeded/two.c", "TLE RTE missed"),
    ];
    assert_outcomes(&verify(&desk, &["p"], 1), &outcomes);
    desk.cairn(&["verify", "p"])
        .says("accepted/three.c: expected AC, but WA on secret/b/3");
}

#[test]
fn legacy_folders_tolerate_what_2025_09_forbids() {
    for (yaml, standing, code) in [("", "ok", 0), (CURRENT, "missed", 1)] {
        let desk = sound(yaml);
        submit(
            &desk,
            "wrong_answer/mixed.c",
            "if (n == 2) WA; if (n == 4) RTE",
        );
        submit(
            &desk,
            "run_time_error/mixed.c",
            "if (n == 2) WA; if (n == 4) RTE",
        );
        submit(
            &desk,
            "time_limit_exceeded/mixed.c",
            "if (n == 2) TLE; if (n == 4) WA",
        );
        let outcomes = [
            ("wrong_answer/mixed.c", &*format!("WA WA {standing}")),
            ("run_time_error/mixed.c", &format!("RTE WA {standing}")),
            (
                "time_limit_exceeded/mixed.c",
                &format!("TLE TLE {standing}"),
            ),
        ];
        assert_outcomes(&verify(&desk, &["p"], code), &outcomes);
    }
}

#[test]
fn timeouts_end_the_search_early_unless_all_is_asked_for() {
    let desk = sound(CURRENT);
    submit(
        &desk,
        "time_limit_exceeded/late.c",
        "if (n == 2 || n == 3) TLE; if (n == 4) WA",
    );
    let json = verify(&desk, &["p"], 0);
    assert_eq!(
        find(&json, "submissions", "path", "time_limit_exceeded/late.c")["tests"][3],
        Value::Null
    );
    verify(&desk, &["p", "--all"], 1);
}

#[test]
fn submissions_yaml_adds_rules_by_submission_and_by_test() {
    let desk = sound(CURRENT);
    for path in ["mine/a.c", "mine/b.c", "mine/c.c", "wrong_answer/d.c"] {
        submit(&desk, path, "if (n == 2) WA; if (n == 4) RTE");
    }
    desk.write(
        "p/submissions/submissions.yaml",
        "wrong_answer: {permitted: [AC, WA, RTE]}\n\
         mine/{a,b}.c:\n  secret/a: {required: [WA]}\n  secret/b/*: {permitted: [AC, RTE]}\n\
         mine/b*:\n  secret/b: {required: [WA]}\n",
    );
    let outcomes = [
        ("mine/a.c", "rules WA ok"),
        ("mine/b.c", "rules WA missed"),
        ("mine/c.c", "any WA ok"),
        ("wrong_answer/d.c", "WA WA ok"),
    ];
    assert_outcomes(&verify(&desk, &["p"], 1), &outcomes);
}

#[test]
fn scores_are_held_against_the_folder_and_the_rules() {
    let desk = sound(&format!("{CURRENT}\ntype: scoring"));
    desk.write("p/data/secret/a/test_group.yaml", "max_score: 30")
        .write("p/data/secret/b/test_group.yaml", "max_score: 70");
    for path in [
        "partially_accepted/a.c",
        "rejected/exact.c",
        "rejected/range.c",
    ] {
        submit(&desk, path, "if (n == 3) WA");
    }
    submit(&desk, "partially_accepted/whole.c", "");
    let rules =
        "rejected/exact.c: {score: 30, secret/b: {score: 0}}\nrejected/range.c: {score: [40, 60]}";
    desk.write("p/submissions/submissions.yaml", rules);
    let outcomes = [
        ("partially_accepted/a.c", "PAC WA ok"),
        ("partially_accepted/whole.c", "PAC AC missed"),
        ("rejected/exact.c", "WA/TLE/RTE WA ok"),
        ("rejected/range.c", "WA/TLE/RTE WA missed"),
    ];
    assert_outcomes(&verify(&desk, &["p"], 1), &outcomes);
}

#[test]
fn a_partial_solution_filed_as_accepted_in_a_legacy_package_draws_a_remark() {
    let desk = sound("type: scoring");
    desk.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 3",
    );
    desk.write(
        "p/data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: accept_if_any_accepted\nrange: 0 3",
    );
    submit(&desk, "accepted/short.c", "if (n == 2) WA");
    submit(&desk, "accepted/wrong.c", "WA");
    let json = verify(&desk, &["p"], 1);
    assert_outcomes(
        &json,
        &[
            ("accepted/short.c", "AC WA ok"),
            ("accepted/wrong.c", "AC WA missed"),
        ],
    );
    let said = find(&json, "submissions", "path", "accepted/short.c")["message"].to_string();
    assert!(
        said.contains("it scores only 2, so it belongs in partially_accepted"),
        "{said}"
    );
}

#[test]
fn a_package_with_the_scores_of_domjudge_is_scored_by_whole_groups_and_without_samples() {
    let desk = sound("type: scoring");
    desk.write("p/data/testdata.yaml", "on_reject: continue");
    desk.write("p/data/secret/b/testdata.yaml", "accept_score: 30");
    submit(
        &desk,
        "partial/b.c",
        "// @EXPECTED_SCORE@: 30\n if (n == 2) WA",
    );
    submit(
        &desk,
        "wrong_answer/both.c",
        "if (n == 2) WA; if (n == 3) RTE",
    );
    submit(
        &desk,
        "partial/half.c",
        "// @EXPECTED_SCORE@: 1\n if (n == 4) WA",
    );
    assert_outcomes(
        &verify(&desk, &["p"], 0),
        &[
            ("partial/b.c", "rules WA ok"),
            ("partial/half.c", "rules WA ok"),
        ],
    );
}

#[test]
fn tags_of_domjudge_and_misspelt_folders_are_understood() {
    let desk = sound("");
    submit(
        &desk,
        "mixed/tagged.c",
        "/* @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR */ RTE",
    );
    submit(&desk, "loose.c", "/* @EXPECTED_RESULTS@: CORRECT */");
    submit(&desk, "wrong-anwser/three.c", "if (n == 3) WA");
    desk.write("p/submissions/compiler_error/broken.c", "not C");
    let outcomes = [
        ("mixed/tagged.c", "TLE/RTE/MLE RTE ok"),
        ("loose.c", "AC AC ok"),
        ("wrong-anwser/three.c", "WA WA ok"),
        ("compiler_error/broken.c", "CE CE ok"),
    ];
    assert_outcomes(&verify(&desk, &["p"], 0), &outcomes);
}

#[test]
fn what_can_not_be_run_is_skipped_and_never_passed() {
    let desk = sound("");
    desk.write("p/submissions/accepted/old.cobol", "")
        .write("p/input_validators/format.viva", "<n (1 <= n <= 3)>");
    desk.write("p/data/invalid_input/five.in", "5\n");
    submit(&desk, "wrong_answer/right.c", "");
    let json = verify(&desk, &["p", "--only", "accepted/"], 0);
    assert_eq!(json["complete"], false);
    assert_outcomes(
        &json,
        &[
            ("accepted/old.cobol", "AC - skipped"),
            ("wrong_answer/right.c", "WA - skipped"),
        ],
    );
    assert_check(&json, "inputs", "skipped", "VIVA");
    assert_check(&json, "invalid inputs", "skipped", "five");
}

#[test]
fn checktestdata_scripts_run_and_testlib_programs_are_told_their_group() {
    let desk = Desk::new();
    let validator = "import sys  # as validator.group() would\n\
        assert sys.argv[1:4] == ['--testset', 'tests', '--group'] and sys.argv[4] == 'g' + input()\n";
    let checker = "import sys  # as checker.group() would\n\
        sys.exit(sys.argv[sys.argv.index('--group') + 1] != 'g1')\n";
    let settings =
        "limits: {time_limit: 5}\ntestlib_validators: [val.py]\ntestlib_checker: check.py\n";
    desk.write("p/problem.yaml", settings)
        .write("p/val.py", validator)
        .write("p/check.py", checker)
        .write("p/input_validators/format.ctd", "INT(1, 3) NEWLINE")
        .write("p/submissions/accepted/echo.py", "print(input())\n");
    for number in [1, 4] {
        for extension in ["in", "ans"] {
            desk.write(
                format!("p/data/secret/g{number}/1.{extension}"),
                format!("{number}\n"),
            );
        }
    }
    let json = verify(&desk, &["p"], 1);
    let refusal = "secret/g4/1 is refused by format.ctd: line 1, column 1: 4 is not from 1 to 3";
    assert_check(&json, "inputs", "failed", refusal);
    assert_check(&json, "inputs", "failed", "1 of 2 pass");
    let tests = &json["submissions"][0]["tests"];
    assert_eq!([&tests[0]["verdict"], &tests[1]["verdict"]], ["AC", "WA"]);
}

#[test]
fn captured_work_says_what_it_is_doing() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Echo\n")
        .write("p/data/secret/1.in", "1\n")
        .write(
            "p/submissions/accepted/echo.py",
            "print(sum(range(10**7)))\n",
        );
    let mut command = desk.command(&["verify", "p", "--json", "--trust-ref"]);
    let reply = crate::common::Reply::of(command.env("CAIRN_PROGRESS_SECONDS", "0.001"));
    reply.exits(0).says("progress: ").says(" s so far").json();
}

#[test]
fn inputs_are_validated_with_the_flags_of_each_group_that_holds_them() {
    let desk = sound("");
    desk.write("p/data/secret/b/testdata.yaml", "input_validator_flags: 3")
        .write("p/data/invalid_input/five.in", "5\n");
    let json = verify(&desk, &["p"], 1);
    assert_check(
        &json,
        "inputs",
        "failed",
        "secret/b/4 is refused by small.c: n is too large",
    );
    assert_check(
        &json,
        "invalid inputs",
        "failed",
        "invalid_input/five is accepted",
    );
}

#[test]
fn the_spec_validates_stored_inputs_and_generated_tests_are_made_twice() {
    let desk = sound(CURRENT);
    desk.write("p/generators/input.spec", "n: 1..9\n")
        .write("p/data/invalid_input/zero.in", "0\n");
    fs::remove_dir_all(desk.path("p/data/secret")).unwrap();
    assert_check(
        &verify(&desk, &["p"], 0),
        "generators",
        "passed",
        "byte for byte",
    );
    desk.write("p/data/sample/1.in", "1 \n");
    assert_check(
        &verify(&desk, &["p"], 1),
        "inputs",
        "failed",
        "sample/1 is refused by the input spec: line 1",
    );
}

#[test]
fn a_wrong_answer_file_and_a_repeated_test_are_named() {
    let desk = sound("");
    desk.write("p/data/secret/b/4.ans", "9\n");
    for (name, n) in [("secret/a/again", 3), ("secret/a/like-the-sample", 1)] {
        desk.write(format!("p/data/{name}.in"), format!("{n}\n"))
            .write(format!("p/data/{name}.ans"), format!("{}", 2 * n));
    }
    let json = verify(&desk, &["p"], 1);
    assert_check(
        &json,
        "answers",
        "failed",
        "no accepted submission agrees with secret/b/4",
    );
    assert_check(
        &json,
        "duplicates",
        "failed",
        "secret/a/again and secret/b/3 have the same input",
    );
    assert_check(&json, "duplicates", "failed", "1 among");
}

#[test]
fn unsound_metadata_is_a_fault() {
    let desk = sound("licence: cc0");
    fs::remove_dir_all(desk.path("p/submissions")).unwrap();
    fs::remove_file(desk.path("p/data/secret/b/4.in")).unwrap();
    let json = verify(&desk, &["p"], 1);
    for words in [
        "write `license`",
        "no accepted submission",
        "4.ans has no `.in` file",
    ] {
        assert_check(&json, "metadata", "failed", words);
    }
}

#[test]
fn the_checker_is_tried_on_junk_and_on_example_outputs() {
    let desk = sound(CURRENT);
    desk.write(
        "p/output_validator/check.py",
        "import sys\nexit(42 if int(input()) % 2 == 0 else 43)",
    );
    desk.write("p/data/invalid_output/a.in", "1\n")
        .write("p/data/invalid_output/a.ans", "2\n");
    desk.write("p/data/invalid_output/a.out", "4\n");
    let json = verify(&desk, &["p"], 1);
    assert_check(&json, "checker", "failed", "given an empty output");
    assert_check(
        &json,
        "checker",
        "failed",
        "invalid_output/a.out is accepted",
    );
}

#[test]
fn a_checker_that_breaks_down_is_a_judge_error() {
    let desk = sound(CURRENT);
    desk.write("p/output_validator/check.c", "int main(void) { return 0; }");
    assert_outcomes(
        &verify(&desk, &["p"], 3),
        &[("accepted/right.c", "AC JE missed")],
    );
    desk.write("p/output_validator/check.c", "not C");
    assert_check(
        &verify(&desk, &["p"], 3),
        "checker",
        "failed",
        "does not compile",
    );
}

#[test]
fn a_derived_limit_leaves_room_for_all_that_must_fit_and_warns_of_a_close_one() {
    let desk = sound("");
    let limits =
        "time_resolution: 0.1\n  time_multipliers: {ac_to_time_limit: 1.5, time_limit_to_tle: 20}";
    desk.write("p/problem.yaml", format!("{CURRENT}\nlimits:\n  {limits}"));
    let burn = |ms: u32| format!("long clock(void); while (n == 4 && clock() < {ms}000)");
    submit(
        &desk,
        "wrong_answer/slow.c",
        &format!("{}; if (n == 2) WA", burn(200)),
    );
    submit(&desk, "time_limit_exceeded/close.c", &burn(1000));
    let json = verify(&desk, &["p"], 0);
    let limit = &json["time_limit"];
    assert!(
        limit["derived"] == true && limit["cpu_ms"].as_u64().unwrap() >= 400,
        "{limit}"
    );
    assert_eq!(
        [&limit["below"]["path"], &limit["above"]["path"]],
        ["wrong_answer/slow.c", "time_limit_exceeded/close.c"]
    );
    assert_check(
        &json,
        "time limit",
        "passed",
        "close.c leaves too little room",
    );
}

#[test]
fn a_contest_file_verifies_each_problem_and_goes_on_past_a_bad_one() {
    let desk = sound("");
    desk.write(
        "round/contest.yaml",
        "name: Round\nproblems:\n  - ../absent\n  - {problem: ../p, label: B}\n",
    );
    let json = verify(&desk, &["round/contest.yaml"], 1);
    assert_outcomes(&json, &[("accepted/right.c", "AC AC ok")]);
    assert!(
        json["unusable"][0]["error"]
            .as_str()
            .unwrap()
            .contains("absent")
    );
    desk.write("round/contest.yaml", "problems: [../p]");
    desk.cairn(&["verify", "round/contest.yaml"])
        .exits(0)
        .says("OK    p");
    desk.write(
        "round/contest.yaml",
        "problems: [{problem: ../p, time_limit: 0.7}]",
    );
    assert_eq!(
        verify(&desk, &["round/contest.yaml"], 0)["problems"][0]["time_limit"]["cpu_ms"],
        700
    );
    desk.write("round/contest.yaml", "name: Round");
    desk.cairn(&["verify", "round/contest.yaml"])
        .exits(2)
        .says("lists no problems");
}

#[test]
fn a_second_run_builds_nothing() {
    let (desk, cold) = (sound(""), Desk::with_empty_cache());
    let entries = || {
        cold.cairn(&["verify", desk.path("p").to_str().unwrap()])
            .exits(0);
        let entries = fs::read_dir(cold.cache().join("v1/entries"))
            .unwrap()
            .map(|entry| entry.unwrap());
        entries
            .map(|entry| {
                (
                    entry.file_name(),
                    std::os::unix::fs::DirEntryExt::ino(&entry),
                )
            })
            .collect::<std::collections::BTreeSet<_>>()
    };
    let first = entries();
    assert!(first.len() >= 2);
    assert_eq!(entries(), first);
}
