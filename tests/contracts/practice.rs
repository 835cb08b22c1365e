//! `list`, `show`, `doctor`, and the history of attempts.

use super::problems::desk;
use super::snapshot::{Snapshot, as_set, by_field, parse_lines, run};

#[test]
fn list_gives_the_library() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    let mut list = run(&desk, "list").exits(0).json();
    let mut problems = by_field(&list["problems"], "id");
    for problem in problems.as_object_mut().unwrap().values_mut() {
        problem["tags"] = as_set(&problem["tags"]);
    }
    list["problems"] = problems;
    snapshot.add("list", &list);
    snapshot.check("list");
}

#[test]
fn attempts_are_kept_and_listed() {
    let (desk, mut snapshot) = (desk(), Snapshot::new().masking("problem"));
    run(&desk, "judge scored wrong.sh").exits(1);
    run(&desk, "judge scored right.sh").exits(0);
    let history = desk.read(desk.data_dir().join("history.jsonl"));
    snapshot.add("history", &parse_lines(&history));
    snapshot.add("own", &run(&desk, "list").json()["own"]);
    snapshot.check("history");
}

#[test]
fn show_gives_a_problem_and_its_texts() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    desk.write("specified/solution/solution.en.md", "Add.\n");
    for (key, arguments) in [
        ("package", "specified"),
        ("interactive", "interactive"),
        ("plain", "plain"),
        ("editorial", "specified --editorial"),
        ("starter", "elaborate --starter python"),
    ] {
        snapshot.run(key, &desk, &format!("show {arguments}"));
    }
    snapshot.check("show");
}

#[test]
fn doctor_reports_on_each_language() {
    let desk = desk();
    let mut snapshot = Snapshot::new().masking("cache version");
    let absent = "[languages.absent]\nextensions = [\"absent\"]\ntools = [\"no-such-tool\"]\n\
        run = [\"{tool}\", \"{entry}\"]\n";
    let config = desk.config_dir().join("config.toml");
    desk.write(&config, desk.read(&config) + absent);
    for language in ["python", "absent"] {
        let reply = run(&desk, &format!("doctor {language}"));
        let mut report = reply.json();
        // These are null or text, as the machine's sandbox has it.
        for field in ["sandbox_cause", "sandbox_fix"] {
            let value = report.get_mut(field).unwrap();
            *value = (value.is_null() || value.is_string()).into();
        }
        snapshot.add(&format!("{language} exit"), &reply.code.into());
        snapshot.add(language, &report);
    }
    snapshot.check("doctor");
}
