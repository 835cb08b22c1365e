//! A class whose methods a test calls one after another, as in LeetCode's design problems.
//!
//! A test is two lines of JSON: the names of the calls, and the arguments of each. The first
//! call makes the object. What is printed is the list of results, with `null` for none.

use serde_json::Value;

use super::check_input::json_fits;
use super::codegen::type_code;
use super::signature::{Parameter, Type};

pub struct Class {
    /// Has the class's name.
    pub(super) constructor: Method,
    pub(super) methods: Vec<Method>,
}

pub(super) struct Method {
    /// Its name in a test.
    pub called: String,
    /// Its name in the source.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
}

impl Class {
    /// The constructor, and then the methods.
    pub(super) fn all(&self) -> impl Iterator<Item = &Method> {
        [&self.constructor].into_iter().chain(&self.methods)
    }

    /// For drivers that read their types: `called name parameters… result` for each of [`all`](Self::all), parted by `;`.
    pub(super) fn plan(&self) -> String {
        let line = |method: &Method| {
            let mut words = vec![method.called.clone(), method.name.clone()];
            words.extend(method.parameters.iter().map(|each| type_code(&each.of)));
            words.push(method.result.as_ref().map_or("void".into(), type_code));
            words.join(" ")
        };
        Value::from(Vec::from_iter(self.all().map(line)).join(";")).to_string()
    }

    /// What starts a script's driver on the class in `file`.
    pub(super) fn call(&self, file: &str) -> String {
        format!("design({}, {})", Value::from(file), self.plan())
    }

    /// Why `input` is not a list of calls to this class, if it is not.
    pub(super) fn mismatch(&self, input: &str) -> Option<String> {
        let lines = serde_json::Deserializer::from_str(input).into_iter::<Vec<Value>>();
        let lines: Vec<_> = lines.collect::<Result<_, _>>().unwrap_or_default();
        let (names, arguments) = match &lines[..] {
            [names, arguments] if names.len() == arguments.len() && !names.is_empty() => {
                (names, arguments)
            }
            _ => return Some("it is not a list of calls and a list of their arguments".into()),
        };
        for (index, (name, arguments)) in names.iter().zip(arguments).enumerate() {
            let method = match index {
                0 => Some(&self.constructor),
                _ => self.methods.iter().find(|it| *name == *it.called),
            };
            let Some(method) = method else {
                return Some(format!("no example calls {name}, so it is not known"));
            };
            if !arguments
                .as_array()
                .is_some_and(|given| method.takes(given))
            {
                let number = index + 1;
                return Some(format!(
                    "call {number} does not have the arguments of `{}`",
                    method.name
                ));
            }
        }
        None
    }
}

impl Method {
    fn takes(&self, arguments: &[Value]) -> bool {
        let mut pairs = arguments.iter().zip(&self.parameters);
        arguments.len() == self.parameters.len()
            && pairs.all(|(value, each)| json_fits(value, each.of.kind, each.of.sizes.len()))
    }
}
