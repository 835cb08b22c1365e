//! Root with neither user namespaces nor Landlock, as in some autograders' containers.
//!
//! For an ordinary user, these check that no other user is claimed.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::rig::Rig;
use crate::common::{BINARY, Reply};

const SECRET: &str = "the_answer_is_8128";

/// Runs a program with both hindrances, and only the system's toolchains.
fn hindered(rig: &Rig, program: &str) -> Command {
    if !rig.desk.path("host").exists() {
        rig.build("host");
    }
    let host = rig.absolute("host");
    let mut command = rig.program(&host);
    command
        .args(["no-namespaces", &host, "no-landlock", program])
        .env("PATH", "/usr/bin:/bin");
    command
}

fn cairn(rig: &Rig, args: &[&str]) -> Reply {
    Reply::of(hindered(rig, BINARY).args(args))
}

#[test]
fn doctor_says_that_programs_run_as_another_user_and_languages_work() {
    let rig = Rig::new();
    let reply = cairn(&rig, &["doctor", "c", "python", "java", "--json"]);
    let json = reply.exits(0).json();
    assert_eq!(json["sandbox"], "limits");
    assert_eq!(json["sandbox_other_user"], rig.is_root());
    assert_eq!(
        cairn(&rig, &["doctor", "c"])
            .stdout
            .contains("another user"),
        rig.is_root()
    );
    assert_eq!(
        rig.json("limits", &["doctor", "c"])["sandbox_other_user"],
        false
    );

    rig.desk
        .write("main.py", "import os\nprint(open('/dev/stdin').read(), os.getuid() > 0, file=open('/dev/stdout', 'w'))\n1 / int(input())")
        .test("1", "1", "1 True")
        .test("2", "0", "");
    rig.set_mode("tests/1.in", 0o600);
    let json = cairn(
        &rig,
        &[
            "judge",
            "tests",
            "main.py",
            "--json",
            "--no-shrink",
            "--time-limit=10",
        ],
    )
    .json();
    assert_eq!(json["tests"][0]["verdict"], "AC", "{json}");
    assert!(
        json["tests"][1]["failure"]["stderr"]
            .to_string()
            .contains(r#"File \"main.py\""#),
        "{json}"
    );
}

#[test]
fn the_users_of_a_communication_task_reach_its_fifos() {
    let rig = Rig::new();
    crate::olympiad::communication::write_task(&rig.desk);
    let source = rig.desk.read("right.py");
    let checked = format!("import os\nassert os.getuid() > 0\n{source}");
    rig.desk.write("right.py", checked);
    cairn(&rig, &["judge", "task", "right.py", "--time-limit=10"]).exits(0);
}

#[cfg(feature = "grade")]
#[test]
fn grading_needs_trust_but_still_keeps_the_answers() {
    let rig = Rig::new();
    rig.desk
        .test("1", "", SECRET)
        .write("class/honest.py", format!("print('{SECRET}')"));
    rig.set_mode("", 0o755);
    let (answer, classmate) = (rig.absolute("tests/1.ans"), rig.absolute("class/honest.py"));
    rig.desk
        .write("class/reader.py", format!("print(open({answer:?}).read())"))
        .write(
            "class/copier.py",
            format!("exec(open({classmate:?}).read())"),
        );
    let grade = [
        "grade",
        "tests",
        "class",
        "--out",
        "marks",
        "--time-limit=10",
    ];
    cairn(&rig, &grade).exits(2).says("--trusted");
    cairn(&rig, &[&grade[..], &["--trusted"]].concat()).exits(0);
    let marks = rig.desk.read("marks/grades.csv");
    let accepted = marks.lines().filter(|line| line.contains(",AC")).count();
    assert_eq!(accepted, if rig.is_root() { 1 } else { 3 }, "{marks}");
}

#[cfg(feature = "grade")]
#[test]
fn an_autograder_keeps_answers_and_results_from_programs_and_compilers() {
    let rig = Rig::new();
    rig.desk
        .test("1", "", format!("{SECRET}\n"))
        .write("stub", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
    let export = [
        "export",
        "tests",
        "--format=gradescope",
        "--binary=stub",
        "--time-limit=10",
        "--out=grader.zip",
    ];
    Reply::of(&mut rig.cairn("full", &export)).exits(0);
    rig.desk.write("site/results/.keep", "");
    Reply::of(
        rig.program("unzip")
            .args(["-q", "grader.zip", "-d", "site/source"]),
    )
    .exits(0);
    rig.set_mode("", 0o755);
    let site = rig.absolute("site");
    let manifest: Value =
        serde_json::from_str(&rig.desk.read("site/source/problem/autograder.json")).unwrap();
    let answer = format!(
        "{site}/source/problem/{}",
        manifest["problem"]["tests"][0]["answer"].as_str().unwrap()
    );
    let submit = |name: &str, source: String| -> Value {
        _ = fs::remove_dir_all(rig.desk.path("site/submission"));
        rig.desk.write(format!("site/submission/{name}"), source);
        let mut script = hindered(&rig, &format!("{site}/source/run_autograder"));
        Reply::of(script.env("AUTOGRADER_ROOT", &site)).exits(if rig.is_root() { 0 } else { 2 });
        serde_json::from_str(&rig.desk.read("site/results/results.json")).unwrap()
    };

    // Right only if the one open file opens, and nothing else does.
    rig.desk.write("open", "");
    let probe = format!(
        "import os\ndef can(act, *args):\n    try: act(*args); return True\n    except OSError: return False\n\
         closed = [(open, {answer:?}), (open, '{site}/results/results.json'), (open, '{site}/results/new', 'w'),\n\
         (os.listdir, '{site}/cache/v1'), (open, __file__, 'a'), (os.kill, os.getppid(), 0), (os.setuid, 0)]\n\
         if can(open, {:?}) and not any(can(*each) for each in closed): print('{SECRET}')\n",
        rig.absolute("open")
    );
    let results = submit("probe.py", probe);
    if !rig.is_root() {
        assert_eq!(results.get("score"), None);
        return;
    }
    assert_eq!(results["score"], 100.0, "{results}");
    let results = submit("quote.c", format!("#include {answer:?}\n"));
    assert_eq!(results["extra_data"]["verdict"], "CE", "{results}");
    assert!(!results.to_string().contains(SECRET), "{results}");
    let honest = format!("#include <stdio.h>\nint main(void) {{ puts({SECRET:?}); }}");
    assert_eq!(submit("honest.c", honest)["score"], 100.0);
}
