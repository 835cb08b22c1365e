//! Drafted specs: `spec --draft`, `stress` and `gen` with no spec, and the bounds check of `verify`.

use crate::common::Desk;

const SUM: &str = "n = int(input())\nprint(sum(map(int, input().split())))\n";
/// Wrong where there is one number.
const SLIP: &str = "n = int(input())\nprint(sum(map(int, input().split())) + (n == 1))\n";
const MARKDOWN: &str = "# Sum\n\n## Input\n\nThe first line holds $n$ ($1 \\le n \\le 50$).\n\
    The second line holds $n$ integers $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 10^4$).\n\n## Output\n\nTheir sum.\n";

fn with_tests() -> Desk {
    let desk = Desk::new();
    desk.test("1", "3\n5 70 1\n", "76\n")
        .test("2", "2\r\n40 2 \r\n", "42\n");
    desk.write("sum.py", SUM).write("slip.py", SLIP);
    desk
}

#[test]
fn every_format_of_statement_gives_the_same_draft() {
    let html = "<h3>Constraints</h3><ul><li><var>1 \\leq n \\leq 50</var></li><li>0 &le; a<sub>i</sub> &le; 10<sup>4</sup></li></ul>\
        <h3>Input</h3><pre><var>n</var>\n<var>a_1</var> ... <var>a_n</var></pre><h3>Sample Input 1</h3><pre>2\n3 4\n</pre>";
    let latex = MARKDOWN
        .replace("## Input", "\\section*{Input}")
        .replace("## Output", "\\section*{Output}")
        .replace("# Sum", "");
    let windows = format!("\u{feff}{}", MARKDOWN.replace('\n', "\r\n"));
    let desk = Desk::new();
    for (name, text) in [
        ("a.html", html),
        ("a.md", MARKDOWN),
        ("a.tex", &latex),
        ("a.txt", &windows),
    ] {
        desk.write(name, text);
        desk.cairn(&["spec", "--draft", name])
            .exits(0)
            .says("n: 1..50\na[n]: 0..1e4\n");
        desk.cairn_with_input(&["spec", "--draft", "-"], text)
            .exits(0)
            .says("n: 1..50\na[n]: 0..1e4\n");
    }
    desk.cairn(&["spec", "draft.spec"]).exits(0);
}

#[test]
fn with_nothing_to_go_by_there_is_no_draft() {
    let desk = Desk::new();
    desk.write("notes.txt", "Buy milk.\n");
    desk.cairn(&["spec", "--draft", "notes.txt"])
        .exits(2)
        .says("no spec could be drafted");
    assert!(!desk.path("draft.spec").exists());
}

#[test]
fn stress_drafts_a_spec_says_so_and_keeps_edits() {
    let desk = with_tests();
    let stress = [
        "stress",
        "slip.py",
        "--ref",
        "sum.py",
        "--seed",
        "1",
        "--iterations",
        "30",
    ];
    desk.cairn(&stress)
        .exits(1)
        .says("a[n]: 1..")
        .says("this input comes from a draft");

    let edited = desk.read("draft.spec").replace("n: 1..", "n: 2..");
    desk.write("draft.spec", &edited);
    let reply = desk.cairn(&[&stress[..], &["--json"]].concat());
    assert_eq!(reply.exits(0).json()["draft"]["edited"], true);
    desk.cairn(&["spec", "--draft", "."])
        .exits(0)
        .says("has your edits");
    assert_eq!(desk.read("draft.spec"), edited);
}

#[cfg(feature = "grade")]
#[test]
fn tests_from_a_draft_give_marks_only_once_it_is_the_spec() {
    let desk = with_tests();
    desk.write("class/ada.py", SUM);
    let generate = ["gen", "tests", "--ref", "sum.py", "--out", "all", "--json"];
    let report = desk.cairn(&generate).exits(0).json();
    assert!(
        report["tests"].as_u64().unwrap() > 30 && report["draft"]["saved"] == "tests/draft.spec",
        "{report}"
    );
    for problem in ["all", "all/secret"] {
        desk.cairn(&["grade", problem, "class", "--out", "marks"])
            .exits(2)
            .says("generated from a draft");
    }

    desk.write("tests/generators/input.spec", desk.read("tests/draft.spec"));
    assert!(desk.cairn(&generate).exits(0).json().get("draft").is_none());
    desk.cairn(&["grade", "all", "class", "--out", "marks"])
        .exits(0);
}

#[test]
fn a_plain_folders_own_tests_count_against_the_budget() {
    let args = "gen tests --ref sum.py --trust-ref --max-tests 5 --out all --json";
    let report = with_tests()
        .cairn(&Vec::from_iter(args.split(' ')))
        .exits(0)
        .json();
    assert_eq!(
        (&report["tests"], &report["generated"]),
        (&5.into(), &3.into())
    );
}

#[test]
fn gen_only_fills_in_answers_where_some_are_missing() {
    let desk = with_tests();
    desk.write("tests/3.in", "1\n9\n");
    let report = desk
        .cairn(&["gen", "tests", "--ref", "sum.py", "--out", "all", "--json"])
        .exits(0)
        .json();
    assert_eq!((&report["tests"], report.get("draft")), (&3.into(), None));
}

#[test]
fn verify_warns_of_bounds_that_differ_or_are_never_reached() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Sum\nlimits:\n  time_limit: 5\n")
        .write("p/statement/problem.en.md", MARKDOWN);
    desk.write("p/submissions/accepted/sum.py", SUM)
        .write("p/generators/tests.toml", "version = 1\ndraw = false\n");
    desk.write(
        "p/generators/input.spec",
        "n: 1..4\nitems[n]: 0..1e4\nrequire odd(n)\n",
    );
    desk.test("../p/data/sample/1", "1\n0\n", "0\n").test(
        "../p/data/secret/1",
        "3\n5 70 1\n",
        "76\n",
    );
    let reply = desk.cairn(&["verify", "p"]);
    reply
        .exits(0)
        .says("`n` is at most 50 in the statement, but 4 in the spec");
    reply
        .says("no test reaches the bound 10000 on `items`")
        .never_says("bound 4");
}
