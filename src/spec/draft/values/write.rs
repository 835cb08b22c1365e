//! Writes a plan as a spec, with each guess as a comment above its line.

use super::evidence::Evidence;
use super::guesses;
use super::plan::{Domain, Plan};
use super::rules::Rule;
use crate::spec::draft::formula::{FieldId, Formula};
use crate::spec::draft::spec_text::{self, quote};

use crate::spec::draft::structure::layout::{Count, Form, Part};
use crate::spec::parse::is_reserved;

/// A name for each field: the statement's, if a spec can have it.
pub fn names(evidence: &Evidence) -> Vec<String> {
    let fields = &evidence.layout.fields;
    let mut names: Vec<String> = Vec::new();
    for (id, field) in fields.iter().enumerate() {
        let is_usable = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '_';
        let own: String = field
            .name
            .base
            .chars()
            .chain(field.name.index.chars())
            .filter(is_usable)
            .take(30)
            .collect();
        let (usual, spare) = match () {
            _ if evidence.layout.is_count(id)
                && evidence
                    .places
                    .get(id + 1)
                    .is_some_and(|next| !next.is_column && !next.repeats.is_empty())
                && id == 0 =>
            {
                ("t", "t")
            }
            _ if evidence.layout.is_count(id) => ("n m k q", "n"),
            _ if evidence.is_text[id] => ("s t w", "s"),
            _ if evidence.is_array(id) => ("a b c d", "a"),
            _ => ("x y z u v w p q r", "x"),
        };
        let has_own = own.starts_with(|first: char| first.is_ascii_alphabetic());
        let wishes: Vec<_> = if has_own {
            vec![own.clone()]
        } else {
            usual.split(' ').map(String::from).collect()
        };
        let numbered =
            (2..).map(|number| format!("{}{number}", if has_own { &own } else { spare }));
        // Kinds of query may share names.
        let clashes = |other: FieldId| {
            !(evidence.places[id].in_branch
                && evidence.places[other].in_branch
                && evidence.places[id].blocks != evidence.places[other].blocks)
        };
        let is_free = |name: &String| {
            let is_taken = names
                .iter()
                .enumerate()
                .any(|(other, known)| known == name && clashes(other));
            !is_taken
                && !is_reserved(name)
                && (has_own || fields.iter().all(|other| other.name.base != *name))
        };
        names.push(
            wishes
                .into_iter()
                .chain(numbered)
                .find(is_free)
                .unwrap_or_default(),
        );
    }
    names
}

pub fn write(evidence: &Evidence, plan: &Plan, names: &[String]) -> String {
    let position = ["i", "j", "at", "position"]
        .into_iter()
        .find(|name| !names.iter().any(|own| own == name));
    let mut writer = Writer {
        evidence,
        plan,
        names,
        position: position.unwrap_or("_i"),
        written: vec![false; plan.requirements.len()],
        declared: 0,
    };
    writer
        .block(&evidence.layout.parts, 0)
        .iter()
        .flat_map(|line| [line, "\n"])
        .collect()
}

struct Writer<'a> {
    evidence: &'a Evidence,
    plan: &'a Plan,
    names: &'a [String],
    position: &'a str,
    /// For each requirement.
    written: Vec<bool>,
    /// How many fields have been written.
    declared: usize,
}

