//! The edit-and-judge loop: `listen`, a bare `judge`, `--watch`, and the history.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::common::Desk;
use serde_json::Value;

const RIGHT: &str = "print(sum(map(int, input().split())))\n";

/// A command that runs until it is dropped, and prints one JSON object a line.
struct Running(Child, Receiver<Value>);

impl Running {
    fn start(desk: &Desk, args: &[&str]) -> Self {
        let mut child = desk
            .command(args)
            .arg("--json")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (lines, (sender, receiver)) = (
            BufReader::new(child.stdout.take().unwrap()).lines(),
            channel(),
        );
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self(child, receiver)
    }

    fn next(&self) -> Value {
        self.1.recv_timeout(Duration::from_secs(40)).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_bare_judge_finds_the_problem_and_the_solution() {
    let desk = Desk::new();
    desk.cairn(&["judge"])
        .exits(2)
        .says("no problem in this folder");
    desk.test("1", "1 2\n", "3\n")
        .cairn(&["judge"])
        .exits(2)
        .says("no source");
    desk.write("a.py", RIGHT)
        .write("brute.py", "print(0)")
        .write("gen.py", "print(0)")
        .expect("AC", &[]);
    desk.expect("WA", &["brute.py"]);
    desk.expect("AC", &["tests"]);
}

#[test]
fn watch_judges_every_save_and_drops_an_outdated_run() {
    let desk = Desk::new();
    desk.test("1", "1 2\n", "3\n").write("sol.py", "print(0)");
    let watch = Running::start(&desk, &["judge", "--watch", "--time-limit", "60"]);
    assert_eq!(watch.next()["verdict"], "WA");

    // Left to finish, this would be the next verdict, and WA.
    desk.write("sol.py", "import time\ntime.sleep(30)\n");
    std::thread::sleep(Duration::from_secs(1));
    // As editors do that write a new file and rename it.
    desk.write("sol.py~", RIGHT);
    fs::rename(desk.path("sol.py~"), desk.path("sol.py")).unwrap();
    assert_eq!(watch.next()["verdict"], "AC");

    desk.write("tests/1.ans", "4\n");
    assert_eq!(watch.next()["verdict"], "WA");
}

#[test]
fn watch_follows_the_manifest_and_a_path_crate_that_it_adds() {
    use crate::cargo_projects::package;

    let desk = Desk::new();
    package(&desk, ".", "round", "");
    package(&desk, "lib", "own", "");
    desk.test("1", "", "3\n")
        .write("lib/src/lib.rs", "pub const N: u8 = 2;")
        .write("src/main.rs", "fn main() { println!(\"{}\", own::N); }");
    let watch = Running::start(&desk, &["judge", "--watch"]);
    assert_eq!(watch.next()["verdict"], "CE");
    package(&desk, ".", "round", "[dependencies]\nown.path = 'lib'\n");
    assert_eq!(watch.next()["verdict"], "WA");
    desk.write("lib/src/lib.rs", "pub const N: u8 = 3;");
    assert_eq!(watch.next()["verdict"], "AC");
}

#[test]
fn list_shows_what_is_solved_and_tried_even_after_the_cache_is_gone() {
    let desk = Desk::with_empty_cache();
    desk.test("1", "1 2\n", "3\n")
        .write("right.py", RIGHT)
        .write("wrong.py", "print(0)");
    desk.write("other/1.in", "1 2\n")
        .write("other/1.ans", "3\n");
    desk.expect("AC", &["tests", "right.py"]);
    desk.expect("WA", &["tests", "wrong.py"]);
    desk.expect("WA", &["other", "wrong.py"]);
    desk.expect("AC", &["other", "right.py", "--test", "1"]);
    fs::remove_dir_all(desk.cache()).unwrap();
    let own = &desk.cairn(&["list", "--json"]).json()["own"];
    let facts = [0, 1].map(|index| {
        (
            own[index]["name"].as_str().unwrap(),
            own[index]["solved"] == true,
            own[index]["tries"].as_u64().unwrap(),
        )
    });
    assert_eq!(facts, [("other", false, 1), ("tests", true, 2)]);
}

#[test]
fn a_stored_history_opens_and_a_torn_line_costs_only_itself() {
    let desk = Desk::new();
    let line = r#"{"version":1,"at":"2026-01-02T03:04:05Z","problem":"stone-row","name":"Stone Row","verdict":"TLE","score":50.0,"max_score":100.0}"#;
    desk.write(
        desk.data_dir().join("history.jsonl"),
        format!("{}\n{line}", &line[..40]),
    );
    desk.cairn(&["list"]).exits(0).says("tried 50/100");
    desk.write(
        desk.data_dir().join("history.jsonl"),
        line.replace(":1,", ":2,"),
    );
    desk.cairn(&["list"]).exits(0).says("newer cairn");
}

#[cfg(feature = "web")]
mod listen {
    use std::io::Write;
    use std::net::TcpStream;

    use serde_json::json;

    use super::*;

    const FROM_EXTENSION: &str =
        "Host: localhost\r\nContent-Type: application/json\r\nOrigin: moz-extension://1";

    fn task(name: &str, batch_size: u32) -> Value {
        json!({
            "name": name, "group": "Judge - Round 1", "url": format!("https://judge.example/{name}"), "timeLimit": 1500,
            "memoryLimit": 64, "tests": [{"input": "1 2\n", "output": "3\n"}], "batch": {"id": "b", "size": batch_size},
            "input": {"type": "stdin"}, "output": {"type": "stdout"},
        })
    }

    fn start(desk: &Desk) -> (Running, String) {
        let listener = Running::start(desk, &["listen", "--port", "0"]);
        let address = listener.next()["url"]
            .as_str()
            .unwrap()
            .replace("http://", "");
        assert!(address.starts_with("127.0.0.1:"));
        (listener, address)
    }

    /// Gives the status code.
    fn post(address: &str, headers: &str, task: &Value) -> String {
        let (mut stream, body, mut status) = (
            TcpStream::connect(address).unwrap(),
            task.to_string(),
            String::new(),
        );
        stream
            .write_all(
                format!(
                    "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .as_bytes(),
            )
            .unwrap();
        BufReader::new(stream).read_line(&mut status).unwrap();
        status[9..12].to_owned()
    }

    #[test]
    fn a_problem_becomes_a_folder_that_judges_and_its_code_is_never_overwritten() {
        let desk = Desk::new();
        desk.write(desk.config_dir().join("template.py"), "# mine\n");
        let (listener, address) = start(&desk);
        assert_eq!(
            post(&address, FROM_EXTENSION, &task("A. Two Piles", 1)),
            "200"
        );
        assert_eq!(listener.next()["path"], "a-two-piles");
        assert_eq!(desk.read("a-two-piles/sol.py"), "# mine\n");

        desk.write("a-two-piles/sol.py", RIGHT);
        post(&address, FROM_EXTENSION, &task("A. Two Piles", 1));
        assert_eq!(listener.next()["path"], "a-two-piles");
        let json = crate::common::Reply::of(
            desk.command(&["judge", "--json"])
                .current_dir(desk.path("a-two-piles")),
        )
        .exits(0)
        .json();
        assert_eq!(
            (&json["limits"]["cpu_ms"], &json["limits"]["memory_bytes"]),
            (&1500.into(), &(64 << 20).into())
        );

        for (name, batch_size, path) in [
            ("A: two piles", 1, "a-two-piles-2"),
            ("../../.b\n$(x)", 2, "round-1/b-x"),
            ("..", 1, "problem"),
        ] {
            post(&address, FROM_EXTENSION, &task(name, batch_size));
            assert_eq!(listener.next()["path"], path);
        }
    }

    #[test]
    fn a_web_page_can_not_make_it_write() {
        let desk = Desk::new();
        let (listener, address) = start(&desk);
        for (ours, theirs) in [
            ("moz-extension://1", "https://page.example"),
            ("moz-extension://1", "null"),
            ("application/json", "text/plain"),
            ("localhost", "localhost.example:80"),
        ] {
            assert_eq!(
                post(
                    &address,
                    &FROM_EXTENSION.replace(ours, theirs),
                    &task("refused", 1)
                ),
                "403"
            );
        }
        assert_eq!(post(&address, FROM_EXTENSION, &json!({"name": 1})), "400");
        post(&address, FROM_EXTENSION, &task("taken", 1));
        assert_eq!(listener.next()["path"], "taken");
        assert_eq!(fs::read_dir(desk.path(".")).unwrap().count(), 1);
    }
}
