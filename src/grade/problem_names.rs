//! Tells which of an assignment's problems a name or a file stands for.

use super::names::{self, only};
use super::settings::Listed;
use crate::base::text;
use crate::problem::Problem;

pub struct ProblemNames {
    /// As the results have it.
    pub name: String,
    /// Its [squashed](names::squash) names, its own first.
    aliases: Vec<String>,
    /// For the names of the students' files.
    pub patterns: Vec<String>,
}

impl ProblemNames {
    pub fn new(listed: &Listed, problem: &Problem) -> Self {
        let name = text::escape_line(listed.name.as_ref().unwrap_or(&problem.id).as_bytes());
        let aliases = [&name, &problem.id, &problem.name]
            .into_iter()
            .chain(&listed.label);
        Self {
            aliases: aliases.map(|alias| names::squash(alias)).collect(),
            name,
            patterns: listed.files.clone(),
        }
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.aliases[0] == other.aliases[0]
    }

    /// The length of the longest of its names that is a run of `words`.
    fn longest_alias_in(&self, words: &[String]) -> usize {
        let is_named =
            |alias: &&String| (0..words.len()).any(|start| spells(&words[start..], alias));
        self.aliases
            .iter()
            .filter(is_named)
            .map(String::len)
            .max()
            .unwrap_or(0)
    }
}

fn only_problem(problems: &[&ProblemNames], test: impl Fn(&ProblemNames) -> bool) -> Option<usize> {
    only((0..problems.len()).filter(|&index| test(problems[index])))
}

pub fn problem_called(problems: &[&ProblemNames], name: &str) -> Option<usize> {
    let name = names::squash(name);
    only_problem(problems, |problem| problem.aliases[0] == name)
        .or_else(|| only_problem(problems, |problem| problem.aliases.contains(&name)))
}

/// The problem that a path points to: by pattern, else by the innermost part that names one.
pub fn problem_of(problems: &[&ProblemNames], path: &str) -> Option<usize> {
    let fits = |problem: &ProblemNames| problem.patterns.iter().any(|it| names::glob(it, path));
    only_problem(problems, fits).or_else(|| {
        path.rsplit('/')
            .find_map(|part| problem_named_in(problems, part))
    })
}

fn problem_named_in(problems: &[&ProblemNames], file_name: &str) -> Option<usize> {
    let words = names::words(names::stem(file_name));
    let lengths = problems.iter().map(|it| it.longest_alias_in(&words));
    let longest = lengths.max().filter(|&length| length > 0)?;
    only_problem(problems, |it| it.longest_alias_in(&words) == longest)
}

/// Whether the first few of `words`, joined, are `name`.
fn spells(words: &[String], mut name: &str) -> bool {
    for word in words {
        match name.strip_prefix(word.as_str()) {
            Some("") => return true,
            Some(rest) => name = rest,
            None => return false,
        }
    }
    false
}
