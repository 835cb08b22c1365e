//! `-v`, `--debug`, inputs with no answer, `cairn add`, hints and `--command`.

use std::process::Command;

use crate::common::Desk;

const SUM: &str = "import sys\nn = list(map(int, input().split()))\nprint('saw', n, file=sys.stderr)\nprint(sum(n))\n";
const C_SUM: &str = "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b);";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.test("1", "2 3\n", "5\n").write("sol.py", SUM);
    desk
}

fn c_program(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\n{body}\nreturn 0; }}\n")
}

fn hints(desk: &Desk, verdict: &str, args: &[&str]) -> String {
    desk.expect(verdict, args)["hints"].to_string()
}

#[test]
fn verbose_shows_every_test_whether_it_passes_or_not() {
    let desk = desk();
    desk.test("0", "1 1\n", "3\n");
    desk.cairn(&["judge", "-v"])
        .exits(1)
        .says("output   2\n    expected 3\n    stderr   saw [1, 1]")
        .says("input    2 3\n    output   5\n    stderr   saw [2, 3]");
}

#[test]
fn what_is_cut_says_where_the_whole_is() {
    let desk = desk();
    let lines: String = (0..100).map(|number| format!("{number}\n")).collect();
    let noisy = "import sys\nfor i in range(100): print(i); print(i, file=sys.stderr)";
    desk.test("1", &lines, &lines).write("sol.py", noisy);
    let json = desk.expect("AC", &["-v"]);
    for stream in ["input", "output", "stderr"] {
        let shown = &json["shown"][0][stream];
        assert_eq!(shown["cut"], true);
        assert_eq!(desk.read(shown["path"].as_str().unwrap()), lines);
    }
    desk.test("1", "", "x");
    assert_eq!(
        desk.expect("WA", &["-v"])["shown"][0]["expected"]["text"],
        "x"
    );
    desk.cairn(&["judge"])
        .says("`cairn judge -v` has all of it");
    desk.write("sol.py", "import sys\nsys.stderr.write('e\\n' * 50000)");
    desk.cairn(&["judge", "-v"])
        .says("for all 97.7 KiB: cairn run sol.py < ");
}

#[test]
fn a_debug_build_is_local_and_keeps_its_prints_ahead_of_the_stack() {
    let desk = desk();
    let body = format!(
        "#if defined(LOCAL) && !defined(ONLINE_JUDGE)\n\
         freopen(\"in.txt\", \"r\", stdin); {{ int n; char s[2], *p = s; scanf(\"%d\", &n);\n\
         printf(\"so far\"); fprintf(stderr, \"n is %d\", n);\np[n] = 1; }}\n#endif\n{C_SUM}"
    );
    desk.write("a.c", c_program(&body));
    let json = desk.expect("RTE", &["a.c", "--debug"]);
    let failure = &json["tests"][0]["failure"];
    assert_eq!(failure["stderr"], "n is 2");
    assert_eq!(failure["output"]["text"], "so far");
    let stack = failure["stack"].as_str().unwrap();
    assert!(stack.contains("a.c:6 in main"), "{stack}");
    assert!(!stack.contains("libc"), "{stack}");
    desk.expect("AC", &["a.c"]);
}

#[test]
fn debugging_turns_on_assertions_and_backtraces_in_other_languages() {
    let desk = desk();
    let rust = "#[inline(never)]\nfn check() { debug_assert!(!cfg!(LOCAL), \"at home\"); }\n\
                fn main() { eprintln!(\"mine\"); check(); println!(\"5\"); }";
    let python = "import os, sys\nprint('mine', file=sys.stderr)\nassert 'LOCAL' not in os.environ";
    desk.write("a.rs", rust).write("a.py", python);
    for (source, frame) in [("a.rs", "a.rs:3 in main::main"), ("a.py", "line 3")] {
        desk.cairn(&["judge", source, "--debug"])
            .exits(1)
            .says("stderr   mine\n    stack")
            .says(frame)
            .never_says("no effect");
    }
}

#[test]
fn an_input_with_no_answer_is_shown_and_never_passes() {
    let desk = desk();
    desk.write("tests/0.in", "20 22\n");
    desk.cairn(&["judge"])
        .exits(0)
        .says("??  0")
        .says("output   42")
        .says("1 passed, 1 with no answer");
    let json = desk.expect("AC", &[]);
    assert_eq!(json["tests"].as_array().unwrap().len(), 1);
    assert_eq!(json["unchecked"][0]["output"]["text"], "42");
    desk.cairn(&["judge", "--test", "0"])
        .exits(2)
        .says("output   42")
        .says("nothing was judged");

    desk.write("tests/0.in", "twenty\n");
    let json = desk.expect("RTE", &[]);
    assert_eq!(json["tests"][0]["verdict"], "AC");
    assert_eq!(json["tests"][1]["name"], "0");
    assert_eq!(json["score"], 0.0);
}

