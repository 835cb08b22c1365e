//! `cairn stress` with nothing named, and where no reference gives an answer.

use crate::common::{BINARY, Desk, Reply};

/// Sums an array, after doing `bug`.
fn sum(bug: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ long n, x, sum = 0; scanf(\"%ld\", &n); {bug}\n\
         while (n--) {{ scanf(\"%ld\", &x); sum += x; }} printf(\"%ld\\n\", sum); }}\n"
    )
}

fn replay(desk: &Desk, found: &serde_json::Value) -> Reply {
    let command = found["replay"]
        .as_str()
        .unwrap()
        .replacen("cairn", "\"$0\"", 1);
    Reply::of(desk.program("sh").args(["-c", &command, BINARY]))
}

#[test]
fn a_bare_call_finds_the_solution_the_brute_force_the_spec_and_the_settings() {
    let desk = Desk::new();
    desk.write("a.c", sum("sum = n == 3;"))
        .write("a_brute.c", sum(""))
        .write("b_brute.c", "not even C")
        .write("input.spec", "n: 1..50; a[n]: 1..9");
    for has_problem in [false, true] {
        if has_problem {
            desk.write("problem.yaml", "limits: {time_limit: 1}")
                .test("1", "1\n1\n", "1\n");
        }
        let reply = desk.cairn(&["stress", "--json"]);
        reply.says("using a.c as the solution, a_brute.c as the reference, input.spec as the spec");
        let found = reply.exits(1).json();
        assert_eq!(found["input"], "3\n1 1 1\n");
        replay(&desk, &found).exits(1).says("expected `3`, got `4`");
    }
    desk.write("problem.yaml", "validator_flags: float_tolerance 0.5");
    desk.cairn(&["stress", "--iterations", "40"]).exits(0);
    desk.write("a-naive.c", sum(""))
        .cairn(&["stress"])
        .exits(2)
        .says("both `a-naive.c` and `a_brute.c`");
}

#[test]
fn with_no_reference_a_crash_is_found_and_a_pass_claims_little() {
    let desk = Desk::new();
    desk.write("sol.c", sum("if (n > 40) return 7;"));
    let found = desk
        .cairn(&["stress", "--json", "--input", "n: 1..99; a[n]: 1..1"])
        .exits(1)
        .json();
    assert_eq!(found["verdict"], "RTE");
    assert!(
        found["input"].as_str().unwrap().starts_with("41\n"),
        "{found}"
    );
    replay(&desk, &found).exits(1).says("exit code 7");

    desk.write("sol.c", sum("")).test("1", "1\n1\n", "1\n");
    desk.expect("AC", &[]);
    let call = [
        "stress",
        "--input",
        "n: 1..5000; a[n]: 1..9",
        "--seconds",
        "0.2",
    ];
    desk.cairn(&call)
        .exits(0)
        .says("no answer was checked")
        .says("up to 5000");
}

#[test]
fn beyond_a_slow_reference_the_solution_runs_alone_on_the_largest_inputs() {
    let desk = Desk::new();
    let slow = "if (n > 5) while (clock() < CLOCKS_PER_SEC / 4);";
    desk.write("brute.c", format!("#include <time.h>\n{}", sum(slow)))
        .write("sol.c", sum("if (n == 300) return 7;"));
    let call = [
        "stress",
        "--json",
        "--input",
        "n: 1..300; a[n]: 1..1",
        "--seconds",
        "6",
    ];
    let found = desk.cairn(&call).exits(1).json();
    assert_eq!(found["inputs_beyond_reference"], 1, "{found}");
    assert_eq!(
        (&found["verdict"], &found["expected"]),
        (&"RTE".into(), &"300\n".into())
    );
}
