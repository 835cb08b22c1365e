//! `cairn new`, `import` and `export`: what comes out judges as what went in.

use crate::common::Desk;

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ int n = 0, m = 0; {body} }}\n"
    )
}

fn echo_below(limit: u32) -> String {
    c(&format!(
        "scanf(\"%d\", &n); printf(\"%d\\n\", n < {limit} ? n : 0);"
    ))
}

#[test]
fn new_never_writes_into_a_folder_that_holds_files() {
    let desk = Desk::new();
    desk.write("taken/mine.txt", "mine")
        .cairn(&["new", "taken"])
        .exits(2)
        .says("there already");
    desk.cairn(&["new", "it's: new"]).exits(0);
    assert_eq!(
        desk.cairn(&["show", "it's: new", "--json"]).json()["name"],
        "it's: new"
    );
}

#[test]
fn an_export_in_each_format_verifies_and_scores_as_the_original() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nname: 100% Echo\nlimits:\n  time_limit: 0.5\n",
    )
    .write("p/statement/problem.en.md", "Print $n$.\n")
    .write("p/generators/input.spec", "n: 1..1000\nsubtask small 40: n <= 10\nsubtask all 60\n")
    .write("p/data/sample/1.in", "5\n")
    .write("p/data/sample/1.ans", "5\n")
    .write("p/data/invalid_input/zero.in", "0\n")
    .write("p/submissions/accepted/right.c", echo_below(9999))
    .write("p/submissions/wrong_answer/small.c", echo_below(11));
    for (format, out, score) in [
        ("legacy", "old", 40.0),
        ("2025-09", "new.zip", 40.0),
        ("domjudge", "dj.zip", 0.0),
    ] {
        desk.cairn(&["export", "p", "--format", format, "--out", out])
            .exits(0);
        desk.cairn(&["verify", out]).exits(0).says("small.c");
        let json = desk.expect("WA", &[out, "p/submissions/wrong_answer/small.c"]);
        assert_eq!(
            (json["score"].as_f64(), &json["limits"]["cpu_ms"]),
            (Some(score), &500.into()),
            "{format}"
        );
    }
    assert!(
        desk.path("old/submissions/partially_accepted/small.c")
            .exists()
    );
    assert_eq!(
        desk.read("old/problem_statement/problem.en.tex"),
        "\\problemname{100\\% Echo}\n\nPrint $n$.\n"
    );

    #[cfg(feature = "web")]
    {
        let pdf = desk
            .program("unzip")
            .args(["-p", "dj.zip", "problem.pdf"])
            .output();
        assert!(pdf.unwrap().stdout.starts_with(b"%PDF"));
    }

    // The stand-alone validator does the spec's work.
    desk.write("old/data/sample/1.in", "1001\n")
        .write("old/data/sample/1.ans", "1001\n");
    desk.cairn(&["verify", "old"]).exits(1).says("sample/1");
}

#[test]
fn validators_keep_their_own_arguments_and_their_limits() {
    let desk = Desk::new();
    let wants = |word| format!("import sys\nsys.exit(42 if sys.argv[1:] == ['{word}'] else 43)\n");
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\n  validation_time: 90\n",
    )
    .write(
        "p/data/secret/test_group.yaml",
        "input_validator_args: {a: [x], b: [y]}\n",
    )
    .write("p/data/secret/1.in", "1\n")
    .write("p/input_validators/a.py", wants("x"))
    .write("p/input_validators/b.py", wants("y"))
    .write("p/submissions/accepted/echo.py", "print(input())\n");
    desk.cairn(&["export", "p", "--format", "2025-09", "--out", "q"])
        .exits(0);
    desk.cairn(&["verify", "q"])
        .exits(0)
        .says("1 of 1 pass a and b");
    assert!(
        desk.read("q/problem.yaml")
            .contains("  validation_time: 90\n")
    );
    desk.cairn(&["export", "p", "--format", "legacy", "--out", "r"])
        .says("arguments for `secret` are left out");
}

