//! Tasks of TPS.

use serde_json::json;

use super::{CMS_CHECKER, earns};
use crate::common::Desk;

const DATA: &str = "@subtask samples\nmanual big.in\n\n@testset tiny\n# A comment\ngen 1\n\
                    @subtask small\n@include tiny\ngen 2\n@subtask full\n@include small\ngen 90\n";
const GRADER: &str = "import twice\nassert input() == 'secret'\nprint(twice.twice(int(input())))\n";

fn task(solutions: serde_json::Value) -> Desk {
    let desk = Desk::new();
    let problem =
        json!({ "name": "twice", "type": "Batch", "time_limit": 2.0, "memory_limit": 256 });
    let subtasks = json!({
        "subtask_sensitive_validators": ["named.py {subtask}"],
        "subtasks": {
            "full": { "index": 2, "score": 80 },
            "samples": { "index": 0, "score": 0 },
            "small": { "index": 1, "score": 20, "validators": ["most.py 2"] },
        },
    });
    desk.write("task/problem.json", problem.to_string())
        .write(
            "task/subtasks.json",
            format!("{subtasks:#}").replace("  ", "\t"),
        )
        .write("task/solutions.json", solutions.to_string())
        .write("task/gen/data", DATA)
        .write("task/gen/input.header", "secret\n")
        .write("task/gen/manual/big.in", "50\n")
        .write("task/gen/gen.py", "import sys\nprint(sys.argv[1])\n")
        .write(
            "task/validator/named.py",
            "import sys\nassert sys.argv[1:] in (['samples'], ['small'], ['full'])\n",
        )
        .write(
            "task/validator/most.py",
            "import sys\ninput()\nassert int(input()) <= int(sys.argv[1])\n",
        )
        .write("task/checker/checker.py", CMS_CHECKER)
        .write("task/grader/py/grader.py", GRADER)
        .write("task/solution/model.py", "def twice(n): return 2 * n\n")
        .write("task/solution/close.py", "def twice(n): return 2 * n + 1\n")
        .write(
            "task/solution/small.py",
            "def twice(n): return [0, 2, 4][n]\n",
        );
    desk
}

#[test]
fn declared_verdicts_hold_for_each_subtask_but_not_for_the_samples() {
    let desk = task(json!({
        "model.py": { "verdict": "model_solution" },
        "close.py": { "verdict": "partially_correct" },
        "small.py": { "verdict": "correct", "except": { "full": "runtime_error" } },
    }));
    let report = desk.cairn(&["verify", "task", "--json"]).exits(0).json();
    assert_eq!(report["complete"], true, "{report}");
    assert_eq!(
        report["tests"],
        json!([
            "secret/0-01",
            "secret/tiny-01",
            "secret/1-01",
            "secret/2-01"
        ])
    );
    assert_eq!(earns(&desk, "task", "task/solution/small.py"), "RTE 20");

    let wrong = json!({ "model.py": { "verdict": "model_solution" }, "small.py": { "verdict": "runtime_error" } });
    desk.write("task/solutions.json", wrong.to_string());
    desk.cairn(&["verify", "task"])
        .exits(1)
        .says("no RTE on `secret/small`");
}

#[test]
fn stored_tests_go_by_their_mapping() {
    let desk = task(json!({}));
    desk.write("task/tests/mapping", "small a\nfull a\nfull b\n")
        .write("task/tests/a.in", "secret\n1\n")
        .write("task/tests/a.out", "2\n");
    desk.cairn(&["show", "task"])
        .exits(2)
        .says("mapping:3")
        .says("tests/b.in is missing");
    desk.write("task/tests/b.in", "secret\n2\n")
        .write("task/tests/b.out", "5\n");
    assert_eq!(earns(&desk, "task", "task/solution/model.py"), "AC 60");
}

#[test]
fn two_steps_share_only_their_fifo() {
    let desk = task(json!({ "model.py": { "verdict": "model_solution" } }));
    let grader = "import sys, twice\nif sys.argv[1] == '0':\n    input()\n    print(twice.twice(int(input())), file=open(sys.argv[2], 'w'))\n\
                  else:\n    assert not sys.stdin.read()\n    print(open(sys.argv[2]).read())\n";
    desk.write(
        "task/problem.json",
        desk.read("task/problem.json").replace("Batch", "TwoSteps"),
    )
    .write("task/grader/py/grader.py", grader);
    assert_eq!(earns(&desk, "task", "task/solution/small.py"), "RTE 20");
}

#[test]
fn a_checker_judges_what_the_manager_prints() {
    let desk = task(json!({ "model.py": { "verdict": "model_solution" } }));
    let mut problem = json!({
        "name": "twice", "type": "Communication", "time_limit": 2, "memory_limit": 256,
        "has_checker": true, "user_io": "std_io",
    });
    let manager = "import sys\nprint(sys.stdin.read(), file=open(sys.argv[2], 'w'), flush=True)\nprint(open(sys.argv[1]).read())\n";
    desk.write("task/problem.json", problem.to_string())
        .write("task/grader/manager.py", manager);
    assert_eq!(earns(&desk, "task", "task/solution/close.py"), "AC 50");

    // The scripts of an older TPS ran the checker unasked.
    problem.as_object_mut().unwrap().remove("has_checker");
    desk.write("task/problem.json", problem.to_string())
        .write("task/scripts/internal/problem_data.sh", "HAS_GRADER=true\n");
    assert_eq!(earns(&desk, "task", "task/solution/close.py"), "AC 50");
}
