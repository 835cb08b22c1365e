//! Workers, the server and the grader, killed at work.

use super::*;

#[test]
fn five_hundred_get_the_local_marks_while_everything_is_killed() {
    let (mut nats, desk) = (Nats::start(), desk());
    for n in 0..500 {
        let answer = [
            "a + b",
            "a - b",
            "(a < 0 ? -a : a) + b",
            "a + b",
            "a +",
            "a + b",
            "a / (b - 1)",
        ][n % 7];
        let (extension, source) = match n % 50 {
            0 => (
                "c",
                format!(
                    "#include <stdio.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {answer}); }} // {n}\n"
                ),
            ),
            1 => (
                "py",
                format!("a, b = map(int, input().split())\nprint({answer}) # {n}\n"),
            ),
            _ => ("sh", format!("read a b\necho $(({answer})) # {n}\n")),
        };
        desk.write(format!("class/s{n:03}.{extension}"), source);
    }
    desk.cairn(&["grade", "tests", "class", "--out", "local", "--per-test"])
        .exits(0);

    let hire =
        |nats: &Nats, number: usize| nats.worker(&format!("w{number}"), &["shell", "c", "python"]);
    let mut workers = [0, 1, 2].map(|number| hire(&nats, number));
    let journal =
        || std::fs::read_to_string(desk.path("out/.cairn/journal.jsonl")).unwrap_or_default();
    let mut run = begin(&desk, grade(&desk, &nats, &["--per-test"]));
    for step in 1..=8 {
        wait_until("more is judged", || journal().lines().count() >= step * 45);
        match step {
            2 | 6 => {
                drop(run);
                run = begin(&desk, grade(&desk, &nats, &["--per-test"]));
            }
            4 => {
                nats.kill();
                nats.resume();
            }
            _ => workers[step % 3] = hire(&nats, step + 2),
        }
    }
    finish(&desk, run, 0);
    let fields = "student verdict score status source_hash tests_hash";
    assert_eq!(marks(&desk, "out", fields), marks(&desk, "local", fields));
    assert_eq!(journal().lines().count(), 500, "a job was counted twice");
    let distinct = |field| std::collections::BTreeSet::from_iter(marks(&desk, "out", field)).len();
    assert!(distinct("verdict") == 4 && distinct("worker") > 3);
}

#[test]
fn a_job_longer_than_the_lease_stays_with_its_worker_and_its_reply_waits_for_the_grader() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", format!("sleep 7\n{RIGHT}"));
    let workers = ["a", "b"].map(|name| nats.worker(name, &["shell"]));
    let run = begin(&desk, grade(&desk, &nats, &["--time-limit", "30"]));
    wait_until("the job is taken", || nats.deliveries() == 1);
    drop(run);
    wait_until("it is done", || {
        workers.iter().any(|worker| worker.jobs_done() == 1)
    });
    drop(workers);
    Reply::of(&mut grade(
        &desk,
        &nats,
        &["--time-limit", "30", "--queue-wait", "30"],
    ))
    .exits(0);
    assert_eq!(
        (marks(&desk, "out", "verdict"), nats.deliveries()),
        (vec!["AC".into()], 1)
    );
}

#[test]
fn a_job_under_which_five_workers_die_is_a_judge_error_and_no_zero() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", "sleep 60");
    let run = begin(&desk, grade(&desk, &nats, &["--time-limit", "30"]));
    for tries in 1..=5 {
        let _doomed = nats.worker("doomed", &["shell"]);
        wait_until("the job is taken", || nats.deliveries() == tries);
    }
    let _last = nats.worker("last", &["shell"]);
    finish(&desk, run, 3);
    assert_eq!(
        marks(&desk, "out", "verdict status score"),
        ["JE unmarked null"]
    );
    assert!(
        desk.read("said")
            .contains("5 workers took this job and never finished it")
    );
}

#[test]
fn a_server_that_comes_back_empty_is_given_everything_again() {
    let (mut nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", RIGHT);
    let run = begin(&desk, grade(&desk, &nats, &[]));
    wait_until("the job is queued", || {
        nats.stream("CAIRN1_ORDERS")["state"]["messages"] == 1
    });
    nats.forget_everything();
    let _worker = nats.worker("one", &["shell"]);
    finish(&desk, run, 0);
    assert_eq!(marks(&desk, "out", "verdict"), ["AC"]);
}

#[test]
fn a_worker_that_fails_by_its_own_fault_leaves_its_jobs_to_another() {
    let (nats, desk) = (Nats::start(), desk());
    desk.write("class/ann.sh", format!("sleep 1\n{RIGHT}"));
    (0..4).for_each(|n| _ = desk.write(format!("class/s{n}.sh"), format!("{RIGHT}# {n}\n")));
    let (sick, _sound) = (
        nats.worker("sick", &["shell"]),
        nats.worker("sound", &["shell"]),
    );
    sick.spoil();
    finish(&desk, begin(&desk, grade(&desk, &nats, &[])), 0);
    assert_eq!(marks(&desk, "out", "verdict worker"), ["AC sound"; 5]);
    assert!(sick.log().contains("not judged"), "{}", sick.log());
}

#[test]
fn a_server_that_stays_away_leaves_the_marks_open() {
    let (mut nats, desk) = (Nats::start(), desk());
    (0..40).for_each(|n| _ = desk.write(format!("class/s{n}.sh"), format!("sleep 60 # {n}")));
    let _worker = nats.worker("one", &["shell"]);
    let run = begin(
        &desk,
        grade(&desk, &nats, &["--time-limit", "30", "--queue-wait", "2"]),
    );
    wait_until("a job is taken", || nats.deliveries() == 1);
    nats.kill();
    finish(&desk, run, 3);
    assert_eq!(marks(&desk, "out", "status score"), ["unmarked null"; 40]);
    assert!(desk.read("log").contains("the connection is lost"));
}
