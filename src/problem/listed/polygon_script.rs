//! Reads a script of tests as Polygon writes it: `gen 1000 5 > $`, one line a test.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::listing::{ListedFile, Listing, MAX_TESTS, too_many_tests};
use super::template;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::problem::commands::{GeneratorCommand, GeneratorOutput};
use crate::problem::findings::Findings;
use crate::problem::programs::find_generator;

pub fn find(root: &Path) -> Option<PathBuf> {
    let entries = files::list(&root.join("generators")).ok()?;
    let is_script = |entry: &files::Entry| {
        entry.is_file() && matches!(&*entry.name.to_lowercase(), "script" | "script.txt")
    };
    entries.into_iter().find(is_script).map(|entry| entry.path)
}

/// The numbers that a line's tests get.
enum Target {
    /// The least that is free.
    Next,
    One(usize),
    /// The generator writes a file of each of these names.
    Several(Vec<usize>),
}

pub fn read(root: &Path, listing: &mut Listing, findings: &Findings) -> Result<()> {
    let Some(path) = find(root) else {
        return Ok(());
    };
    let shown = findings.relative_path(&path);
    let lines = template::expand(&text::read(&path, MIB)?).map_err(|error| error.in_file(&path))?;
    let mut tests = BTreeMap::new();
    let mut first_lines = HashMap::new();
    for (line_number, line) in lines {
        let add = |tests: &mut BTreeMap<usize, GeneratorCommand>| {
            let Some((command, target)) = parse_line(&line, files::parent(&path))? else {
                return Ok(None);
            };
            let text = command.text();
            add_tests(tests, command, target).map(|()| Some(text))
        };
        let added = add(&mut tests).map_err(|error| error.in_file(&path).on_line(line_number))?;
        if let Some(command) = added
            && let Some(first) = first_lines.insert(command.clone(), line_number)
        {
            findings.fault(format!(
                "{shown}:{line_number}: `{command}` is on line {first} too, and gives the same test"
            ));
        }
    }
    if tests.is_empty() {
        findings.warn(format!("{shown} lists no test"));
    }
    let digits = tests.keys().last().map_or(0, |last| last.to_string().len());
    let digits = digits.max(2);
    for (number, command) in tests {
        let stem = files::name_of(&command.program.path);
        let stem = files::split_extension(&stem).0;
        let name = format!("secret/{number:0digits$}-{stem}.in");
        // `cairn gen --out data` has written it, and a stored test comes first.
        if !root.join("data").join(&name).exists() {
            listing.files.insert(name, ListedFile::Command(command));
        }
    }
    Ok(())
}

fn add_tests(
    tests: &mut BTreeMap<usize, GeneratorCommand>,
    command: GeneratorCommand,
    target: Target,
) -> Result<()> {
    let numbered = match target {
        Target::Next => {
            let free = (1..).find(|number| !tests.contains_key(number));
            vec![(free.unwrap_or_default(), command)]
        }
        Target::One(number) => vec![(number, command)],
        Target::Several(numbers) => {
            let from_file = |number: usize| {
                let output = GeneratorOutput::File(number.to_string());
                let command = command.clone();
                (number, GeneratorCommand { output, ..command })
            };
            numbers.into_iter().map(from_file).collect()
        }
    };
    for (number, command) in numbered {
        if tests.insert(number, command).is_some() {
            return Err(Diagnostic::input(format!("test {number} is made twice"))
                .fix("write `> $` for the next free number"));
        }
    }
    if tests.len() > MAX_TESTS {
        return Err(too_many_tests());
    }
    Ok(())
}

/// `None` for an empty line or a comment.
fn parse_line(line: &str, folder: &Path) -> Result<Option<(GeneratorCommand, Target)>> {
    let line = line.trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let (command, target) = line.rsplit_once('>').unwrap_or((line, "$"));
    let target = target.split('#').next().unwrap_or_default().trim();
    let target = parse_target(target).ok_or_else(|| {
        Diagnostic::input(format!("`{}` names no test", text::shorten(target, 40))).fix(format!(
            "end the line with `> $`, `> 7` or `> {{3-5,9}}`; numbers go up to {MAX_TESTS}"
        ))
    })?;
    let words = shlex::split(command)
        .ok_or_else(|| Diagnostic::input("a quote is not closed on this line"))?;
    let Some((name, args)) = words.split_first() else {
        return Err(Diagnostic::input("the line names no generator").fix("write `gen 10 > $`"));
    };
    if let Some(word) = args
        .iter()
        .find(|word| ["|", "<", ">", "&&"].contains(&word.as_str()))
    {
        return Err(
            Diagnostic::input(format!("a script is no shell, and has no `{word}`"))
                .fix("give each test one generator, with its arguments"),
        );
    }
    let command = GeneratorCommand::new(find_generator(folder, name)?, args.to_vec());
    Ok(Some((command, target)))
}

fn parse_target(target: &str) -> Option<Target> {
    let number = |text: &str| {
        let number = text.trim().parse().ok();
        number.filter(|number| (1..=MAX_TESTS).contains(number))
    };
    if target == "$" {
        return Some(Target::Next);
    }
    let Some(ranges) = target.strip_prefix('{') else {
        return number(target).map(Target::One);
    };
    let mut numbers = Vec::new();
    for range in ranges.strip_suffix('}')?.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let range = number(first)?..=number(last)?;
        if range.is_empty() || numbers.len() > MAX_TESTS {
            return None;
        }
        numbers.extend(range);
    }
    Some(Target::Several(numbers))
}
