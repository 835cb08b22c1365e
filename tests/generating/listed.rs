//! Tests that a package lists as commands: a Polygon script, `generators.yaml` and `info.toml`.

use serde_json::json;

use crate::common::Desk;

const ECHO: &str = "import sys\nprint(*sys.argv[1:])\n";
const COUNT_WORDS: &str = "print(len(input().split()))\n";

fn package() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Words\nlimits:\n  time_limit: 5\n")
        .write("p/generators/echo.py", ECHO)
        .write("p/submissions/accepted/count.py", COUNT_WORDS);
    desk
}

#[test]
fn a_polygon_script_gives_its_generators_their_arguments_unchanged() {
    let desk = package();
    let script = "\u{feff}# sizes\r\necho 1000 5 > $\r\n\r\necho last > 9\r\n<#list 1..2 as i>\r\n  \
        echo -n ${i * 10} > $\r\n</#list>\r\nmany > {5-6}\r\n";
    desk.write("p/generators/script.txt", script).write(
        "p/generators/many.py",
        "for n in (5, 6):\n    print('test', n, file=open(str(n), 'w'))\n",
    );
    desk.cairn(&["gen", "p", "--out", "out"]).exits(0);
    for (name, input, answer) in [
        ("01-echo", "1000 5\n", "2\n"),
        ("03-echo", "-n 20\n", "2\n"),
        ("06-many", "test 6\n", "2\n"),
        ("09-echo", "last\n", "1\n"),
    ] {
        assert_eq!(desk.read(format!("out/secret/{name}.in")), input);
        assert_eq!(desk.read(format!("out/secret/{name}.ans")), answer);
    }

    for (line, words) in [
        ("ecco 1 > $", "try `echo`"),
        ("echo 1 > 1", "test 1 is made twice"),
        ("echo 1 > one", "names no test"),
        ("echo 1 | sort > $", "no shell"),
    ] {
        desk.write("p/generators/script.txt", format!("echo 0 > $\n{line}\n"));
        desk.cairn(&["gen", "p"])
            .exits(2)
            .says("script.txt:2")
            .says(words);
    }
}

#[test]
fn a_scripts_tests_count_in_the_specs_subtasks_and_verify_runs_them_again() {
    let desk = package();
    desk.write(
        "p/generators/input.spec",
        "n: 1..1e18\nsubtask low 40: n <= 9\nsubtask all 60\n",
    )
    .write("p/generators/tests.toml", "version = 1\ndraw = false\n")
    .write("p/generators/script", "echo 3 > $\necho 30 > $\n")
    .write("low.py", "print(1 if int(input()) < 10 else 0)\n");
    assert_eq!(desk.expect("WA", &["p", "low.py"])["score"], 40.0);

    desk.write(
        "p/generators/clock.py",
        "import time\nprint(time.time_ns() % 10**18)\n",
    )
    .write("p/generators/script", "echo 3 > $\nclock > $\necho 3 > $\n");
    desk.cairn(&["verify", "p"])
        .exits(1)
        .says("`clock.py` printed different bytes")
        .says("`echo.py 3` is on line 1 too");
}

const GENERATORS_YAML: &str = r#"
solution: /submissions/accepted/count.py
random_salt: abc
generators:
  pair: [first.py, lib/second.py]
data:
  secret:
    include: [sample]
    test_group.yaml: {output_validator_args: [case_sensitive]}
    data:
      - ~: echo.py {seed} "a b"
      - counted: {generate: "echo.py {seed:1} {count}", count: 9..=10, match: "^[0-9]+ 9$"}
      - copied: {copy: manual/one}
      - paired: pair
      - own: {generate: own.py}
      - other: {generate: echo.py x, solution: /generators/one.py}
      - again: {generate: "odd.py {seed}", retries: 2}
  sample:
    data:
      - "": {in: a b c}
  invalid_input:
    data:
      empty: {in: ""}
"#;

