//! When the precompiled header is built.

use std::time::Duration;

use super::*;
use crate::common::Reply;

/// Its `bits/stdc++.h` is one line long, which spares the tests the real one.
fn desk_with_small_header() -> Desk {
    let desk = Desk::with_empty_cache();
    desk.test("1", "2 3\n", "5\n")
        .write("library/bits/stdc++.h", "#include <cstdio>\n");
    let library = desk.path("library").display().to_string();
    configure(
        &desk,
        &format!("[languages.cpp]\nextra_flags = ['-I{library}']\nreadable = ['{library}']"),
    );
    desk
}

fn write_source(desk: &Desk, name: &str) {
    let main = "int main() { puts(\"5\"); }";
    desk.write(name, format!("#include <bits/stdc++.h>\n{main} // {name}"));
}

fn with_background(desk: &Desk, args: &[&str]) -> Reply {
    Reply::of(desk.command(args).env_remove("CAIRN_BACKGROUND"))
}

fn has_header(desk: &Desk) -> bool {
    let entries = std::fs::read_dir(desk.cache().join("v1/entries")).unwrap();
    entries
        .flatten()
        .any(|entry| entry.path().join("cairn-stdc++.h.gch").exists())
}

#[test]
fn judge_leaves_it_to_a_process_that_it_names_and_that_ends() {
    let desk = desk_with_small_header();
    write_source(&desk, "a.cpp");
    let reply = with_background(&desk, &["judge", "tests", "a.cpp"]);
    reply.exits(0).says("precompiling <bits/stdc++.h>");
    let (_, rest) = reply.stderr.split_once("process ").unwrap();
    let status = format!("/proc/{}/stat", rest.split(' ').next().unwrap());
    let has_ended = || !std::fs::read_to_string(&status).is_ok_and(|line| !line.contains(") Z "));
    let mut polls = 0..6000;
    while !(has_ended() && has_header(&desk)) {
        assert!(
            polls.next().is_some(),
            "no header, or its process still runs"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
    write_source(&desk, "b.cpp");
    with_background(&desk, &["judge", "tests", "b.cpp"])
        .exits(0)
        .never_says("precompiling");
}

#[test]
fn with_the_background_off_it_is_built_first() {
    let desk = desk_with_small_header();
    write_source(&desk, "a.cpp");
    desk.cairn(&["judge", "tests", "a.cpp"])
        .exits(0)
        .never_says("precompiling");
    assert!(has_header(&desk));
    Reply::of(
        desk.command(&["judge", "tests", "a.cpp"])
            .env("CAIRN_BACKGROUND", "no"),
    )
    .exits(2)
    .says("CAIRN_BACKGROUND is neither `on` nor `off`");
}

#[cfg(feature = "grade")]
#[test]
fn grade_builds_it_for_a_class_but_not_for_one_student() {
    let desk = desk_with_small_header();
    for name in ["one/ann.cpp", "two/bob.cpp", "two/cy.cpp"] {
        write_source(&desk, name);
    }
    for (class, is_built) in [("one", false), ("two", true)] {
        let out = format!("marks-{class}");
        with_background(&desk, &["grade", "tests", class, "--out", &out])
            .exits(0)
            .never_says("precompiling");
        assert_eq!(has_header(&desk), is_built, "{class}");
    }
}
