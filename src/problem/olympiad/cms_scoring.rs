//! Reads how an Italian task is scored: by the subtasks of `gen/GEN`, unless `task.yaml` names a score type.

use regex::Regex;

use super::settings::points;
use super::task::{Subtask, Task};
use crate::base::diagnostic::Result;
use crate::problem::Yaml;
use crate::problem::findings::Findings;

const USUAL_TOTAL: f64 = 100.0;

pub fn apply(yaml: &Yaml, task: &mut Task, findings: &Findings) -> Result<()> {
    let total = yaml.get("total_value");
    let stated = ["score_type", "score_type_parameters", "n_input"].map(|key| yaml.get(key));
    let [Some(kind), Some(parameters), Some(_)] = stated else {
        for setting in stated[..2].iter().flatten() {
            findings.ignored(
                setting,
                "CMS wants all of `score_type`, `score_type_parameters` and `n_input`",
            );
        }
        if task.subtasks.is_empty() {
            task.points_per_test =
                total.map_or(Ok(USUAL_TOTAL), points)? / task.tests.len().max(1) as f64;
        } else if let Some(total) = total {
            findings.ignored(total, "the subtasks' points count");
        }
        return Ok(());
    };
    findings.superseded(total, Some(parameters));
    let listed = std::mem::take(&mut task.subtasks);
    match kind.text()? {
        "Sum" => task.points_per_test = points(parameters)?,
        "GroupMin" => {
            let mut next = 0;
            for (index, item) in parameters.items().iter().enumerate() {
                let mut subtask = subtask(item, task, &mut next)?;
                let listed_name = listed
                    .get(index)
                    .filter(|_| listed.len() == parameters.items().len());
                subtask.name =
                    listed_name.map_or(format!("subtask{}", index + 1), |it| it.name.clone());
                task.subtasks.push(subtask);
            }
            let is_counted =
                |index: &usize| task.subtasks.iter().any(|it| it.tests.contains(index));
            if let Some(index) = (0..task.tests.len()).find(|index| !is_counted(index)) {
                findings.warn(format!("task.yaml: test {index:03} is in no subtask"));
            }
        }
        _ => return Err(kind.expected("`Sum` or `GroupMin`, the score types that cairn knows")),
    }
    Ok(())
}

/// Its tests are a number of those from `next` on, a pattern of their names, or a list of names.
fn subtask(item: &Yaml, task: &Task, next: &mut usize) -> Result<Subtask> {
    let (worth, chosen) = match (item.get("max_score"), item.get("testcases"), item.items()) {
        (Some(worth), Some(chosen), _) | (_, _, [worth, chosen, ..]) => (worth, chosen),
        _ => return Err(item.expected("a subtask's points and tests, such as `[20, 5]`")),
    };
    let all = 0..task.tests.len();
    let tests = match chosen.text() {
        // A count has no zero before it, as a test's name may.
        Ok(text)
            if !text.starts_with('0')
                && let Ok(count) = text.parse::<usize>() =>
        {
            if count > all.end - *next {
                return Err(chosen.error(format!(
                    "the subtasks take more than the task's {} tests",
                    all.end
                )));
            }
            *next += count;
            Vec::from_iter(*next - count..*next)
        }
        Ok("0") => Vec::new(),
        Ok(text) => {
            let pattern = Regex::new(&format!("^(?:{text})")).map_err(|error| {
                chosen
                    .expected("a number of tests, or a pattern of their names")
                    .cause(error)
            })?;
            all.filter(|&index| pattern.is_match(&task.tests[index].name))
                .collect()
        }
        Err(_) => {
            let index_of = |name: &Yaml| {
                let text = name.text()?;
                let index = task.tests.iter().position(|test| test.name == text);
                index.ok_or_else(|| name.expected("a test's name, such as `003`"))
            };
            chosen.items().iter().map(index_of).collect::<Result<_>>()?
        }
    };
    Ok(Subtask {
        points: points(worth)?,
        tests,
        ..Subtask::default()
    })
}