#[test]
fn a_plain_folder_keeps_its_order_and_tolerance_and_what_is_lost_is_refused() {
    let desk = Desk::new();
    desk.test("2", "2\n", "2.01\n")
        .test("10 ö", "10\n", "10.01\n")
        .write("sol.c", echo_below(9));
    desk.cairn(&[
        "export",
        "tests",
        "--format",
        "legacy",
        "--out",
        "p",
        "--tolerance",
        "0.01",
    ])
    .exits(0);
    let json = desk.expect("WA", &["p", "sol.c"]);
    assert_eq!(
        (&json["tests"][0]["verdict"], &json["tests"][1]["name"]),
        (&"AC".into(), &"secret/2-10".into())
    );
    desk.cairn(&[
        "export",
        "tests",
        "--format",
        "legacy",
        "--out",
        "q",
        "--any-order",
    ])
    .exits(2)
    .says("can't express");
    assert!(!desk.path("q").exists());
}

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="echo">
  <names><name language="english" value="Echo &amp; Co"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="manual" group="1" points="10"/>
        <test method="generated" cmd="make 20" group="1" points="20"/>
        <test method="generated" cmd="make 300 7" from-file="7" group="2" points="70"/>
      </tests>
      <groups>
        <group name="0" points-policy="each-test"/>
        <group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/lib.h"/></resources>
    <executables><executable><source path="files/make.c"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.cpp"/></checker>
    <validators><validator><source path="files/valid.py"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.c"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.c"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn polygon() -> Desk {
    let desk = Desk::new();
    desk.write("in/problem.xml", POLYGON.replace('\n', "\r\n"))
        .write("in/tests/01", "1\r\n")
        .write("in/tests/01.a", "1\r\n")
        .write("in/tests/02", "2\r\n")
        .write(
            "in/files/lib.h",
            "#define READ(path, value) fscanf(fopen(path, \"r\"), \"%d\", &value)\n",
        )
        .write(
            "in/files/make.c",
            c("fprintf(argv[2] ? fopen(argv[2], \"w\") : stdout, \"%s\\n\", argv[1]);"),
        )
        .write(
            "in/files/check.cpp",
            format!(
                "#include \"lib.h\"\n{}",
                c("READ(argv[2], n); READ(argv[3], m); return abs(n) != m;")
            ),
        )
        .write(
            "in/files/valid.py",
            "import sys\nsys.exit(0 if sys.stdin.buffer.read()[:-1].isdigit() else 3)\n",
        )
        .write("in/solutions/main.c", echo_below(9999))
        .write("in/solutions/small.c", echo_below(100))
        .write("in/statement-sections/english/legend.tex", "Print $n$.");
    desk
}

#[test]
fn a_polygon_package_keeps_its_groups_and_checker_through_import_and_export() {
    let desk = polygon();
    desk.write("negative.c", c("scanf(\"%d\", &n); printf(\"%d\", -n);"))
        .write(
            "skips.c",
            c("scanf(\"%d\", &n); printf(\"%d\", n == 20 ? 0 : n);"),
        );
    desk.cairn(&["import", "in", "--out", "p"])
        .exits(0)
        .says("Echo & Co");
    desk.cairn(&["export", "p", "--format", "legacy", "--out", "q"])
        .exits(0);
    for package in ["p", "q"] {
        desk.cairn(&["verify", package]).exits(0);
        let scores = [
            ("AC", "negative.c"),
            ("WA", "in/solutions/small.c"),
            ("WA", "skips.c"),
        ]
        .map(|(verdict, source)| desk.expect(verdict, &[package, source])["score"].as_f64());
        assert_eq!(scores, [100.0, 30.0, 0.0].map(Some), "{package}");
    }
}

#[test]
fn a_faulty_polygon_package_is_refused_and_nothing_is_written() {
    let desk = polygon();
    desk.write("outside.c", "");
    for (good, bad, words) in [
        ("solutions/main.c", "../outside.c", "outside the package"),
        ("1500", "soon", "problem.xml"),
        ("make 20", "gone 20", "full"),
    ] {
        desk.write("in/problem.xml", POLYGON.replace(good, bad));
        desk.cairn(&["import", "in", "--out", "p"])
            .exits(2)
            .says(words);
        assert!(!desk.path("p").exists());
    }
}

#[test]
fn the_tests_of_cph_and_oj_are_imported() {
    let desk = Desk::new();
    let prob = r#"{"name": "Echo", "timeLimit": 3000, "memoryLimit": 128, "tests": [{"id": 1, "input": "7", "output": "7"}]}"#;
    desk.write("cph/a.c", echo_below(9))
        .write("cph/.cph/.a.c_0f.prob", prob)
        .write("cph/.cph/.b_2.c_1e.prob", prob);
    desk.write("oj/test/sample-1.in", "7\n")
        .write("oj/test/sample-1.out", "7\n");
    for (from, out, problem, limit) in [
        ("cph/a.c", "one", "one", 3000),
        ("cph", "both", "both/b_2", 3000),
        ("oj", "third", "third", 2000),
    ] {
        desk.cairn(&["import", from, "--out", out]).exits(0);
        assert_eq!(
            desk.expect("AC", &[problem, "cph/a.c"])["limits"]["cpu_ms"],
            limit
        );
    }
    desk.write("empty/notes.txt", "")
        .cairn(&["import", "empty", "--out", "none"])
        .exits(2)
        .says("nothing to import");
}
