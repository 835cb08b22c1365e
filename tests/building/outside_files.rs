//! A build never outlives a change to a file that the user's settings lead to.

use super::*;

const PRINTS_VALUE: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", VALUE); }";

/// Gives a language these settings, with `LIB` for a readable folder.
fn use_library(desk: &Desk, language: &str, settings: &str) {
    let text = format!("[languages.{language}]\nreadable = ['LIB']\n{settings}");
    configure(
        desk,
        &text.replace("LIB", &desk.path("my lib").display().to_string()),
    );
}

#[test]
fn an_edited_header_rebuilds_however_it_is_reached() {
    let desk = desk();
    let by_path = format!("#include \"{}\"", desk.path("my lib/value.h").display());
    let flag_file = format!("-I '{}'", desk.path("my lib/near").display());
    desk.write("my lib/near/a.h", "#include \"../value.h\"")
        .write("my lib/flags", flag_file);
    for (settings, first_line) in [
        ("extra_flags = ['-ILIB']", "#include <value.h>"),
        ("extra_flags = ['-include', 'LIB/value.h']", ""),
        ("extra_flags = ['@LIB/flags']", "#include <a.h>"),
        ("env = { CPATH = 'LIB' }", "#include <value.h>"),
        ("", &by_path),
    ] {
        use_library(&desk, "c", settings);
        for (value, verdict) in [("5", "AC"), ("6", "WA")] {
            desk.write("my lib/value.h", format!("#define VALUE {value}"));
            judge(
                &desk,
                verdict,
                "a.c",
                format!("{first_line}\n{PRINTS_VALUE}"),
                &[],
            );
        }
    }
}

#[test]
fn a_new_header_ends_a_compile_error_and_hides_a_later_one() {
    let desk = desk();
    use_library(&desk, "c", "extra_flags = ['-ILIB/first', '-ILIB/second']");
    let source = format!("#include <value.h>\n{PRINTS_VALUE}");
    judge(&desk, "CE", "a.c", &source, &[]);
    desk.write("my lib/second/value.h", "#define VALUE 5");
    judge(&desk, "AC", "a.c", &source, &[]);
    desk.write("my lib/first/value.h", "#define VALUE 6");
    judge(&desk, "WA", "a.c", &source, &[]);
}

#[test]
fn a_changed_library_is_linked_again() {
    let desk = desk();
    use_library(
        &desk,
        "c",
        "extra_flags = ['-LLIB', '-Wl,-u,value', '-lvalue']",
    );
    let source = format!("extern int value;\n#define VALUE value\n{PRINTS_VALUE}");
    for (value, verdict) in [("5", "AC"), ("6", "WA")] {
        desk.write("my lib/value.c", format!("int value = {value};"));
        let steps = "cd 'my lib' && gcc -c value.c && ar rcs libvalue.a value.o";
        assert!(
            desk.program("sh")
                .args(["-c", steps])
                .status()
                .unwrap()
                .success()
        );
        judge(&desk, verdict, "a.c", &source, &[]);
    }
}

#[cfg(feature = "grade")]
#[test]
fn a_mark_does_not_outlive_the_module_that_it_was_made_with() {
    let desk = desk();
    use_library(&desk, "python", "env = { PYTHONPATH = 'LIB' }");
    desk.write("class/ann.py", "import course\nprint(course.VALUE)");
    for (value, verdict) in [("6", "WA"), ("5", "AC")] {
        desk.write("my lib/course.py", format!("VALUE = {value}"));
        assert_eq!(grade(&desk), [verdict]);
    }
    let log = || {
        desk.cairn(&["grade", "tests", "class", "--out", "marks", "--json"])
            .json()
    };
    desk.write("my lib/course.py", "VALUE = 5");
    assert_eq!(log()["judged"], 0);
}
