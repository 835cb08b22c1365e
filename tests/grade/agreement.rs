//! `grade` and `judge` agree on what a submission is, and on what its score means.

use super::class::Dice;
use super::*;

fn pick<'a>(dice: &mut Dice, choices: &[&'a str]) -> &'a str {
    choices[dice.below(choices.len() as u64) as usize]
}

/// Writes a program whose parts lie in a random tree, each using the next.
fn write_tree(desk: &Desk, student: &str, dice: &mut Dice) {
    let write = |path: &str, text: String| _ = desk.write(format!("class/{student}/{path}"), text);
    let language = pick(dice, &["c", "c", "cpp", "py", "py", "js"]);
    let parts = 1 + dice.below(3);
    let mut next = String::new();
    for part in (0..parts).rev() {
        let folder = pick(dice, &["", "", "lib/", "lib/deep/"]);
        let stem = format!(
            "{}{part}",
            pick(dice, &["util", "test_part", "Part", "a_test_"])
        );
        let stem = format!("{stem}{}", pick(dice, &["", "", "_test"]));
        // The innermost part is wrong now and then.
        let value = match part + 1 {
            last if last == parts => pick(dice, &["a + b", "a + b", "a + b", "a - b"]).to_owned(),
            inner => format!("f{inner}(a, b)"),
        };
        let up = "../".repeat(folder.matches('/').count());
        let uses = next.replace("UP", &up);
        next = match language {
            "py" => {
                write(
                    &format!("{folder}{stem}.py"),
                    format!("{uses}def f{part}(a, b):\n    return {value}\n"),
                );
                let module = format!("{folder}{stem}").replace('/', ".");
                match dice.below(3) {
                    0 => format!(
                        "f{part} = __import__('importlib').import_module('{module}').f{part}\n"
                    ),
                    1 => format!("import os; from {module} import f{part}\n"),
                    _ => format!("from {module} import f{part}\n"),
                }
            }
            "js" => {
                let ending = pick(dice, &[".js", ".cjs"]);
                write(
                    &format!("{folder}{stem}{ending}"),
                    format!("{uses}module.exports = (a, b) => {value};\n"),
                );
                format!("const f{part} = require('./UP{folder}{stem}{ending}');\n")
            }
            _ => {
                let ending = pick(
                    dice,
                    &["h", "H", "hpp", "inc", "inl", "tpp", "own", "linked"],
                );
                let head = format!("int f{part}(int a, int b)");
                let is_linked = ending == "linked";
                let ending = if matches!(ending, "own" | "linked") {
                    language
                } else {
                    ending
                };
                let path = format!("{folder}{stem}.{ending}");
                write(&path, format!("{uses}{head} {{ return {value}; }}\n"));
                if is_linked {
                    format!("{head};\n")
                } else {
                    format!(
                        "{}\"UP{path}\"\n",
                        pick(dice, &["#include ", "  # include"])
                    )
                }
            }
        };
    }
    let uses = next.replace("UP", "");
    let main = match language {
        "py" => RIGHT.replace("a + b", "f0(a, b)"),
        "js" => "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(f0(a, b));\n".into(),
        _ => RIGHT_C.replace("a + b", "f0(a, b)"),
    };
    write(
        &format!("{}.{language}", pick(dice, &["main", "run", "hw 1"])),
        uses + &main,
    );
    write(
        pick(dice, &["notes.txt", "Makefile", ".gitignore"]),
        "nothing\n".into(),
    );
}

#[track_caller]
fn assert_agreement(desk: &Desk) -> Vec<String> {
    desk.grade(&["tests", "class"]).exits(0);
    let mut verdicts = Vec::new();
    for row in desk.table("out/grades.csv") {
        let folder = format!("class/{}", row["student"]);
        let judged = desk.cairn(&["judge", "--json", "tests", &folder]).json();
        let graded = (&*row["verdict"], row["score"].parse().ok());
        let expected = (
            judged["verdict"].as_str().unwrap(),
            judged["score"].as_f64(),
        );
        // A zero may be held back for the teacher, where a guess could explain it.
        let is_held = graded == (expected.0, None) && expected.1 == Some(0.0);
        assert!(graded == expected || is_held, "{row:?}\n{judged}");
        verdicts.push(row["verdict"].clone());
    }
    verdicts
}

#[test]
fn random_trees_of_files_get_the_same_verdict_from_both() {
    let desk = Desk::new();
    desk.test("1", "1 2\n", "3\n");
    let size = std::env::var("CAIRN_CLASS_SIZE").map_or(30, |size| size.parse().unwrap());
    for seed in 0..size {
        write_tree(&desk, &format!("s{seed}"), &mut Dice(seed));
    }
    let verdicts = assert_agreement(&desk);
    assert!(
        verdicts.iter().all(|it| it == "AC" || it == "WA"),
        "{verdicts:?}"
    );
    assert!(verdicts.contains(&"AC".into()) && verdicts.contains(&"WA".into()));
}

