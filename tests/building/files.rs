//! Names, encodings, several files, and what a compiler may see.

use super::*;

#[test]
fn odd_paths_work() {
    let desk = desk();
    for name in [
        "my dir/it's \"a\" sol.c",
        "-o.c",
        "@flags.c",
        "lösning ñ.c",
        "SOL.CPP",
        "{out}.c",
    ] {
        judge(&desk, "AC", name, SUM_C, &[]);
    }
    judge(
        &desk,
        "AC",
        "-a b.RS",
        "fn main() { println!(\"5\"); }",
        &[],
    );
    judge(&desk, "AC", "-ö b.PY", SUM_PYTHON, &[]);
    judge(&desk, "AC", "-ö b.JS", "console.log(5);", &[]);
    judge(&desk, "AC", "notes.txt", SUM_C, &["--lang", "c"]);
}

#[test]
fn any_usual_encoding_works() {
    let desk = Desk::new();
    desk.test("1", "", "café\n");
    let c = "#include <stdio.h>\r\nint main(void) { puts(\"café\"); }\r\n";
    let python = "# -*- coding: latin-1 -*-\r\nprint('café')\r\n";
    for (name, text) in [("a.c", c), ("a.py", python)] {
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
        for bytes in [format!("\u{feff}{text}").into_bytes(), latin1, utf16] {
            // C prints the bytes that its string holds.
            let is_latin1_c = name == "a.c" && bytes.contains(&0xE9) && !bytes.contains(&0);
            desk.test(
                "1",
                "",
                if is_latin1_c {
                    &b"caf\xE9"[..]
                } else {
                    "café".as_bytes()
                },
            );
            judge(&desk, "AC", name, bytes, &[]);
        }
    }
}

#[test]
fn java_classes_need_not_match_their_file() {
    let desk = desk();
    let main = "public static void main(String[] args) { System.out.println(5); }";
    judge(
        &desk,
        "AC",
        "my answer.JAVA",
        format!("package a.b;\nclass Util {{}}\npublic class Task {{ {main} }}"),
        &[],
    );
    judge(
        &desk,
        "AC",
        "Main.java",
        format!("// public class Main\nclass A {{ static class B {{ {main} }} }}"),
        &[],
    );
    assert_holds(
        &judge(
            &desk,
            "CE",
            "x.java",
            "public class Task {\nint a = b;\n}",
            &[],
        ),
        "x.java:2",
    );
    assert_holds(
        &judge(&desk, "CE", "x.java", "class Task {}", &[]),
        "void main",
    );
}

#[test]
fn a_changed_header_or_flag_rebuilds() {
    let desk = desk();
    let source = "#include <stdio.h>\n#include \"sub/a.h\"\nint main(void) { printf(\"%d\", VALUE + EXTRA); }";
    desk.write(
        "sub/a.h",
        "#include \"b.h\"\n#ifndef EXTRA\n#define EXTRA 0\n#endif",
    )
    .write("sub/b.h", "#define VALUE 5");
    judge(&desk, "AC", "a.c", source, &[]);
    desk.write("sub/b.h", "#define VALUE 4");
    judge(&desk, "WA", "a.c", source, &[]);
    configure(&desk, "[languages.c]\nextra_flags = ['-DEXTRA=1']");
    judge(&desk, "AC", "a.c", source, &[]);
}

#[test]
fn answers_and_neighbouring_solutions_are_not_pulled_in() {
    let desk = desk();
    desk.write("other.c", SUM_C)
        .write("other.py", SUM_PYTHON)
        .write("above.h", "5");
    std::os::unix::fs::symlink("tests/1.ans", desk.path("link.h")).unwrap();
    let printing = |file| {
        format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n#include \"{file}\"\n); }}")
    };
    judge(&desk, "AC", "a.c", printing("above.h"), &[]);
    judge(&desk, "CE", "a.c", printing("tests/1.ans"), &[]);
    judge(&desk, "CE", "a.c", printing("link.h"), &[]);
    assert_holds(
        &judge(&desk, "CE", "sub/a.c", printing("../above.h"), &[]),
        "--include",
    );
    judge(
        &desk,
        "AC",
        "sub/a.c",
        printing("../above.h"),
        &["--include", "."],
    );
    judge(&desk, "CE", "a.c", "#include \"other.c\"", &[]);
    judge(&desk, "RTE", "a.py", "import other", &[]);
}

#[test]
fn include_adds_a_library() {
    let desk = desk();
    desk.write("lib/mine/all", "#include \"five.hpp\"")
        .write("lib/mine/five.hpp", "#define FIVE 5");
    desk.write("lib/five.py", "VALUE = 5");
    let source = "#include <cstdio>\n#include <mine/all>\nint main() { printf(\"%d\", FIVE); }";
    judge(&desk, "AC", "src/a.cpp", source, &["--include", "lib"]);
    judge(
        &desk,
        "AC",
        "src/a.py",
        "from five import VALUE\nprint(VALUE)",
        &["--include", "lib"],
    );
    desk.cairn(&["judge", "tests", "src/a.py", "--include", "nowhere"])
        .exits(2)
        .says("nowhere");
}