impl Writer<'_> {
    fn show(&self, formula: &Formula) -> String {
        formula.show(&|leaf| match leaf {
            Formula::Field(id) => self.names[*id].clone(),
            _ => self.position.into(),
        })
    }

    fn span(&self, low: &Formula, high: &Formula) -> String {
        if low == high {
            self.show(low)
        } else {
            format!("{}..{}", self.show(low), self.show(high))
        }
    }

    fn block(&mut self, parts: &[Part], depth: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for part in parts {
            match part {
                Part::Line(ids) => {
                    lines.extend(self.comments(ids));
                    lines.push(if ids.is_empty() {
                        quote("")
                    } else {
                        self.line(ids)
                    });
                }
                Part::Repeat(count, body) => lines.extend(self.repeat(count, body, depth)),
                Part::OneOf(branches) => {
                    lines.push("one of {".into());
                    for (index, (keyword, ids)) in branches.iter().enumerate() {
                        let keyword = if keyword
                            .parse::<u8>()
                            .is_ok_and(|code| code.to_string() == *keyword)
                        {
                            keyword.clone()
                        } else {
                            quote(keyword)
                        };
                        let mut line =
                            [keyword, self.line(ids)].join(if ids.is_empty() { "" } else { ", " });
                        line.extend(
                            self.requirements(depth + 1)
                                .iter()
                                .flat_map(|rule| ["; ", rule]),
                        );
                        lines.extend(
                            self.comments(ids)
                                .iter()
                                .map(|comment| format!("  {comment}")),
                        );
                        lines.push(format!("  {}{line}", if index > 0 { "| " } else { "" }));
                    }
                    lines.push("}".into());
                }
            }
            lines.extend(self.requirements(depth));
        }
        lines
    }

    fn comments(&self, ids: &[FieldId]) -> Vec<String> {
        let mut comments = Vec::new();
        for &id in ids {
            let mut guesses = self.plan.fields[id].guesses.clone();
            if self.evidence.layout.fields[id].form == Form::List(Count::Rest) {
                guesses.push("how many there are".into());
            }
            comments.extend(
                (!guesses.is_empty())
                    .then(|| format!("# guess for {}: {}", self.names[id], guesses.join("; "))),
            );
        }
        comments
    }

    fn line(&mut self, ids: &[FieldId]) -> String {
        self.declared = ids.last().map_or(self.declared, |last| last + 1);
        ids.iter()
            .map(|&id| self.declaration(id, ""))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn uses_position(&self, id: FieldId) -> bool {
        match &self.plan.fields[id].domain {
            Domain::Range { low, high, .. }
            | Domain::Letters {
                shortest: low,
                longest: high,
                ..
            } => [low, high]
                .iter()
                .any(|end| end.parts().contains(&&Formula::Position)),
            _ => false,
        }
    }

    /// `n`, or `i in 1..n` if the field's range depends on the position.
    fn extent(&self, count: &Count, id: FieldId, is_numbered: bool) -> String {
        let first = self.evidence.layout.fields[id].first.unwrap_or(1);
        match count {
            Count::Exact(count) if is_numbered => format!(
                "{} in {first}..{}",
                self.position,
                self.show(&count.clone().plus(first - 1))
            ),
            Count::Exact(count) => self.show(count),
            _ => {
                let (low, high) = guesses::length(self.evidence.seen[id].items.0, 0, None);
                self.span(&Formula::Whole(low), &Formula::Whole(high))
            }
        }
    }

    /// `rows` is the outer extent of a matrix, in brackets.
    fn declaration(&self, id: FieldId, rows: &str) -> String {
        let (name, plan, form) = (
            &self.names[id],
            &self.plan.fields[id],
            &self.evidence.layout.fields[id].form,
        );
        let values = match &plan.domain {
            Domain::Permutation(length) => {
                return format!("{name}: permutation({})", self.show(length));
            }
            Domain::Range {
                low,
                high,
                decimals: 0,
            } => self.span(low, high),
            Domain::Range {
                low,
                high,
                decimals,
            } => format!("{} decimals {decimals}", self.span(low, high)),
            Domain::Listed(items) if items.iter().all(|item| item.parse::<i64>().is_ok()) => {
                format!("{{{}}}", items.join(", "))
            }
            Domain::Listed(words) => format!(
                "{{{}}}",
                words
                    .iter()
                    .map(|word| quote(word))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Domain::Letters {
                alphabet,
                longest: Formula::Whole(1),
                ..
            } if *form != Form::Text => format!("char({})", letters(alphabet, false)),
            Domain::Letters {
                alphabet,
                shortest,
                longest,
            } => {
                let kind = if *form == Form::Text {
                    "text"
                } else {
                    "string"
                };
                format!(
                    "{kind}({}, {})",
                    self.span(shortest, longest),
                    letters(alphabet, *form == Form::Text)
                )
            }
        };
        let length = match form {
            Form::List(count) => format!("[{}]", self.extent(count, id, self.uses_position(id))),
            _ => String::new(),
        };
        format!(
            "{name}{rows}{length}: {values}{}",
            plan.order
                .map(|order| format!(" {order}"))
                .unwrap_or_default()
        )
    }

    fn repeat(&mut self, count: &Count, body: &[Part], depth: usize) -> Vec<String> {
        let first = self.declared;
        if let (Count::Exact(rows), [Part::Line(ids)]) = (count, body)
            && let Some(lines) = self.table(rows, ids)
        {
            return lines;
        }
        let lines = self.block(body, depth + 1);
        let is_numbered = (first..self.declared).any(|id| {
            self.uses_position(id)
                && !self.evidence.is_array(id)
                && self.evidence.places[id].repeats.len() == depth + 1
        });
        let turns = match self
            .evidence
            .ids()
            .nth(first)
            .filter(|_| self.declared > first)
        {
            Some(id) if matches!(count, Count::Exact(_)) || !self.evidence.is_array(id) => {
                self.extent(count, id, is_numbered)
            }
            _ if let Count::Exact(count) = count => self.show(count),
            _ => format!(
                "1..{}",
                guesses::length(Some((1, self.evidence.most_lines as i128)), 0, None).1
            ),
        };
        let (mut head, ending) = (
            Vec::new(),
            match count {
                Count::Exact(_) => String::new(),
                Count::Rest => " until eof".into(),
                Count::Until(last) => format!(" until {}", quote(last)),
            },
        );
        if !ending.is_empty() {
            head.push("# guess: how often this repeats".into());
        }
        let (comments, code): (Vec<_>, Vec<_>) = lines
            .iter()
            .cloned()
            .partition(|line| line.starts_with('#'));
        if let [only] = &code[..] {
            head.extend(comments);
            head.push(format!("repeat {turns}{ending} {{ {only} }}"));
        } else {
            head.push(format!("repeat {turns}{ending} {{"));
            head.extend(lines.iter().map(|line| format!("  {line}")));
            head.push("}".into());
        }
        head
    }

    /// A graph, a grid or a matrix, if the rows are one.
    fn table(&mut self, rows: &Formula, ids: &[FieldId]) -> Option<Vec<String>> {
        let (&id, rows) = (ids.first()?, self.show(rows));
        let mut lines = self.comments(ids);
        if let Some(graph) = self.plan.graphs.iter().find(|graph| graph.from == id) {
            let mut arguments = vec![self.show(&graph.vertices)];
            let is_tree = graph.options.contains(&"tree");
            arguments.extend((!is_tree).then_some(rows));
            arguments.extend(
                graph
                    .options
                    .iter()
                    .skip(usize::from(is_tree))
                    .map(|option| (*option).to_owned()),
            );
            arguments.extend((graph.first == 0).then(|| "from 0".into()));
            let of_graph = self.plan.fields[id]
                .guesses
                .iter()
                .filter(|guess| guess.contains("graph"));
            lines = of_graph
                .map(|guess| format!("# guess: {guess}"))
                .chain(self.comments(&ids[2..]))
                .collect();
            self.declared = id + 2;
            let with = if ids.len() > 2 {
                format!(" with {}", self.line(&ids[2..]))
            } else {
                String::new()
            };
            lines.push(format!(
                "{}({}){with}",
                if is_tree { "tree" } else { "graph" },
                arguments.join(", ")
            ));
            return Some(lines);
        }
        let plan = &self.plan.fields[id];
        (ids.len() == 1 && plan.order.is_none() && !self.uses_position(id)).then_some(())?;
        lines.push(
            match (&plan.domain, &self.evidence.layout.fields[id].form) {
                (Domain::Range { .. } | Domain::Listed(_), Form::List(Count::Exact(_))) => {
                    self.declaration(id, &format!("[{rows}]"))
                }
                (
                    Domain::Letters {
                        alphabet,
                        shortest,
                        longest,
                    },
                    Form::Token,
                ) if shortest == longest && *longest != Formula::Whole(1) => {
                    format!(
                        "{}: grid({rows}, {}, {})",
                        self.names[id],
                        self.show(longest),
                        letters(alphabet, false)
                    )
                }
                _ => return None,
            },
        );
        self.declared = id + 1;
        Some(lines)
    }

    /// The conditions whose fields are all written by now, and that belong this deep.
    fn requirements(&mut self, depth: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, (rule, _)) in self.plan.requirements.iter().enumerate() {
            if !self.written[index]
                && rule.fields().iter().all(|&id| id < self.declared)
                && self.depth_of(rule) >= depth
            {
                self.written[index] = true;
                lines.push(format!("require {}", self.condition(rule)));
            }
        }
        lines.dedup();
        lines
    }

    fn depth_of(&self, rule: &Rule) -> usize {
        let evidence = self.evidence;
        let calls = |function: &str| match rule {
            Rule::Compare(left, _, right) => [left, right]
                .iter()
                .flat_map(|side| side.parts())
                .any(|part| match part {
                    Formula::Call(own, _) => *own == function,
                    Formula::Item(id, _) => function == "sum" && !evidence.is_text[*id],
                    _ => false,
                }),
            Rule::Test(_, subject) => matches!(subject, Formula::Call(own, _) if *own == function),
            _ => function == "sum",
        };
        let is_on_whole_list = calls("sum") || calls("count");
        let depths = rule.fields().into_iter().map(|id| {
            evidence.places[id].blocks.len()
                - usize::from(is_on_whole_list && evidence.places[id].is_column)
        });
        if calls("total") {
            0
        } else {
            depths.max().unwrap_or(0)
        }
    }

    fn condition(&self, rule: &Rule) -> String {
        match rule {
            Rule::Compare(left, relation, right) => {
                let mark = relation.mark();
                format!("{} {mark} {}", self.show(left), self.show(right))
            }
            Rule::Test(test, subject) => format!("{test}({})", self.show(subject)),
            Rule::List(id, "increasing") => {
                format!("sorted({0}) and distinct({0})", self.names[*id])
            }
            Rule::List(id, order @ ("sorted" | "descending" | "decreasing")) => {
                format!("{order}({})", self.names[*id])
            }
            _ => format!(
                "distinct({})",
                rule.fields()
                    .iter()
                    .map(|&id| self.names[id].as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        }
    }
}

fn letters(alphabet: &[String], allows_space: bool) -> String {
    let mut letters = alphabet.concat();
    letters.retain(|letter| allows_space || letter != ' ');
    spec_text::alphabet(&letters)
}
