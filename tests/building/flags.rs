//! The user's flags and settings take effect, or are named.

use std::fs::File;

use super::*;
use crate::common::Reply;

const STRICT_C: &str = "#include <stdio.h>\nint main(void) { puts(\"5\"); return 0; }\n";

#[test]
fn no_built_in_flag_cancels_the_users() {
    let desk = desk();
    configure(
        &desk,
        "[languages.c]\nextra_flags = ['-Wall', '-Werror']\n\
         [languages.rust]\nextra_flags = ['-Dwarnings', '--edition=2018']\n\
         [languages.cpp]\nflags = ['-std=c++17']",
    );
    judge(&desk, "AC", "a.c", STRICT_C, &[]);
    let idle = STRICT_C.replace("puts", "int idle; puts");
    assert_holds(&judge(&desk, "CE", "a.c", idle, &[]), "unused variable");
    let idle = "fn main() { let idle = 1; println!(\"5\"); }";
    assert_holds(&judge(&desk, "CE", "a.rs", idle, &[]), "unused variable");
    let old = "#include <iterator>\nusing namespace std;\nint size;\nint main() { return size; }";
    assert_holds(&judge(&desk, "CE", "a.cpp", old, &[]), "ambiguous");
}

#[test]
fn strict_flags_do_not_fail_the_self_test() {
    let desk = desk();
    configure(
        &desk,
        "[languages.c]\nflags = ['-ansi', '-pedantic-errors', '-Werror', '-Wall', '-Wtraditional']",
    );
    let source = "#include <stdio.h>\nint main() { puts(\"5\"); return 0; }\n";
    judge(&desk, "AC", "a.c", source, &[]);
    judge(&desk, "WA", "a.c", source.replace('5', "6"), &[]);
    judge(&desk, "CE", "a.c", format!("// new\n{source}"), &[]);
}

#[test]
fn the_users_own_sanitizer_passes_a_clean_program() {
    let desk = desk();
    configure(&desk, "[languages.c]\nextra_flags = ['-fsanitize=address']");
    judge(&desk, "AC", "a.c", STRICT_C, &[]);
    let faulty =
        "#include <stdlib.h>\nint main(int n) { volatile int *a = malloc(4); return a[n]; }";
    assert_holds(&judge(&desk, "RTE", "a.c", faulty, &[]), "overflow");
}

#[test]
fn only_sanitized_programs_get_looser_limits_and_are_not_remembered() {
    let desk = desk();
    desk.write("a.c", STRICT_C).write("a.py", SUM_PYTHON);
    let sanitized = |name| desk.expect("AC", &["tests", name, "--sanitize", "--time-limit", "3"]);
    let c = sanitized("a.c");
    assert!(!desk.data_dir().exists());
    let python = sanitized("a.py");
    assert!(desk.data_dir().exists());
    assert!(c["sanitized"] == true && python["sanitized"] == false);
    assert!(c.to_string().contains("15000") && python.to_string().contains("3000"));
    desk.cairn(&["judge", "tests", "a.py", "--sanitize"])
        .says("no effect on Python")
        .says("of 2");
}

#[test]
fn settings_that_can_have_no_effect_are_named() {
    let desk = desk();
    desk.write("a.py", SUM_PYTHON).write("lib/a.h", "");
    let hidden = format!("extra_flags = ['-I{}']", desk.path("lib").display());
    for (language, setting, words) in [
        ("python", "sanitize = ['-Xdev']", "`sanitize` has no effect"),
        ("c", "overhead_mib = 9", "`overhead_mib` has no effect"),
        ("c", "readable = ['lib']", "not the full path"),
        ("c", "extra_flags = ['-I~/lib']", "write the full path"),
        ("c", &hidden, "add it to `readable`"),
        (
            "c",
            "flags = ['-O3']\ncompile = ['{tool}', '{sources}']",
            "`flags` has no effect",
        ),
    ] {
        configure(&desk, &format!("[languages.{language}]\n{setting}"));
        desk.cairn(&["judge", "tests", "a.py"]).exits(0).says(words);
    }
    configure(&desk, "[languages.c]\nextra_flags = ['-I/usr/include']");
    desk.cairn(&["judge", "tests", "a.py"]).never_says("config");
    Reply::of(
        desk.command(&["judge", "tests", "a.py"])
            .env("CAIRN_CACHE_MIB", "2G"),
    )
    .exits(2)
    .says("CAIRN_CACHE_MIB");
}

#[cfg(feature = "grade")]
#[test]
fn a_language_that_extends_another_has_its_headers() {
    let desk = desk();
    configure(
        &desk,
        "[languages.old]\nextends = 'cpp'\nextensions = ['cpp']",
    );
    desk.write("class/ann/five.h", "#define FIVE \"5\"").write(
        "class/ann/main.cpp",
        "#include <cstdio>\n#include \"five.h\"\nint main() { puts(FIVE); }",
    );
    assert_eq!(grade(&desk), ["AC"]);
}

#[cfg(target_os = "linux")]
#[test]
fn output_lost_to_a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let desk = desk();
    desk.write("a.py", "print(5)");
    for args in [
        &["list"][..],
        &["list", "--json"],
        &["--help"],
        &["completions", "bash"],
        &["judge", "tests", "a.py"],
        &["run", "a.py"],
    ] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        Reply::of(desk.command(args).stdout(full))
            .exits(2)
            .says("No space left");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Reply::of(desk.command(&["list"]).stdout(writer)).exits(0);
}
