//! A contest for the tests of the server, and a way to record its answers.

use serde_json::{Value, json};

use super::problems::{self, RIGHT, UNCOMPILABLE, WRONG};
use super::snapshot::{Snapshot, parse};
use crate::common::Desk;
use crate::contest::server::{Answer, CODE, Person, Server};

const PICTURE: &str = "<svg xmlns='http://www.w3.org/2000/svg'/>";

/// Writes `contest.yaml` with these further `rules`. A has subtasks, and B has a spec.
pub fn desk(rules: &str) -> Desk {
    let desk = problems::desk();
    let contest = format!(
        "version: 1\nname: Round\nduration: 2h\njoin_code: {CODE}\nlanguages: [shell, python]\n\
         problems: [scored, shrinkable]\n{rules}\n"
    );
    desk.write("contest.yaml", contest)
        .write("scored/statement/problem.en.md", "![Twice](a.svg)\n")
        .write("scored/statement/a.svg", PICTURE)
        .write("scored/solution/solution.en.md", "![Add](b.svg)\n")
        .write("scored/solution/b.svg", PICTURE)
        .write("scored/attachments/tool.txt", "a tool\n");
    desk
}

/// Masks what depends on the clock or on chance.
pub fn snapshot() -> Snapshot {
    Snapshot::new().masking(
        "expires_in_ms freeze_at_ms latest_answer minute password penalty seed start body.token",
    )
}

pub fn submit(person: &Person, problem: &str, source: &str) -> Answer {
    let draft = json!({ "problem": problem, "language": "shell", "source": source });
    person.post("/api/submissions", draft)
}

pub fn solve(person: &Person, problem: &str, source: &str) {
    person.result(&submit(person, problem, source).ok()["id"]);
}

/// A running contest with one contestant, four judged submissions and a question.
pub struct Running {
    pub contestant: Person,
    pub organiser: Person,
    pub server: Server,
    pub desk: Desk,
}

impl Running {
    pub fn start(rules: &str) -> Self {
        let desk = desk(rules);
        let server = Server::start(&desk);
        let (organiser, contestant) = (server.organiser(), server.join("Otter"));
        organiser.clock("start");
        for (problem, source) in [
            ("A", WRONG),
            ("A", RIGHT),
            ("B", WRONG),
            ("B", UNCOMPILABLE),
        ] {
            solve(&contestant, problem, source);
        }
        let question = json!({ "problem": "A", "text": "Is n positive?" });
        contestant.post("/api/clarifications", question).ok();
        Self {
            contestant,
            organiser,
            server,
            desk,
        }
    }

    /// Rejudges A, and waits until its preview is complete.
    pub fn rejudge(&self) -> Value {
        let route = "/api/organiser/rejudges";
        let started = self.organiser.post(route, json!({ "problem": "A" })).ok();
        let route = format!("{route}/{}", started["id"]);
        self.organiser.wait(&route, |it| it["done"] == it["total"])
    }
}

/// Adds the status, the headers that a client acts on, and the body if it is JSON.
pub fn add_answer(snapshot: &mut Snapshot, key: &str, answer: &Answer) {
    snapshot.add(&format!("{key} status"), &answer.status.into());
    let header = |name| Some(answer.headers.get(name)?.to_str().unwrap());
    for name in ["content-type", "content-disposition", "location"] {
        if let Some(value) = header(name) {
            snapshot.add_line(&format!("{key} {name}"), value);
        }
    }
    for name in ["retry-after", "set-cookie"] {
        if header(name).is_some() {
            snapshot.add_line(&format!("{key} {name}"), "<text>");
        }
    }
    if header("content-type") == Some("application/json") {
        snapshot.add(&format!("{key} body"), &parse(&answer.text));
    }
}

/// Gets each of the routes, which are separated by blanks.
pub fn get(snapshot: &mut Snapshot, who: &str, person: &Person, routes: &str) {
    for route in routes.split_whitespace() {
        add_answer(snapshot, &format!("{who} GET {route}"), &person.get(route));
    }
}

pub fn post(snapshot: &mut Snapshot, who: &str, person: &Person, route: &str, body: Value) {
    let answer = person.post(route, body);
    add_answer(snapshot, &format!("{who} POST {route}"), &answer);
}
