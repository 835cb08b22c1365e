//! CE is for faults of the source, and for nothing else.

use super::*;

/// Makes C use a script that runs `body` and then the real compiler.
fn wrap_compiler(desk: &Desk, body: &str) {
    let path = script(
        desk,
        "wrapper",
        &format!("[ \"$1\" = --version ] && exec echo wrapper 1\n{body}\nexec gcc \"$@\""),
    );
    configure(
        desk,
        &format!(
            "[languages.c]\ntools = ['{path}']\nchoices = []\nreadable = ['{}']",
            desk.path("state").display()
        ),
    );
}

#[test]
fn syntax_errors_are_ce_with_their_line() {
    let desk = desk();
    for (name, text, place) in [
        ("a.c", "\nint main(void) { x; }", "a.c:2"),
        ("a.rs", "\nfn main() { x }", "a.rs:2"),
        ("a.py", "\nprint 5", "\"a.py\", line 2"),
        ("a.js", "\nlet let = ;", "a.js:2"),
    ] {
        assert_holds(&judge(&desk, "CE", name, text, &[]), place);
    }
    assert_holds(&judge(&desk, "CE", "a.c", "", &[]), "main");
}

#[test]
fn a_language_that_is_not_installed_is_named() {
    let desk = desk();
    configure(
        &desk,
        "[languages.c]\ntools = ['no-such-cc']\n[languages.python2]\ntools = ['no-such-python']",
    );
    desk.write("a.c", SUM_C)
        .write("a.py", "#!/usr/bin/env python2\nprint 5")
        .write("b.py", "print 5");
    desk.write("a.py2", "print 5")
        .write("a.ml", "print_int 5")
        .write("good.py", SUM_PYTHON);
    desk.cairn(&["judge", "tests", "a.c"])
        .exits(2)
        .says("C is not installed")
        .says("apt install gcc");
    desk.cairn(&["judge", "tests", "a.ml"])
        .exits(2)
        .says("--lang");
    for source in ["a.py", "a.py2"] {
        desk.cairn(&["judge", "tests", source])
            .exits(2)
            .says("Python 2 is not installed");
    }
    desk.write("open/1.in", "2 3\n");
    desk.cairn(&["judge", "open", "good.py", "--ref", "b.py"])
        .exits(2)
        .says("Python 2 is not installed");
}

#[test]
fn a_changed_compiler_rebuilds_and_an_unchanged_one_is_not_started() {
    let desk = desk();
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", VALUE); }";
    let gate = desk.path("state/closed").display().to_string();
    desk.write("state/unused", "");
    wrap_compiler(
        &desk,
        &format!("[ -e {gate} ] && exit 1\nset -- -DVALUE=5 \"$@\""),
    );
    judge(&desk, "AC", "a.c", source, &[]);
    desk.write("state/closed", "");
    judge(&desk, "AC", "a.c", source, &[]);
    wrap_compiler(&desk, "set -- -DVALUE=6 \"$@\"");
    judge(&desk, "WA", "a.c", source, &[]);
}

#[test]
fn a_shim_is_asked_once_until_its_choice_changes() {
    let desk = desk();
    let (log, choice) = (desk.path("log"), desk.path("choice"));
    let shim = script(
        &desk,
        "shim",
        &format!("echo >> {}\nexec python3 \"$@\"", log.display()),
    );
    configure(
        &desk,
        &format!(
            "[languages.python]\ntools = ['{shim}']\nselectors = ['{}']",
            choice.display()
        ),
    );
    judge(&desk, "AC", "a.py", SUM_PYTHON, &[]);
    judge(&desk, "AC", "a.py", "print(5)", &[]);
    assert_eq!(desk.read("log").len(), 1);
    desk.write("choice", "other");
    judge(&desk, "AC", "a.py", SUM_PYTHON, &[]);
    assert_eq!(desk.read("log").len(), 2);
}

#[test]
fn the_machines_faults_are_neither_ce_nor_kept() {
    let faults = [
        "echo 'collect2: fatal error: cannot find ld' >&2; exit 1",
        "echo 'a.c:2:1: fatal error: stdio.h: No such file or directory' >&2; exit 1",
        "echo 'a.c:2:1: fatal error: error writing to a.s: No space left on device' >&2; exit 1",
        "kill -9 $$",
    ];
    for fault in faults {
        let desk = desk();
        desk.write("a.c", SUM_C).write("state/broken", "");
        wrap_compiler(
            &desk,
            &format!(
                "if [ -e {} ]; then {fault}; fi",
                desk.path("state/broken").display()
            ),
        );
        let reply = desk.cairn(&["judge", "tests", "a.c"]);
        assert!(matches!(reply.code, Some(2 | 3)), "{reply}");
        std::fs::remove_file(desk.path("state/broken")).unwrap();
        desk.expect("AC", &["tests", "a.c"]);
    }
    judge(&desk(), "CE", "a.c", "#error No space left on device", &[]);
}

#[test]
fn a_compile_that_runs_away_is_ce_within_its_limits() {
    let desk = Desk::new();
    let limits = "name: Five\nlimits:\n  compilation_time: 1\n  compilation_memory: 128\n";
    desk.write("tests/problem.yaml", limits)
        .write("tests/.timelimit", "5")
        .test("data/secret/1", "", "5\n");
    let endless = "#![allow(long_running_const_eval)]\nconst A: u8 = loop {};\nfn main() { println!(\"{A}\"); }";
    assert_holds(
        &judge(&desk, "CE", "a.rs", endless, &[]),
        "compiling took more than",
    );
    assert_holds(
        &judge(&desk, "CE", "a.c", "#include \"/dev/zero\"", &[]),
        "compiling took more than",
    );
    let message = judge(
        &desk,
        "CE",
        "a.c",
        format!("#error \x1b[2J{}\n", "x".repeat(2000)).repeat(500),
        &[],
    );
    assert!(
        message.len() < 30_000 && !message.contains('\x1b') && message.contains("cut short"),
        "{message}"
    );
}
