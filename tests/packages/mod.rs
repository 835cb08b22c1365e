//! Problems as people keep them: plain folders, each version of the format, and zips.

mod layouts;
mod plain;
mod programs;
mod scoring;
mod versions;
mod zips;

use crate::common::Desk;
use serde_json::Value;

/// Prints its input back. In C, since it starts fastest and is built once for all tests.
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) putchar(c); }\n";

/// A desk with `echo.c` and the package `p`, whose `problem.yaml` has a time limit and then `yaml`.
fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("echo.c", ECHO).write(
        "p/problem.yaml",
        format!("{yaml}\nlimits:\n  time_limit: 5\n"),
    );
    desk
}

/// Adds tests to `p` that `echo.c` passes, or fails if the name ends in `!`.
fn add_tests(desk: &Desk, names: &[&str]) {
    for name in names {
        let path = format!("p/data/{}", name.trim_end_matches('!'));
        desk.write(format!("{path}.in"), format!("{path}\n"));
        desk.write(
            format!("{path}.ans"),
            if name.ends_with('!') {
                "other\n".into()
            } else {
                format!("{path}\n")
            },
        );
    }
}

fn test_names(judgement: &Value) -> Vec<&str> {
    judgement["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap())
        .collect()
}
