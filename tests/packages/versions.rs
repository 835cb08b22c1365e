use super::{add_tests, package, test_names};

const ACCEPT_ALL: &str = "exit(42)";

#[test]
fn every_version_is_read_and_runs_its_tests_in_lexicographic_order() {
    for version in ["legacy", "legacy-icpc", "2023-07-draft", "2025-09"] {
        let desk = package(&format!(
            "problem_format_version: {version}\nname: {{en: One, fr: Un}}\nauthor:"
        ));
        add_tests(
            &desk,
            &["secret/2", "secret/10", "secret/deep/er/1", "sample/1"],
        );
        let json = desk.expect("AC", &["p", "echo.c"]);
        assert_eq!(
            test_names(&json),
            ["sample/1", "secret/10", "secret/2", "secret/deep/er/1"]
        );
    }
}

#[test]
fn problem_yaml_means_the_same_however_it_was_saved() {
    let desk = package("");
    add_tests(&desk, &["secret/1"]);
    let text = "name: Naïve\nlimits:\n  time_limit: 1.5\n  memory: 300\n";
    let forms = [
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
        text.chars().map(|character| character as u8).collect(),
        b"---\n# note\nname: 1984\nlimits: {time_limit: '1.5', memory: 300.0}\n...\n".to_vec(),
    ];
    for form in forms {
        desk.write("p/problem.yaml", form);
        let limits = &desk.expect("AC", &["p", "echo.c"])["limits"];
        assert_eq!(
            [&limits["cpu_ms"], &limits["memory_bytes"]],
            [1500, 300 << 20]
        );
    }
}

#[test]
fn metadata_that_has_no_clear_meaning_is_refused_with_its_line() {
    let desk = package("");
    add_tests(&desk, &["secret/1"]);
    for (yaml, line, cause) in [
        ("name: a\nlimits:\n  time_limit: 1,5", 3, "found `1,5`"),
        ("limits:\n  memory: 256MB", 2, "number of MiB"),
        ("limits:\n  time_limit: -1", 2, "number of seconds"),
        ("name: a\nname: b", 2, "not valid YAML"),
        ("name: a\ntype: scored", 2, "`scoring`"),
        ("problem_format_version: 2099-01", 1, "newer cairn"),
        ("type: [submit-answer, bogus]", 1, "or `submit-answer`"),
        ("- a\n- b", 1, "`key: value` lines"),
    ] {
        desk.write("p/problem.yaml", yaml);
        desk.cairn(&["judge", "p", "echo.c"])
            .exits(2)
            .says(&format!("problem.yaml:{line}"))
            .says(cause);
    }
}

#[test]
fn a_misspelt_or_misplaced_key_is_never_ignored_in_silence() {
    let desk = package("validaton: custom\nmemory: 5");
    add_tests(&desk, &["secret/1"]);
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(0)
        .says("write `validation`")
        .says("under `limits:`");
}

#[test]
fn time_limits_of_domjudge_count_in_their_order() {
    let desk = package("");
    add_tests(&desk, &["secret/1"]);
    let limit = || desk.expect("AC", &["p", "echo.c"])["limits"]["cpu_ms"].clone();
    desk.write("p/.timelimit", "2.5\r\n");
    assert_eq!(limit(), 5000);
    desk.write("p/problem.yaml", "");
    assert_eq!(limit(), 2500);
    desk.write(
        "p/domjudge-problem.ini",
        "name = \"A = B\"\ntimelimit='3' ; seconds\n",
    );
    assert_eq!(limit(), 3000);
    desk.cairn(&["judge", "p", "echo.c"])
        .says("different time limits");
}

#[test]
fn an_open_time_limit_is_derived_from_the_accepted_solutions() {
    let desk = package("");
    add_tests(&desk, &["secret/1"]);
    desk.write(
        "p/submissions/accepted/a.py",
        "import time\nwhile time.process_time() < 0.25: pass\nprint(input())",
    );
    desk.write("p/problem.yaml", "limits:\n  time_multiplier: 20\n");
    let limit = desk.expect("AC", &["p", "echo.c"])["limits"]["cpu_ms"]
        .as_u64()
        .unwrap();
    assert!(limit > 5000 && limit.is_multiple_of(1000), "{limit}");
}

#[test]
fn checker_arguments_are_inherited_and_overridden_under_old_and_new_names() {
    let desk = package("validator_flags: float_absolute_tolerance 1e-1");
    for name in ["a", "b/c", "d"] {
        desk.write(format!("p/data/secret/{name}.in"), "1.01 yes")
            .write(format!("p/data/secret/{name}.ans"), "1 YES");
    }
    desk.write(
        "p/data/secret/testdata.yaml",
        "output_validator_flags: case_sensitive",
    );
    desk.write("p/data/secret/a.yaml", "output_validator_args: []");
    desk.write(
        "p/data/secret/b/test_group.yaml",
        "output_validator_args: [space_change_sensitive]",
    );
    assert_eq!(
        test_names(&desk.expect("WA", &["p", "echo.c"])),
        ["secret/a", "secret/b/c", "secret/d"]
    );
}

