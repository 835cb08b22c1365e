//! Inputs from generator programs and from files kept for good.

use super::*;

const SETTINGS: &str = "sum/generators/tests.toml";

fn with_generator(code: &str) -> Desk {
    let desk = package(PRINT_SUM);
    let settings =
        "version = 1\ndraw = false\n[[generator]]\nprogram = 'make.py'\nargs = ['7']\ncount = 3\n";
    desk.write(SETTINGS, settings).write(
        "sum/generators/make.py",
        format!("import os, sys\n{code}\n"),
    );
    desk
}

#[test]
fn a_generator_gets_a_seed_and_its_arguments() {
    let desk = with_generator(
        "print(7)\nprint(sys.argv[2], *(int(sys.argv[1]) // 9**i % 9 + 1 for i in range(6)))",
    );
    desk.cairn(&["gen", "sum", "--out", "out"]).exits(0);
    assert_eq!(
        names(&lock(&desk, "out")),
        [
            "secret/all/001-make",
            "secret/all/002-make",
            "secret/all/003-make"
        ]
    );
    assert!(
        tests_in(&desk, "out")
            .iter()
            .all(|(array, _)| array[0] == 7)
    );
    // None of them is small enough for `few`, whose points must not come free.
    desk.cairn(&["judge", "sum", "sum/submissions/accepted/reference.c"])
        .exits(2)
        .says("`secret/few` has no test");
}

#[test]
fn a_faulty_generator_is_blamed_by_its_command() {
    for (code, words) in [
        ("print(1)\nprint(101)", "not valid"),
        ("", "printed nothing"),
        ("sys.exit(4)", "exit code 4"),
    ] {
        with_generator(code)
            .cairn(&["gen", "sum"])
            .exits(3)
            .says("`make.py ")
            .says(words);
    }
}

#[test]
fn a_generator_that_ignores_its_seed_is_found_out() {
    let desk = with_generator("print(5)\nprint(*(byte % 100 + 1 for byte in os.urandom(5)))");
    desk.cairn(&["verify", "sum"])
        .exits(1)
        .says("printed different bytes on two runs");
    desk.cairn(&["gen", "sum", "--update"]).exits(0);
    std::fs::remove_dir_all(desk.path("testcases/sum/secret")).unwrap();
    desk.cairn(&["gen", "sum"])
        .exits(3)
        .says("printed different bytes on two runs");
}

#[test]
fn bad_settings_are_refused_with_their_place() {
    let desk = package(PRINT_SUM);
    for (settings, words) in [
        ("[[generator]]\nprogram = 'a.py'\n", "version = 1"),
        ("version = 2\nnovelty = true\n", "newer cairn"),
        (
            "version = 1\n[[generator]]\nprogramme = 'a.py'\n",
            "tests.toml:3",
        ),
        (
            "version = 1\n[[generator]]\nprogram = 'a.py'\n",
            "no generator `a.py`",
        ),
        (
            "version = 1\n[[generator]]\nprogram = 'input.spec'\ncount = 4000000000\n",
            "more than 1000",
        ),
    ] {
        desk.write(SETTINGS, settings)
            .cairn(&["gen", "sum"])
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_kept_input_joins_the_tests_however_it_was_saved() {
    let desk = package(PRINT_SUM);
    desk.write("sum/generators/inputs/My case.IN", "\u{feff}3 \r\n11 22 33");
    desk.cairn(&["gen", "sum", "--out", "out"]).exits(0);
    let name = names(&lock(&desk, "out"))
        .into_iter()
        .find(|name| name.ends_with("-My-case"))
        .unwrap();
    assert!(name.starts_with("secret/few/"));
    assert_eq!(desk.read(format!("out/{name}.in")), "3\n11 22 33\n");
    desk.write("sum/generators/inputs/bad.in", "2\n1 0\n")
        .cairn(&["gen", "sum"])
        .exits(2)
        .says("bad.in:2:3");
}

#[test]
fn stored_secret_tests_count_in_their_subtasks_beside_generated_ones() {
    let desk = package(PRINT_SUM);
    desk.write("sum/data/secret/own.in", "6\n9 8 7 1 2 3\n");
    desk.write(
        "wrong.c",
        program(&format!(
            "sum += n == 6 && sum == 30 && a[0] == 9; {PRINT_SUM}"
        )),
    );
    let judgement = desk.expect("WA", &["sum", "wrong.c"]);
    assert_eq!(
        (
            &judgement["score"],
            &judgement["subtasks"][1]["failed_test"]
        ),
        (&40.0.into(), &"secret/own".into())
    );
}
