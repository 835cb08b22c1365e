//! Names the parts of Polygon's `problem.xml` that an import leaves out.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// Each element that is used or only describes, with its attributes that are.
#[rustfmt::skip]
const KNOWN: &[(&str, &[&str])] = &[
    ("problem", &["short-name", "revision", "url"]),
    ("names", &[]), ("name", &["language", "value"]),
    ("judging", &["input-file", "output-file", "run-count", "cpu-name", "cpu-speed", "treat-points-from-checker-as-percent"]),
    ("testset", &["name"]), ("time-limit", &[]), ("memory-limit", &[]), ("test-count", &[]),
    ("input-path-pattern", &[]), ("answer-path-pattern", &[]), ("output-path-pattern", &[]),
    ("tests", &[]), ("test", &["method", "cmd", "from-file", "sample", "group", "points", "description"]),
    ("groups", &[]), ("group", &["name", "points", "points-policy"]),
    ("dependencies", &[]), ("dependency", &["group"]),
    ("files", &[]), ("resources", &[]), ("file", &["path", "type", "for-types", "main"]),
    ("stages", &[]), ("stage", &["name"]), ("assets", &[]), ("asset", &["name"]),
    ("executables", &[]), ("executable", &[]), ("source", &["path", "type"]),
    ("checker", &["name", "type"]), ("interactor", &[]), ("validators", &[]), ("validator", &[]),
    ("solutions", &[]), ("solution", &["tag"]),
];
/// What Polygon builds from the parts that are used.
const BUILT: [&str; 3] = ["binary", "copy", "statements"];

/// Each such element or attribute once, as `parent/element` or `element@attribute`.
pub fn unused_parts(xml: &str) -> Vec<String> {
    let mut reader = Reader::from_str(xml);
    // The open elements; `None` for one whose inside is left out with it.
    let mut open: Vec<Option<String>> = Vec::new();
    let mut unused = Vec::new();
    loop {
        let (element, is_empty) = match reader.read_event() {
            Ok(Event::Start(element)) => (element, false),
            Ok(Event::Empty(element)) => (element, true),
            Ok(Event::End(_)) => {
                open.pop();
                continue;
            }
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => continue,
        };
        let entered = match open.last() {
            Some(None) => None,
            Some(Some(parent)) => enter(parent, &element, &mut unused),
            None => enter("", &element, &mut unused),
        };
        if !is_empty {
            open.push(entered);
        }
    }
    unused.sort();
    unused.dedup();
    unused
}

/// The element's name, if its inside is to be looked at.
fn enter(parent: &str, element: &BytesStart, unused: &mut Vec<String>) -> Option<String> {
    let name = words(element.name().as_ref());
    if BUILT.contains(&name.as_str()) {
        return None;
    }
    let known = KNOWN.iter().find(|(known, _)| *known == name);
    let Some((_, attributes)) = known.filter(|_| name != "testset" || parent == "judging") else {
        unused.push(format!("{parent}/{name}"));
        return None;
    };
    for attribute in element.attributes().flatten() {
        let key = words(attribute.key.as_ref());
        if !attributes.contains(&key.as_str()) {
            unused.push(format!("{name}@{key}"));
        }
    }
    Some(name)
}

fn words(name: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(name.as_ref()).into_owned()
}
