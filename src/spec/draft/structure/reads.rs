//! What the reference's source shows of its input: the order of its reads, the loops around them,
//! which of them are strings, and how much room it has.
//!
//! It is a scan for `scanf`, `cin >>`, `input()` and `next…()`, and no parser. The reads count only
//! for a layout that has as many fields.

use super::layout::{Count, Form, Layout};
use crate::spec::draft::formula::Name;

const MAX_SOURCE_BYTES: usize = 64 * 1024;
const MAX_READS: usize = 60;

#[derive(Default)]
pub struct Reads(Vec<Read>);

struct Read {
    name: String,
    is_text: bool,
    /// The words in the heads of the loops around it.
    loop_words: Vec<String>,
    /// The size of the array or buffer that it is read into.
    room: Option<i128>,
}

impl Reads {
    pub fn of(source: &str) -> Self {
        let source = &source[..source.floor_char_boundary(MAX_SOURCE_BYTES)];
        let is_python = source.contains("input()") && !source.contains("#include");
        let mut reads = Vec::new();
        for (loops, code) in if is_python {
            python_statements(source)
        } else {
            c_statements(source)
        } {
            for (name, is_text) in targets(code, is_python)
                .into_iter()
                .take(MAX_READS.saturating_sub(reads.len()))
            {
                let own_loop = code.split_once(" for ").map_or("", |(_, head)| head);
                let loop_words = words(&loops)
                    .chain(words(own_loop))
                    .map(String::from)
                    .collect();
                let is_text = (is_text || source.contains(&format!("string {name};")))
                    && !is_converted(source, name);
                reads.push(Read {
                    room: room(source, name),
                    name: name.into(),
                    is_text,
                    loop_words,
                });
            }
        }
        Self(reads)
    }

    /// Above zero if the reads and the layout agree on what counts what.
    pub fn agreement(&self, layout: &Layout) -> i32 {
        if self.0.len() != layout.fields.len() {
            return 0;
        }
        let mut score = 6;
        for (read, counts) in self.0.iter().zip(counting_fields(layout)) {
            for id in counts {
                score += if read.loop_words.contains(&self.0[id].name) {
                    6
                } else {
                    -1
                };
            }
        }
        score
    }

    pub fn annotate(&self, layout: &mut Layout) {
        if self.0.len() != layout.fields.len() {
            return;
        }
        let has_names = layout
            .fields
            .iter()
            .any(|field| !field.name.base.is_empty());
        for (id, (read, counts)) in self.0.iter().zip(counting_fields(layout)).enumerate() {
            let field = &mut layout.fields[id];
            field.is_read_as_text = read.is_text;
            if !has_names {
                field.name = Name::plain(&read.name);
            }
            let limited = if read.is_text {
                Some(id)
            } else {
                counts.last().copied()
            };
            if let (Some(limited), Some(room)) = (limited, read.room) {
                let known = &mut layout.fields[limited].room;
                *known = Some(known.map_or(room - 1, |known| known.min(room - 1)));
            }
        }
    }
}