#[test]
fn generators_yaml_gives_the_names_and_seeds_of_bapctools() {
    let desk = package();
    desk.write("p/generators/generators.yaml", GENERATORS_YAML)
        .write("p/generators/manual/one.in", "by hand\n")
        .write("p/generators/first.py", "import second\n")
        .write("p/generators/lib/second.py", "print('imported')\n")
        .write("p/generators/one.py", "print(' 1')\n")
        .write(
            "p/generators/odd.py",
            "import sys\nassert int(sys.argv[1]) % 2 == 0\nprint(sys.argv[1])\n",
        )
        .write(
            "p/generators/own.py",
            "open('testcase.in', 'w').write('w\\n')\nopen('testcase.ans', 'w').write('1 \\n')\n",
        );
    desk.cairn(&["gen", "p", "--out", "out"]).exits(0);
    // The seeds are int(sha512(salt + command).hexdigest(), 16) % 2**31, taken with Python.
    for (name, text) in [
        ("sample/1.in", "a b c\n"),
        ("secret/1.ans", "3\n"),
        ("secret/2.in", "1646736166 a b\n"),
        ("secret/3-counted-09.in", "1954354111 9\n"),
        ("secret/5-copied.in", "by hand\n"),
        ("secret/6-paired.in", "imported\n"),
        ("secret/7-own.ans", "1 \n"),
        ("secret/8-other.ans", " 1\n"),
        ("secret/9-again.in", "663956540\n"),
    ] {
        assert_eq!(desk.read(format!("out/{name}")), text, "{name}");
    }
    desk.cairn(&["verify", "p"])
        .exits(0)
        .says("the input of secret/4-counted-10 does not match");

    // Once data/ holds as many tests as are listed, it alone counts.
    desk.write(
        "p/generators/generators.yaml",
        "data: {secret: {data: {new: echo.py 1}}}",
    )
    .write("p/data/secret/old.in", "x\n");
    let judgement = desk.expect("AC", &["p", "p/submissions/accepted/count.py"]);
    assert_eq!(judgement["tests"].as_array().unwrap().len(), 1);
    assert_eq!(judgement["tests"][0]["name"], "secret/old");
}

#[test]
fn a_library_checker_problem_opens_and_is_held_to_its_hashes() {
    let desk = Desk::new();
    let info = "title = 'Twice'\ntimelimit = 5.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n\
        [[tests]]\nname = 'near.cpp'\nnumber = 2\n[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\nallow_tel = true\n\
        [params]\nN_MAX = 1_000\n";
    let program = |body: &str| {
        format!(
            "#include \"testlib.h\"\nint main(int, char **argv) {{ long long n = 0, m = 1; {body} }}\n"
        )
    };
    let task = "## @{keyword.statement}\n@{lang.en}\nUp to $@{param.N_MAX}$.\n@{lang.ja}\n二倍\n@{lang.end}\n";
    let checker = r#"fscanf(fopen(argv[2], "r"), "%lld", &n); fscanf(fopen(argv[3], "r"), "%lld", &m); return n != m;"#;
    let hashes = json!({ "near_01.in": "94d59b76e5b10f74d285313f8c69cc4799f538481dbc05edb8dc62f7a59f6eab", "near_01.out": "0".repeat(64) });
    desk.write(
        "common/testlib.h",
        "#include <stdio.h>\n#include <stdlib.h>\n",
    )
    .write("math/twice/info.toml", info)
    .write(
        "math/twice/include/sizes.hpp",
        "#include \"testlib.h\"\n#include \"../params.h\"\n",
    )
    .write("math/twice/task.md", task)
    .write("math/twice/hash.json", hashes.to_string())
    .write("math/twice/gen/example_00.in", "0\n")
    .write(
        "math/twice/gen/near.cpp",
        "#include \"../include/sizes.hpp\"\n".to_owned()
            + &program(r#"printf("%lld\n", N_MAX - atoi(argv[1]));"#),
    )
    .write(
        "math/twice/sol/correct.cpp",
        program(r#"scanf("%lld", &n); printf("%lld\n", 2 * n);"#),
    )
    .write("math/twice/sol/wa.cpp", program(r#"puts("0");"#))
    .write("math/twice/verifier.cpp", program(""))
    .write("math/twice/checker.cpp", program(checker));
    desk.cairn(&["show", "math/twice"])
        .exits(0)
        .says("Up to 1000")
        .never_says("二倍");
    desk.cairn(&["verify", "math/twice", "--trust-ref"])
        .exits(1)
        .says("2 of 2 submissions as expected")
        .says("unknown key `allow_tel`")
        .says("1 of 2 files match hash.json")
        .says("the answer of secret/near_01 differs from hash.json");
}
