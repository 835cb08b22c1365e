//! Writes `data/`: every test, in the problem's order, under names that the format allows.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::context::{Export, Target};
use super::member_names::member_names;
use super::{programs, scoring};
use crate::base::diagnostic::Result;
use crate::judge::compare::Rules;
use crate::problem::{Group, Member, Test};
use crate::setter::package_text::{list, quoted, safe_name};

pub fn write(export: &Export) -> Result<()> {
    let problem = export.problem;
    if problem.compares() {
        for test in &problem.tests {
            if !Rules::parse(&test.checker_args)?.is_standard() {
                return Err(export.cannot_compare());
            }
        }
    }
    let mut writer = Writer {
        export,
        written: HashMap::new(),
    };
    writer.group(&scoring::arrange(export)?, "data", 0)?;
    if export.is_current() {
        for case in &export.package.invalid_inputs {
            let name = case
                .name
                .split_once('/')
                .map_or(&*case.name, |(_, name)| name);
            export.staging.copy(
                &format!("data/invalid_input/{}.in", safe_name(name)),
                &case.input,
            )?;
        }
        for example in &export.package.output_examples {
            let stem = format!("data/{}", example.test.name);
            writer.test_files(&example.test, &stem)?;
            export
                .staging
                .copy(&format!("{stem}.out"), &example.output)?;
            writer.settings(
                &format!("{stem}.yaml"),
                writer.arguments(&example.test, &[]),
            )?;
        }
    }
    Ok(())
}

/// The checker's arguments, if all tests share them. The legacy format then keeps them in `problem.yaml`.
pub fn shared_checker_args<'a>(export: &Export<'a>) -> Option<&'a [String]> {
    let (first, rest) = export.problem.tests.split_first()?;
    rest.iter()
        .all(|test| test.checker_args == first.checker_args)
        .then_some(&*first.checker_args)
        .filter(|_| !export.wrapper_scores())
}

struct Writer<'a> {
    export: &'a Export<'a>,
    /// Where each test went first. Later groups link to it.
    written: HashMap<usize, String>,
}

impl Writer<'_> {
    fn group(&mut self, group: &Group, folder: &str, depth: usize) -> Result<()> {
        let export = self.export;
        let tests = &export.problem.tests;
        let for_wrapper = scoring::wrapper_arguments(export, group);
        let mut own = Vec::new();
        for member in &group.members {
            if let &Member::Test(index) = member {
                own.push(self.arguments(&tests[index], &for_wrapper));
            }
        }
        let uniform = own.iter().all(|arguments| *arguments == own[0]);
        if !uniform && !export.is_current() {
            return Err(export.cannot("checker arguments that differ within a group"));
        }
        let mut settings = scoring::settings(export, group, depth)?;
        if uniform && let Some(arguments) = own.first() {
            settings += arguments;
        }
        settings += &self.validator_arguments(group);
        let file = if export.is_current() {
            "test_group.yaml"
        } else {
            "testdata.yaml"
        };
        self.settings(&format!("{folder}/{file}"), settings)?;

        for (member, name) in group.members.iter().zip(member_names(export, group)) {
            let path = format!("{folder}/{name}");
            match member {
                Member::Group(inner) => self.group(inner, &path, depth + 1)?,
                &Member::Test(index) => {
                    self.test(index, &path)?;
                    if !uniform {
                        self.settings(
                            &format!("{path}.yaml"),
                            self.arguments(&tests[index], &for_wrapper),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn settings(&self, name: &str, text: String) -> Result<()> {
        if text.is_empty() {
            Ok(())
        } else {
            self.export.staging.write(name, text)
        }
    }

    fn arguments(&self, test: &Test, for_wrapper: &[String]) -> String {
        let words = [&test.checker_args, for_wrapper].concat();
        if self.export.is_current() {
            list("output_validator_args", &words) + &list("args", &test.args)
        } else if shared_checker_args(self.export).is_none() {
            format!("output_validator_flags: {}\n", quoted(&words.join(" ")))
        } else {
            String::new()
        }
    }

    /// What the package gave its input validators for this group's first test.
    fn validator_arguments(&self, group: &Group) -> String {
        let package = self.export.package;
        let Some(&Member::Test(first)) = group.members.first() else {
            return String::new();
        };
        let test = &self.export.problem.tests[first];
        let cases = || package.cases.iter().filter(|case| case.test == test.name);
        let in_group = cases().find(|case| case.name.starts_with(&format!("{}/", group.name)));
        // One list can't serve tests that came from several groups.
        if self.export.problem.scored && !self.export.scored {
            return String::new();
        }
        let Some(case) = in_group else {
            return String::new();
        };
        let mut by_name = BTreeMap::new();
        for validator in &package.validators {
            let mut words = case.validator_args.of(&validator.name);
            words.truncate(words.len().saturating_sub(test.args.len()));
            by_name.insert(programs::validator_folder(validator), words);
        }
        let words = by_name.values().next().cloned().unwrap_or_default();
        if by_name.values().any(|own| *own != words) {
            if self.export.is_current() {
                return format!("input_validator_args: {}\n", json!(by_name));
            }
            self.export.cx.warn(&format!(
                "the validators' arguments for `{}` are left out: this format gives all the same",
                group.name
            ));
            return String::new();
        }
        if self.export.is_current() || words.is_empty() {
            list("input_validator_args", &words)
        } else {
            format!("input_validator_flags: {}\n", quoted(&words.join(" ")))
        }
    }

    fn test(&mut self, index: usize, stem: &str) -> Result<()> {
        let (export, test) = (self.export, &self.export.problem.tests[index]);
        if !export.is_current() && (test.files.is_some() || !test.args.is_empty()) {
            return Err(export.cannot("arguments or extra files for the solution"));
        }
        if let Some(files) = &test.files {
            export.copy_tree(&format!("{stem}.files"), files)?;
        }
        // DOMjudge reads a zip's entries as they are, and would take a link for the test's text.
        if export.target != Target::Domjudge
            && let Some(original) = self.written.get(&index)
        {
            for end in ["in", "ans"] {
                export
                    .staging
                    .link(&format!("{stem}.{end}"), &format!("{original}.{end}"))?;
            }
            return Ok(());
        }
        self.written.insert(index, stem.to_owned());
        let dialogue = test.input.with_extension("interaction");
        if dialogue.is_file() {
            export
                .staging
                .copy(&format!("{stem}.interaction"), &dialogue)?;
        }
        self.test_files(test, stem)
    }

    fn test_files(&self, test: &Test, stem: &str) -> Result<()> {
        self.export
            .write_test(test, &format!("{stem}.in"), &format!("{stem}.ans"))
    }
}
