//! Tasks in CMS's Italian format.

use super::{CMS_CHECKER, earns, printing, stored_task};
use crate::common::Desk;

const GEN: &str = "#ST: 0\n#COPY: statement/example.txt\n\n# ST: 30\n#STNAME: small\n1 # a comment\n2\n\
                   #ST: 70\n#STNAME: large\n#STDEP: small\n--from gen/hundred.txt\n";
const GENERATOR: &str = "import os, sys\nopen(f'testo/{os.path.basename(os.getcwd())}.tex')\nprint(open(sys.argv[2]).read() if sys.argv[1] == '--from' else sys.argv[1])\n";
const VALIDATOR: &str = "import sys\nmost = int(open('testo/task.tex').read())\nassert int(open(sys.argv[1]).read()) <= {'1': 50, '2': 2, '3': most}[sys.argv[2]]\n";

fn generated_task() -> Desk {
    let desk = stored_task(&[], "title: Twice\ntoken_mode: disabled\n");
    desk.write("task/gen/GEN", GEN)
        .write("task/gen/generatore.py", GENERATOR)
        .write("task/gen/hundred.txt", "100")
        .write("task/testo/task.tex", "100")
        .write("task/gen/valida.py", VALIDATOR)
        .write("task/statement/example.txt", "50\n")
        .write("task/cor/correttore.py", CMS_CHECKER)
        .write(
            "task/sol/soluzione.py",
            "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))\n",
        );
    desk
}

#[test]
fn tests_are_generated_and_a_subtask_earns_the_share_of_its_worst() {
    let desk = generated_task();
    let small = printing("2 * n * (n < 9)");
    desk.write(
        "task/sol/small.py",
        format!("# @check-accepted: sm*\n# @check-wrong-answer: large\n{small}"),
    )
    .write("task/sol/close.py", printing("2 * n + (n == 2)"));
    assert_eq!(earns(&desk, "task", "task/sol/small.py"), "WA 30");
    assert_eq!(earns(&desk, "task", "task/sol/close.py"), "AC 50");
    let report = desk.cairn(&["verify", "task", "--json"]).exits(0).json();
    assert_eq!(
        (&report["format"], &report["complete"]),
        (&"cms".into(), &true.into()),
        "{report}"
    );
    assert_eq!(report["tests"][0], "sample/000");

    desk.write(
        "task/sol/small.py",
        format!("# @check-accepted: large\n{small}"),
    )
    .write("task/gen/GEN", GEN.replace("\n2\n", "\n3\n"));
    desk.cairn(&["verify", "task"])
        .exits(1)
        .says("secret/small/002 is refused by the validator")
        .says("WA on secret/003: the output is not correct");
}

#[test]
fn cases_gen_names_each_subtasks_generator_and_validator() {
    let desk = generated_task();
    let cases = ": GEN default gen/generatore.py N\n: VAL default gen/any.sh\n: VAL same gen/same.py $INPUT $N\n\
                 : SUBTASK 40 one\n: VAL same\n7\n: SUBTASK 60\n: RUN default '20'\n: COPY gen/hundred.txt\n";
    desk.write("task/gen/cases.gen", cases)
        .write("task/gen/any.sh", "#!/bin/sh\n[ \"$2\" = 1 ]\n")
        .write(
            "task/gen/same.py",
            "import sys\nassert open(sys.argv[1]).read().strip() == sys.argv[2]\n",
        )
        .write("seven.py", "print(14)\n");
    desk.cairn(&["verify", "task"]).exits(0).says("3 of 3 pass");
    assert_eq!(earns(&desk, "task", "seven.py"), "WA 40");
}

