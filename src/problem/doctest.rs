//! Reads a file of Python calls and their values, written as for `doctest`, into tests.
//!
//! Each example with a value is one test. It runs in a process of its own, so its input
//! starts with the earlier examples that it depends on.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::course_rules::Calls;
use super::package::{self, Package};
use super::{Origin, cached_files};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::language::lexer::{self, Kind};
use crate::language::syntax::Syntax;

const PROMPT: &str = ">>>";
const MAX_BYTES: u64 = 4 * MIB;
const MAX_EXAMPLES: usize = 1500;
/// Lines that close a docstring or a Markdown block, and so an example's value.
const CLOSERS: [&str; 3] = ["\"\"\"", "'''", "```"];
const DEFINING_WORDS: [&str; 4] = ["def", "class", "import", "from"];

#[derive(Default)]
struct Example {
    line: usize,
    code: String,
    /// Empty for a step that only prepares later examples.
    value: String,
    sample: bool,
    /// The names in its code, in order.
    names: Vec<String>,
    assigned: Vec<String>,
}

/// Whether a file that is no zip holds examples.
pub fn is_doctest(path: &Path) -> bool {
    let has_prompt = |text: String| text.lines().any(|it| it.trim_start().starts_with(PROMPT));
    text::read(path, MAX_BYTES).is_ok_and(has_prompt)
}

pub fn read(cache: &Cache, path: &Path) -> Result<Package> {
    let examples = parse(&text::read(path, MAX_BYTES)?).map_err(|error| error.in_file(path))?;
    let mut is_used = vec![false; examples.len()];
    let mut tests = Vec::new();
    for (index, example) in examples.iter().enumerate() {
        if example.value.is_empty() {
            continue;
        }
        example.check().map_err(|error| error.in_file(path))?;
        let mut input = String::new();
        for step in steps_for(&examples, index) {
            is_used[step] = true;
            input += &examples[step].code;
        }
        // A name tells the student which function failed, and the teacher where the example is.
        let function = example.names.first().filter(|name| name.is_ascii());
        let function = text::shorten(function.map_or("call", String::as_str), 60);
        tests.push((format!("line-{}-{function}", example.line), input, example));
    }
    if tests.is_empty() {
        let error = Diagnostic::input("no example has an expected value").in_file(path);
        return Err(error.fix("write the value on the line under each `>>>` call"));
    }
    let mut contents = Vec::new();
    for (name, input, example) in &tests {
        contents.push((format!("{name}.in"), input));
        contents.push((format!("{name}.ans"), &example.value));
    }
    let root = cached_files::folder_of(cache, "doctest", &contents)?;
    let name = files::name_of(path);
    let id = files::split_extension(&name).0;
    let mut package = package::read(cache, &root, id, Origin::PlainFolder)?;
    for (test, (.., example)) in package.problem.tests.iter_mut().zip(&tests) {
        test.sample = example.sample;
    }
    package.problem.rules.calls = Some(Calls::default());
    for (example, _) in examples.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        package.warnings.push(format!(
            "{name}:{}: this example has no value and no test needs it; write `None` under it to test for that",
            example.line
        ));
    }
    Ok(package)
}

fn parse(source: &str) -> Result<Vec<Example>> {
    let mut examples: Vec<Example> = Vec::new();
    let (mut is_open, mut sample, mut indent) = (false, false, "");
    for (index, line) in source.replace('\u{A0}', " ").lines().enumerate() {
        let trimmed = line.trim();
        if let Some(code) = trimmed.strip_prefix(PROMPT) {
            if examples.len() == MAX_EXAMPLES {
                let message = format!("there are more than {MAX_EXAMPLES} examples");
                return Err(Diagnostic::input(message).on_line(index + 1));
            }
            indent = &line[..line.len() - line.trim_start().len()];
            is_open = true;
            examples.push(Example {
                line: index + 1,
                code: format!("{}\n", code.trim_start()),
                sample,
                ..Example::default()
            });
        } else if trimmed.is_empty() || CLOSERS.iter().any(|it| trimmed.starts_with(it)) {
            is_open = false;
        } else if let Some(example) = examples.last_mut().filter(|_| is_open) {
            match trimmed.strip_prefix("...") {
                Some(more) if example.value.is_empty() => {
                    example.code += &format!("{}\n", more.strip_prefix(' ').unwrap_or(more));
                }
                _ if trimmed.starts_with('#') => sample = is_sample_heading(trimmed),
                _ => example.value += &format!("{}\n", line.strip_prefix(indent).unwrap_or(line)),
            }
        } else {
            sample = is_sample_heading(trimmed);
        }
    }
    examples.iter_mut().for_each(Example::find_names);
    examples.retain(|it| !it.names.is_empty() || !it.value.is_empty());
    Ok(examples)
}

fn is_sample_heading(line: &str) -> bool {
    let mut words = line.split(|each: char| !each.is_alphabetic());
    let first = words.find(|word| !word.is_empty()).unwrap_or_default();
    ["sample", "samples"].contains(&first.to_lowercase().as_str())
}

impl Example {
    /// doctest compares what is printed too. Here such an example would fail everybody.
    fn check(&self) -> Result<()> {
        let first = self.names.first().map_or("", String::as_str);
        let has_no_value = ["print", "for", "while"].contains(&first) || !self.assigned.is_empty();
        let expects_exception = ["raises ", "Traceback"]
            .iter()
            .any(|it| self.value.starts_with(it));
        if has_no_value && !expects_exception && !self.code.contains(';') {
            return Err(Diagnostic::input("this example returns nothing to compare")
                .on_line(self.line)
                .cause("what is printed is not compared")
                .fix("write the call alone, with the value that it returns under it"));
        }
        Ok(())
    }

    fn find_names(&mut self) {
        let masked = lexer::mask(&self.code, Syntax::Python);
        let tokens = lexer::tokens(&masked);
        let names = |tokens: &[lexer::Token]| -> Vec<String> {
            let names = tokens.iter().filter(|token| token.kind == Kind::Name);
            names.map(|token| token.text.to_owned()).collect()
        };
        self.names = names(&tokens);
        let is_target = |token: &&lexer::Token| token.kind == Kind::Name || token.text == ",";
        let targets = tokens.iter().take_while(is_target).count();
        let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
        if word(targets) == "=" && word(targets + 1) != "=" {
            self.assigned = names(&tokens[..targets]);
        }
    }
}

/// The examples that the one at `last` needs, itself included: those that share a variable
/// with it, directly or not, and the steps that use no variable.
fn steps_for(examples: &[Example], last: usize) -> BTreeSet<usize> {
    let variables: HashSet<&String> = examples[..last]
        .iter()
        .flat_map(|it| &it.assigned)
        .collect();
    let variables_of = |index: usize| {
        let names = examples[index].names.iter();
        names.filter(|name| variables.contains(name))
    };
    let mut needed: HashSet<&String> = variables_of(last).collect();
    let mut steps = BTreeSet::from([last]);
    // After `b = a`, a later step that changes `a` counts for `b`, so one pass is not enough.
    let mut known = None;
    while known.replace(needed.len()) != Some(needed.len()) {
        for (index, example) in examples[..last].iter().enumerate().rev() {
            let first = example.names.first().map_or("", String::as_str);
            let is_general =
                variables_of(index).next().is_none() || DEFINING_WORDS.contains(&first);
            let is_shared = variables_of(index).any(|name| needed.contains(name));
            if is_shared || (is_general && example.value.is_empty()) {
                needed.extend(variables_of(index));
                steps.insert(index);
            }
        }
    }
    steps
}