/// For each field, the fields that count the repeats around it and its own items.
fn counting_fields(layout: &Layout) -> Vec<Vec<usize>> {
    let each = layout
        .fields
        .iter()
        .zip(layout.places())
        .map(|(field, mut place)| {
            if let Form::List(count) = &field.form {
                place.repeats.push(count.clone());
            }
            let fields = place.repeats.iter().flat_map(|count| match count {
                Count::Exact(count) => count.fields(),
                _ => Vec::new(),
            });
            fields.collect()
        });
    each.collect()
}

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// Each statement, with the heads of the loops around it.
fn c_statements(source: &str) -> Vec<(String, &str)> {
    let (mut statements, mut heads) = (Vec::new(), Vec::new());
    let (mut start, mut brackets) = (0, 0usize);
    for (at, letter) in source.char_indices() {
        match letter {
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            ';' | '{' | '}' if brackets == 0 => {
                let code = &source[start..at];
                let read_at = ["scanf", "cin", "next"]
                    .iter()
                    .find_map(|call| code.find(call));
                let head = Some(&code[..read_at.unwrap_or(code.len())])
                    .filter(|head| words(head).any(|word| ["for", "while", "rep"].contains(&word)));
                if read_at.is_some()
                    && statements.len() < MAX_READS
                    && !code.trim_start().starts_with("//")
                {
                    statements.push((
                        heads
                            .iter()
                            .copied()
                            .chain(head)
                            .collect::<Vec<_>>()
                            .join(" "),
                        code,
                    ));
                }
                match letter {
                    '{' => heads.push(head.unwrap_or_default()),
                    '}' => drop(heads.pop()),
                    _ => {}
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    statements
}

fn python_statements(source: &str) -> Vec<(String, &str)> {
    let (mut statements, mut heads) = (Vec::new(), Vec::<(usize, &str)>::new());
    for line in source
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
    {
        let indent = line.len() - line.trim_start().len();
        heads.retain(|(outer, _)| *outer < indent);
        if line.trim_start().starts_with("for ") {
            heads.push((indent, line));
        } else if line.contains("input()") && statements.len() < MAX_READS {
            statements.push((
                heads
                    .iter()
                    .map(|(_, head)| *head)
                    .collect::<Vec<_>>()
                    .join(" "),
                line,
            ));
        }
    }
    statements
}

/// The variables that a statement reads, each with whether it reads a string.
fn targets(code: &str, is_python: bool) -> Vec<(&str, bool)> {
    let first_word = |text| words(text).next();
    if is_python {
        let (names, value) = code
            .split_once('=')
            .or_else(|| code.split_once(".append"))
            .unwrap_or_default();
        let is_text = !words(value).any(|word| ["int", "float", "eval"].contains(&word));
        return names
            .split(',')
            .filter_map(first_word)
            .map(|name| (name, is_text))
            .collect();
    }
    if let Some((_, call)) = code.split_once("scanf") {
        let mut pieces = call.splitn(3, '"').skip(1);
        let (format, arguments) = (
            pieces.next().unwrap_or_default(),
            pieces.next().unwrap_or_default(),
        );
        let kinds = format
            .split('%')
            .skip(1)
            .filter(|kind| !kind.starts_with('*'));
        let is_text = kinds.map(|kind| {
            kind.trim_start_matches(|it: char| it.is_ascii_digit())
                .starts_with(['s', '['])
        });
        return arguments
            .split(',')
            .skip(1)
            .filter_map(first_word)
            .zip(is_text)
            .collect();
    }
    if code.contains("cin") {
        return code
            .split(">>")
            .skip(1)
            .filter_map(first_word)
            .map(|name| (name, false))
            .collect();
    }
    let calls = code.split(',').filter_map(|piece| {
        piece
            .rsplit_once('=')
            .filter(|(_, value)| value.contains(".next"))
    });
    let read = calls.filter_map(|(target, value)| {
        Some((
            words(target.split('[').next()?).last()?,
            value.contains(".next()"),
        ))
    });
    read.collect()
}

/// Whether the source makes a number of `name`, as `float(name)` does after a `split`.
fn is_converted(source: &str, name: &str) -> bool {
    const CONVERSIONS: [&str; 11] = [
        "int",
        "float",
        "Decimal",
        "Fraction",
        "atoi",
        "atof",
        "stoi",
        "stoll",
        "stod",
        "parseInt",
        "parseDouble",
    ];
    source.match_indices(name).any(|(at, _)| {
        let call = source[..at].strip_suffix('(');
        let function = call.and_then(|call| words(call).next_back());
        source[at + name.len()..].starts_with(')')
            && function.is_some_and(|it| CONVERSIONS.contains(&it))
    })
}

/// The constant in `int name[100]`, where that is how it is declared.
fn room(source: &str, name: &str) -> Option<i128> {
    let mut uses = source.match_indices(name).filter(|(at, _)| {
        !source[..*at].ends_with(|before: char| before.is_alphanumeric() || before == '_')
    });
    let size = uses
        .find_map(|(at, _)| source[at + name.len()..].strip_prefix('['))?
        .split_once(']')?
        .0
        .trim();
    let defined = || {
        words(source.split_once(&format!(" {size} "))?.1)
            .next()?
            .parse()
            .ok()
    };
    size.parse().ok().or_else(defined).filter(|room| *room > 2)
}
