//! Checkers, interactors and scores: who is blamed, and what is earned.

use crate::common::Desk;

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(int argc, char **argv) {{ alarm(60); setbuf(stdout, 0); int n = 0; {body} }}\n"
    )
}

/// A legacy package `p` with one test, whose input and answer are 7.
fn package(validation: &str, checker: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        format!("validation: {validation}\nlimits:\n  validation_time: 1\n"),
    )
    .write("p/.timelimit", "0.3\n")
    .write("p/data/secret/1.in", "7\n")
    .write("p/data/secret/1.ans", "7\n")
    .write("p/output_validators/check.c", c(checker));
    desk
}

#[test]
fn a_checker_that_fails_is_a_judge_error() {
    for (checker, words) in [
        ("abort();", "SIGABRT"),
        ("return 0;", "exit code 0"),
        ("for (;;);", "CPU time"),
        ("oops", "does not compile"),
    ] {
        let json = package("custom", checker)
            .write("sol.c", c("puts(\"7\");"))
            .expect("JE", &["p", "sol.c"]);
        assert!(json["message"].as_str().unwrap().contains(words), "{json}");
    }
}

#[test]
fn a_checkers_message_reaches_the_report() {
    let checker = "scanf(\"%d\", &n); if (n % 2) return 42; chdir(argv[3]); fputs(\"not odd\", fopen(\"judgemessage.txt\", \"w\")); return 43;";
    let desk = package("custom", checker);
    desk.write("odd.c", c("puts(\"3\");"))
        .expect("AC", &["p", "odd.c"]);
    desk.write("even.c", c("puts(\"4\");"))
        .cairn(&["judge", "p", "even.c"])
        .exits(1)
        .says("not odd")
        .says("output   4");
}

/// Says 5, wants 6, says 0, then wants the end of the output.
const INTERACTOR: &str = "puts(\"5\"); if (scanf(\"%d\", &n) != 1 || n != 6) { puts(\"-1\"); return 43; } puts(\"0\"); return scanf(\"%d\", &n) == EOF ? 42 : 43;";

#[test]
fn in_an_interaction_the_side_that_failed_first_decides() {
    let desk = package("custom interactive", INTERACTOR);
    for (verdict, solution) in [
        (
            "AC",
            "scanf(\"%d\", &n); printf(\"%d\\n\", n + 1); scanf(\"%d\", &n);",
        ),
        ("AC", "puts(\"6\");"),
        ("AC", "close(0); puts(\"6\"); usleep(50000);"),
        ("WA", ""),
        ("WA", "puts(\"1\"); abort();"),
        ("WA", "puts(\"1\"); for (;;);"),
        (
            "WA",
            "puts(\"1\"); while (scanf(\"%d\", &n) == 1); return 1;",
        ),
        ("WA", "close(1); usleep(50000);"),
        ("RTE", "close(1); usleep(400000); abort();"),
        ("TLE", "close(1); for (;;);"),
        ("RTE", "abort();"),
        ("RTE", "puts(\"6\"); return 1;"),
        ("TLE", "for (;;);"),
        ("TLE", "puts(\"6\"); for (;;);"),
    ] {
        desk.write("sol.c", c(solution))
            .expect(verdict, &["p", "sol.c"]);
    }
}

#[test]
fn a_deadlock_is_a_timeout_with_its_transcript() {
    let desk = package("custom interactive", INTERACTOR);
    desk.write(
        "sol.c",
        c("scanf(\"%d\", &n); printf(\"6\"); scanf(\"%d\", &n);"),
    );
    desk.cairn(&["judge", "p", "sol.c", "--time-limit", "0.1"])
        .exits(1)
        .says("TLE")
        .says("flushed")
        .says("< 5")
        .says("> 6");
}

#[test]
fn an_endless_exchange_with_a_slow_interactor_is_a_timeout() {
    let desk = package(
        "custom interactive",
        "while (scanf(\"%d\", &n) == 1) usleep(20000), puts(\"1\"); return 43;",
    );
    // With the usual limit for interactors, only the solution's own can end this before its alarm.
    desk.write("p/problem.yaml", "validation: custom interactive\n");
    desk.write(
        "sol.c",
        c("do puts(\"1\"); while (scanf(\"%d\", &n) == 1);"),
    );
    desk.expect("TLE", &["p", "sol.c", "--time-limit", "0.05"]);
}

#[test]
fn an_interactor_is_blamed_only_for_its_own_crash() {
    let desk = package(
        "custom interactive",
        "if (scanf(\"%d\", &n) != 1 || n == 13) abort(); return 42;",
    );
    desk.write("sol.c", c("puts(\"13\"); pause();"))
        .expect("JE", &["p", "sol.c"]);
    desk.write("sol.c", c("return 1;"))
        .expect("RTE", &["p", "sol.c"]);
}

#[test]
fn a_broken_pipe_is_never_a_judge_error() {
    let desk = package(
        "custom interactive",
        "for (; n < 30000; n++) puts(\"more than a pipe holds, in many small writes, all of them unread\"); return 42;",
    );
    desk.write("sol.c", c("")).expect("AC", &["p", "sol.c"]);
    let desk = package("custom interactive", "return 42;");
    desk.write(
        "sol.c",
        c("while (getchar() != EOF); for (; n < 3000; n++) puts(\"nobody reads this\");"),
    )
    .expect("AC", &["p", "sol.c"]);
}