#[test]
fn an_added_case_is_judged_and_replaces_nothing() {
    let desk = Desk::new();
    desk.write("sol.py", SUM);
    let added = desk.cairn_with_input(&["add", "--json"], "\u{feff}1\u{a0}2\r\n");
    assert_eq!(added.exits(0).json()["input_path"], "tests/user-1.in");
    assert_eq!(desk.read("tests/user-1.in"), "1 2\n");
    desk.cairn(&["judge"]).exits(2).says("output   3");
    desk.cairn(&["add", "--input", "-1 -2", "--answer", "-4"])
        .says("saved tests/user-2.in and tests/user-2.ans");
    assert_eq!(desk.expect("WA", &[])["tests"][0]["name"], "user-2");
    for (args, words) in [
        (["--name=USER-2", "--input=1"], "already"),
        (["--name=../x", "--input=1"], "can't name a test"),
        (["--name=x", "--input= "], "empty"),
        (["stone-row", "--input=x"], "no valid input"),
    ] {
        desk.cairn(&["add", args[0], args[1]]).exits(2).says(words);
    }
    assert_eq!(desk.read("tests/user-2.in"), "-1 -2\n");
}

#[test]
fn a_case_added_to_a_package_is_kept_outside_it() {
    let desk = desk();
    desk.write("p/problem.yaml", "name: Sum\n")
        .write("p/data/secret/1.in", "1 1\n")
        .write("p/data/secret/1.ans", "2\n");
    desk.cairn(&["add", "p", "--input=1 2", "--answer=4"])
        .says("saved .cairn/cases/");
    let json = desk.expect("WA", &["p", "sol.py"]);
    assert_eq!(json["tests"][0]["name"], "saved/user-1");
}

#[test]
fn habits_of_other_compilers_get_a_hint_with_their_line() {
    let desk = desk();
    desk.test("1", "4000000000 4000000000\n", "8000000000\n");
    let long_sum = "long long a, b; scanf(\"%I64d %I64d\", &a, &b); printf(\"%I64d\", a + b);";
    let reopen = "freopen(\"out.txt\", \"w\", stdout);";
    let guarded = format!("#ifdef HOME\n{reopen}\n#endif\n/* {reopen} %I64d */");
    for (text, verdict, words) in [
        (c_program(long_sum), "WA", "a.c:3: `%I64d`"),
        (c_program(reopen), "WA", "a.c:3: `freopen`"),
        (c_program(&guarded), "WA", "null"),
        ("#include <conio.h>".into(), "CE", "a.c:1: `conio.h`"),
        ("void main() { x }".into(), "CE", "a.c:1: `void main`"),
    ] {
        desk.write("a.c", text);
        let hints = hints(&desk, verdict, &["a.c"]);
        assert!(hints.contains(words), "{hints}");
    }
}

#[test]
fn output_that_differs_only_in_layout_gets_a_hint() {
    let desk = desk();
    desk.test("1", "", "10 2\n");
    for (output, words) in [
        ("102", "spaces"),
        ("[10, 2]", "brackets"),
        ("10.0 2.00", "--tolerance"),
        ("Result: 10 2", "prompts"),
        ("1 2", "null"),
    ] {
        desk.write("sol.py", format!("print('{output}')"));
        let hints = hints(&desk, "WA", &[]);
        assert!(hints.contains(words), "{output}: {hints}");
    }
}

#[test]
fn a_command_judges_a_program_that_is_already_built() {
    let desk = desk();
    desk.write("my dir/a.c", c_program(C_SUM));
    let mut gcc = Command::new("gcc");
    gcc.args(["a.c", "-w"]).current_dir(desk.path("my dir"));
    assert!(gcc.status().unwrap().success());
    let json = desk.expect("AC", &["--command", "'./my dir/a.out'"]);
    assert_eq!(json["language"], "command");

    desk.write("lib.py", "import os\nextra = int(os.environ['EXTRA'])")
        .write("b.py", "import lib\nprint(4 + lib.extra)");
    desk.expect("AC", &["tests", "--command", "EXTRA=1 python3 b.py"]);
    desk.expect("WA", &["tests", "--command", "EXTRA=2 python3 b.py"]);
    for (line, words) in [
        ("./missing", "build it first"),
        ("./b.py", "make it executable"),
        ("cat < x", "no shell"),
        ("'a", "never closed"),
        ("", "names no program"),
    ] {
        desk.cairn(&["judge", "--command", line])
            .exits(2)
            .says(words);
    }
}
