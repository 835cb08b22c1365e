//! Turns Polygon's groups and points into the groups of 2025-09.

use super::context::Import;
use super::xml;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::setter::package_text::{list, safe_name};

/// Where a test goes.
pub struct Place {
    /// Under `data/`.
    pub folders: Vec<String>,
    /// Its own `.yaml` file, if it needs one.
    pub settings: Option<String>,
}

/// Tests that are scored together.
struct Subtask<'a> {
    group: Option<&'a xml::Group>,
    whole: bool,
    points: f64,
    tests: Vec<usize>,
}

/// Refuses what would be scored otherwise than it says.
pub fn check_scoring(testset: &xml::Testset) -> Result<(), String> {
    let (tests, groups) = (&testset.tests.items, &testset.groups.items);
    if let Some(count) = testset.test_count.filter(|&count| count != tests.len()) {
        return Err(format!(
            "its `test-count` is {count}, but it lists {}",
            text::count(tests.len(), "test")
        ));
    }
    let mut points = tests
        .iter()
        .map(|test| test.points)
        .chain(groups.iter().map(|group| group.points));
    if let Some(points) = points.find(|points| !points.is_finite() || *points < 0.0) {
        return Err(format!("a test or a group is worth {points} points"));
    }
    for group in groups {
        if !matches!(group.policy.as_str(), "" | "complete-group" | "each-test") {
            return Err(format!(
                "group `{}` has the `points-policy` `{}`, which is neither `complete-group` nor `each-test`",
                group.name, group.policy
            ));
        }
        for xml::Dependency { group: needed } in &group.dependencies.items {
            if groups.iter().all(|other| other.name != *needed) {
                return Err(format!(
                    "group `{}` depends on `{needed}`, which is no group",
                    group.name
                ));
            }
        }
    }
    Ok(())
}

impl<'a> Import<'a> {
    /// Writes the groups' settings. Says whether the tests carry points, and where each goes.
    pub fn scoring(&self) -> Result<(bool, Vec<Place>)> {
        let tests = &self.testset.tests.items;
        let subtasks = self.subtasks();
        let scored = subtasks.iter().any(|subtask| subtask.points > 0.0);
        let mut folders: Vec<Vec<String>> = tests
            .iter()
            .map(|test| {
                if test.sample {
                    vec!["sample".into()]
                } else {
                    Vec::new()
                }
            })
            .collect();
        let checker_args = self.checker_args(&subtasks);
        let shared_args = match &checker_args[..] {
            [first, rest @ ..] if rest.iter().all(|args| args == first) => first.as_str(),
            _ => "",
        };
        let mut secret_settings = shared_args.to_owned();
        if scored {
            secret_settings += &self.write_groups(&subtasks, &mut folders)?;
        } else if self.checker.gives_points() && !self.problem.judging.points_are_percent {
            self.cx.warn(
                "the checker gives points, but the tests have none: only `quitp(100)` will pass",
            );
        }
        if !secret_settings.is_empty() {
            self.staging
                .write("data/secret/test_group.yaml", secret_settings)?;
        }
        if !shared_args.is_empty() && tests.iter().any(|test| test.sample) {
            self.staging
                .write("data/sample/test_group.yaml", shared_args)?;
        }
        self.warn_of_stated_points(&subtasks);
        let only_samples = tests.iter().all(|test| test.sample);
        let place = |(mut folders, args): (Vec<String>, &String)| {
            if folders.is_empty() || (only_samples && !scored) {
                folders.push("secret".into());
            }
            let settings = (args != shared_args).then(|| args.clone());
            Place { folders, settings }
        };
        let places = folders.into_iter().zip(&checker_args).map(place);
        Ok((scored, places.collect()))
    }

    fn warn_of_stated_points(&self, subtasks: &[Subtask]) {
        for group in self
            .testset
            .groups
            .items
            .iter()
            .filter(|group| group.points > 0.0)
        {
            let own = subtasks
                .iter()
                .filter(|it| it.group.is_some_and(|it| it.name == group.name));
            let sum: f64 = own.map(|subtask| subtask.points).sum();
            if (sum - group.points).abs() > 1e-6 {
                let (name, stated) = (&group.name, group.points);
                self.cx.warn(&format!(
                    "group `{name}` is worth its tests' {sum} points, not its own {stated}"
                ));
            }
        }
    }