#[test]
fn a_generator_runs_as_its_first_line_says_on_the_tasks_present_files() {
    let desk = stored_task(&[], "");
    let generator =
        "#!/usr/bin/env pypy3\nimport __pypy__\nprint(open('statement/n.txt').read())\n";
    desk.write("task/gen/GEN", "1\n")
        .write("task/gen/generator.py", generator)
        .write("task/sol/solution.py", printing("2 * n"))
        .write("six.py", "print(6)\n");
    for (number, earned) in [("3", "AC 100"), ("4", "WA 0")] {
        desk.write("task/statement/n.txt", number);
        assert_eq!(earns(&desk, "task", "six.py"), earned);
    }
    std::os::unix::fs::symlink("../../lib/graph.py", desk.path("task/gen/graph.py")).unwrap();
    desk.cairn(&["judge", "task", "six.py"])
        .says("gen/graph.py is a link to `../../lib/graph.py`, which is missing");
}

#[test]
fn with_no_checker_lines_and_letter_case_count() {
    let desk = stored_task(&[1, 2], "n_input: 2\ntotal_value: 10\n");
    desk.write("task/output/output0.txt", "a b\nc\n");
    for (printed, earned) in [
        (" a  b \\r\\nc\\n\\n", "WA 5"),
        ("a b c", "WA 0"),
        ("a b\\n\\nc", "WA 0"),
        ("A b\\nc", "WA 0"),
        ("a b", "WA 0"),
    ] {
        desk.write("try.py", format!("print('{printed}', end='')\n"));
        assert_eq!(earns(&desk, "task", "try.py"), earned, "{printed}");
    }
}

#[test]
fn a_submission_is_compiled_with_its_languages_grader() {
    let scores =
        "n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[25, '00[01]'], [75, '.*']]\n";
    let desk = stored_task(&[1, 2, 30], scores);
    let grader = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";
    desk.write("task/sol/grader.c", grader)
        .write("task/sol/twice.h", "int twice(int n);\n")
        .write(
            "task/sol/grader.py",
            "import twice\nprint(twice.twice(int(input())))\n",
        )
        .write(
            "mine.c",
            "#include \"twice.h\"\n#ifdef EVAL\nint _end[9999];\nint twice(int n) { return _end[n] = 2 * n; }\n#endif\n",
        )
        .write("mine.py", "def twice(n):\n    return 2 * n % 10\n")
        .write("mine.cpp", "int twice(int n) { return 2 * n; }\n");
    assert_eq!(earns(&desk, "task", "mine.c"), "AC 100");
    assert_eq!(earns(&desk, "task", "mine.py"), "WA 25");
    desk.cairn(&["judge", "task", "mine.cpp"])
        .says("no grader for C++");
}

#[test]
fn a_checker_that_prints_no_share_is_a_judge_error() {
    let desk = stored_task(&[1], "");
    desk.write("right.py", printing("2 * n"));
    for checker in [
        "print('OK')",
        "print(1.5)",
        "print('nan')",
        "print(0); exit(1)",
    ] {
        desk.write("task/check/checker.py", checker);
        desk.cairn(&["judge", "task", "right.py"])
            .exits(3)
            .says("the checker failed");
    }
}

#[test]
fn what_cant_be_judged_is_refused_with_its_line() {
    let desk = generated_task();
    for (lines, place, cause) in [
        ("1\n#ST: 100\n2", "GEN:2", "before the first subtask"),
        ("#ST: ten\n1", "GEN:1", "no number of points"),
        ("#ST: 100\n1 #ST: 0", "GEN:2", "share a line"),
        ("#COPY: ../task/../../secret", "GEN:1", "has no file"),
        ("#ST: 50\n#ST: 50\n1", "task", "`subtask1` has no test"),
    ] {
        desk.write("task/gen/GEN", lines);
        desk.cairn(&["show", "task"])
            .exits(2)
            .says(place)
            .says(cause);
    }
    for (settings, cause) in [
        ("n_input: 3", "input/ holds 2"),
        (
            "n_input: 2\nscore_type: GroupMul\nscore_type_parameters: [[100, 2]]",
            "`Sum` or `GroupMin`",
        ),
        (
            "output_only_testcases: 0,1",
            "a program and outputs together",
        ),
    ] {
        stored_task(&[1, 2], settings)
            .cairn(&["show", "task"])
            .exits(2)
            .says("task.yaml:")
            .says(cause);
    }
}
