//! Students' git repositories.

use super::*;

const ASSIGNMENT: &str =
    "due: 2030-03-01 20:00 Europe/Berlin\nproblems: [{problem: tests, starter: given.py}]\n";
const STARTER: &str = "# Add the two numbers.\n";
const BEFORE: &str = "2030-03-01T18:59:00Z";
const AFTER: &str = "2030-03-01T19:01:00Z";
const MUCH_LATER: &str = "2030-03-05T12:00:00Z";

fn git(desk: &Desk, date: &str, args: &[&str]) -> String {
    let mut command = desk.program("git");
    command
        .args([
            "-c",
            "user.name=Student",
            "-c",
            "user.email=student@example.org",
        ])
        .args(args)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_COMMITTER_DATE", date);
    Reply::of(&mut command).exits(0).stdout.trim().into()
}

/// Each commit is a date, a file and its text. Gives their ids.
fn repository(desk: &Desk, folder: &str, commits: &[(&str, &str, &str)]) -> Vec<String> {
    git(desk, BEFORE, &["init", "-q", "-b", "main", folder]);
    let commit = |&(date, file, text): &(&str, &str, &str)| {
        desk.write(format!("{folder}/{file}"), text);
        git(desk, date, &["-C", folder, "add", "."]);
        git(desk, date, &["-C", folder, "commit", "-q", "-m", "work"]);
        git(desk, date, &["-C", folder, "rev-parse", "HEAD"])
    };
    commits.iter().map(commit).collect()
}

fn course(keys: &str) -> Desk {
    let desk = desk();
    desk.write("a.yaml", format!("{ASSIGNMENT}{keys}"))
        .write("given.py", STARTER);
    desk
}

#[test]
fn the_last_commit_before_each_students_deadline_is_graded() {
    let desk = course("roster: r.csv\nlate_penalty: 10%/day\nextensions: {cy-gh: 1 day}\n");
    let mended_late = [(BEFORE, "sol.py", WRONG), (AFTER, "sol.py", RIGHT)];
    let ids = repository(
        &desk,
        "class/hw1-ann-gh",
        &[(BEFORE, "src/sol.py", RIGHT), (AFTER, "src/sol.py", WRONG)],
    );
    repository(&desk, "elsewhere", &mended_late);
    git(
        &desk,
        BEFORE,
        &[
            "init",
            "-q",
            "--bare",
            "-b",
            "master",
            "class/hw1-bo-gh.git",
        ],
    );
    git(
        &desk,
        BEFORE,
        &[
            "-C",
            "elsewhere",
            "push",
            "-q",
            "../class/hw1-bo-gh.git",
            "main",
        ],
    );
    for student in ["cy", "ed"] {
        git(
            &desk,
            BEFORE,
            &[
                "clone",
                "-q",
                "--no-local",
                "elsewhere",
                &format!("class/hw1-{student}-gh"),
            ],
        );
    }
    repository(
        &desk,
        "class/hw1-di-gh",
        &[
            (BEFORE, "sol.py", STARTER),
            (AFTER, "sol.py", RIGHT),
            (MUCH_LATER, "README.md", "Done."),
        ],
    );
    repository(
        &desk,
        "class/hw1-fay-gh",
        &[
            (BEFORE, "sol.py", WRONG),
            (AFTER, "README.md", ""),
            (BEFORE, "sol.py", RIGHT),
        ],
    );
    let rows = [
        "Ann,ann-gh,",
        "Bo,bo-gh,",
        "Cy,cy-gh,",
        "Di,di-gh,",
        "Ed,ed-gh,1",
        "Fay,fay-gh,",
    ];
    desk.write(
        "r.csv",
        format!("name,github_username,days late\n{}\n", rows.join("\n")),
    );

    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .says("not graded for `Ann`, `Bo`, `Fay`")
        .says("`Fay`: a commit is dated before the deadline, but follows");
    assert_eq!(
        desk.grades("student score late"),
        [
            "Ann|100|no",
            "Bo|0|no",
            "Cy|100|no",
            "Di|90|yes",
            "Ed|90|yes",
            "Fay|0|no"
        ]
    );
    assert_eq!(
        desk.grades("commit files")[0],
        format!("{}|src/sol.py", ids[0])
    );
    assert!(desk.read("out/feedback/ann.txt").contains(&format!(
        "commit {}; 1 later commit did not count",
        &ids[0][..10]
    )));

    // With no deadline, a clone is its folder and a bare repository its last commit.
    desk.write("class/hw1-cy-gh/sol.py", WRONG)
        .grade(&["tests", "class"])
        .exits(0);
    assert_eq!(
        desk.grades("student score")[..3],
        ["hw1-ann-gh|0", "hw1-bo-gh|100", "hw1-cy-gh|0"]
    );
}