#[test]
fn both_start_at_the_same_file_and_take_the_same_parts() {
    let desk = desk();
    let library = "def solve():\n    print(sum(map(int, input().split())))\n";
    let add = "static int add(int a, int b) { return a + b; }\n";
    let calls_add = |include: &str| format!("{include}\n{}", RIGHT_C.replace("a + b", "add(a, b)"));
    for (path, text) in [
        ("calls/go.py", "import adder\nadder.solve()\n"),
        ("calls/adder.py", library),
        ("tries/adder.py", RIGHT),
        ("tries/check.py", "import adder\nassert False\n"),
        ("notes/adder.py", RIGHT),
        ("notes/scratch.py", "x = 1\n"),
        ("twins/main.py", &format!("import one, two\n{RIGHT}")),
        ("twins/one.py", "x = 1\n"),
        ("twins/two.py", "x = 1\n"),
        ("same/main.c", &calls_add("#include \"two/add.h\"")),
        ("same/one/add.h", add),
        ("same/two/add.h", add),
    ] {
        desk.write(format!("class/{path}"), text);
    }
    assert_eq!(assert_agreement(&desk), ["AC"; 5]);
}

#[test]
fn a_language_of_the_teachers_own_keeps_its_headers() {
    let desk = desk();
    let config = "version = 1\n[languages.course]\nextends = 'c'\nextensions = ['crs']\n";
    desk.write(desk.config_dir().join("config.toml"), config)
        .write("class/ann/io.h", "#include <stdio.h>\n")
        .write(
            "class/ann/sum.crs",
            RIGHT_C.replace("<stdio.h>", "\"io.h\""),
        )
        .grade(&["tests", "class"]);
    assert_eq!(desk.grades("language files"), ["course|sum.crs io.h"]);
}

#[test]
fn a_file_that_only_judge_would_reach_is_no_zero() {
    let desk = desk();
    let program = |header: &str| RIGHT_C.replace("<stdio.h>", &format!("\"{header}\""));
    desk.write("class/ann.c", program("io.h"))
        .write("class/io.h", "#include <stdio.h>\n")
        .write("class/bo/a.c", program(".io.h"))
        .write("class/bo/.io.h", "#include <stdio.h>\n");
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("it names `io.h`")
        .says("it names `.io.h`");
    assert_eq!(desk.grades("score status"), ["|unmarked"; 3]);
}

#[test]
fn a_number_that_an_include_asks_for_is_not_taken_for_canvas_s() {
    let desk = desk();
    desk.write(
        "class/doe_11_901_a.c",
        RIGHT_C.replace("<stdio.h>", "\"part-1.h\""),
    )
    .write("class/doe_11_902_part-1.h", "#include <stdio.h>\n")
    .grade(&["tests", "class"])
    .exits(0);
    assert_eq!(desk.grades("score files"), ["100|a.c part-1.h"]);
}

#[test]
fn a_score_that_is_no_share_of_a_best_one_is_no_mark() {
    let desk = Desk::new();
    let scorer = "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write(input())\nsys.exit(42)\n";
    let metadata = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 2}\n";
    desk.write("p/problem.yaml", metadata)
        .write("p/output_validators/score.py", scorer)
        .write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "\n")
        .write("class/ann.py", "print(250)")
        .write("class/bo.py", "print(30)");
    desk.grade(&["p", "class"]).exits(0).says("it scores 250");
    assert_eq!(desk.grades("score"), ["", "30"]);

    desk.write(
        "p/problem.yaml",
        format!("{metadata}grading: {{objective: min}}\n"),
    );
    desk.grade(&["p", "class"])
        .exits(2)
        .says("won by the lowest score");
    desk.cairn(&["export", "p", "--format", "gradescope", "--out", "a.zip"])
        .exits(2)
        .says("won by the lowest score");
}

#[test]
fn a_test_that_does_not_fit_the_signature_is_a_judge_error_for_right_and_wrong_alike() {
    let desk = Desk::new();
    desk.test("1", "[1]\n", "[1]\n")
        .test("2", "[\"x\"]\n", "[\"x\"]\n")
        .write("tests/generators/signature", "echo(a: int[]) -> int[]\n")
        .write("class/ann.py", "def echo(a):\n    return a\n")
        .write("class/bo.py", "def echo(a):\n    return []\n");
    desk.grade(&["tests", "class"])
        .exits(3)
        .says("does not fit the signature");
    assert_eq!(desk.grades("verdict score"), ["JE|"; 2]);
    desk.expect("JE", &["tests", "class/ann.py"]);
}
