//! The names that a Python program uses, by its syntax tree and Python's rules of scope.

use std::collections::{HashMap, HashSet};

use tree_sitter::{Node, Parser, Tree};

use super::mention::{Mention, Role, split_path};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;

const SCOPES: [&str; 7] = [
    "function_definition",
    "class_definition",
    "lambda",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
];
/// Nodes whose names are all bound, if the node itself is a target.
const TARGET_LISTS: [&str; 12] = [
    "parameters",
    "lambda_parameters",
    "typed_parameter",
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "as_pattern_target",
    "tuple",
    "list",
    "parenthesized_expression",
];
/// No rule names a longer path, and a chain's cost must not grow with its square.
const LONGEST_PATH: usize = 8;

#[derive(Clone)]
enum Binding {
    /// A variable, which has its value from this offset on.
    Variable(usize),
    Definition,
    Import(Vec<String>),
}

#[derive(Default)]
struct Scope<'a> {
    parent: Option<usize>,
    is_class: bool,
    bindings: HashMap<&'a str, Binding>,
    globals: HashSet<&'a str>,
}

/// What one file binds and reads. Scope 0 is the module.
#[derive(Default)]
struct File<'a> {
    text: &'a str,
    scopes: Vec<Scope<'a>>,
    /// Each name or attribute that is read, with its scope.
    reads: Vec<(Node<'a>, usize)>,
    /// The modules of `from … import *`.
    wildcards: Vec<Vec<String>>,
    /// The methods that it defines and the attributes that it assigns to.
    attributes: HashSet<&'a str>,
    mentions: Vec<Mention>,
}

/// What all of a program's files define.
struct OwnNames<'a> {
    modules: HashSet<&'a str>,
    attributes: HashSet<&'a str>,
    top_level: HashSet<&'a str>,
}

pub(super) fn mentions(names: &[&str], texts: &[&str]) -> Result<Vec<Vec<Mention>>> {
    let trees: Vec<Tree> = texts.iter().map(|it| parse(it)).collect::<Result<_>>()?;
    let files: Vec<File> = trees.iter().zip(texts).map(File::read).collect();
    let parts = names.iter().flat_map(|name| name.split('/'));
    let mut own = OwnNames {
        modules: parts.map(|part| files::split_extension(part).0).collect(),
        attributes: HashSet::new(),
        top_level: HashSet::new(),
    };
    for file in &files {
        own.attributes.extend(&file.attributes);
        own.top_level.extend(file.scopes[0].bindings.keys());
    }
    Ok(files.into_iter().map(|file| file.resolve(&own)).collect())
}

fn parse(text: &str) -> Result<Tree> {
    let mut parser = Parser::new();
    let language = parser.set_language(&tree_sitter_python::LANGUAGE.into());
    let tree = language.ok().and_then(|()| parser.parse(text, None));
    tree.ok_or_else(|| Diagnostic::judge("the Python parser does not start"))
}

fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

impl<'a> File<'a> {
    fn read((tree, text): (&'a Tree, &&'a str)) -> Self {
        let mut file = Self {
            text,
            scopes: vec![Scope::default()],
            ..Self::default()
        };
        // Each node with its scope and, for a target, the offset from which it is bound.
        let mut open = vec![(tree.root_node(), 0, None)];
        while let Some((node, scope, bound_from)) = open.pop() {
            let start = open.len();
            file.visit(node, scope, bound_from, &mut open);
            open[start..].reverse();
        }
        file
    }

    fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn visit(
        &mut self,
        node: Node<'a>,
        scope: usize,
        bound_from: Option<usize>,
        open: &mut Vec<(Node<'a>, usize, Option<usize>)>,
    ) {
        let kind = node.kind();
        match (kind, bound_from) {
            ("identifier", Some(offset)) => {
                return self.bind(scope, self.text_of(node), Binding::Variable(offset));
            }
            ("identifier", None) => return self.reads.push((node, scope)),
            ("attribute", Some(_)) => {
                let name = node.child_by_field_name("attribute");
                self.attributes.extend(name.map(|it| self.text_of(it)));
            }
            ("attribute", None) => self.reads.push((node, scope)),
            ("import_statement" | "import_from_statement", _) => return self.import(node, scope),
            ("global_statement", _) => {
                for name in node.named_children(&mut node.walk()) {
                    let name = self.text_of(name);
                    self.scopes[scope].globals.insert(name);
                }
                return;
            }
            ("call", _) => self.import_by_call(node),
            _ => {}
        }
        let inner = if SCOPES.contains(&kind) {
            self.scopes.push(Scope {
                parent: Some(scope),
                is_class: kind == "class_definition",
                ..Scope::default()
            });
            self.scopes.len() - 1
        } else {
            scope
        };
        let mut cursor = node.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let child = cursor.node();
            match (kind, cursor.field_name().unwrap_or_default()) {
                ("function_definition" | "class_definition", "name") => self.define(child, scope),
                ("keyword_argument", "name") | ("attribute", "attribute") => {}
                ("assignment" | "augmented_assignment", "left") => {
                    open.push((child, inner, Some(node.end_byte())));
                }
                ("for_statement" | "for_in_clause", "left")
                | ("named_expression" | "default_parameter" | "typed_default_parameter", "name")
                | (_, "parameters" | "alias") => open.push((child, inner, Some(0))),
                (_, "") if TARGET_LISTS.contains(&kind) => open.push((child, inner, bound_from)),
                _ => open.push((child, inner, None)),
            }
            has_child = cursor.goto_next_sibling();
        }
    }

