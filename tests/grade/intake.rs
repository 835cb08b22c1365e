//! Folders and zips as teachers and students make them.

use std::os::unix::fs::symlink;

use super::*;

#[test]
fn files_folders_and_zips_are_students_alike() {
    let desk = desk();
    desk.write("class/ann.py", RIGHT)
        .write("class/Bo Ek/src/SOL.PY", WRONG)
        .write("class/.DS_Store", "");
    desk.write(
        "class/王小明.zip",
        zip(&[("hw/a.c", RIGHT_C), ("__MACOSX/hw/._a.c", "\0")]),
    );
    desk.write("class/README.md", "")
        .write("class/dee/report.pdf", "%PDF");
    std::fs::create_dir(desk.path("class/eve")).unwrap();
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("README.md")
        .says(".DS_Store")
        .says("report.pdf");
    assert_eq!(
        desk.grades("student verdict score max_score status"),
        [
            "ann|AC|100|100|graded",
            "Bo Ek|WA|0|100|graded",
            "dee|||100|unmarked",
            "eve|||100|missing",
            "王小明|AC|100|100|graded"
        ]
    );
    assert!(
        desk.read("out/grades.csv")
            .starts_with("\u{FEFF}student,student_id,problem,verdict,score,max_score,")
    );
}

#[test]
fn a_zipped_folder_is_the_class_and_no_name_escapes_it() {
    let desk = desk();
    desk.write(
        "all.zip",
        zip(&[
            ("week1/ann.py", RIGHT),
            ("week1\\bo\\a.py", RIGHT),
            ("../../week1/cy.py", RIGHT),
        ]),
    );
    desk.grade(&["tests", "all.zip"])
        .exits(0)
        .says("`week1` was taken to hold the class");
    assert_eq!(
        desk.grades("student score"),
        ["ann|100", "bo|100", "cy|100"]
    );
}

#[test]
fn programs_of_several_files_are_put_together() {
    let desk = desk();
    let run = "from lib.maths import add\nprint(add(*map(int, input().split())))\n";
    desk.write("class/ann/run.py", run)
        .write("class/ann/lib/maths.py", "def add(a, b): return a + b\n");
    desk.write("class/ann/test_run.py", "import run\nassert False\n");
    desk.write(
        "class/bo/p.c",
        format!(
            "#include \"add.h\"\n{}",
            RIGHT_C.replace("a + b", "add(a, b)")
        ),
    );
    desk.write("class/bo/add.h", "int add(int, int);")
        .write("class/bo/add.c", "int add(int a, int b) { return a + b; }");
    desk.write("class/cy/a.py", RIGHT)
        .write("class/cy/same.zip", zip(&[("a.py", RIGHT)]));
    desk.grade(&["tests", "class"]).exits(0);
    assert_eq!(
        desk.grades("score files"),
        ["100|run.py lib/maths.py", "100|p.c add.h add.c", "100|a.py"]
    );
    assert_eq!(
        desk.results()["students"][0]["left_out"][0]["file"],
        "test_run.py"
    );
}

#[test]
fn a_program_named_like_a_unit_test_still_counts() {
    let desk = desk();
    desk.write("class/ann/sum_test.py", format!("import util\n{RIGHT}"))
        .write("class/ann/util.py", "x = 1\n");
    desk.grade(&["tests", "class"]).exits(0);
    assert_eq!(desk.grades("score files"), ["100|sum_test.py util.py"]);
}

#[test]
fn what_is_unclear_is_listed_and_is_no_zero_until_the_teacher_chooses() {
    let desk = desk();
    desk.write("class/ann/first.py", NEARLY)
        .write("class/ann/second.py", RIGHT);
    desk.write("class/bo/main.py", WRONG)
        .write("class/bo/better.py", RIGHT);
    desk.write("class/cy.zip", "PK but broken")
        .write("class/dee.ml", "print_string (read_line ())");
    desk.write("class/eve.py", NEARLY)
        .write("class/eve (1).py", RIGHT);
    let reply = desk.grade(&["tests", "class"]);
    reply
        .exits(0)
        .says("2 programs")
        .says("`main.py` was chosen")
        .says("can't be unpacked")
        .says("known language");
    assert_eq!(desk.grades("score status"), ["|unmarked"; 5]);

    desk.write(
        "out/overrides.csv",
        "student,file\nann,second.py\nbo,main.py\n",
    );
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("it is now clear which files count");
    assert_eq!(desk.grades("score status")[..2], ["100|graded", "0|graded"]);
}

#[test]
fn a_link_is_listed_and_never_followed() {
    let desk = desk();
    desk.write("class/ann/a.py", RIGHT)
        .write("class/bo/a.c", "#include \"../../secret.h\"\n")
        .write("secret.h", RIGHT_C);
    desk.write("private.py", "print('PRIVATE')");
    symlink(desk.path("private.py"), desk.path("class/ann/b.py")).unwrap();
    symlink(desk.path("class/ann"), desk.path("class/cy")).unwrap();
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("`b.py` can't be read: links are not followed");
    assert_eq!(
        desk.grades("student verdict score"),
        ["ann|AC|100", "bo|CE|0", "cy||"]
    );
    assert!(!desk.read("out/students/ann.html").contains("PRIVATE"));
}

#[test]
fn a_zip_bomb_is_its_own_trouble() {
    let desk = desk();
    let deep = (0..5).fold(zip(&[("a.py", RIGHT)]), |inner, _| zip(&[("z.zip", inner)]));
    desk.write("class/ann.zip", zip(&[("a.py", vec![b' '; 3 << 20])]))
        .write("class/bo.zip", deep);
    desk.write("class/cy.py", RIGHT);
    desk.grade(&["tests", "class"])
        .exits(0)
        .says("larger than 2 MiB")
        .says("3 deep");
    assert_eq!(desk.grades("score"), ["", "", "100"]);
}

#[test]
fn a_wrong_call_names_its_cause_and_replaces_nothing() {
    let desk = desk();
    desk.write("class/ann.py", RIGHT)
        .write("empty/.keep", "")
        .write("mine/index.html", "mine");
    desk.grade(&["tests", "nowhere"]).exits(2).says("nowhere");
    assert!(!desk.path("out").exists());
    desk.grade(&["tests", "empty"])
        .exits(2)
        .says("holds no submissions");
    desk.grade(&["tests", "class/ann.py"])
        .exits(2)
        .says("neither a folder nor a whole zip");
    desk.grade(&["tests", "class", "--sandbox", "limits"])
        .exits(2)
        .says("--trusted");
    desk.cairn(&["grade", "tests", "class", "--out", "class"])
        .exits(2)
        .says("folder of its own");
    desk.cairn(&["grade", "tests", "class", "--out", "mine"])
        .exits(2)
        .says("already holds `index.html`");
    assert_eq!(desk.read("mine/index.html"), "mine");
    desk.write("out/.cairn/version", "2\n")
        .grade(&["tests", "class"])
        .exits(2)
        .says("newer cairn");
}

#[test]
fn the_tests_and_the_results_may_lie_among_the_submissions() {
    let desk = desk();
    desk.write("ann.py", RIGHT);
    for _ in 0..2 {
        desk.grade(&["tests", "."]).exits(0);
        assert_eq!(desk.grades("student score"), ["ann|100"]);
    }
}
