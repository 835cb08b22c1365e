//! `cairn export --format pdf`.

use std::path::Path;

use super::app::{App, Exit};
use super::assignment;
use super::problem_args::ProblemArgs;
use crate::base::diagnostic::Result;
use crate::base::{files, text};
use crate::problem::Yaml;
use crate::setter::booklet::{self, BookletReport, Cover, Entry};
use crate::testset::prepare;
use crate::testset::problem_list::ProblemList;

/// Prints a problem, or a contest's or an assignment's: all, or the `chosen` one.
pub fn run(
    app: &App,
    locator: &str,
    chosen: Option<&str>,
    flags: &ProblemArgs,
    out: &Path,
) -> Result<Exit> {
    booklet::check_browser()?;
    let cx = app.context()?;
    let tasks = assignment::tasks(&cx, locator, flags)?;
    let only = chosen
        .map(|_| assignment::choose(&tasks, chosen))
        .transpose()?;
    let list = ProblemList::is_list(locator).then(|| ProblemList::load(Path::new(locator)));
    let list = list.transpose()?;
    let mut entries = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        if only.is_some_and(|only| only != index) {
            continue;
        }
        let (problem, samples) = prepare::with_samples(&cx, &task.locator, &task.overrides)?;
        let mut label = None;
        if let Some(list) = &list {
            let own = list.problems[index].yaml.read("label", Yaml::text)?;
            label = Some(own.map_or_else(|| text::letters(index), str::to_owned));
        }
        entries.push(Entry {
            label,
            problem,
            samples,
        });
    }
    let (name, cover) = match &list {
        Some(list) => {
            let cover = cover_of(&list.file)?;
            (cover.title.clone(), cover)
        }
        None => {
            let problem = &entries[0].problem;
            let title = problem.name.clone();
            (problem.id.clone(), Cover { title, date: None })
        }
    };
    booklet::print(&cx, Some(&cover), &entries, out)?;
    let report = BookletReport::new(&name, &entries, out);
    app.report(&report, || report.render());
    Ok(Exit::Done)
}

fn cover_of(file: &Yaml) -> Result<Cover> {
    let first_of = |keys: [&str; 2]| keys.into_iter().find_map(|key| file.get(key));
    let file_name = files::name_of(file.file());
    let title = first_of(["title", "name"]).map(Yaml::text).transpose()?;
    let date = first_of(["start", "due"]).map(|date| {
        let heading = if date.key() == "due" { "Due " } else { "" };
        date.text().map(|date| format!("{heading}{date}"))
    });
    Ok(Cover {
        title: title
            .unwrap_or(files::split_extension(&file_name).0)
            .to_owned(),
        date: date.transpose()?,
    })
}