#[test]
fn programs_may_have_several_files() {
    let desk = desk();
    desk.write("c/five.c", "int five(void) { return 5; }")
        .write("c/README.md", "notes");
    desk.write(
        "c/start.c",
        "#include <stdio.h>\nint five(void);\nint main(void) { printf(\"%d\", five()); }",
    );
    desk.write("py/five.py", "VALUE = 5")
        .write("py/__main__.py", "import five\nprint(five.VALUE)");
    desk.write(
        "java/Five.java",
        "public class Five { static int value = 5; }",
    );
    desk.write(
        "java/Go.java",
        "class Go { public static void main(String[] a) { System.out.println(Five.value); } }",
    );
    for folder in ["c", "py", "java"] {
        desk.expect("AC", &["tests", folder]);
    }
    desk.write("five.rs", "pub const VALUE: i32 = 5;")
        .write("five.js", "module.exports = 5;");
    judge(
        &desk,
        "AC",
        "a.rs",
        "mod five;\nfn main() { println!(\"{}\", five::VALUE); }",
        &[],
    );
    judge(&desk, "AC", "a.js", "console.log(require('./five'));", &[]);
}

fn package(metadata: &str) -> Desk {
    let desk = Desk::new();
    desk.write("tests/problem.yaml", format!("name: Five\n{metadata}"))
        .write("tests/.timelimit", "5");
    desk.test("data/secret/1", "2 3\n", "5\n");
    desk
}

#[test]
fn included_files_win_and_may_start_the_program() {
    let desk = package("");
    let driver =
        "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }";
    desk.write("tests/include/c/driver.c", driver);
    desk.write(
        "tests/include/python3/main.py",
        "import adder\nprint(adder.add(2, 3))",
    );
    judge(
        &desk,
        "AC",
        "a.c",
        "int add(int a, int b) { return a + b; }",
        &[],
    );
    judge(&desk, "AC", "adder.py", "def add(a, b): return a + b", &[]);
    judge(&desk, "RTE", "main.py", "print(5)", &[]);
}

#[test]
fn an_included_script_that_imports_the_submission_starts_the_program() {
    let desk = package("");
    desk.write(
        "tests/include/python3/grader.py",
        "import adder\nprint(adder.add(2, 3))",
    );
    desk.write("tests/include/python3/aid.py", "ONE = 1");
    judge(
        &desk,
        "AC",
        "adder.py",
        "from aid import ONE\ndef add(a, b): return ONE * a + b",
        &[],
    );
    judge(&desk, "AC", "whole.py", "print(5)", &[]);
}

#[test]
fn a_checker_may_bring_its_own_scripts() {
    let desk = package("validation: custom\n");
    let checker = "#include <stdio.h>\nint main(void) { int a = 0; scanf(\"%d\", &a); return a == WANT ? 42 : 43; }";
    desk.write("tests/output_validators/v/v.c", checker);
    desk.write(
        "tests/output_validators/v/build",
        "#!/bin/sh\r\ngcc -DWANT=6 v.c -o v && ln -s v run\r\n",
    );
    judge(&desk, "AC", "a.py", "print(6)", &[]);
    judge(&desk, "WA", "a.py", "print(5)", &[]);
    desk.write("tests/output_validators/v/build", "true");
    desk.cairn(&["judge", "tests", "a.py"])
        .exits(3)
        .says("no file named run");
}

#[test]
fn a_config_file_adds_a_language() {
    let desk = desk();
    configure(
        &desk,
        "[languages.awk]\nextensions = ['awk']\ntools = ['awk']\nversion_args = ['BEGIN { print 1 }']\n\
                      run = ['{tool}', '-f', '{entry}']",
    );
    judge(&desk, "AC", "a.awk", "{ print $1 + $2 }", &[]);
    configure(&desk, "[languages.awk]\ntool = 'awk'");
    desk.cairn(&["judge", "tests", "a.awk"])
        .exits(2)
        .says("config.toml:3:1")
        .says("`tools`");
}

#[test]
fn the_precompiled_header_never_changes_a_meaning() {
    let desk = desk();
    let rest = "#include <bits/stdc++.h>\n#ifdef _GLIBCXX_DEBUG_VECTOR\n#define N 5\n#else\n#define N 4\n#endif\n\
                int main() { printf(\"%d\", N); }";
    judge(
        &desk,
        "WA",
        "a.cpp",
        format!("// comment\n#include <vector>\n{rest}"),
        &[],
    );
    let entries = std::fs::read_dir(desk.cache().join("v1/entries"))
        .unwrap()
        .flatten();
    assert!(
        entries
            .into_iter()
            .any(|entry| entry.path().join("cairn-stdc++.h.gch").exists())
    );
    judge(
        &desk,
        "AC",
        "a.cpp",
        format!("#define _GLIBCXX_DEBUG\n{rest}"),
        &[],
    );
    // A source that does not ask for everything keeps the names that it would take.
    judge(
        &desk,
        "AC",
        "a.cpp",
        "#include <cstdio>\nusing namespace std;\nint y1 = 5;\nint main() { printf(\"%d\", y1); }",
        &[],
    );
}
