//! How a run ends: crashes, limits, strays and interruptions. Every program here is bounded.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::common::Desk;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// Includes what the programs below need, and ends them after a minute whatever happens.
const PRELUDE: &str = "#define _GNU_SOURCE\n#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
    #include <string.h>\n#include <sys/prctl.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n\
    __attribute__((constructor)) static void bound(void) { alarm(60); }\n\
    void *burn(void *ms) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);\n\
      while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)ms); return 0; }\n\
    void touch(volatile char *bytes, long mib) { for (long i = 0; i < mib << 20; i += 4096) bytes[i] = 1; }\n";

fn desk_with(body: &str) -> Desk {
    let desk = Desk::new();
    desk.test("1", "1\n", "1\n")
        .write("sol.c", format!("{PRELUDE}int main(void) {{ {body} }}\n"));
    desk
}

/// The first test's result.
#[track_caller]
fn expect(verdict: &str, body: &str, flags: &[&str]) -> Value {
    desk_with(body).expect(verdict, &[&["tests", "sol.c"], flags].concat())["tests"][0].take()
}

#[track_caller]
fn assert_says(test: &Value, words: &str) {
    assert!(test["message"].as_str().unwrap().contains(words), "{test}");
}

#[test]
fn a_crash_is_named_in_plain_words_even_after_right_output() {
    assert_says(&expect("RTE", "puts(\"1\"); return 3;", &[]), "exit code 3");
    assert_says(
        &expect("RTE", "puts(\"1\"); fflush(stdout); raise(SIGSEGV);", &[]),
        "segmentation fault",
    );
    let desk = desk_with("");
    desk.write("sol.py", "print(1)\nraise ValueError('no such thing')\n");
    assert_says(
        &desk.expect("RTE", &["tests", "sol.py"])["tests"][0],
        "ValueError",
    );
}

#[test]
fn memory_past_the_limit_is_mle_however_it_is_taken() {
    let limit = ["--memory-limit", "64", "--time-limit", "10"];
    expect("MLE", "touch(malloc(200 << 20), 200); puts(\"1\");", &limit);
    expect(
        "MLE",
        "static char all[200 << 20]; touch(all, 200); puts(\"1\");",
        &limit,
    );
    expect("MLE", "touch(malloc(70 << 20), 70); abort();", &limit);
    let desk = desk_with("");
    desk.write("new.cpp", "int main() { volatile char *p = new char[200 << 20](); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1; }");
    desk.write("list.py", "numbers = [0] * 30_000_000\nprint(1)\n");
    for source in ["new.cpp", "list.py"] {
        desk.expect("MLE", &[&["tests", source], &limit[..]].concat());
    }
}

#[test]
fn untouched_memory_is_free() {
    expect(
        "AC",
        "static char all[900 << 20]; touch(all, 1); puts(\"1\");",
        &["--memory-limit", "64"],
    );
}

#[test]
fn each_run_reports_its_own_peak() {
    let desk = desk_with(
        "int mib; scanf(\"%d\", &mib); touch(malloc(100 << 20), mib); while (getchar_unlocked() != EOF); puts(\"1\");",
    );
    desk.test("1", "100\n", "1\n").test("2", "0\n", "1\n").test(
        "3",
        format!("0\n{}\n", "x".repeat(100 << 20)),
        "1\n",
    );
    let json = desk.expect(
        "AC",
        &["tests", "sol.c", "--jobs", "1", "--time-limit", "10"],
    );
    let mib = [0, 1, 2].map(|index| json["tests"][index]["memory_kib"].as_u64().unwrap() >> 10);
    assert!(mib[0] >= 100 && mib[1] < 16 && mib[2] < 16, "{mib:?}");
}

#[test]
fn a_sleeping_program_is_told_that_it_was_idle() {
    assert_says(&expect("TLE", "pause();", &["--time-limit", "0.1"]), "idle");
}

#[test]
fn threads_and_children_share_one_time_limit() {
    let limit = ["--time-limit", "0.25"];
    expect(
        "TLE",
        "pthread_t other; pthread_create(&other, 0, burn, (void *)200); burn((void *)200); pthread_join(other, 0); puts(\"1\");",
        &limit,
    );
    expect(
        "TLE",
        "int child = fork(); burn((void *)200); if (child) wait(0), puts(\"1\");",
        &limit,
    );
}

