//! A function's name and types, and with them the layout of its tests.
//!
//! Named sizes become hidden parameters here, so that a driver only has to read
//! a flat list of values, each of whose sizes is given, fixed or read earlier.

use super::outline::Outline;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text;

const MAX_BYTES: usize = 8192;
const MAX_NESTING: usize = 6;
const EXAMPLE: &str = "write it like `twoSum(nums: int[], target: int) -> int[]`";
const KINDS: [(&str, Kind); 14] = [
    ("int", Kind::Int),
    ("long", Kind::Long),
    ("double", Kind::Double),
    ("bool", Kind::Bool),
    ("char", Kind::Char),
    ("string", Kind::String),
    ("ListNode", Kind::List),
    ("TreeNode", Kind::Tree),
    ("integer", Kind::Int),
    ("float", Kind::Double),
    ("boolean", Kind::Bool),
    ("character", Kind::Char),
    ("str", Kind::String),
    ("i64", Kind::Long),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int,
    Long,
    Double,
    Bool,
    Char,
    String,
    List,
    Tree,
    /// Whatever the JSON holds. Only a script's own signature has it.
    Any,
}

impl Kind {
    pub fn name(self) -> &'static str {
        KINDS
            .iter()
            .find(|(_, kind)| *kind == self)
            .map_or("any", |(name, _)| name)
    }
}

/// Where the plain form gets the length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    /// Just before its elements.
    Own,
    Fixed(u32),
    /// From the parameter with this index.
    Earlier(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub kind: Kind,
    /// Outermost first.
    pub sizes: Vec<Size>,
    /// Written as `list<T>`, which only a Java starter shows.
    pub is_list: bool,
}

