//! Whatever was made with one generator keeps its tests, until its owner asks for another.

use super::*;
use crate::common::{Reply, repository};

/// A desk with the stored samples of version 2, and a cache that holds no tests.
fn stored() -> Desk {
    let desk = Desk::with_empty_cache();
    let samples = repository("tests/fixtures/stored/2/.");
    Reply::of(desk.program("cp").arg("-R").arg(samples).arg(desk.path(""))).exits(0);
    desk
}

#[test]
fn steps_that_do_not_suit_the_spec_are_refused() {
    let desk = stored();
    let before = desk.read("generated/tests.lock");
    desk.write(
        "broken/tests.lock",
        before.replace(r#""shape":"random""#, r#""shape":"maze""#),
    );
    let mut command = desk.command(&["gen", "peaks", "--out", "broken"]);
    Reply::of(command.env("CAIRN_CACHE", desk.path("other-cache")))
        .exits(2)
        .says("don't suit the spec");
}

/// Marks folders and contests store only a seed, so this holds the search and the probes still.
#[test]
fn a_seed_of_generator_2_gives_the_same_tests_however_the_reference_is_compiled() {
    let desk = stored();
    let before = desk.read("generated/tests.lock");
    desk.write(
        desk.config_dir().join("config.toml"),
        "version = 1\n[languages.c]\nflags = ['-O0']\n",
    );
    desk.cairn(&[
        "gen",
        "peaks",
        "--out",
        "generated",
        "--update",
        "--trust-ref",
        "--jobs",
        "3",
    ])
    .exits(0);
    assert_eq!(desk.read("generated/tests.lock"), before);
}

#[test]
fn a_lock_of_generator_1_holds_until_it_is_updated() {
    let desk = package(PRINT_SUM);
    desk.cairn(&["gen", "sum", "--generator", "1"])
        .exits(0)
        .never_says("hint");
    let first = lock(&desk, "testcases/sum");
    assert_eq!(
        (&first["version"], &first["generator"]),
        (&1.into(), &"1.1".into())
    );

    desk.write("sum/generators/input.spec", format!("{SPEC}\n"));
    desk.cairn(&["gen", "sum"]).exits(0).says("--update");
    assert_eq!(lock(&desk, "testcases/sum")["tests"], first["tests"]);

    desk.cairn(&["gen", "sum", "--update"])
        .exits(0)
        .says("replaced");
    let second = lock(&desk, "testcases/sum");
    assert_eq!(
        (&second["version"], &second["generator"]),
        (&2.into(), &"2.1".into())
    );
}

#[cfg(feature = "grade")]
#[test]
fn marks_that_name_no_generator_keep_the_librarys_earlier_tests() {
    let desk = Desk::new();
    let code = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b); }\n";
    desk.write("class/ann.c", code);
    let grade = |flags: &[&str]| {
        let reply = desk.cairn(
            &[
                &["grade", "a-plus-b", "class", "--out", "marks", "--json"],
                flags,
            ]
            .concat(),
        );
        let results: Value = serde_json::from_str(&desk.read("marks/results.json")).unwrap();
        let facts = [
            &reply.exits(0).json()["judged"],
            &results["problems"][0]["generator"],
        ]
        .map(|it| it.as_u64().unwrap());
        (facts, reply.stderr.contains("--generator 2"))
    };
    assert_eq!(grade(&["--generator", "1"]), ([1, 1], false));
    std::fs::remove_file(desk.path("marks/.cairn/generators.json")).unwrap();
    assert_eq!(grade(&[]), ([0, 1], true));
    assert_eq!(grade(&["--generator", "2"]), ([1, 2], false));
    assert_eq!(grade(&[]), ([0, 2], false));
}

#[cfg(feature = "web")]
#[test]
fn a_contest_that_names_no_generator_keeps_the_first() {
    use crate::contest::server::{Server, contest};
    let generator =
        |server: Server| server.organiser().get("/api/organiser").ok()["generator"].clone();
    assert_eq!(generator(Server::start(&contest(""))), 2);

    let desk = Desk::new();
    let samples = repository("tests/fixtures/stored/1/.");
    Reply::of(desk.program("cp").arg("-R").arg(samples).arg(desk.path(""))).exits(0);
    desk.write(
        desk.config_dir().join("config.toml"),
        desk.read("config/cairn/config.toml"),
    );
    desk.write(
        "restored/cairn.sqlite",
        std::fs::read(desk.path("contest.sqlite")).unwrap(),
    );
    assert_eq!(
        generator(Server::with(&desk, &["contest.yaml", "--data", "restored"])),
        1
    );
}
