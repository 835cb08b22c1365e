//! An open signature: what examples show of the code that they call. A source gives the rest.

use std::fmt;

const START: &str = "from source:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outline {
    /// The names of its parameters; `_` for one that has none.
    Function(Vec<String>),
    /// The class and then its methods, each with how many arguments it takes.
    Class(Vec<(String, usize)>),
}

impl Outline {
    pub const MAX_METHODS: usize = 100;

    /// Reads `from source: (nums, target)` or `from source: Stack() push(_) pop()`.
    pub fn parse(text: &str) -> Option<Self> {
        let calls = text.trim().strip_prefix(START)?.split_terminator(')');
        let calls = calls.map(|call| {
            let (name, parameters) = call.split_once('(')?;
            let parameters = parameters.split(',').map(str::trim);
            let parameters = parameters.filter(|name| !name.is_empty());
            Some((name.trim(), Vec::from_iter(parameters.map(String::from))))
        });
        let calls: Vec<_> = calls.collect::<Option<_>>()?;
        let is_name = |name: &str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|it| it.is_ascii_alphanumeric() || it == b'_')
        };
        match &calls[..] {
            [("", parameters)] => Some(Self::Function(parameters.clone())),
            [_, ..] if calls.iter().all(|(name, _)| is_name(name)) => {
                let counted = calls
                    .iter()
                    .map(|(name, all)| (name.to_string(), all.len()));
                Some(Self::Class(counted.collect()))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(START)?;
        match self {
            Self::Function(parameters) => write!(out, " ({})", parameters.join(", ")),
            Self::Class(methods) => methods.iter().try_for_each(|(name, count)| {
                write!(out, " {name}({})", vec!["_"; *count].join(", "))
            }),
        }
    }
}
