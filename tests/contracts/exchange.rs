//! `new`, `import`, `export`, and the autograder that `export` packs.

use serde_json::Value;

use super::problems::{COMPANION_TASK, WRONG, desk};
use super::snapshot::{Snapshot, as_set, parse, run};
use crate::common::{Desk, Reply};

const POLYGON: &str = r#"<problem short-name="double">
  <names><name language="english" value="Double"/></names>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test method="manual" sample="true"/><test method="manual"/></tests>
  </testset></judging>
</problem>"#;

/// The set of the files under `folder`.
fn files(desk: &Desk, folder: &str) -> Value {
    let mut find = desk.program("find");
    let reply = Reply::of(
        find.current_dir(desk.path(folder))
            .args([".", "-type", "f"]),
    );
    let paths = reply.exits(0).stdout.lines();
    as_set(&paths.map(|it| it.trim_start_matches("./")).collect())
}

fn unzip(desk: &Desk, zip: &str, folder: &str) {
    let mut python = desk.program("python3");
    Reply::of(python.args(["-m", "zipfile", "-e", zip, folder])).exits(0);
}

#[test]
fn new_and_import_make_problems() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    let mut made = run(&desk, "new fresh").exits(0).json();
    made["files"] = as_set(&made["files"]);
    snapshot.add("new", &made);

    desk.write("task.prob", COMPANION_TASK)
        .write("polygon/problem.xml", POLYGON)
        .write("polygon/tests/01", "1\n")
        .write("polygon/tests/01.a", "2\n")
        .write("polygon/tests/02", "7\n")
        .write("polygon/tests/02.a", "14\n");
    for (key, from) in [("cph", "task.prob"), ("polygon", "polygon")] {
        let out = format!("from-{key}");
        snapshot.run(key, &desk, &format!("import {from} --out {out}"));
        snapshot.add(&format!("{key} files"), &files(&desk, &out));
    }
    snapshot.check("new_and_import");
}

#[test]
fn export_writes_each_format() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for format in ["legacy", "2025-09", "domjudge"] {
        let call = format!("export scored --format {format} --out {format}.zip");
        snapshot.run(format, &desk, &call);
        let folder = format!("unpacked/{format}");
        unzip(&desk, &format!("{format}.zip"), &folder);
        snapshot.add(&format!("{format} files"), &files(&desk, &folder));
    }
    snapshot.check("export");
}

/// Exports `problem` and unpacks it into `PROBLEM-grader`. A small file stands in for the binary.
fn export_autograder(desk: &Desk, problem: &str) -> Reply {
    let options = "--format gradescope --binary right.sh --points 10 --reveal first";
    let reply = run(
        desk,
        &format!("export {problem} {options} --out grader.zip"),
    );
    reply.exits(0);
    unzip(desk, "grader.zip", &format!("{problem}-grader"));
    reply
}

/// A queue's workers get a problem in the same form.
#[test]
fn an_autograder_describes_its_problem() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for problem in ["plain", "legacy", "elaborate", "testlib", "interactive"] {
        export_autograder(&desk, problem);
        let manifest = desk.read(format!("{problem}-grader/problem/autograder.json"));
        snapshot.add(problem, &parse(&manifest));
    }
    snapshot.check("autograder_manifest");
}

#[test]
fn an_autograder_writes_results() {
    let desk = desk();
    let mut snapshot = Snapshot::new().masking("output execution_time");
    snapshot.add_reply("export", &export_autograder(&desk, "scored"));
    snapshot.add("files", &files(&desk, "scored-grader"));
    desk.write("wrong/wrong.sh", WRONG)
        .write("unclear/essay.txt", "Twice.\n");
    for name in ["wrong", "unclear"] {
        let call = ["grade", "--autograder", "--trusted", "--out", "out"];
        let mut command = desk.command(&call);
        Reply::of(command.args(["scored-grader/problem", name])).exits(0);
        snapshot.add(name, &parse(&desk.read("out/results.json")));
    }
    snapshot.check("autograder_results");
}