#[test]
fn a_test_brings_its_own_arguments_and_files() {
    let desk = package("problem_format_version: 2025-09\nconstants:\n  n: {value: 2.50, tex: x}");
    desk.write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "2.50 x hello");
    desk.write(
        "p/data/secret/test_group.yaml",
        "args: ['{{n}}', '{{n.tex}}']",
    );
    desk.write("p/data/secret/1.files/word", "hello");
    desk.write(
        "a.py",
        "import sys\nprint(*sys.argv[1:], open('word').read())",
    );
    desk.expect("AC", &["p", "a.py"]);
}

#[test]
fn the_output_validator_is_found_under_each_name_that_packages_use() {
    for (yaml, path) in [
        ("validation: custom", "output_validators/check/check.py"),
        ("validation: custom", "output_validators/check.py"),
        (
            "problem_format_version: 2023-07-draft",
            "output_validators/check/check.py",
        ),
        (
            "problem_format_version: 2025-09",
            "output_validator/check.py",
        ),
        (
            "problem_format_version: 2025-09",
            "output_validator/check/check.py",
        ),
    ] {
        let desk = package(yaml);
        add_tests(&desk, &["secret/1!"]);
        desk.write(format!("p/{path}"), ACCEPT_ALL)
            .write("p/output_validators/.gitkeep", "");
        desk.expect("AC", &["p", "echo.c"]);
    }
}

#[test]
fn a_validator_that_is_missing_is_an_error_and_one_not_asked_for_a_warning() {
    let desk = package("validation: custom");
    add_tests(&desk, &["secret/1!"]);
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(2)
        .says("needs an output validator");
    desk.write("p/problem.yaml", "")
        .write("p/output_validators/check.py", ACCEPT_ALL);
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(1)
        .says("is not used");
}

#[test]
fn judging_yaml_names_a_testlib_checker_and_the_files_of_the_solution() {
    let desk = package("");
    desk.write("p/data/secret/1.in", "in")
        .write("p/data/secret/1.ans", "ans");
    desk.write(
        "p/generators/check.py",
        "import sys\nexit([open(p).read() for p in sys.argv[1:4]] != ['in', 'in!', 'ans'])",
    );
    let settings = "testlib_checker: generators/check.py\ninput_file: a.txt\noutput_file: b.txt\n";
    desk.write(
        "p/generators/judging.yaml",
        format!("version: 1\n{settings}"),
    );
    desk.write(
        "a.py",
        "with open('b.txt', 'w') as out: out.write(open('a.txt').read() + '!')",
    );
    desk.expect("AC", &["p", "a.py"]);
    desk.expect("WA", &["p", "echo.c"]);
    desk.write(
        "p/generators/judging.yaml",
        format!("version: 2\n{settings}"),
    );
    desk.cairn(&["judge", "p", "a.py"])
        .exits(2)
        .says("newer cairn");
}

#[test]
fn the_packages_own_testlib_header_decides_the_protocol() {
    for code in [0, 42] {
        let desk = package("validation: custom");
        add_tests(&desk, &["secret/1!"]);
        let header =
            format!("#define OK_EXIT_CODE {code}\nstatic void registerTestlibCmd(void) {{}}\n");
        let source = "#include \"testlib.h\"\nint main(void) { registerTestlibCmd(); return OK_EXIT_CODE; }\n";
        desk.write("p/output_validators/c/testlib.h", header)
            .write("p/output_validators/c/c.c", source);
        desk.expect("AC", &["p", "echo.c"]);
    }
}

#[test]
fn interactive_and_multi_pass_are_read_from_either_key() {
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\n\
        reply = input()\nif reply == 'first': open(sys.argv[3] + 'nextpass.in', 'w').write('second')\n\
        exit(42 if reply in ('first', 'second') else 43)";
    for yaml in [
        "validation: custom interactive multi-pass",
        "type: [interactive, multi-pass]",
    ] {
        let desk = package(yaml);
        desk.write("p/data/secret/1.in", "first")
            .write("p/data/secret/1.ans", "");
        desk.write("p/output_validator/talk.py", interactor);
        desk.write("right.py", "print(input())")
            .write("wrong.py", "print(input().replace('second', 'x'))");
        desk.expect("AC", &["p", "right.py"]);
        desk.expect("WA", &["p", "wrong.py"]);
    }
}

#[test]
fn included_code_is_copied_over_the_submission() {
    let desk = package("constants: {word: p/data/secret/1}");
    add_tests(&desk, &["secret/1"]);
    desk.write("p/include/python3/helper.py", "WORD = '{{word}}'")
        .write("a.py", "import helper\nprint(helper.WORD)");
    desk.expect("AC", &["p", "a.py"]);
}
