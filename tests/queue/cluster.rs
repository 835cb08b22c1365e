//! A real `nats-server` on loopback, and workers that share no disk with anybody.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::Desk;

/// A language that costs next to nothing to build and run.
pub const SHELL: &str = r#"version = 1
[languages.shell]
extensions = ["sh"]
tools = ["sh"]
version_args = ["-c", "echo sh 1"]
run = ["{tool}", "{entry}"]
"#;

/// Killed with SIGKILL when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(
            start.elapsed() < Duration::from_secs(300),
            "waited in vain until {what}"
        );
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Nats {
    process: Option<Process>,
    pub desk: Desk,
    pub port: u16,
    monitor: u16,
    pub url: String,
}

impl Nats {
    pub fn start() -> Self {
        Self::with(Desk::new(), "")
    }

    /// `settings` are lines for its configuration file, which lies on `desk`.
    pub fn with(desk: Desk, settings: &str) -> Self {
        let [port, monitor] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|it| it.local_addr().unwrap().port());
        let head = format!(
            "listen: 127.0.0.1:{port}\nhttp: 127.0.0.1:{monitor}\njetstream {{ store_dir: store }}"
        );
        desk.write("nats.conf", format!("{head}\n{settings}\n"));
        let mut nats = Self {
            process: None,
            desk,
            port,
            monitor,
            url: format!("nats://127.0.0.1:{port}"),
        };
        nats.resume();
        nats
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn resume(&mut self) {
        let mut command = self.desk.program("nats-server");
        command
            .args(["--config", "nats.conf"])
            .stderr(File::create(self.desk.path("log")).unwrap());
        let mut process = Process(command.spawn().expect("scripts/test installs nats-server"));
        wait_until("the server is ready", || {
            assert!(
                process.0.try_wait().unwrap().is_none(),
                "{}",
                self.desk.read("log")
            );
            self.desk.read("log").contains("Server is ready")
        });
        self.process = Some(process);
    }

    fn monitored(&self, route: &str) -> Value {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let mut response = agent
            .get(format!("http://127.0.0.1:{}/{route}", self.monitor))
            .call()
            .unwrap();
        response.body_mut().read_json().unwrap()
    }

    /// What the server says of a stream; null if there is none.
    pub fn stream(&self, name: &str) -> Value {
        let facts = self.monitored("jsz?accounts=true&streams=true&consumers=true");
        let streams = facts["account_details"][0]["stream_detail"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        streams
            .into_iter()
            .find(|stream| stream["name"] == name)
            .unwrap_or_default()
    }

    /// How many times an order has been handed to a worker.
    pub fn deliveries(&self) -> u64 {
        let consumers = self.stream("CAIRN1_ORDERS")["consumer_detail"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        consumers
            .iter()
            .map(|consumer| consumer["delivered"]["consumer_seq"].as_u64().unwrap())
            .sum()
    }

    pub fn bytes_sent(&self) -> u64 {
        self.monitored("varz")["out_bytes"].as_u64().unwrap()
    }

    pub fn worker(&self, name: &str, languages: &[&str]) -> Worker {
        self.worker_with(name, languages, SHELL, |_| {})
    }

    pub fn worker_with(
        &self,
        name: &str,
        languages: &[&str],
        config: &str,
        adjust: impl Fn(&mut Command),
    ) -> Worker {
        let desk = Desk::with_empty_cache();
        desk.write(desk.config_dir().join("config.toml"), config);
        let mut command = desk.command(&[
            "worker", "--queue", &self.url, "--name", name, "--jobs", "1", "--json",
        ]);
        command.args(languages.iter().flat_map(|language| ["--lang", language]));
        adjust(
            command
                .stdout(Stdio::piped())
                .stderr(File::create(desk.path("log")).unwrap()),
        );
        let mut process = Process(command.spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        assert!(line.contains(r#""languages""#), "{}", desk.read("log"));
        Worker {
            _process: process,
            desk,
        }
    }

    pub fn forget_everything(&mut self) {
        self.kill();
        fs::remove_dir_all(self.desk.path("store")).unwrap();
        self.resume();
    }
}

pub struct Worker {
    _process: Process,
    desk: Desk,
}

impl Worker {
    /// From now on it can store nothing in its cache.
    pub fn spoil(&self) {
        let locks = self.desk.cache().join("v1/locks");
        _ = fs::remove_dir_all(&locks);
        fs::write(locks, "").unwrap();
    }

    pub fn log(&self) -> String {
        self.desk.read("log")
    }

    pub fn jobs_done(&self) -> usize {
        self.log()
            .lines()
            .filter(|line| line.contains(" tests in "))
            .count()
    }
}
