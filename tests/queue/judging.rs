//! What workers judge, and what is said of them.

use super::*;
use crate::contest::server;

#[test]
fn tests_and_results_larger_than_a_message_pass_are_fetched_once_and_are_cleared_away() {
    let (nats, desk) = (Nats::with(Desk::new(), "max_payload: 4096"), desk());
    let noise: String = (0..100_000_u64)
        .map(|n| format!("{}\n", n.wrapping_pow(7) % 1_000_003))
        .collect();
    desk.test("large", format!("4 5\n{noise}"), "9\n");
    (10..50).for_each(|n| _ = desk.test(&n.to_string(), format!("{n} 0\n"), format!("{n}\n")));
    desk.write("class/ann.sh", RIGHT)
        .write("class/bo.sh", "read a b\necho $((a + b + (a == 4)))\n");
    let _worker = nats.worker("one", &["shell"]);
    let mut traffic = Vec::new();
    for _ in 0..2 {
        let before = nats.bytes_sent();
        Reply::of(&mut grade(&desk, &nats, &["--rejudge"]))
            .exits(0)
            .says("2 distinct programs");
        traffic.push(nats.bytes_sent() - before);
        assert_eq!(
            marks(&desk, "out", "verdict worker compiler"),
            ["AC one sh 1", "WA one sh 1"]
        );
    }
    assert!(traffic[0] > traffic[1] + 250_000, "{traffic:?}");
    assert!(desk.read("out/students/bo.html").contains("Worker"));
    for stream in ["CAIRN1_ORDERS", "CAIRN1_REPLIES"] {
        assert_eq!(nats.stream(stream)["state"]["messages"], 0, "{stream}");
    }
    // The object store keeps a short note of each deletion for a day.
    assert!(
        nats.stream("OBJ_cairn1")["state"]["bytes"]
            .as_u64()
            .unwrap()
            < 8000
    );
}

#[test]
fn a_checker_travels_with_its_header_and_only_to_a_worker_that_can_build_it() {
    let (nats, desk) = (Nats::start(), desk());
    std::fs::remove_dir_all(desk.path("tests")).unwrap();
    desk.write(
        "tests/problem.yaml",
        "validation: custom\nlimits: {time_limit: 5}\n",
    )
    .write("tests/data/secret/1.in", "1 2\n")
    .write("tests/data/secret/1.ans", "any odd number\n")
    .write("tests/shared/codes.h", "enum { YES = 42, NO = 43 };\n")
    .write(
        "tests/output_validators/odd/odd.c",
        "#include <stdio.h>\n#include \"../../shared/codes.h\"\n\
             int main(void) { int n; return scanf(\"%d\", &n) == 1 && n % 2 ? YES : NO; }\n",
    );
    desk.write("class/ann.sh", "echo 7")
        .write("class/bo.sh", "echo 8");
    let unfit = nats.worker("unfit", &["shell"]);
    let run = begin(&desk, grade(&desk, &nats, &[]));
    wait_until("the teacher is told", || {
        desk.read("log")
            .contains("no worker has c and shell; start `cairn worker")
    });
    let _fit = nats.worker("fit", &["shell", "c"]);
    finish(&desk, run, 0);
    assert_eq!(marks(&desk, "out", "verdict worker"), ["AC fit", "WA fit"]);
    assert_eq!(unfit.jobs_done(), 0);
}

#[test]
fn work_in_a_language_that_no_worker_has_is_left_open_and_the_rest_is_marked() {
    let (nats, desk) = (Nats::start(), desk());
    (0..5).for_each(|n| _ = desk.write(format!("class/a{n}.py"), format!("print({n})")));
    desk.write("class/bo.sh", RIGHT);
    let _worker = nats.worker("one", &["shell"]);
    Reply::of(&mut grade(&desk, &nats, &["--queue-wait", "3"]))
        .exits(3)
        .says("no worker has python");
    assert_eq!(
        marks(&desk, "out", "status score")[4..],
        ["unmarked null", "graded 100.0"]
    );
    assert_eq!(nats.stream("CAIRN1_ORDERS")["state"]["messages"], 0);
}

#[test]
fn workers_with_different_compilers_are_reported_at_once_and_in_the_results() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", RIGHT);
    let old = nats.worker("old", &["shell"]);
    Reply::of(&mut grade(&desk, &nats, &[]))
        .exits(0)
        .never_says("differ");
    let _new = nats.worker_with("new", &["shell"], &SHELL.replace("sh 1", "sh 2"), |_| {});
    let words = "compilers for shell differ: sh 1 on old; sh 2 on new";
    assert!(
        Reply::of(&mut grade(&desk, &nats, &["--rejudge"]))
            .stderr
            .contains(words)
    );

    drop((old, _new));
    std::fs::remove_dir_all(desk.path("out")).unwrap();
    for (name, config) in [
        ("old", SHELL.into()),
        ("new", SHELL.replace("sh 1", "sh 2")),
    ] {
        let _worker = nats.worker_with(name, &["shell"], &config, |_| {});
        desk.write(format!("class/{name}.sh"), format!("{RIGHT}# {name}\n"));
        Reply::of(&mut grade(&desk, &nats, &[])).exits(0);
    }
    assert!(results(&desk, "out")["notices"].to_string().contains(words));
}

