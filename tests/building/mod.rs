//! Building sources with real compilers: files as people save them, the cache, and blame.

mod bytes;
mod damage;
mod faults;
mod files;
mod flags;
mod function_style;
mod header;
mod outside_files;
mod runtimes;
mod versions;

use std::os::unix::fs::PermissionsExt;

use crate::common::Desk;

const SUM_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const SUM_PYTHON: &str = "print(sum(map(int, input().split())))\n";

/// A desk whose folder `tests` asks for the sum of 2 and 3.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.test("1", "2 3\n", "5\n");
    desk
}

/// Writes a source and judges it. Gives the compiler's message, or else the first test's.
#[track_caller]
fn judge(desk: &Desk, verdict: &str, name: &str, text: impl AsRef<[u8]>, flags: &[&str]) -> String {
    desk.write(name, text);
    let json = desk.expect(verdict, &[flags, &["--", "tests", name]].concat());
    let message = if verdict == "CE" {
        &json["message"]
    } else {
        &json["tests"][0]["message"]
    };
    message.as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_holds(message: &str, words: &str) {
    assert!(message.contains(words), "no {words:?} in\n{message}");
}

/// Grades the folder `class` on `tests`, and gives each student's verdict.
#[cfg(feature = "grade")]
fn grade(desk: &Desk) -> Vec<String> {
    desk.cairn(&["grade", "tests", "class", "--out", "marks"]);
    let results: serde_json::Value =
        serde_json::from_str(&desk.read("marks/results.json")).unwrap();
    let marks = results["results"].as_array().unwrap().iter();
    let verdicts = marks.map(|mark| mark["verdict"].as_str().unwrap_or_default());
    verdicts.map(str::to_owned).collect()
}

fn configure(desk: &Desk, text: &str) {
    std::fs::create_dir_all(desk.config_dir()).unwrap();
    std::fs::write(
        desk.config_dir().join("config.toml"),
        format!("version = 1\n{text}"),
    )
    .unwrap();
}

/// Writes a shell script, and gives its full path.
fn script(desk: &Desk, name: &str, body: &str) -> String {
    desk.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(desk.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    desk.path(name).display().to_string()
}
