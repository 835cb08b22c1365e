//! What a sender and a worker say to each other, heard by a third client of their NATS server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

use super::problems::{SHELL, WRONG, desk};
use super::snapshot::{Snapshot, parse};
use crate::queue::cluster::Nats;

/// A subscriber that speaks just enough of the NATS protocol.
struct Subscriber(BufReader<TcpStream>);

impl Subscriber {
    fn connect(port: u16, subjects: &[&str]) -> Self {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        write!(stream, "CONNECT {{\"verbose\":false}}\r\n").unwrap();
        for (id, subject) in subjects.iter().enumerate() {
            write!(stream, "SUB {subject} {id}\r\n").unwrap();
        }
        let mut subscriber = Self(BufReader::new(stream));
        subscriber.messages();
        subscriber
    }

    /// The subject and payload of each message so far.
    fn messages(&mut self) -> Vec<(String, Vec<u8>)> {
        write!(self.0.get_mut(), "PING\r\n").unwrap();
        let mut messages = Vec::new();
        loop {
            let mut line = String::new();
            assert_ne!(self.0.read_line(&mut line).unwrap(), 0);
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["PONG"] => return messages,
                ["MSG", subject, .., length] => {
                    let mut payload = vec![0; length.parse().unwrap()];
                    self.0.read_exact(&mut payload).unwrap();
                    messages.push((subject.to_owned(), payload));
                }
                _ => {}
            }
        }
    }
}

#[test]
fn orders_and_replies_keep_their_subjects_and_fields() {
    let (desk, nats) = (desk(), Nats::start());
    let mut snapshot = Snapshot::new().masking("order.problem present.id probe_ms settings");
    let mut subscriber = Subscriber::connect(nats.port, &["cairn1.>", "$O.cairn1.C.>"]);
    let _worker = nats.worker_with("one", &["shell"], SHELL, |_| {});
    desk.write("class/ann.sh", WRONG);
    let call = format!("grade scored class --out out --queue {}", nats.url);
    snapshot.run("grade", &desk, &call);
    let results = parse(&desk.read("out/results.json"));
    snapshot.add("worker", &results["results"][0]["worker"]);

    let messages = subscriber.messages();
    let first = |prefix: &str| {
        let found = messages.iter().find(|it| it.0.starts_with(prefix));
        found.unwrap_or_else(|| panic!("no message on {prefix}"))
    };
    for (key, prefix) in [
        ("present", "cairn1.present"),
        ("order", "cairn1.order.shell."),
        ("reply", "cairn1.reply."),
    ] {
        let (subject, payload) = first(prefix);
        let parts = subject.split('.').count();
        snapshot.add(&format!("{key} subject parts"), &parts.into());
        snapshot.add(key, &serde_json::from_slice(payload).unwrap());
    }
    assert_eq!(first("cairn1.wake").1, b"shell");
    first("cairn1.roll-call");

    // The store's other object is the problem's zip.
    let objects = messages.iter().filter(|it| it.0.starts_with("$O."));
    let mut sources = objects.filter_map(|it| serde_json::from_slice::<Value>(&it.1).ok());
    snapshot.add("source", &sources.next().unwrap());
    for stream in ["CAIRN1_ORDERS", "CAIRN1_REPLIES", "OBJ_cairn1"] {
        assert!(!nats.stream(stream).is_null(), "no stream {stream}");
    }
    snapshot.check("queue");
}
