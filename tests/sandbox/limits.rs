//! Limits and measurements, which hold at every level.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::rig::{GUARDED, LEVELS, Rig};
use crate::common::Reply;

/// Judges `strain.c` on each case's input, in order and in one sandbox, and checks each verdict.
#[track_caller]
fn expect_at(rig: &Rig, level: &str, flags: &str, cases: &[(&str, &str)]) -> Vec<Value> {
    for (number, (input, _)) in cases.iter().enumerate() {
        rig.desk
            .test(&format!("{number:02}"), format!("{input}\n"), "done\n");
    }
    let args: Vec<_> = ["judge", "tests", "strain.c", "--all", "-j1"]
        .into_iter()
        .chain(flags.split(' '))
        .collect();
    let json = rig.json(level, &args);
    let tests = json["tests"].as_array().unwrap();
    assert_eq!(tests.len(), cases.len(), "{json}");
    for (test, (input, verdict)) in tests.iter().zip(cases) {
        assert_eq!(
            test["verdict"],
            *verdict,
            "{}: {test}",
            rig.case(level, input)
        );
    }
    tests.clone()
}

/// The same at every level.
#[track_caller]
fn expect(rigs: &[Rig], flags: &str, cases: &[(&str, &str)]) -> Vec<Vec<Value>> {
    let mut results = Vec::new();
    for rig in rigs {
        for level in LEVELS {
            results.push(expect_at(rig, level, flags, cases));
        }
    }
    results
}

fn number(test: &Value, field: &str) -> f64 {
    test[field].as_f64().unwrap()
}

#[test]
fn cpu_time_counts_threads_orphans_and_discarded_children() {
    let cases = [
        ("burn 20", "AC"),
        ("burn 5000", "TLE"),
        ("burn-in-two-threads 80", "TLE"),
        ("burn-in-orphan 5000", "TLE"),
        ("burn-in-discarded-children 300", "TLE"),
    ];
    for tests in expect(&[Rig::new()], "--time-limit=0.1", &cases) {
        assert!(number(&tests[0], "cpu_ms") >= 20.0);
        for test in &tests[1..] {
            assert!((100.0..4000.0).contains(&number(test, "cpu_ms")), "{test}");
        }
    }
}

#[test]
fn a_sleeping_program_is_stopped_as_idle() {
    let tests = expect_at(
        &Rig::new(),
        "full",
        "--time-limit=0.05",
        &[("sleep 30", "TLE")],
    );
    assert!(
        tests[0]["message"].as_str().unwrap().contains("idle"),
        "{}",
        tests[0]
    );
}

struct Hog(Child);