impl Type {
    /// What its JSON starts with, where the plain form can't start so.
    pub fn opener(&self) -> Option<char> {
        match self.kind {
            _ if !self.sizes.is_empty() => Some('['),
            Kind::List | Kind::Tree => Some('['),
            Kind::Char | Kind::String => Some('"'),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Parameter {
    pub name: String,
    pub of: Type,
    /// Only the plain form has it, and the function is not given it.
    pub hidden: bool,
}

/// How a driver tells the two forms of a test apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Json,
    /// JSON if the word with this index starts with this character.
    JsonIf(usize, char),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(super) name: String,
    pub(super) parameters: Vec<Parameter>,
    /// The type of what is printed.
    pub(super) result: Type,
    /// For a `void` function, the index of the parameter that is printed.
    pub(super) in_place: Option<usize>,
    pub(super) form: Form,
}

impl Signature {
    pub fn parse(text: &str) -> Result<Self> {
        if Outline::parse(text).is_some() {
            return Err(
                Diagnostic::input("this problem has no signature of its own")
                    .cause("it is made of pasted examples, so each solution's source gives one")
                    .fix("start from the site's template, or state one in generators/signature"),
            );
        }
        let text = text::decode(text.as_bytes());
        let mut parser = Parser {
            text: &text,
            at: 0,
            parameters: Vec::new(),
        };
        if text.len() > MAX_BYTES {
            return Err(parser.fault(&format!("it is longer than {MAX_BYTES} bytes")));
        }
        parser.signature()
    }

    /// The parameters that the function is given, with their indices among all.
    pub(super) fn passed(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters
            .iter()
            .enumerate()
            .filter(|(_, parameter)| !parameter.hidden)
    }

    pub(super) fn uses(&self, kind: Kind) -> bool {
        self.result.kind == kind
            || self
                .parameters
                .iter()
                .any(|parameter| parameter.of.kind == kind)
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    parameters: Vec<Parameter>,
}

impl<'a> Parser<'a> {
    fn signature(&mut self) -> Result<Signature> {
        let name = self.name("the function's name")?.to_owned();
        self.expect("(")?;
        while !self.take(")") {
            if !self.parameters.is_empty() {
                self.expect(",")?;
            }
            self.parameter()?;
        }
        self.expect("->")?;
        let in_place = if self.take("void") {
            Some(self.printed_parameter()?)
        } else {
            None
        };
        let result = match in_place {
            Some(index) => self.parameters[index].of.clone(),
            None => self.type_of(false)?,
        };
        let passed = self.parameters.iter().filter(|parameter| !parameter.hidden);
        let telling = passed
            .enumerate()
            .find_map(|(index, each)| Some(Form::JsonIf(index, each.of.opener()?)));
        let mut form = telling.unwrap_or(Form::Plain);
        if self.take("tests") {
            self.expect(":")?;
            form = if self.take("json") {
                Form::Json
            } else if self.take("plain") {
                Form::Plain
            } else {
                return Err(self.fault("expected `json` or `plain`"));
            };
        }
        if !self.rest().is_empty() {
            return Err(self.fault("expected nothing more"));
        }
        Ok(Signature {
            name,
            parameters: std::mem::take(&mut self.parameters),
            result,
            in_place,
            form,
        })
    }

    fn parameter(&mut self) -> Result<()> {
        let name = self.name("a parameter's name")?;
        self.expect(":")?;
        let of = self.type_of(true)?;
        if self.index_of(name).is_some() {
            return Err(self.fault(&format!("`{name}` is named twice")));
        }
        let hidden = name.starts_with('_');
        if hidden && !is_integer(&of) {
            return Err(self.fault(&format!(
                "`{name}` is not passed to the function, so it must be an integer"
            )));
        }
        self.parameters.push(Parameter {
            name: name.into(),
            of,
            hidden,
        });
        Ok(())
    }

    fn printed_parameter(&mut self) -> Result<usize> {
        let can_change = |parameter: &Parameter| parameter.of.opener() == Some('[');
        let index = if self.take("(") {
            let name = self.name("a parameter's name")?;
            self.expect(")")?;
            self.index_of(name)
                .filter(|&index| can_change(&self.parameters[index]))
        } else {
            self.parameters.iter().position(can_change)
        };
        index.ok_or_else(|| {
            self.fault("a void function needs an array, list or tree parameter to print")
        })
    }

    fn type_of(&mut self, is_input: bool) -> Result<Type> {
        let mut lists = 0;
        while self.take("list<") || self.take("List<") {
            lists += 1;
        }
        let name = self.name("a type")?;
        let Some(&(_, kind)) = KINDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            self.at -= name.len();
            let names = KINDS.map(|(name, _)| name);
            let fix = match text::closest(name, names) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("use one of {}", names[..8].join(", ")),
            };
            return Err(self.fault(&format!("`{name}` is not a type")).fix(fix));
        };
        let mut of = Type {
            kind,
            sizes: vec![Size::Own; lists],
            is_list: lists > 0,
        };
        loop {
            if self.take("[") {
                of.sizes.push(self.size(is_input)?);
                self.expect("]")?;
            } else if lists > 0 {
                self.expect(">")?;
                lists -= 1;
            } else if of.sizes.len() > MAX_NESTING {
                return Err(self.fault(&format!("arrays nest at most {MAX_NESTING} deep")));
            } else {
                return Ok(of);
            }
        }
    }

    fn size(&mut self, is_input: bool) -> Result<Size> {
        let word = self.word();
        match (word.parse(), self.index_of(word)) {
            _ if word.is_empty() => Ok(Size::Own),
            (Ok(number @ ..=100_000_000), _) => Ok(Size::Fixed(number)),
            (_, Some(index)) if is_integer(&self.parameters[index].of) => Ok(Size::Earlier(index)),
            (_, None) if is_input && !word.starts_with(|first: char| first.is_ascii_digit()) => {
                let of = Type {
                    kind: Kind::Int,
                    sizes: Vec::new(),
                    is_list: false,
                };
                self.parameters.push(Parameter {
                    name: word.into(),
                    of,
                    hidden: true,
                });
                Ok(Size::Earlier(self.parameters.len() - 1))
            }
            _ => Err(self.fault(&format!("`{word}` is not a size that the input gives"))),
        }
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.parameters
            .iter()
            .position(|parameter| parameter.name == name)
    }

    /// What is left, past white space and comments.
    fn rest(&mut self) -> &'a str {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                return rest;
            }
            self.at += rest.find('\n').unwrap_or(rest.len());
        }
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark);
        if found {
            self.at += mark.len();
        }
        found
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.take(mark) {
            Ok(())
        } else {
            Err(self.fault(&format!("expected `{mark}`")))
        }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest
            .find(|each: char| !each.is_ascii_alphanumeric() && each != '_')
            .unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn name(&mut self, what: &str) -> Result<&'a str> {
        if !self
            .rest()
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        {
            return Err(self.fault(&format!("expected {what}")));
        }
        Ok(self.word())
    }

    fn fault(&self, cause: &str) -> Diagnostic {
        let offset = self.at.min(self.text.trim_end().len());
        Diagnostic::input("the function's signature can't be read")
            .at(Place::of_offset(self.text, offset))
            .in_file("generators/signature")
            .cause(cause)
            .fix(EXAMPLE)
    }
}

fn is_integer(of: &Type) -> bool {
    of.sizes.is_empty() && matches!(of.kind, Kind::Int | Kind::Long)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_sizes_become_hidden_parameters() {
        let signature =
            Signature::parse("# a grid\r\nf(k: int, grid: char[r][c], pairs: int[k][2]) -> void")
                .unwrap();
        let names: Vec<_> = signature
            .parameters
            .iter()
            .map(|each| (each.name.as_str(), each.hidden))
            .collect();
        assert_eq!(
            names,
            [
                ("k", false),
                ("r", true),
                ("c", true),
                ("grid", false),
                ("pairs", false)
            ]
        );
        assert_eq!(
            signature.parameters[4].of.sizes,
            [Size::Earlier(0), Size::Fixed(2)]
        );
        assert_eq!(
            (signature.in_place, signature.form),
            (Some(3), Form::JsonIf(1, '['))
        );
    }

    #[test]
    fn mistakes_name_their_place_and_cause() {
        for (text, words) in [
            ("f(a: itn[]) -> int", "did you mean `int`"),
            ("f(a: int[]) int", "signature:1:13"),
            ("f(a: int) -> void", "parameter to print"),
            ("f(a: int) -> int[n]", "not a size"),
            ("f(a: int, a: int) -> int", "twice"),
            ("f(a: int[][][][][][][]) -> int", "nest"),
            ("", "function's name"),
        ] {
            let shown = Signature::parse(text).unwrap_err().to_string();
            assert!(shown.contains(words), "{shown}");
        }
    }
}