#[test]
fn a_repository_that_does_not_show_the_deadlines_work_is_never_a_zero() {
    let desk = course("");
    repository(&desk, "class/only-late", &[(AFTER, "sol.py", RIGHT)]);
    repository(
        &desk,
        "whole",
        &[(BEFORE, "sol.py", RIGHT), (AFTER, "sol.py", WRONG)],
    );
    let url = format!("file://{}", desk.path("whole").display());
    git(
        &desk,
        BEFORE,
        &["clone", "-q", "--depth", "1", &url, "class/shallow"],
    );
    let ids = repository(&desk, "class/damaged", &[(BEFORE, "sol.py", RIGHT)]);
    let (folder, file) = ids[0].split_at(2);
    std::fs::remove_file(desk.path(format!("class/damaged/.git/objects/{folder}/{file}"))).unwrap();
    repository(&desk, "class/uncommitted", &[]);
    desk.write("class/uncommitted/sol.py", RIGHT);
    git(&desk, BEFORE, &["init", "-q", "--bare", "class/empty.git"]);

    desk.grade(&["a.yaml", "class"])
        .exits(0)
        .says("no work was committed by the deadline")
        .says("shallow clone")
        .says("none was ever committed")
        .says("git says");
    assert_eq!(
        desk.grades("status score"),
        [
            "unmarked|",
            "missing|",
            "unmarked|",
            "unmarked|",
            "unmarked|"
        ]
    );

    desk.write(
        "class.zip",
        zip(&[
            ("ann/.git/HEAD", ""),
            ("ann/sol.py", RIGHT),
            ("bo.git/HEAD", ""),
        ]),
    )
    .grade(&["a.yaml", "class.zip"])
    .exits(2)
    .says("unpack it");
}

#[test]
fn nothing_in_a_repository_runs_and_it_reaches_no_classmates_work() {
    let desk = course("");
    repository(
        &desk,
        "class/ann",
        &[
            (BEFORE, ".gitattributes", "* filter=x diff=x"),
            (BEFORE, "sol.py", RIGHT),
        ],
    );
    let marker = desk.path("ran");
    let script = desk.path("class/ann/.git/hooks/post-checkout");
    desk.write(
        &script,
        format!("#!/bin/sh\ntouch '{}'\n", marker.display()),
    );
    Reply::of(desk.program("chmod").arg("+x").arg(&script)).exits(0);
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.x.smudge",
        "diff.x.textconv",
        "gpg.program",
    ] {
        git(
            &desk,
            BEFORE,
            &["-C", "class/ann", "config", key, script.to_str().unwrap()],
        );
    }
    for sandbox in ["full", "reduced", "limits"] {
        desk.grade(&["a.yaml", "class", "--trusted", "--sandbox", sandbox])
            .exits(0);
        assert_eq!(desk.grades("score"), ["100"]);
        assert!(!marker.exists());
    }

    git(
        &desk,
        BEFORE,
        &[
            "clone",
            "-q",
            "--bare",
            "--shared",
            "class/ann",
            "class/bo.git",
        ],
    );
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(desk.grades("status score"), ["graded|100", "unmarked|"]);
}
