//! Small problems of every kind, and programs for them. Each problem asks for twice a number.
//!
//! The snapshots hold hashes of these very bytes, so add to them but change none.

use crate::common::Desk;

/// A language that costs next to nothing, and has the same version everywhere.
pub const SHELL: &str = r#"version = 1
[languages.shell]
extensions = ["sh"]
tools = ["sh"]
version_args = ["-c", "echo sh 1"]
compile = ["{tool}", "-n", "{sources}"]
run = ["{tool}", "{entry}"]
"#;

pub const RIGHT: &str = "read n\necho $((n * 2))\n";
/// Wrong from 5 up.
pub const WRONG: &str = "read n\necho thinking >&2\necho $((n < 5 ? n * 2 : 0))\n";
pub const CRASHING: &str = "echo oops >&2\nexit 7\n";
pub const UNCOMPILABLE: &str = "if then (\n";

const ICPC_CHECKER: &str = r#"read want < "$2"
read got
test "$got" = "$want" && exit 42
echo "not twice the number" > "$3/judgemessage.txt"
exit 43
"#;

const AWARDING_CHECKER: &str = r#"read n < "$1"
if test "$n" -lt 5; then echo 0.5 > "$3/score_multiplier.txt"; else echo 20 > "$3/score.txt"; fi
exit 42
"#;

const TESTLIB_CHECKER: &str = r#"read got < "$2"
read want < "$3"
test "$got" = "$want" && exit 0
echo "wrong answer not twice the number" >&2
exit 1
"#;

const INTERACTOR: &str = r#"read n < "$1"
echo "$n"
read got
test "$got" = $((n * 2)) && exit 42
exit 43
"#;

/// A desk with the programs, and with each problem in a folder named for its kind.
pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(desk.config_dir().join("config.toml"), SHELL)
        .write("right.sh", RIGHT)
        .write("wrong.sh", WRONG)
        .write("crashing.sh", CRASHING)
        .write("uncompilable.sh", UNCOMPILABLE)
        .write("endless.sh", "while :; do :; done\n")
        .write("flooding.sh", "while :; do echo 2222222222222222; done\n");

    test(&desk, "plain/sample-1", 1);
    test(&desk, "plain/seven", 7);

    package(&desk, "scored", "scoring", ["small/1", "large/1"])
        .write(
            "scored/data/secret/small/test_group.yaml",
            "max_score: 30\n",
        )
        .write(
            "scored/data/secret/large/test_group.yaml",
            "max_score: 70\n",
        );
    package(&desk, "checked", "pass-fail", ["1", "2"])
        .write("checked/output_validator/check.sh", ICPC_CHECKER);
    package(&desk, "awarding", "scoring", ["1", "2"])
        .write("awarding/output_validator/check.sh", AWARDING_CHECKER);
    package(&desk, "faulty", "pass-fail", ["1", "2"])
        .write("faulty/output_validator/check.sh", "exit 5\n");
    package(&desk, "interactive", "interactive", ["1", "2"])
        .write("interactive/output_validator/interact.sh", INTERACTOR);
    let judging = "version: 1\ntestlib_checker: generators/check.sh\n";
    package(&desk, "testlib", "pass-fail", ["1", "2"])
        .write("testlib/generators/judging.yaml", judging)
        .write("testlib/generators/check.sh", TESTLIB_CHECKER);
    legacy(&desk);
    elaborate(&desk);
    specified(&desk);
    shrinkable(&desk);
    desk
}

fn test(desk: &Desk, name: &str, number: u32) {
    desk.write(format!("{name}.in"), format!("{number}\n"))
        .write(format!("{name}.ans"), format!("{}\n", number * 2));
}

/// A package with a sample and two secret tests, of which [`WRONG`] fails the second.
fn package<'a>(desk: &'a Desk, id: &str, kind: &str, secret: [&str; 2]) -> &'a Desk {
    test(desk, &format!("{id}/data/sample/1"), 1);
    test(desk, &format!("{id}/data/secret/{}", secret[0]), 3);
    test(desk, &format!("{id}/data/secret/{}", secret[1]), 77);
    let head = "problem_format_version: 2025-09\nname: Double\nlimits: {time_limit: 5}";
    desk.write(
        format!("{id}/problem.yaml"),
        format!("{head}\ntype: {kind}\n"),
    )
    .write(format!("{id}/statement/problem.en.md"), "Print $2n$.\n")
    .write(format!("{id}/submissions/accepted/reference.sh"), RIGHT)
}

