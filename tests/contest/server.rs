//! A running server, people who call its API, and two small problems.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::Desk;

pub const CODE: &str = "pine-cone";
pub const PASSWORD: &str = "made-up password";
/// Appears only in hidden tests.
pub const HIDDEN: &str = "777000777";

pub const RIGHT: &str = "print(sum(map(int, input().split())))\n";
/// Passes the sample, then leaks the hidden input every way it can.
pub const LEAKY: &str = "import sys\nline = input()\nprint(line, file=sys.stderr)\nprint(3 if line == '1 2' else line)\n";
/// Right on every test so far, but not on a negative number.
pub const FRAGILE: &str = "print(sum(abs(int(word)) for word in input().split()))\n";

/// Writes `contest.yaml` with `rules`, and its problems: A adds two numbers, and B is the same in two subtasks.
pub fn contest(rules: &str) -> Desk {
    let desk = Desk::new();
    let head = format!(
        "version: 1\nname: Test Round\nduration: 2h\njoin_code: {CODE}\nlanguages: [python, c]\n"
    );
    desk.write(
        "contest.yaml",
        format!("{head}{rules}\nproblems:\n  - pebbles\n  - problem: boulders\n"),
    );
    let yaml = |name, kind| {
        format!(
            "problem_format_version: 2025-09\nname: {name}\ntype: {kind}\nlimits: {{time_limit: 5}}\n"
        )
    };
    desk.write("pebbles/problem.yaml", yaml("Counting Pebbles", "pass-fail"))
        .write("pebbles/statement/problem.en.md", "Two heaps hold $a$ and $b \\le 10^9$ pebbles. How many in all?\n\n![Two heaps](heaps.svg)\n")
        .write("pebbles/statement/heaps.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='40'><path d='M5 35 25 5 45 35 65 15 85 35z'/></svg>")
        .write("pebbles/solution/solution.en.md", "The trick is addition.\n")
        .write("pebbles/attachments/tool.py", "# a testing tool\n")
        .write("boulders/problem.yaml", yaml("Boulders", "scoring"))
        .write("boulders/statement/problem.en.tex", "\\problemname{Boulders}\nPrint \\emph{exactly} $a + b$.\n")
        .write("boulders/data/secret/small/test_group.yaml", "max_score: 30\n")
        .write("boulders/data/secret/large/test_group.yaml", "max_score: 70\n");
    for (name, input, answer) in [
        ("pebbles/data/sample/1", "1 2", "3"),
        ("pebbles/data/secret/telling-name", "777000777 0", HIDDEN),
        ("pebbles/data/secret/zeros", "0 0", "0"),
        ("boulders/data/sample/1", "1 2", "3"),
        ("boulders/data/secret/small/1", "2 2", "4"),
        ("boulders/data/secret/large/1", "777000777 0", HIDDEN),
    ] {
        desk.write(format!("{name}.in"), format!("{input}\n"))
            .write(format!("{name}.ans"), format!("{answer}\n"));
    }
    desk
}

/// A contest whose accounts are two teams and a judge, with the ids 2 to 4.
pub fn contest_of_teams(rules: &str) -> Desk {
    let desk = contest(&format!("accounts: teams.csv\n{rules}"));
    let table = format!(
        "Team,Login,Password,University,Category,Role\n\
         Otters,otter,{PASSWORD},River College,Juniors,\n\
         <b>Herons</b>,heron,{PASSWORD},Marsh School,Seniors,team\n\
         Judge Owl,owl,{PASSWORD},,,Judge\n"
    );
    desk.write("teams.csv", table);
    desk
}

