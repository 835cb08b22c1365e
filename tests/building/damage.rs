//! A damaged cache or a runtime that can't start is never the solution's failure.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;
use crate::common::Reply;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let expand = |path: PathBuf| {
        if path.is_dir() {
            files_under(&path)
        } else {
            vec![path]
        }
    };
    paths.flat_map(expand).collect()
}

#[test]
fn whatever_is_damaged_between_runs_is_made_again() {
    let desk = Desk::with_empty_cache();
    desk.write("tests/1.in", "2 3\r\n")
        .write("reference.py", SUM_PYTHON)
        .write("good.c", SUM_C)
        .write("bad.py", "def");
    let damages: [fn(&Path); 3] = [
        |path| fs::write(path, "").unwrap(),
        |path| fs::write(path, vec![b'7'; fs::read(path).unwrap().len()]).unwrap(),
        |path| fs::remove_file(path).unwrap(),
    ];
    let check = || {
        desk.expect("AC", &["tests", "good.c", "--ref", "reference.py"]);
        let json = desk.expect("CE", &["tests", "bad.py", "--ref", "reference.py"]);
        assert_holds(json["message"].as_str().unwrap(), "SyntaxError");
    };
    check();
    for damage in damages {
        for path in files_under(&desk.cache().join("v1/entries")) {
            damage(&path);
        }
        check();
    }
    for path in files_under(&desk.cache().join("v1")) {
        fs::write(path, "junk").unwrap();
    }
    check();
}

/// Runs cairn, and does `damage` while its first program waits for the file `gate/open`.
fn damage_during(desk: &Desk, args: &[&str], damage: impl Fn()) -> Reply {
    let mut command =
        desk.command(&[args, &["--sandbox", "limits", "-j1", "--time-limit", "60"]].concat());
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let deadline = Instant::now() + Duration::from_secs(120);
    while !desk.path("gate/reached").exists() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    damage();
    desk.write("gate/open", "");
    assert!(desk.path("gate/reached").exists());
    child.unwrap().wait_with_output().unwrap().into()
}

/// Two tests whose clean copies are in the cache, and a right solution that waits at the gate.
fn gated_desk() -> Desk {
    let desk = Desk::with_empty_cache();
    desk.test("1", "2 3\r\n", "5\r\n")
        .test("2", "3 4\r\n", "7\r\n");
    let gate = desk.path("gate").display().to_string();
    desk.write("gate/unused", "").write(
        "class/ann.py",
        format!(
            "import os, time\nopen('{gate}/reached', 'w')\n\
             while not os.path.exists('{gate}/open'): time.sleep(0.01)\n{SUM_PYTHON}"
        ),
    );
    desk
}

#[cfg(feature = "grade")]
#[test]
fn a_cache_deleted_while_grading_costs_no_mark() {
    let desk = gated_desk();
    let args = ["grade", "tests", "class", "--out", "marks", "--trusted"];
    damage_during(&desk, &args, || fs::remove_dir_all(desk.cache()).unwrap()).exits(0);
    let results = desk.read("marks/results.json");
    assert!(
        results.contains("\"AC\"") && !results.contains("\"RTE\""),
        "{results}"
    );
}

#[test]
fn a_program_or_an_answer_changed_during_a_run_is_made_again() {
    for ending in ["ann.py", "2.ans"] {
        let desk = gated_desk();
        let damage = || {
            let files = files_under(&desk.cache().join("v1/entries"));
            let file = files.iter().find(|path| path.ends_with(ending)).unwrap();
            fs::write(file, "8\n").unwrap();
        };
        damage_during(&desk, &["judge", "tests", "class/ann.py"], damage).exits(0);
    }
}

#[test]
fn a_memory_limit_too_small_for_the_runtime_is_a_judge_error() {
    let desk = desk();
    desk.write("a.js", "console.log(5);");
    let json = desk.expect("JE", &["tests", "a.js", "--memory-limit", "8"]);
    assert_holds(json["message"].as_str().unwrap(), "8 MiB");
    judge(
        &desk,
        "MLE",
        "a.py",
        "print(len('a' * 10**8))",
        &["--memory-limit", "40"],
    );
}

#[cfg(feature = "grade")]
#[test]
fn a_runtime_that_breaks_after_its_self_test_leaves_no_mark() {
    let desk = desk();
    let state = desk.path("state").display().to_string();
    let body =
        format!("[ -e {state}/broken ] && [ \"$1\" != --version ] && exit 1\nexec cat \"$@\"");
    desk.write("state/unused", "");
    let tool = script(&desk, "runtime", &body);
    configure(
        &desk,
        &format!(
            "[languages.text]\nextensions = ['text']\ntools = ['{tool}']\nreadable = ['{state}']\n\
             run = ['{{tool}}', '{{entry}}']\nself_test = 'ok'"
        ),
    );
    judge(&desk, "WA", "a.text", "6", &[]);
    desk.write("class/ann.text", "5").write("state/broken", "");
    assert_eq!(grade(&desk), ["JE"]);
    fs::remove_file(desk.path("state/broken")).unwrap();
    assert_eq!(grade(&desk), ["AC"]);
}