impl Drop for Hog {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn waiting_for_a_core_does_not_count_towards_the_wall_limit() {
    let rig = Rig::new();
    let strain = rig.build("strain");
    expect_at(&rig, "full", "--time-limit=5", &[("nothing 0", "AC")]);
    let _hogs: Vec<_> = (0..30)
        .map(|_| {
            Hog(rig
                .program(&strain)
                .args(["hog-one-core", "60"])
                .spawn()
                .unwrap())
        })
        .collect();
    let tests = expect_at(
        &rig,
        "full",
        "--time-limit=0.1",
        &[("burn-on-one-core 60", "AC")],
    );
    assert!(
        number(&tests[0], "wall_ms") > 1200.0,
        "the program was not held up: {}",
        tests[0]
    );
}

#[test]
fn memory_is_what_all_of_a_programs_processes_have_touched() {
    let cases = [
        ("hold 24", "AC"),
        ("nothing 0", "AC"),
        ("hold 64", "MLE"),
        ("reserve 4096", "AC"),
        ("hold-in-three 16", "MLE"),
        ("hold-then-fork 24", "AC"),
        ("hold-then-vfork 24", "AC"),
        ("hold-after-main-ends 64", "MLE"),
        ("hold-out-of-sight 200", "MLE"),
        ("hold-page-tables 100", "MLE"),
    ];
    for tests in expect(
        &Rig::for_each_user(),
        "--memory-limit=40 --time-limit=10",
        &cases,
    ) {
        assert!(
            (24.0..32.0).contains(&(number(&tests[0], "memory_kib") / 1024.0)),
            "{}",
            tests[0]
        );
        assert!(number(&tests[1], "memory_kib") < 2048.0, "{}", tests[1]);
        // Stopped when it passed the limit, not found out when it ended.
        assert!(number(&tests[7], "wall_ms") < 10_000.0, "{}", tests[7]);
    }
}

#[test]
fn a_global_array_too_large_to_load_is_over_the_memory_limit() {
    let rig = Rig::new();
    let config = "version = 1\n[languages.c]\nchoices = []\nflags = ['-mcmodel=large', '-no-pie', '-fno-pie']";
    rig.desk.write(".config/cairn/config.toml", config);
    rig.desk.write(
        "vast.c",
        "char grid[1L << 43];\nint main(int count, char **words) { return grid[count]++; }",
    );
    let run = rig.json("full", &["run", "vast.c"]);
    assert_eq!(run["verdict"], "MLE", "{run}");
}

#[test]
fn the_stack_may_use_the_whole_memory_limit() {
    let cases = [("recurse 1000000", "AC"), ("raise-stack-limit 512", "AC")];
    expect(&[Rig::new()], "--memory-limit=256 --time-limit=10", &cases);
}

#[test]
fn output_and_files_are_bounded_but_stderr_is_only_cut() {
    // With "done\n", the first prints exactly 1 MiB.
    let cases = [
        ("print 1048571", "AC"),
        ("print 1048572", "OLE"),
        ("print-ignoring-errors 100", "OLE"),
        ("print-on-stderr 20", "AC"),
        ("write-files 10", "AC"),
        ("write-files 100", "OLE"),
        ("nothing 0", "AC"),
    ];
    for tests in expect(
        &Rig::for_each_user(),
        "--output-limit=1 --time-limit=10",
        &cases,
    ) {
        assert!(number(&tests[2], "wall_ms") < 10_000.0, "{}", tests[2]);
    }
    let rig = Rig::new();
    let stderr = rig.json("full", &["run", "strain.c", "print-on-stderr", "3"])["stderr"].clone();
    assert!(stderr.as_str().unwrap().ends_with("last words"));
}

#[test]
fn files_with_no_name_count_towards_the_scratch_folder() {
    for rig in Rig::for_each_user() {
        // At `full` the write fails, and the program gives up.
        expect_at(
            &rig,
            "full",
            "--output-limit=1 --time-limit=10",
            &[("write-nameless-files 100", "RTE")],
        );
        expect_at(
            &rig,
            "reduced",
            "--output-limit=1 --time-limit=10",
            &[("write-nameless-files 100", "OLE")],
        );
    }
}

#[test]
fn the_standard_streams_open_by_name_even_when_the_input_is_private() {
    for rig in Rig::for_each_user() {
        rig.desk.test("00", "", "");
        rig.set_mode("tests/00.in", 0o600);
        expect(&[rig], "--time-limit=10", &[("copy-by-names 0", "AC")]);
    }
}

#[test]
fn exit_codes_and_signals_are_reported() {
    for tests in expect(
        &[Rig::new()],
        "--time-limit=10",
        &[("exit 3", "RTE"), ("abort 0", "RTE")],
    ) {
        assert!(
            tests[0]["message"].as_str().unwrap().contains("code 3"),
            "{}",
            tests[0]
        );
        assert!(
            tests[1]["message"].as_str().unwrap().contains("SIGABRT"),
            "{}",
            tests[1]
        );
    }
}

#[test]
fn a_program_cannot_trade_its_verdict_for_a_judge_error() {
    for rig in Rig::for_each_user() {
        expect_at(
            &rig,
            "full",
            "--time-limit=10",
            &[("nest-folders 3000", "AC"), ("nothing 0", "AC")],
        );
        expect_at(
            &rig,
            "reduced",
            "--time-limit=10",
            &[("nest-folders 3000", "OLE"), ("nothing 0", "AC")],
        );
        rig.desk
            .write("locks/1.in", "fchmod 1\n")
            .write("locks/1.ans", "something else");
        rig.desk.write(
            "unloadable.c",
            r#"const char loader[] __attribute__((section(".interp"), used)) = "/missing"; int main(void) {}"#,
        );
        for level in GUARDED {
            assert_eq!(
                rig.json(level, &["judge", "locks", "reach.c"])["verdict"],
                "WA"
            );
            assert_eq!(
                rig.json(level, &["judge", "locks", "unloadable.c"])["verdict"],
                "RTE"
            );
        }
    }
}

/// The strays hold the output open, so reading to its end waits for the last of them.
#[test]
fn stray_children_are_gone_when_the_run_ends() {
    for rig in Rig::for_each_user() {
        for level in LEVELS {
            let reply = Reply::of(&mut rig.cairn(level, &["run", "strain.c", "leave-strays", "0"]));
            assert_eq!(
                reply.exits(0).stdout,
                "started\ndone\n",
                "{}",
                rig.case(level, "leave-strays")
            );
        }
    }
}

#[test]
fn nothing_outlives_a_judge_that_is_killed_or_interrupted() {
    for rig in Rig::for_each_user() {
        for (level, signal) in LEVELS
            .into_iter()
            .flat_map(|level| [(level, Signal::KILL), (level, Signal::INT)])
        {
            let mut command = rig.cairn(level, &["run", "strain.c", "leave-strays", "1"]);
            let mut judge = command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let (mut output, mut said) =
                (BufReader::new(judge.stdout.take().unwrap()), String::new());
            output.read_line(&mut said).unwrap();
            kill_process(Pid::from_child(&judge), signal).unwrap();
            output.read_to_string(&mut said).unwrap();
            judge.wait().unwrap();
            assert_eq!(
                said,
                "started\n",
                "{}",
                rig.case(level, &format!("{signal:?}"))
            );
        }
    }
}
