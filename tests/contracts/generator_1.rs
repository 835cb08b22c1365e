//! What version 1 of the generator draws from a seed.
//!
//! A lockfile names its generator, so the locked sets hold for good. `spec` and
//! `stress` use the default one: when that changes, make these calls ask for version 1.

use std::fs;

use super::problems::desk;
use super::snapshot::Snapshot;
use crate::common::repository;

/// Generates beside the stored lockfile `NAME.lock`, which must stay as it is.
fn regenerate(name: &str, spec: &str, reference: &str) {
    let desk = desk();
    let stored = repository(&format!("tests/fixtures/contracts/{name}.lock"));
    let lock = fs::read_to_string(stored).unwrap();
    let recipe = "version = 1\n\n[[generator]]\nprogram = \"one.sh\"\ncount = 2\n";
    desk.write("drawn/problem.yaml", desk.read("specified/problem.yaml"))
        .write("drawn/generators/input.spec", spec)
        .write("drawn/generators/tests.toml", recipe)
        .write(
            "drawn/generators/one.sh",
            "echo 1\necho $(($1 % 900 + 1))\n",
        )
        .write("drawn/submissions/accepted/reference.sh", reference)
        .write("out/tests.lock", &lock);

    // Tests from the shared cache would prove nothing.
    let mut command = desk.command(&["gen", "drawn", "--out", "out", "--json"]);
    command.env("CAIRN_CACHE", desk.path("cache"));
    let mut snapshot = Snapshot::new();
    snapshot.add_reply("gen", &command.output().unwrap().into());
    snapshot.check(&format!("generator_1_{name}"));
    assert_eq!(desk.read("out/tests.lock"), lock);
}

/// Two answers, of which one is rare, bring in the rounds that look at answers.
#[test]
fn a_locked_set_with_few_answers_is_drawn_again() {
    regenerate(
        "few_answers",
        "n: 1..12\na[n]: 1..1000\nsubtask small 40: n <= 4\nsubtask full 60\n",
        "read n\nread first rest\ntest $((first % 7)) = 3 && echo yes || echo no\n",
    );
}

/// Few sizes and shapes bring in the round that tops a set up.
#[test]
fn a_locked_set_with_many_answers_is_drawn_again() {
    regenerate(
        "many_answers",
        "a: 1..1e9\nb: 1..1e9\n",
        "read a\nread b\necho $((a + b))\n",
    );
}

#[test]
fn a_seed_gives_the_same_input() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for (name, spec) in [
        ("array", "n: 1..1e5; a[n]: -1e9..1e9 distinct"),
        ("real", "x: 0.0..1.0 decimals 6"),
        (
            "string",
            "n: 1..99; s: string(n, \"ab\"); p: permutation(n)",
        ),
        ("grid", "r: 1..9, c: 1..9; g: grid(r, c, \".#\")"),
        ("tree", "n: 2..99; tree(n) with w: 1..99"),
        (
            "graph",
            "n: 2..99, m: 1..200; graph(n, m, simple, connected)",
        ),
        ("cases", "t: 1..9; repeat t { one of { 1, v: 1..9 | 2 } }"),
    ] {
        desk.write("input.spec", spec);
        snapshot.run(name, &desk, "spec input.spec --seed 41");
    }
    desk.write("input.spec", "n: 1..12; a[n]: 1..99");
    let shaped = "spec input.spec --seed 41 --size largest --shape sorted";
    snapshot.run("shaped", &desk, shaped);
    snapshot.check("generator_1_spec");
}

#[test]
fn a_seed_gives_the_same_search() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    desk.write("input.spec", "n: 1..50; a[n]: 1..1e6")
        .write("seeded.sh", "echo $(($1 % 1000 + 5))\n");
    let stress = "stress wrong.sh --ref right.sh --seed 41 --jobs 1";
    let drawn = format!("{stress} --input input.spec --iterations 200");
    snapshot.run("spec", &desk, &drawn);
    let printed = format!("{stress} --gen seeded.sh --iterations 1");
    snapshot.run("program", &desk, &printed);
    snapshot.check("generator_1_stress");
}