    /// For each test, what `quitp` gives for a perfect output, if that is known and needed.
    fn full_points(&self, subtasks: &[Subtask]) -> Vec<Option<f64>> {
        let tests = &self.testset.tests.items;
        let assets = &self.problem.assets;
        let has_checker = assets.checker.is_some() || assets.interactor.is_some();
        if has_checker && self.problem.judging.points_are_percent {
            return vec![Some(100.0); tests.len()];
        }
        let mut full = vec![None; tests.len()];
        for subtask in subtasks.iter().filter(|_| self.checker.gives_points()) {
            // A group that counts whole often has all its points on one test.
            let each_has_points = subtask.tests.iter().all(|&test| tests[test].points > 0.0);
            for &test in &subtask.tests {
                let points = if each_has_points {
                    tests[test].points
                } else {
                    subtask.points
                };
                full[test] = Some(points).filter(|&points| points > 0.0);
            }
        }
        let first = full.iter().flatten().next().copied();
        if full.iter().flatten().all(|&points| Some(points) == first) {
            full.fill(first);
        }
        full
    }

    /// For each test, the YAML line that gives the checker's arguments, if it needs any.
    fn checker_args(&self, subtasks: &[Subtask]) -> Vec<String> {
        let line = |(test, full): (&xml::Test, Option<f64>)| {
            let mut words = Vec::new();
            if let Some(points) = full {
                words.extend(["full_points".to_owned(), text::number(points, 9)]);
            }
            if self.checker.asks_for_its_group() {
                words.extend(["--testset".to_owned(), "tests".to_owned()]);
                words.extend(
                    test.group
                        .iter()
                        .flat_map(|group| ["--group".to_owned(), group.clone()]),
                );
            }
            list("output_validator_args", &words)
        };
        self.testset
            .tests
            .items
            .iter()
            .zip(self.full_points(subtasks))
            .map(line)
            .collect()
    }

    /// A group counts whole or test by test; tests of unequal worth each stand alone.
    fn subtasks(&self) -> Vec<Subtask<'a>> {
        let tests = &self.testset.tests.items;
        let mut subtasks: Vec<Subtask> = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            let group = self
                .testset
                .groups
                .items
                .iter()
                .find(|group| Some(&group.name) == test.group.as_ref());
            let whole = group.is_some_and(|group| group.policy == "complete-group");
            let joins = |subtask: &&mut Subtask| {
                let first = &tests[subtask.tests[0]];
                first.group == test.group && (whole || first.points == test.points)
            };
            match subtasks.iter_mut().find(joins) {
                Some(subtask) => {
                    subtask.points += test.points;
                    subtask.tests.push(index);
                }
                None => subtasks.push(Subtask {
                    group,
                    whole,
                    points: test.points,
                    tests: vec![index],
                }),
            }
        }
        for subtask in subtasks
            .iter_mut()
            .filter(|subtask| subtask.whole && subtask.points == 0.0)
        {
            subtask.points = subtask.group.map_or(0.0, |group| group.points);
        }
        subtasks
    }

    /// Gives the settings of `secret`.
    fn write_groups(&self, subtasks: &[Subtask], folders: &mut [Vec<String>]) -> Result<String> {
        let width = subtasks.len().to_string().len();
        let folder = |index: usize| {
            let name = subtasks[index].group.map_or("tests".into(), |group| {
                format!("group-{}", safe_name(&group.name))
            });
            format!("secret/{:0width$}-{name}", index + 1)
        };
        for (index, subtask) in subtasks.iter().enumerate() {
            let needs = |other: &usize| {
                let mut dependencies = subtask
                    .group
                    .iter()
                    .flat_map(|group| &group.dependencies.items);
                dependencies.any(|dependency| {
                    subtasks[*other]
                        .group
                        .is_some_and(|group| group.name == dependency.group)
                })
            };
            if (index + 1..subtasks.len()).any(|other| needs(&other)) {
                return Err(
                    Diagnostic::input("a group depends on one whose tests come later")
                        .in_file(self.root.join("problem.xml")),
                );
            }
            let required: Vec<String> = (0..index).filter(needs).map(folder).collect();
            let aggregation = match subtask.whole {
                _ if subtask.points == 0.0 => "pass-fail",
                // The worst test's share is that of the group.
                true if self.checker.scores_by_testlib() => "min",
                true => "pass-fail",
                false => "sum",
            };
            let mut settings = format!(
                "max_score: {}\nscore_aggregation: {aggregation}\n",
                text::number(subtask.points, 9)
            );
            settings += &list("require_pass", &required);
            if let Some(group) = subtask.group {
                let words = ["--testset", "tests", "--group", &group.name].map(String::from);
                settings += &list("input_validator_args", &words);
            }
            self.staging
                .write(&format!("data/{}/test_group.yaml", folder(index)), settings)?;
            for &test in &subtask.tests {
                folders[test].push(folder(index));
            }
        }
        let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
        Ok(format!("max_score: {}\n", text::number(total, 9)))
    }
}
