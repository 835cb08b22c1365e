//! `cairn worker` and `--queue`, against a real `nats-server`.

mod access;
pub mod cluster;
mod failures;
mod judging;

use std::fs::File;
use std::process::Command;

use crate::common::{Desk, Reply};
use cluster::{Nats, Process, SHELL, wait_until};
use serde_json::Value;

const RIGHT: &str = "read a b\necho $((a + b))\n";

/// A teacher's desk, whose folder `tests` asks for the sum of two numbers.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(desk.config_dir().join("config.toml"), SHELL);
    desk.test("1", "1 2\n", "3\n").test("2", "-7 1\n", "-6\n");
    desk
}

fn grade(desk: &Desk, nats: &Nats, more: &[&str]) -> Command {
    desk.command(
        &[
            &[
                "grade", "tests", "class", "--out", "out", "--queue", &nats.url,
            ],
            more,
        ]
        .concat(),
    )
}

/// Starts a command whose stderr goes to `log`.
fn begin(desk: &Desk, mut command: Command) -> Process {
    command
        .stdout(File::create(desk.path("said")).unwrap())
        .stderr(File::create(desk.path("log")).unwrap());
    Process(command.spawn().unwrap())
}

#[track_caller]
fn finish(desk: &Desk, mut run: Process, code: i32) {
    wait_until("the grader is done", || run.0.try_wait().unwrap().is_some());
    assert_eq!(
        run.0.wait().unwrap().code(),
        Some(code),
        "{}{}",
        desk.read("said"),
        desk.read("log")
    );
}

fn results(desk: &Desk, out: &str) -> Value {
    serde_json::from_str(&desk.read(format!("{out}/results.json"))).unwrap()
}

/// The named fields of each result, a line for each.
fn marks(desk: &Desk, out: &str, fields: &str) -> Vec<String> {
    let field = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    let line = |result: &Value| {
        fields
            .split(' ')
            .map(|name| field(&result[name]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    results(desk, out)["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}