#[test]
fn a_worker_that_lacks_the_provided_crates_gives_nobody_a_zero() {
    let (nats, desk) = (Nats::start(), desk());
    let crates = desk.path("course");
    let config = format!("version = 1\n[languages.rust]\ncrates = {crates:?}\n");
    let manifest = "[package]\nname = 'course'\nedition = '2021'\n[workspace]\n";
    desk.write(desk.config_dir().join("config.toml"), config)
        .write("course/Cargo.toml", manifest)
        .write("course/src/lib.rs", "pub fn solve() {}\n")
        .write("class/ann.rs", "fn main() { course::solve() }\n")
        .write("class/bo.rs", "fn main() { solve() }\n");
    let _worker = nats.worker("far", &["rust"]);
    Reply::of(&mut grade(&desk, &nats, &[]))
        .exits(3)
        .says("`far` may lack the crates");
    assert_eq!(
        marks(&desk, "out", "status score"),
        ["unmarked null", "graded 0.0"]
    );
}

#[test]
fn settings_that_the_teacher_has_and_the_workers_lack_are_reported() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", RIGHT);
    let _worker = nats.worker_with(
        "far",
        &["shell"],
        &SHELL.replace(r#""{tool}","#, r#""{tool}", "-e","#),
        |_| {},
    );
    Reply::of(&mut grade(&desk, &nats, &[])).exits(0);
    let notices = results(&desk, "out")["notices"].to_string();
    assert!(
        notices.contains("settings for shell differ") && notices.contains("this machine"),
        "{notices}"
    );
}

#[test]
fn a_server_offers_the_languages_of_its_workers() {
    let (nats, desk) = (Nats::start(), desk());
    let _worker = nats.worker("far", &["shell"]);
    let server = server::Server::with(&desk, &["--queue", &nats.url]);
    let offered = server
        .stranger()
        .wait("/api/languages", |it| it["languages"][1].is_null());
    assert_eq!(offered["languages"][0]["id"], "shell");
}

#[test]
fn a_contest_gets_its_verdicts_from_workers_test_by_test() {
    let (nats, desk) = (Nats::start(), server::contest(""));
    let server = server::Server::with(&desk, &["contest.yaml", "--queue", &nats.url]);
    server
        .organiser()
        .post(
            "/api/organiser/clock",
            serde_json::json!({ "action": "start" }),
        )
        .ok();
    let ann = server.join("ann");
    let slow = format!("import time\ntime.sleep(1)\n{}", server::RIGHT);
    let draft = serde_json::json!({ "problem": "A", "language": "python", "source": slow });
    let route = format!(
        "/api/submissions/{}",
        ann.post("/api/submissions", draft).ok()["id"]
    );
    wait_until("the organiser is told", || {
        desk.read("log").contains("no worker has python")
    });
    let _worker = nats.worker("far", &["python"]);
    let (mut shown, mut seen_live) = (Value::Null, false);
    wait_until("there is a verdict", || {
        shown = ann.get(&route).ok();
        seen_live |= shown["verdict"].is_null() && shown["tests"][0]["verdict"] == "AC";
        !shown["verdict"].is_null()
    });
    assert!(
        seen_live && shown["verdict"] == "AC" && shown["worker"] == "far",
        "{shown}"
    );
    assert!(
        ann.get(&route.replace("/api", ""))
            .text
            .contains("Judged by far with ")
    );
}

#[test]
fn an_assignments_rules_reach_the_worker() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write(
        "a.yaml",
        "banned: [expr]\nnumbers_only: true\nproblems: [tests]\n",
    )
    .write("class/ann.sh", "read a b\necho the sum is $((a + b))\n")
    .write("class/bo.sh", "read a b\nx=$(expr $a + $b)\necho $x\n");
    let _worker = nats.worker("one", &["shell"]);
    desk.cairn(&[
        "grade", "a.yaml", "class", "--out", "out", "--queue", &nats.url,
    ])
    .exits(0);
    assert_eq!(marks(&desk, "out", "verdict worker"), ["AC one", "CE one"]);

    desk.write("a.yaml", "checker: words.sh\nproblems: [tests]\n")
        .write("words.sh", "read word rest < \"$2\"\n[ \"$word\" = the ]\n");
    desk.cairn(&[
        "grade", "a.yaml", "class", "--out", "out", "--queue", &nats.url,
    ])
    .exits(0);
    assert_eq!(marks(&desk, "out", "verdict worker"), ["AC one", "WA one"]);
}
