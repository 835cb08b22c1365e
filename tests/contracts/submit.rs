//! `submit`, and the sessions that it keeps.

use super::contest::{desk, snapshot};
use super::snapshot::{parse, run};
use crate::common::Reply;
use crate::contest::server::{CODE, PASSWORD, Server};

#[test]
fn submit_reports_the_verdict_and_keeps_the_session() {
    let (desk, mut snapshot) = (desk(""), snapshot().masking("tokens.SERVER"));
    let server = Server::start(&desk);
    server.organiser().clock("start");
    let submit = |arguments| format!("submit {arguments} --server {}", server.url);
    snapshot.run("logged_out", &desk, &submit("A right.sh"));

    let mut first = desk.command(&["submit", "A", "right.sh", "--json"]);
    first.args(["--server", &server.url, "--name", "Otter", "--join", CODE]);
    snapshot.add_reply("right", &Reply::of(first.env("CAIRN_PASSWORD", PASSWORD)));
    snapshot.run("wrong", &desk, &submit("A wrong.sh"));
    snapshot.run("no_problem", &desk, &submit("Z right.sh"));
    let stored = run(&desk, &submit("A right.sh --no-wait"));
    snapshot.add("no_wait id", &stored.exits(0).json()["id"]);

    let sessions = desk.read(desk.data_dir().join("sessions.json"));
    snapshot.add("sessions", &parse(&sessions.replace(&server.url, "SERVER")));
    snapshot.check("submit");
}