#[test]
fn a_result_near_the_limit_is_flagged() {
    assert_eq!(
        expect(
            "AC",
            "burn((void *)420); puts(\"1\");",
            &["--time-limit", "0.5"]
        )["near_limit"],
        true
    );
    assert_eq!(expect("AC", "puts(\"1\");", &[])["near_limit"], false);
}

#[test]
fn endless_printing_ends_soon() {
    expect("OLE", "for (;;) puts(\"1\");", &["--output-limit", "1"]);
    expect(
        "OLE",
        "signal(SIGXFSZ, SIG_IGN); for (int i = 0; i < 2000000; i++) puts(\"1\");",
        &["--output-limit", "1"],
    );
    expect(
        "TLE",
        "for (;;) fputs(\"more and more and more\\n\", stderr);",
        &["--time-limit", "0.2"],
    );
}

#[test]
fn named_files_take_the_place_of_stdin_and_stdout() {
    let body = "int n; freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout); scanf(\"%d\", &n); printf(\"%d\", n);";
    let flags = ["--input-file", "sum.in", "--output-file", "sum.out"];
    expect("AC", body, &flags);
    let desk = desk_with(body);
    desk.write(
        "off.c",
        desk.read("sol.c").replace("\", n)", "\", n == 7 ? 0 : n)"),
    );
    let reply = desk.cairn(
        &[
            &[
                "stress",
                "off.c",
                "--ref",
                "sol.c",
                "--input",
                "n: 1..9",
                "--iterations",
                "500",
                "--seed",
                "1",
                "--json",
            ],
            &flags[..],
        ]
        .concat(),
    );
    assert_eq!(reply.exits(1).json()["input"], "7\n");
}

#[test]
fn a_program_that_ignores_a_large_input_is_judged_on_its_output() {
    desk_with("puts(\"1\");")
        .test("1", "9 ".repeat(10 << 20), "1\n")
        .expect("AC", &["tests", "sol.c"]);
}

/// A process name that no other test uses.
fn unique_name(tag: char) -> String {
    format!("cairn{tag}{}", std::process::id())
}

fn is_running(name: &str) -> bool {
    fs::read_dir("/proc").unwrap().flatten().any(|entry| {
        fs::read_to_string(entry.path().join("stat"))
            .is_ok_and(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z "))
    })
}

#[track_caller]
fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(40);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_child_left_behind_neither_delays_the_verdict_nor_survives() {
    let name = unique_name('s');
    let body = format!(
        "prctl(PR_SET_NAME, \"{name}\"); if (!fork()) {{ setsid(); sleep(50); }} usleep(50000); puts(\"1\");"
    );
    for level in ["full", "reduced", "limits"] {
        expect("AC", &body, &["--sandbox", level]);
        assert!(!is_running(&name), "{level}");
    }
}

fn temporary_files(desk: &Desk) -> usize {
    fs::read_dir(desk.cache().join("v1/tmp")).unwrap().count()
}

fn start_sleeper(desk: &Desk, name: &str) -> Child {
    desk.test("1", "", "").write(
        "sol.c",
        format!("{PRELUDE}int main(void) {{ prctl(PR_SET_NAME, \"{name}\"); sleep(55); }}"),
    );
    let judge = desk
        .command(&["judge", "tests", "sol.c", "--time-limit", "60"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the program runs", || is_running(name));
    judge
}

#[test]
fn ctrl_c_leaves_no_process_and_no_file() {
    let (desk, name) = (Desk::with_empty_cache(), unique_name('i'));
    let mut judge = start_sleeper(&desk, &name);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert!(!judge.wait().unwrap().success());
    wait_until("the program is gone", || !is_running(&name));
    assert_eq!(temporary_files(&desk), 0);
}

#[test]
fn after_a_kill_no_process_is_left_and_the_next_run_clears_the_files() {
    let (desk, name) = (Desk::with_empty_cache(), unique_name('k'));
    let mut judge = start_sleeper(&desk, &name);
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until("the program is gone", || !is_running(&name));
    assert_eq!(temporary_files(&desk), 1);
    desk.write("quick.c", "int main(void) {}")
        .expect("AC", &["tests", "quick.c"]);
    assert_eq!(temporary_files(&desk), 0);
}
