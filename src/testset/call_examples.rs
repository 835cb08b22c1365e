//! Joins what pasted examples and a solution's source each tell of the solution's arguments.

use serde_json::Value;

use crate::base::diagnostic::Result;
use crate::language::Source;
use crate::language::function_style::{Callee, Outline, ParameterNote};
use crate::problem::Problem;
use crate::problem::pasted::{self, Example};
use crate::spec::calls::{Call, Interface, Node, Parameter};

pub struct CallExamples {
    pub interface: Interface,
    /// All that was pasted.
    pub page: String,
}

impl CallExamples {
    /// `None` unless the problem is made of pasted examples.
    pub fn of(problem: &Problem, source: &Source) -> Result<Option<Self>> {
        let outline = problem.signature.as_deref().and_then(Outline::parse);
        let (Some(outline), Some(page)) = (outline, pasted::page_of(problem)?) else {
            return Ok(None);
        };
        let notes = Callee::infer(&outline, source)?.map(|it| it.parameters());
        let notes = |call: usize| notes.as_ref().map_or(&[][..], |all| &all[call]);
        let calls = match &outline {
            Outline::Function(names) => {
                let seen = Vec::from_iter(page.examples.iter().map(|it| &it.arguments[..]));
                vec![call("", names, notes(0), &seen)]
            }
            Outline::Class(methods) => {
                let made =
                    Vec::from_iter(page.examples.iter().filter_map(Example::calls).flatten());
                let method = |(index, (name, count)): (usize, &(String, usize))| {
                    let own = made.iter().filter(|(called, _)| called == name);
                    let seen = Vec::from_iter(own.map(|(_, arguments)| *arguments));
                    call(name, &vec!["_".into(); *count], notes(index), &seen)
                };
                methods.iter().enumerate().map(method).collect()
            }
        };
        Ok(Some(Self {
            interface: Interface {
                calls,
                is_class: matches!(outline, Outline::Class(_)),
            },
            page: page.text,
        }))
    }
}

/// `seen` has the arguments of each time that it is called.
fn call(name: &str, names: &[String], notes: &[ParameterNote], seen: &[&[Value]]) -> Call {
    let parameter = |(index, on_page): (usize, &String)| {
        let note = notes.get(index);
        let name = match note {
            Some(note) => note.name.clone(),
            None if on_page == "_" => format!("argument{}", index + 1),
            None => on_page.clone(),
        };
        let values = Vec::from_iter(seen.iter().filter_map(|it| it.get(index)).cloned());
        let has_gaps = |value: &Value| value.as_array().is_some_and(|it| it.contains(&Value::Null));
        let node = match note {
            Some(note) if note.is_linked_list => Some(Node::List),
            Some(note) if note.is_tree => Some(Node::Tree),
            _ => values.iter().any(has_gaps).then_some(Node::Tree),
        };
        Parameter::new(name, node, values)
    };
    Call {
        name: name.to_owned(),
        parameters: names.iter().enumerate().map(parameter).collect(),
    }
}
