//! Compares results with a stored snapshot, so that additions pass and nothing else does.
//!
//! A result is flattened to sorted lines such as `wrong.tests[0].verdict = "WA"`.
//! Lines whose key the stored snapshot lacks are dropped before comparing. So a
//! new field passes, while one that is removed, renamed or retyped fails. A list
//! has a line for its length; one that may grow goes through [`by_field`] first.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use crate::common::{Desk, Reply, repository};

/// Fields that differ between machines or runs. Only their type is kept.
const VARYING: &str = "at compiler contest_ms cpu_ms elapsed_ms input_path judged_at \
    last_tried memory_kib now sandbox wall_ms";

/// Fields of words for people, which may be reworded. Only their type is kept.
const PROSE: &str = "cause error fix html message note notes notices reason summary warnings";

#[derive(Default)]
pub struct Snapshot {
    lines: BTreeMap<String, String>,
    masked: Vec<&'static str>,
}

impl Snapshot {
    pub fn new() -> Self {
        Self::default().masking(VARYING).masking(PROSE)
    }

    /// Keeps only the type of these fields too. Each is the end of a key, less any indices.
    pub fn masking(mut self, fields: &'static str) -> Self {
        self.masked.extend(fields.split_whitespace());
        self
    }

    pub fn add(&mut self, key: &str, value: &Value) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                for (name, field) in fields {
                    self.add(&format!("{key}.{name}"), field);
                }
            }
            Value::Array(items) => {
                self.add(&format!("{key}.length"), &items.len().into());
                for (index, item) in items.iter().enumerate() {
                    self.add(&format!("{key}[{index}]"), item);
                }
            }
            Value::Object(_) => {}
            _ if self.is_masked(key) => self.add_line(key, type_of(value)),
            _ => self.add_line(key, &value.to_string()),
        }
    }

    #[track_caller]
    pub fn add_line(&mut self, key: &str, value: &str) {
        let earlier = self.lines.insert(key.into(), value.into());
        assert!(earlier.is_none(), "`{key}` is used twice");
    }

    /// Adds the exit code, and the JSON on stdout.
    pub fn add_reply(&mut self, key: &str, reply: &Reply) -> Value {
        let json = reply.json();
        self.add(&format!("{key} exit"), &json!(reply.code));
        self.add(key, &json);
        json
    }

    /// Runs cairn with `--json`, and adds its reply. The desk's own path becomes `DESK`.
    pub fn run(&mut self, key: &str, desk: &Desk, call: &str) -> Value {
        let mut reply = run(desk, call);
        let folder = desk.path("").canonicalize().unwrap();
        reply.stdout = reply.stdout.replace(folder.to_str().unwrap(), "DESK");
        self.add_reply(key, &reply)
    }

    fn is_masked(&self, key: &str) -> bool {
        let mut path = String::new();
        for part in key.split(['.', ' ']) {
            path.push('.');
            path.push_str(part.split('[').next().unwrap());
        }
        // A limit is exact, though it has the name of a measurement.
        if path.ends_with("limits.cpu_ms") || path.ends_with("limit.cpu_ms") {
            return false;
        }
        let ends_path = |field: &&str| path.ends_with(&format!(".{field}"));
        self.masked.iter().any(ends_path)
    }

    /// The lines whose keys `stored` has, or all if there is no snapshot yet.
    fn text(&self, stored: Option<&str>) -> String {
        let pairs = stored.unwrap_or_default().lines();
        let pairs = pairs.filter_map(|line| line.split_once(" = "));
        let promised: BTreeSet<&str> = pairs.map(|(key, _)| key).collect();
        let mut text = String::new();
        for (key, value) in &self.lines {
            if stored.is_none() || promised.contains(key.as_str()) {
                text += &format!("{key} = {value}\n");
            }
        }
        text
    }

    /// Compares with `snapshots/NAME.snap`.
    pub fn check(self, name: &str) {
        let folder = repository("tests/contracts/snapshots");
        let stored = fs::read_to_string(folder.join(format!("{name}.snap"))).ok();
        let text = self.text(stored.as_deref());
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(folder);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, text));
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "<bool>",
        Value::Number(number) if number.is_f64() => "<number>",
        Value::Number(_) => "<integer>",
        Value::String(text) if text.is_empty() => "\"\"",
        Value::String(_) => "<text>",
        _ => "null",
    }
}

/// Runs cairn with `--json` and the words of `call`.
pub fn run(desk: &Desk, call: &str) -> Reply {
    Reply::of(desk.command(&["--json"]).args(call.split_whitespace()))
}

/// Turns a list into an object keyed by a field of its items, so that it may gain items.
pub fn by_field(list: &Value, field: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    let entry = |item: &Value| (item[field].as_str().unwrap().to_owned(), item.clone());
    Value::Object(items.map(entry).collect())
}

/// The same for a list of strings.
pub fn as_set(list: &Value) -> Value {
    let items = list.as_array().unwrap().iter();
    let entry = |item: &Value| (item.as_str().unwrap().to_owned(), json!(true));
    Value::Object(items.map(entry).collect())
}

#[track_caller]
pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Reads one JSON value from each line that is not empty.
pub fn parse_lines(text: &str) -> Value {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(parse).collect()
}

/// A CSV file without quoted cells, as rows keyed by column. Columns may be added at the end.
pub fn parse_csv(text: &str) -> Value {
    let has_bom = text.starts_with('\u{FEFF}');
    let mut lines = text.trim_start_matches('\u{FEFF}').lines();
    let header: Vec<&str> = lines.next().unwrap().split(',').collect();
    let columns: Value = (0_usize..)
        .map(|at| format!("{at:02}"))
        .zip(header.clone())
        .collect();
    let row = |line: &str| Value::from_iter(header.iter().copied().zip(line.split(',')));
    let rows: Value = lines.map(row).collect();
    json!({ "bom": has_bom, "columns": columns, "rows": rows })
}

#[test]
fn only_an_addition_leaves_the_compared_text_as_it_was() {
    let text = |value: Value, stored: Option<&str>| {
        let mut snapshot = Snapshot::new();
        snapshot.add("reply", &value);
        snapshot.text(stored)
    };
    let stored = text(json!({ "cpu_ms": 1.5, "tests": ["AC"] }), None);
    let passes = |value| text(value, Some(&stored)) == stored;
    assert!(passes(json!({ "cpu_ms": 2.5, "tests": ["AC"], "new": 1 })));
    assert!(!passes(json!({ "time_ms": 1.5, "tests": ["AC"] })));
    assert!(!passes(json!({ "cpu_ms": "1.5", "tests": ["AC"] })));
    assert!(!passes(json!({ "cpu_ms": 1.5, "tests": ["WA"] })));
    assert!(!passes(json!({ "cpu_ms": 1.5, "tests": ["AC", "AC"] })));
}