#[test]
fn a_long_exchange_is_not_taken_for_idleness() {
    let desk = package(
        "custom interactive",
        "for (int i = 0; i < 5000; i++) { printf(\"%d\\n\", i); if (scanf(\"%d\", &n) != 1 || n != i) return 43; } return 42;",
    );
    desk.write(
        "sol.c",
        c("while (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", n);"),
    )
    .expect("AC", &["p", "sol.c", "--time-limit", "1"]);
}

#[test]
fn a_long_dialogue_keeps_its_blame_and_its_transcript() {
    let desk = package(
        "custom interactive",
        "for (int i = 0; i < 2000; i++) { printf(\"%d\\n\", i); if (scanf(\"%d\", &n) != 1 || n != i) return 43; } return 42;",
    );
    for (verdict, late_slip) in [
        ("AC", "n = n;"),
        ("WA", "n = -7;"),
        ("WA", "puts(\"-7\"), abort();"),
        ("WA", "return 0;"),
        ("RTE", "abort();"),
        ("TLE", "for (;;);"),
        ("TLE", "continue;"),
    ] {
        let echo = format!(
            "while (scanf(\"%d\", &n) == 1) {{ if (n == 1900) {late_slip} printf(\"%d\\n\", n); }}"
        );
        desk.write("sol.c", c(&echo));
        let judgement = desk.expect(verdict, &["p", "sol.c", "--time-limit", "0.3"]);
        let transcript = judgement["tests"][0]["failure"]["transcript"].as_str();
        match verdict {
            "AC" => assert_eq!(transcript, None),
            "TLE" => assert!(transcript.unwrap().ends_with("too long to record)")),
            _ => assert!(transcript.unwrap().contains("< 1900"), "{judgement}"),
        }
    }
}

#[test]
fn a_dialogue_with_many_long_pauses_is_not_idle() {
    let desk = package(
        "custom interactive",
        "for (int i = 0; i < 8; i++) { usleep(200000); puts(\"1\"); scanf(\"%d\", &n); } return 42;",
    );
    desk.write("sol.c", c("while (scanf(\"%d\", &n) == 1) puts(\"1\");"))
        .expect("AC", &["p", "sol.c", "--time-limit", "0.1"]);
}

#[test]
fn passes_follow_each_other_up_to_the_stated_number() {
    // Feeds the output back as the next input until it reaches 9.
    let checker = "scanf(\"%d\", &n); if (n < 9) { chdir(argv[3]); fprintf(fopen(\"nextpass.in\", \"w\"), \"%d\\n\", n); } return n > 9 ? 43 : 42;";
    let desk = package("custom multi-pass", checker);
    for (verdict, next) in [("AC", "n + 1"), ("WA", "n == 7 ? 8 : 10"), ("JE", "n")] {
        desk.write(
            "sol.c",
            c(&format!("scanf(\"%d\", &n); printf(\"%d\\n\", {next});")),
        )
        .expect(verdict, &["p", "sol.c"]);
    }
}

/// A legacy scoring package whose groups are each worth `points`, with two tests apiece.
fn subtasks(points: &[f64]) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "type: scoring\n")
        .write("p/.timelimit", "1\n");
    desk.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted\n",
    );
    for (index, points) in points.iter().enumerate() {
        let group = format!("p/data/secret/g{index}");
        desk.write(
            format!("{group}/testdata.yaml"),
            format!("on_reject: break\ngrader_flags: min\naccept_score: {points}\n"),
        );
        for number in [index * 2, index * 2 + 1] {
            desk.write(format!("{group}/{number:02}.in"), format!("{number}\n"))
                .write(format!("{group}/{number:02}.ans"), format!("{number}\n"));
        }
    }
    desk.write("right.c", c("scanf(\"%d\", &n); printf(\"%d\\n\", n);"));
    desk
}

#[test]
fn shares_that_do_not_divide_evenly_still_add_up() {
    for (points, total) in [(&[100.0 / 9.0; 9][..], 100.0), (&[0.0], 0.0)] {
        let json = subtasks(points).expect("AC", &["p", "right.c"]);
        assert_eq!(
            (json["score"].as_f64(), json["max_score"].as_f64()),
            (Some(total), Some(total))
        );
    }
}

#[test]
fn a_failed_subtask_stops_alone_and_all_changes_no_score() {
    let desk = subtasks(&[20.0, 30.0, 50.0]);
    desk.write(
        "sol.c",
        c("scanf(\"%d\", &n); printf(\"%d\\n\", n == 2 ? 0 : n);"),
    );
    for (flags, ran) in [
        (&["--jobs", "1"][..], 5),
        (&["--jobs", "4"], 5),
        (&["--all"], 6),
    ] {
        let json = desk.expect("WA", &[&["p", "sol.c"], flags].concat());
        assert_eq!(
            (
                json["score"].as_f64(),
                json["tests"].as_array().unwrap().len()
            ),
            (Some(70.0), ran)
        );
    }
    desk.cairn(&["judge", "p", "sol.c"])
        .says("score 70/100")
        .says("0/30  WA on secret/g1/02");
}
