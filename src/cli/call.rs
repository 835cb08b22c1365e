//! Commands for the user to paste, made from the one that they typed.

use std::fmt;

use crate::base::text;

pub struct Call {
    /// Everything before a `--`, and everything from it on.
    words: Vec<String>,
    rest: Vec<String>,
}

pub fn this_one() -> Call {
    let mut words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let rest = words.split_off(
        words
            .iter()
            .position(|word| word == "--")
            .unwrap_or(words.len()),
    );
    Call { words, rest }
}

impl Call {
    pub fn without(mut self, switches: &[&str]) -> Self {
        self.words.retain(|word| !switches.contains(&word.as_str()));
        self
    }

    /// Drops flags along with their values.
    pub fn without_valued(mut self, flags: &[&str]) -> Self {
        let mut words = std::mem::take(&mut self.words).into_iter();
        while let Some(word) = words.next() {
            let flag = word.split('=').next().unwrap_or_default();
            if !flags.contains(&flag) {
                self.words.push(word);
            } else if flag == word {
                words.next();
            }
        }
        self
    }

    /// Drops every flag of a group, such as one that another command does not take.
    pub fn without_flags_of<Group: clap::Args>(mut self) -> Self {
        for argument in Group::augment_args(clap::Command::new("")).get_arguments() {
            for name in argument.get_long_and_visible_aliases().unwrap_or_default() {
                let flag = format!("--{name}");
                if argument.get_action().takes_values() && !argument.is_require_equals_set() {
                    self = self.without_valued(&[&flag]);
                } else {
                    self.words
                        .retain(|word| word.split('=').next() != Some(&flag));
                }
            }
        }
        self
    }

    pub fn with(mut self, flag: &str, value: &str) -> Self {
        if value.starts_with('-') {
            self.words.push(format!("{flag}={value}"));
        } else {
            self.words.extend([flag.into(), value.into()]);
        }
        self
    }

    /// Makes a call of `stress` one of another command. `start` is that, and any first arguments.
    pub fn into_command(mut self, start: &[&str]) -> Self {
        if let Some(at) = self.words.iter().position(|word| word == "stress") {
            self.words
                .splice(at..=at, start.iter().map(|word| word.to_string()));
        }
        self
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("cairn")?;
        self.words
            .iter()
            .chain(&self.rest)
            .try_for_each(|word| write!(out, " {}", text::shell_quote(word)))
    }
}