    fn bind(&mut self, scope: usize, name: &'a str, binding: Binding) {
        if self.scopes[scope].is_class {
            self.attributes.insert(name);
        }
        let is_global = self.scopes[scope].globals.contains(name);
        let (scope, binding) = match binding {
            Binding::Variable(_) if is_global => (0, Binding::Variable(0)),
            binding => (scope, binding),
        };
        self.scopes[scope].bindings.entry(name).or_insert(binding);
    }

    fn define(&mut self, name: Node, scope: usize) {
        let text = self.text_of(name);
        self.bind(scope, text, Binding::Definition);
        let mention = Mention::new(vec![text.into()], Role::Defined, line_of(name));
        self.mentions.push(mention);
    }

    fn import(&mut self, node: Node<'a>, scope: usize) {
        let from = node.child_by_field_name("module_name");
        let module = from.map_or(Vec::new(), |it| split_path(self.text_of(it)));
        let mut cursor = node.walk();
        let names: Vec<Node> = node.children_by_field_name("name", &mut cursor).collect();
        if names.is_empty() {
            self.wildcards.push(module.clone());
            let mention = Mention::new(module.clone(), Role::Used, line_of(node));
            self.mentions.push(mention);
        }
        for item in names {
            let name = self.text_of(item.child_by_field_name("name").unwrap_or(item));
            let path = [module.clone(), split_path(name)].concat();
            let (local, meaning) = match item.child_by_field_name("alias") {
                Some(alias) => (self.text_of(alias), path.clone()),
                None if from.is_some() => (name, path.clone()),
                None => {
                    let top = name.split('.').next().unwrap_or(name);
                    (top, vec![top.to_owned()])
                }
            };
            self.bind(scope, local, Binding::Import(meaning));
            let mention = Mention::new(path, Role::Used, line_of(item));
            self.mentions.push(mention);
        }
    }

    /// `__import__("os")` and `importlib.import_module("os")`.
    fn import_by_call(&mut self, call: Node) {
        let text_at = |field| call.child_by_field_name(field).map(|it| self.text_of(it));
        let function = text_at("function").unwrap_or_default();
        if (function == "__import__" || function.ends_with("import_module"))
            && let Some(module) = text_at("arguments").and_then(|it| it.split(['"', '\'']).nth(1))
        {
            let mention = Mention::new(split_path(module), Role::Used, line_of(call));
            self.mentions.push(mention);
        }
    }

    fn binding_of(&self, name: Node, start: usize) -> Option<&Binding> {
        let mut next = Some(start);
        while let Some(index) = next {
            let scope = &self.scopes[index];
            next = scope.parent;
            match scope.bindings.get(self.text_of(name)) {
                // Methods don't see their class's names.
                Some(_) if scope.is_class && index != start => {}
                // At the top level, `sum = sum(x)` still calls the built-in.
                Some(Binding::Variable(from)) if start == 0 && name.start_byte() < *from => {}
                Some(binding) => return Some(binding),
                None => {}
            }
        }
        None
    }

    /// The full names that a read may stand for; none if it is the program's own.
    fn meanings(&self, read: Node, scope: usize, own: &OwnNames) -> Vec<Vec<String>> {
        let mut attributes = Vec::new();
        let mut root = read;
        while root.kind() == "attribute"
            && attributes.len() < LONGEST_PATH
            && let Some(object) = root.child_by_field_name("object")
            && let Some(name) = root.child_by_field_name("attribute")
        {
            attributes.insert(0, self.text_of(name).to_owned());
            root = object;
        }
        let name = self.text_of(root);
        let is_own_module = |path: &[String]| own.modules.contains(path[0].as_str());
        let starts = match self.binding_of(root, scope) {
            Some(Binding::Import(path)) if path.len() == 1 && is_own_module(path) => {
                return Vec::new();
            }
            Some(Binding::Import(path)) if root.kind() == "identifier" => vec![path.clone()],
            None if root.kind() == "identifier" => {
                let mut modules = self.wildcards.iter().filter(|it| !it.is_empty());
                if modules.any(|it| is_own_module(it)) && own.top_level.contains(name) {
                    return Vec::new();
                }
                let modules = self.wildcards.iter().cloned().chain([Vec::new()]);
                modules
                    .map(|module| [module, vec![name.to_owned()]].concat())
                    .collect()
            }
            _ => {
                let method = attributes.pop();
                let method = method.filter(|name| !own.attributes.contains(name.as_str()));
                return Vec::from_iter(method.map(|name| vec![String::new(), name]));
            }
        };
        let with_attributes = |start: Vec<String>| [start, attributes.clone()].concat();
        starts.into_iter().map(with_attributes).collect()
    }

    fn resolve(mut self, own: &OwnNames) -> Vec<Mention> {
        let mut mentions = std::mem::take(&mut self.mentions);
        for import in &mut mentions {
            if matches!(&import.path[..], [module] if own.modules.contains(module.as_str())) {
                import.role = Role::Defined;
            }
        }
        for &(read, scope) in &self.reads {
            for path in self.meanings(read, scope, own) {
                mentions.push(Mention::new(path, Role::Used, line_of(read)));
            }
        }
        let is_from_own_module = |mention: &Mention| match &mention.path[..] {
            [module, .., name] => {
                own.modules.contains(module.as_str()) && own.top_level.contains(name.as_str())
            }
            _ => false,
        };
        mentions.retain(|mention| !is_from_own_module(mention));
        mentions
    }
}
