//! The ICPC Contest API.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::{Value, json};

use super::server::{FRAGILE, HIDDEN, LEAKY, Person, RIGHT, Server, contest, contest_of_teams};

const CONTEST: &str = "/clics/contests/main";
/// `owl:made-up password`, and the same with a wrong one.
const OWL: &str = "Basic b3dsOm1hZGUtdXAgcGFzc3dvcmQ=";
const WRONG: &str = "Basic b3dsOndyb25n";

#[track_caller]
fn read(person: &Person, endpoint: &str) -> Value {
    serde_json::from_str(&person.get(&format!("{CONTEST}/{endpoint}")).is(200).text).unwrap()
}

#[track_caller]
fn column(person: &Person, endpoint: &str, property: &str) -> Value {
    let objects = read(person, endpoint);
    objects
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it[property].clone())
        .collect()
}

/// A tool that follows the feed, and holds each object by its type and id.
struct Follower {
    lines: Box<dyn Iterator<Item = String>>,
    objects: BTreeMap<(String, String), Value>,
}

impl Follower {
    fn of(person: &Person) -> Self {
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = ureq::Agent::from(
            config
                .timeout_global(Some(Duration::from_secs(240)))
                .build(),
        );
        let request = agent.get(format!("{}{CONTEST}/event-feed", person.url));
        let reply = request
            .header("authorization", format!("Bearer {}", person.token))
            .call();
        let lines = BufReader::new(reply.unwrap().into_body().into_reader()).lines();
        Self {
            lines: Box::new(lines.map(Result::unwrap).filter(|line| !line.is_empty())),
            objects: BTreeMap::new(),
        }
    }

    /// Takes one event, and checks that no reference is left without its object.
    fn step(&mut self) -> Option<()> {
        let event: Value = serde_json::from_str(&self.lines.next()?).unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let key = (text(&event["type"]), text(&event["id"]));
        match &event["data"] {
            Value::Null => assert!(self.objects.remove(&key).is_some(), "{event}"),
            data => _ = self.objects.insert(key, data.clone()),
        }
        for (property, kind) in [
            ("team_id", "teams"),
            ("from_team_id", "teams"),
            ("organization_id", "organizations"),
            ("problem_id", "problems"),
            ("language_id", "languages"),
            ("submission_id", "submissions"),
            ("judgement_id", "judgements"),
            ("reply_to_id", "clarifications"),
        ] {
            for id in self.objects.values().filter_map(|it| it[property].as_str()) {
                assert!(
                    self.objects.contains_key(&(kind.into(), id.into())),
                    "{kind} {id} after {event}"
                );
            }
        }
        Some(())
    }

    /// Reads until it holds just what the endpoints give, with only the properties that `access` lists.
    fn catch_up(&mut self, person: &Person) {
        let mut expected = BTreeMap::new();
        for endpoint in read(person, "access")["endpoints"].as_array().unwrap() {
            let kind = endpoint["type"].as_str().unwrap();
            let (objects, has_ids) = match read(person, if kind == "contest" { "" } else { kind }) {
                Value::Array(objects) => (objects, true),
                single => (vec![single], false),
            };
            for object in objects {
                let listed = endpoint["properties"].as_array().unwrap();
                let mut properties = object.as_object().unwrap().keys();
                assert!(properties.all(|it| listed.contains(&json!(it))), "{object}");
                let id = object["id"]
                    .as_str()
                    .filter(|_| has_ids)
                    .unwrap_or_default();
                expected.insert((kind.to_owned(), id.to_owned()), object.clone());
            }
        }
        while self.objects != expected {
            self.step().expect("the feed ended");
        }
    }
}

