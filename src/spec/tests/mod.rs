//! Seeded tests over a gallery of specs that together use the whole language.

mod changing;
mod drawing;
mod forms;
mod fuzz;
mod reading;
mod shrinking;
mod validator;

use super::{DrawRequest, Instance, Shape, Size, Spec};
use crate::base::rng::Rng;

const GALLERY: &str = include_str!("../../../tests/fixtures/spec/gallery.txt");
/// The specs at the gallery's start whose bytes the first version of the generator fixed.
const FIRST_SPECS: usize = 24;

#[track_caller]
fn parsed(text: &str) -> Spec {
    Spec::parse(text, "test.spec").unwrap_or_else(|error| panic!("{error}"))
}

fn gallery() -> impl Iterator<Item = (&'static str, Spec)> {
    GALLERY.lines().map(|text| (text, parsed(text)))
}

#[track_caller]
fn drawn(spec: &Spec, size: Size, shape: Shape, rng: &mut Rng) -> Instance {
    let request = DrawRequest {
        subtask: None,
        size,
        shape,
        max_value: None,
    };
    spec.draw(&request, rng)
        .unwrap_or_else(|error| panic!("{request:?}: {error}"))
}

fn text(instance: &Instance) -> String {
    String::from_utf8(instance.to_bytes()).unwrap()
}

/// Each line's tokens as numbers; other tokens are left out.
fn rows(instance: &Instance) -> Vec<Vec<i64>> {
    text(instance)
        .lines()
        .map(|line| {
            line.split(' ')
                .filter_map(|token| token.parse().ok())
                .collect()
        })
        .collect()
}

#[track_caller]
fn assert_valid(spec: &Spec, instance: &Instance) {
    let reread = spec.read(&instance.to_bytes());
    let reread = reread.unwrap_or_else(|error| panic!("{}\n{instance:?}\n{error}", spec.0.source));
    assert_eq!(reread.to_bytes(), instance.to_bytes(), "{}", spec.0.source);
    assert_eq!(
        spec.subtasks_of(&reread),
        spec.subtasks_of(instance),
        "{}",
        spec.0.source
    );
}

/// Makes one or two small edits, with pieces of `bytes` itself or from `pieces`.
fn mutated(bytes: &[u8], pieces: &[&str], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(2) {
        let start = rng.index(bytes.len() + 1);
        let end = (start + [0, 1, 1, 2, 6][rng.index(5)]).min(bytes.len());
        let from = rng.index(bytes.len() + 1);
        let piece = match rng.below(4) {
            0 => Vec::new(),
            1 => bytes[from..bytes.len().min(from + 1 + rng.index(12))].to_vec(),
            _ => pieces[rng.index(pieces.len())].as_bytes().to_vec(),
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

const INPUT_PIECES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "9",
    "1",
    "2",
    "-",
    " ",
    "\n",
    "\r\n",
    ".",
    "+",
    "\t",
    "a",
    "#",
    "å",
    "null",
    "0 0\n",
    "999999999999999999999999999999999999999999",
    "\0",
];
