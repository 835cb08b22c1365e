//! What `listen` and `serve` print while they run.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::Value;

use super::contest::desk;
use super::problems::COMPANION_TASK;
use super::snapshot::{Snapshot, parse};
use crate::common::Desk;
use crate::contest::server::Person;

/// A command that runs until it is dropped.
struct Service {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Service {
    fn start(desk: &Desk, args: &[&str]) -> Self {
        let mut command = desk.command(args);
        command.args(["--port", "0", "--json"]);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self { child, stdout }
    }

    fn next_report(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        parse(&line)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn listen_reports_its_address_and_each_problem() {
    let (desk, mut snapshot) = (desk(""), Snapshot::new().masking("url"));
    let mut service = Service::start(&desk, &["listen"]);
    let listening = service.next_report();
    snapshot.add("listening", &listening);
    let url = listening["url"].as_str().unwrap().to_owned();
    let browser = Person {
        url,
        token: String::new(),
    };
    browser.post("/", parse("{}")).is(400);
    browser.post("/", parse(COMPANION_TASK)).is(200);
    snapshot.add("received", &service.next_report());
    snapshot.check("listen");
}

#[test]
fn serve_reports_its_address_and_how_to_get_in() {
    let desk = desk("");
    let mut snapshot = Snapshot::new().masking("url organiser_password");
    for (key, args) in [
        ("contest", &["serve", "contest.yaml"][..]),
        ("practice", &["serve"]),
    ] {
        snapshot.add(key, &Service::start(&desk, args).next_report());
    }
    snapshot.check("serve");
}