#[test]
fn the_feed_follows_a_whole_contest_and_each_caller_gets_only_their_share() {
    let desk = contest_of_teams("public_scoreboard: true");
    let server = Server::start(&desk);
    let [organiser, otter, heron, owl] =
        ["organiser", "otter", "heron", "owl"].map(|it| server.log_in(it));
    let stranger = server.stranger();
    let mut feed = Follower::of(&owl);
    feed.catch_up(&owl);
    assert_eq!(
        column(&owl, "problems", "name"),
        json!(["Counting Pebbles", "Boulders"])
    );
    assert_eq!(
        [read(&otter, "problems"), read(&stranger, "problems")],
        [json!([]), json!([])]
    );

    organiser.clock("start");
    otter.solve("A", LEAKY);
    otter.solve("A", FRAGILE);
    owl.solve("A", RIGHT);
    otter
        .post(
            "/api/clarifications",
            json!({ "problem": "A", "text": "A private worry" }),
        )
        .ok();
    owl.post(
        "/api/clarifications/1/answer",
        json!({ "text": "A private comfort" }),
    )
    .ok();
    organiser.clock("freeze");
    heron.solve("B", RIGHT);
    feed.catch_up(&owl);
    assert_eq!(
        column(&owl, "judgements", "judgement_type_id"),
        json!(["WA", "AC", "AC"])
    );
    assert_eq!(
        column(&owl, "submissions?team_id=2&problem_id=A", "id"),
        json!(["1", "2"])
    );
    assert_eq!(
        column(&owl, "clarifications", "to_team_id"),
        json!([null, "2"])
    );
    assert_eq!(column(&heron, "submissions", "id"), json!(["4"]));
    assert_eq!(column(&heron, "runs", "run_time")[1], Value::Null);
    assert_eq!(column(&stranger, "problems", "name"), json!(["A", "B"]));
    for person in [&heron, &stranger] {
        let whole = person.get(&format!("{CONTEST}/event-feed?stream=false"));
        whole
            .says("River College")
            .hides(&["A private", HIDDEN, "\"team_id\":\"2\"", "Owl"]);
        for endpoint in ["submissions/1", "submissions/1/files"] {
            person.get(&format!("{CONTEST}/{endpoint}")).is(404);
        }
    }
    owl.get(&format!("{CONTEST}/submissions/1/files"))
        .says("solution.py");
    let hidden = json!({ "problem_id": "B", "num_judged": 0, "num_pending": 1, "solved": false });
    assert_eq!(read(&otter, "scoreboard")["rows"][1]["problems"][1], hidden);
    assert_eq!(
        read(&otter, "awards/first-to-solve-B")["team_ids"],
        json!([])
    );
    assert_eq!(
        read(&owl, "awards/first-to-solve-B")["team_ids"],
        json!(["3"])
    );
    let seniors = read(&owl, "teams/3")["group_ids"][0]
        .as_str()
        .unwrap()
        .to_owned();
    let rows = &read(&otter, &format!("scoreboard?group_id={seniors}"))["rows"];
    assert_eq!(
        json!([rows[0]["rank"], rows[0]["team_id"], rows[1]]),
        json!([1, "3", null])
    );

    // A rejudge replaces judgements, and a suspension takes a team's objects away.
    desk.write("pebbles/data/secret/zeros.ans", "1\n");
    organiser
        .post("/api/organiser/rejudges", json!({ "changed": true }))
        .ok();
    organiser.wait("/api/organiser/rejudges/1", |it| it["ready"] == true);
    organiser
        .post("/api/organiser/rejudges/1/apply", json!({}))
        .ok();
    feed.catch_up(&owl);
    for suspended in [true, false] {
        organiser
            .post(
                "/api/organiser/contestants/2/suspension",
                json!({ "suspended": suspended }),
            )
            .ok();
        feed.catch_up(&owl);
    }

    organiser.clock("end");
    organiser.clock("finalise");
    organiser
        .post("/api/organiser/rejudges", json!({}))
        .is(409)
        .says("final");
    let suspension = json!({ "suspended": true });
    organiser
        .post("/api/organiser/contestants/2/suspension", suspension)
        .is(409)
        .says("final");
    let state = read(&owl, "state");
    assert!(state["finalized"].is_string() && state["end_of_updates"].is_null());
    organiser
        .post("/api/organiser/reveal", json!({ "all": true }))
        .ok();
    feed.catch_up(&owl);
    assert!(feed.step().is_none());

    // The saved feed gives the same standings as ghosts.
    let again = contest("clock: personal\nghosts: feed.ndjson");
    again.write(
        "feed.ndjson",
        owl.get(&format!("{CONTEST}/event-feed")).text,
    );
    assert_eq!(
        Server::start(&again).organiser().standings(),
        ["1 <b>Herons</b> 1", "2 Otters 0"]
    );
}

#[test]
fn tools_log_in_with_a_name_and_password_and_faults_come_in_the_specifications_form() {
    let desk = contest_of_teams("scoring: ioi");
    let server = Server::start(&desk);
    let stranger = server.stranger();
    let get = |endpoint: &str, authorization| {
        stranger.send(
            &format!("{CONTEST}/{endpoint}"),
            None,
            &[("authorization", authorization)],
        )
    };
    stranger.get("/clics/").says("2026-01");
    let refusal = stranger.get("/clics/contests");
    assert!(
        refusal
            .is(401)
            .says("\"code\":401")
            .headers
            .contains_key("www-authenticate")
    );
    get("event-feed", WRONG).is(401);
    get("teams", "Basic !").is(401);
    get("problems/B", OWL).is(200).says("\"max_score\":100");
    get("nothing", OWL).is(404).says("\"code\":404");
    get("teams?colour=red", OWL).is(400).says("organization_id");
    get("event-feed?since_token=1", OWL).is(400);
    stranger
        .post(&format!("{CONTEST}/submissions"), json!({}))
        .is(405)
        .says("only reads");
    server
        .organiser()
        .post("/api/organiser/contestants/4/password", json!({}))
        .ok();
    get("teams", OWL).is(401);
}
