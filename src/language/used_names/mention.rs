//! One place where a program uses or defines a name, and which rules speak of it.

/// A method is found by its name alone, since the type of its object is not known.
const PYTHON_TYPES: [&str; 6] = ["list", "dict", "set", "str", "tuple", "bytes"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The name comes from outside the program.
    Used,
    /// The program defines a function or type of this name.
    Defined,
}

#[derive(Clone, Debug)]
pub struct Mention {
    /// Its parts from the outermost, such as `std` and `sort`. A header's name is one part.
    pub(super) path: Vec<String>,
    pub role: Role,
    pub line: usize,
}

impl Mention {
    pub(super) fn new(path: Vec<String>, role: Role, line: usize) -> Self {
        Self { path, role, line }
    }

    /// Whether a rule's `name`, such as `sort`, `std::sort`, `numpy` or `string.h`, stands for it.
    pub fn is_of(&self, name: &str) -> bool {
        if self.path == [name] {
            return true;
        }
        let mut parts = split_path(name);
        if parts.len() == 2 && PYTHON_TYPES.contains(&parts[0].as_str()) {
            return self.path.len() > 1 && self.path.last() == parts.pop().as_ref();
        }
        !parts.is_empty() && self.path.windows(parts.len()).any(|run| run == parts)
    }
}

pub(super) fn split_path(name: &str) -> Vec<String> {
    let parts = name.split(['.', ':', '/']).filter(|part| !part.is_empty());
    parts.map(String::from).collect()
}