/// Has the old format's ways to fold scores and verdicts.
fn legacy(desk: &Desk) {
    let metadata = "name: Double\ntype: scoring\nvalidator_flags: float_tolerance 1e-6\n";
    desk.write("legacy/problem.yaml", metadata)
        .write("legacy/.timelimit", "5\n")
        .write("legacy/graders/grade.sh", "echo AC 4\n")
        .write("legacy/data/testdata.yaml", "grader_flags: ignore_sample\n");
    test(desk, "legacy/data/sample/1", 1);
    for (group, settings) in [
        (
            "a",
            "grader_flags: min worst_error\naccept_score: 10\nrange: 0 10",
        ),
        (
            "b",
            "grader_flags: max accept_if_any_accepted\non_reject: continue",
        ),
        ("c", "grader_flags: avg always_accept\nreject_score: 0.5"),
        ("d", "grading: custom\ngrader_flags: some words\nrange: 0 4"),
    ] {
        let folder = format!("legacy/data/secret/{group}");
        desk.write(format!("{folder}/testdata.yaml"), settings);
        test(desk, &format!("{folder}/1"), 3);
    }
}

/// Has the rarer things that shape a verdict: files, arguments, constants and required groups.
fn elaborate(desk: &Desk) {
    package(desk, "elaborate", "scoring", ["a/1", "b/1"]);
    let metadata = desk.read("elaborate/problem.yaml") + "constants: {most: 99}\n";
    let judging = "version: 1\ninput_file: in.txt\noutput_file: out.txt\n";
    let second = "max_score: 60\nrequire_pass: secret/a\noutput_validator_args: [case_sensitive]\n";
    desk.write("elaborate/problem.yaml", metadata)
        .write("elaborate/generators/judging.yaml", judging)
        .write("elaborate/generators/signature", "twice(n: int) -> int\n")
        .write("elaborate/include/default/most.txt", "{{most}}\n")
        .write("elaborate/data/secret/a/test_group.yaml", "max_score: 40\n")
        .write("elaborate/data/secret/a/1.yaml", "args: [quickly]\n")
        .write("elaborate/data/secret/a/1.files/hint.txt", "add\n")
        .write("elaborate/data/secret/b/test_group.yaml", second);
}

/// Has a spec and a generator program. Nothing is drawn, so its tests stay whatever the generator.
fn specified(desk: &Desk) {
    let spec = "n: 1..99\nsubtask small 40: n <= 4\nsubtask full 60\n";
    let recipe = "version = 1\ndraw = false\n\n\
        [[generator]]\nprogram = \"large.sh\"\nargs = [\"50\"]\n\n\
        [[generator]]\nprogram = \"large.sh\"\nargs = [\"77\"]\n";
    let metadata = "problem_format_version: 2025-09\nname: Double\ntype: scoring\n\
        limits: {time_limit: 5}\n";
    test(desk, "specified/data/sample/1", 1);
    desk.write("specified/problem.yaml", metadata)
        .write("specified/statement/problem.en.md", "Print $2n$.\n")
        .write("specified/generators/input.spec", spec)
        .write("specified/generators/tests.toml", recipe)
        .write("specified/generators/large.sh", "echo $2\n")
        .write("specified/generators/inputs/three.in", "3\n")
        .write("specified/submissions/accepted/reference.sh", RIGHT);
}

/// Has a sample that is long enough to be worth shrinking.
fn shrinkable(desk: &Desk) {
    let sample = format!("77\n{}\n", ["1"; 77].join(" "));
    desk.write("shrinkable/problem.yaml", desk.read("checked/problem.yaml"))
        .write("shrinkable/data/sample/1.in", sample)
        .write("shrinkable/data/sample/1.ans", "154\n")
        .write("shrinkable/generators/input.spec", "n: 1..99\na[n]: 1..1\n")
        .write(
            "shrinkable/generators/tests.toml",
            "version = 1\ndraw = false\n",
        )
        .write("shrinkable/generators/inputs/one.in", "1\n1\n")
        .write("shrinkable/submissions/accepted/reference.sh", RIGHT);
}

/// Adds `threshold`, whose Python reference has mutants that its tests miss.
pub fn add_threshold(desk: &Desk) {
    let metadata = "problem_format_version: 2025-09\nname: Threshold\nlimits: {time_limit: 5}\n";
    let reference = "print(int(input()) >= 5)\n";
    desk.write("threshold/problem.yaml", metadata)
        .write("threshold/statement/problem.en.md", "Is $n \\ge 5$?\n")
        .write("threshold/generators/input.spec", "n: 1..9\n")
        .write(
            "threshold/generators/tests.toml",
            "version = 1\ndraw = false\n",
        )
        .write("threshold/data/sample/1.in", "4\n")
        .write("threshold/data/sample/1.ans", "False\n")
        .write("threshold/data/secret/1.in", "9\n")
        .write("threshold/data/secret/1.ans", "True\n")
        .write("threshold/submissions/accepted/reference.py", reference);
}

/// What the Competitive Companion extension sends.
pub const COMPANION_TASK: &str = r#"{"name": "A. Double", "group": "Made-up Round",
    "url": "https://judge.example/a", "timeLimit": 1500, "memoryLimit": 256,
    "tests": [{"input": "1\n", "output": "2\n"}]}"#;