/// Killed with SIGKILL when dropped.
pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::with(desk, &["contest.yaml"])
    }

    pub fn with(desk: &Desk, args: &[&str]) -> Self {
        let mut command = desk.command(&[&["serve", "--port", "0", "--jobs", "1"], args].concat());
        command
            .env("CAIRN_ORGANISER_PASSWORD", PASSWORD)
            .stderr(File::create(desk.path("log")).unwrap());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let server = Self {
            child,
            url: line.trim().into(),
        };
        assert!(
            server.url.starts_with("http://127.0.0.1:"),
            "{}",
            desk.read("log")
        );
        server
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(pid, signal).unwrap();
    }

    pub fn stranger(&self) -> Person {
        Person {
            url: self.url.clone(),
            token: String::new(),
        }
    }

    pub fn join(&self, name: &str) -> Person {
        self.enter("/api/join", name)
    }

    pub fn organiser(&self) -> Person {
        self.enter("/api/login", "organiser")
    }

    /// For an account that has the usual password.
    pub fn log_in(&self, login: &str) -> Person {
        self.enter("/api/login", login)
    }

    fn enter(&self, route: &str, name: &str) -> Person {
        let session = self
            .stranger()
            .post(
                route,
                json!({ "name": name, "password": PASSWORD, "code": CODE }),
            )
            .ok();
        Person {
            url: self.url.clone(),
            token: session["token"].as_str().unwrap().into(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Person {
    pub url: String,
    pub token: String,
}

impl Person {
    pub fn send(&self, route: &str, body: Option<Value>, headers: &[(&str, &str)]) -> Answer {
        let method = if body.is_some() { "POST" } else { "GET" };
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{route}", self.url));
        let bearer = format!("Bearer {}", self.token);
        for (name, value) in [
            ("authorization", bearer.as_str()),
            ("content-type", "application/json"),
        ]
        .iter()
        .chain(headers)
        {
            request.headers_mut().unwrap().insert(
                name.parse::<ureq::http::HeaderName>().unwrap(),
                value.parse().unwrap(),
            );
        }
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None);
        let agent = ureq::Agent::from(
            config
                .timeout_global(Some(Duration::from_secs(120)))
                .build(),
        );
        let mut response = match body {
            Some(body) => agent.run(request.body(body.to_string()).unwrap()),
            None => agent.run(request.body(()).unwrap()),
        }
        .unwrap();
        let text =
            String::from_utf8_lossy(&response.body_mut().read_to_vec().unwrap()).into_owned();
        Answer {
            route: route.into(),
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text,
        }
    }

    pub fn get(&self, route: &str) -> Answer {
        self.send(route, None, &[])
    }

    pub fn post(&self, route: &str, body: Value) -> Answer {
        self.send(route, Some(body), &[])
    }

    #[track_caller]
    pub fn clock(&self, action: &str) {
        self.post("/api/organiser/clock", json!({ "action": action }))
            .ok();
    }

    pub fn submit(&self, problem: &str, source: &str) -> Answer {
        self.post(
            "/api/submissions",
            json!({ "problem": problem, "language": "python", "source": source }),
        )
    }

    /// Submits, and waits for the verdict.
    #[track_caller]
    pub fn solve(&self, problem: &str, source: &str) -> Value {
        self.result(&self.submit(problem, source).ok()["id"])
    }

    #[track_caller]
    pub fn result(&self, id: &Value) -> Value {
        self.wait(&format!("/api/submissions/{id}"), |it| {
            it["status"] == "done"
        })
    }

    #[track_caller]
    pub fn wait(&self, route: &str, until: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let reply = self.get(route).ok();
            if until(&reply) {
                return reply;
            }
            assert!(
                began.elapsed() < Duration::from_secs(180),
                "{route} is stuck at {reply}"
            );
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    /// Each row of the scoreboard, as `rank name score`.
    #[track_caller]
    pub fn standings(&self) -> Vec<String> {
        let board = self.get("/api/scoreboard").ok();
        let row = |row: &Value| {
            format!(
                "{} {} {}",
                row["rank"],
                row["name"].as_str().unwrap(),
                row["score"].as_f64().unwrap()
            )
        };
        board["rows"].as_array().unwrap().iter().map(row).collect()
    }
}

#[derive(Debug)]
pub struct Answer {
    pub route: String,
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn ok(&self) -> Value {
        let json: Value = serde_json::from_str(&self.is(200).text).unwrap();
        assert_eq!(json["schema"], 1, "{self:?}");
        json
    }

    #[track_caller]
    pub fn is(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}: {}", self.route, self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            self.text.contains(words),
            "no {words:?} in {}: {}",
            self.route,
            self.text
        );
        self
    }

    #[track_caller]
    pub fn hides(&self, secrets: &[&str]) -> &Self {
        let shown = secrets.iter().find(|secret| self.text.contains(**secret));
        assert!(
            shown.is_none(),
            "{shown:?} in {}: {}",
            self.route,
            self.text
        );
        self
    }
}
