//! The practice library: every problem is whole, passes `cairn verify`, and agrees with its slow twin.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::common::{Desk, Reply, repository};

/// These tests' own cache. It keeps compiled programs between runs, but starts each
/// run with no generated tests: cached ones are never compared with a lockfile again.
static CACHE: LazyLock<PathBuf> = LazyLock::new(|| {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("library-cache");
    for set in generated_sets(&cache) {
        fs::remove_dir_all(set).unwrap();
    }
    cache
});

fn generated_sets(cache: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(cache.join("v1/entries")).into_iter().flatten();
    entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("tests-"))
        .map(|entry| entry.path())
        .collect()
}

fn desk() -> Desk {
    Desk::with_cache(CACHE.clone())
}

fn ids() -> Vec<String> {
    let list = desk().cairn(&["list", "--json"]).exits(0).json();
    list["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["id"].as_str().unwrap().into())
        .collect()
}

fn files(id: &str, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository(&format!("problems/{id}/{folder}")))
        .into_iter()
        .flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn twin(id: &str) -> String {
    let slow = [
        files(id, "submissions/time_limit_exceeded"),
        files(id, "submissions/brute_force"),
    ]
    .concat();
    let twin = slow
        .into_iter()
        .find(|path| path.file_stem().unwrap() == "twin");
    twin.unwrap_or_else(|| panic!("{id} has no slow twin"))
        .display()
        .to_string()
}

#[test]
fn every_problem_has_all_its_parts() {
    let ids = ids();
    assert_eq!(ids.len(), files("", "").len());
    for id in ids {
        for part in [
            "statement/problem.en.md",
            "solution/solution.en.md",
            "submissions/accepted/reference.rs",
        ] {
            assert!(
                repository(&format!("problems/{id}/{part}")).is_file(),
                "{id} has no {part}"
            );
        }
        for folder in [
            "data/sample",
            "data/invalid_input",
            "submissions/wrong_answer",
        ] {
            assert!(
                files(&id, folder).len() >= 2,
                "{id} has too little in {folder}"
            );
        }
        let accepted = files(&id, "submissions/accepted");
        for extension in ["cpp", "py"] {
            assert!(
                accepted
                    .iter()
                    .any(|path| path.extension().unwrap() == extension),
                "{id} has no accepted .{extension}"
            );
        }
        let lock = fs::read_to_string(repository(&format!("testcases/{id}/tests.lock")));
        assert!(
            lock.is_ok_and(|lock| lock.contains(r#""generator": "2."#)),
            "run `cairn gen problems/{id} --update`"
        );
    }
}

/// Tests that differ from their lockfile are an error, or a warning if the problem has changed too.
#[test]
fn every_problem_regenerates_its_locked_tests_and_passes_verify() {
    for id in ids() {
        let reply = desk().cairn(&["verify", &id]);
        reply
            .exits(0)
            .says("made again")
            .says("nothing amiss with")
            .never_says("skipped")
            .never_says("has changed since");
    }
    assert!(
        !generated_sets(&CACHE).is_empty(),
        "the cache keeps generated tests where the next run won't remove them"
    );
}

/// Classes were graded on these. Two problems stand for all: one has every round of generator 1, and one no answers.
#[test]
fn generator_1_still_gives_the_librarys_earlier_tests() {
    for id in ["stone-row", "two-ropes"] {
        let desk = desk();
        desk.cairn(&["gen", id, "--generator", "1", "--out", "out"])
            .exits(0);
        let earlier = repository(&format!("testcases/{id}/generator-1/tests.lock"));
        assert_eq!(
            desk.read("out/tests.lock"),
            fs::read_to_string(earlier).unwrap()
        );
    }
}

#[test]
fn every_reference_agrees_with_its_slow_twin() {
    for id in ids() {
        let (desk, twin) = (desk(), twin(&id));
        let reference = repository(&format!("problems/{id}/submissions/accepted/reference.rs"));
        let mut args = vec![
            "stress",
            "--json",
            "--seed",
            "1",
            "--iterations",
            "100",
            &id,
        ];
        if files(&id, "output_validator").is_empty() {
            args.extend([reference.to_str().unwrap(), "--ref", &twin]);
        } else {
            // A checker needs no answers, so the twin has to be the one that it checks.
            args.push(&twin);
        }
        // These twins are slow in the values, and not in any length.
        if ["a-plus-b", "two-ropes"].contains(&id.as_str()) {
            args.extend([
                "--input",
                if id == "a-plus-b" {
                    "a: -1e4..1e4, b: -1e4..1e4"
                } else {
                    "a: 1..1e4, b: 1..1e4"
                },
            ]);
        }
        let report = desk.cairn(&args).exits(0).json();
        assert_eq!(
            (&report["found"], &report["iterations"]),
            (&false.into(), &100.into()),
            "{id}"
        );
    }
}

#[test]
fn a_generators_stand_ins_print_what_it_prints() {
    for (id, name) in [("half-fare", "fan"), ("stone-game-ix", "counts")] {
        let desk = desk();
        let source = |folder: &str, extension: &str| {
            repository(&format!("problems/{id}/{folder}/{name}.{extension}"))
        };
        let printed = |command: &mut Command| {
            command
                .args(["7", "30", "20", "10"])
                .output()
                .unwrap()
                .stdout
        };
        let compiled = |compiler: &str, source: PathBuf| {
            Reply::of(desk.program(compiler).arg(source).args(["-o", "made"])).exits(0);
            printed(&mut Command::new(desk.path("made")))
        };
        let original = compiled("rustc", source("generators", "rs"));
        assert!(!original.is_empty());
        assert!(
            compiled("g++", source("stand_ins", "cpp")) == original,
            "{id}"
        );
        let python = printed(desk.program("python3").arg(source("stand_ins", "py")));
        assert!(python == original, "{id}");
    }
}

/// The verdict and message that a Python program gets on the first sample, with or without a C++ compiler.
fn on_first_sample(id: &str, program: &str) -> (String, String) {
    let desk = desk();
    desk.write("try.py", program);
    let result = judge_first_sample(&desk, id);
    let config = "version = 1\n[languages.cpp]\ntools = ['no-such-compiler']\n";
    desk.write(desk.config_dir().join("config.toml"), config);
    assert_eq!(
        judge_first_sample(&desk, id),
        result,
        "the stand-in differs"
    );
    result
}

fn judge_first_sample(desk: &Desk, id: &str) -> (String, String) {
    let judgement = desk
        .cairn(&[
            "judge",
            "--json",
            id,
            "try.py",
            "--test",
            "sample/1",
            "--no-shrink",
        ])
        .json();
    let field = |name: &str| {
        judgement["tests"][0][name]
            .as_str()
            .unwrap_or_else(|| panic!("{judgement}"))
            .to_owned()
    };
    (field("verdict"), field("message"))
}

#[test]
fn the_nim_checker_rejects_every_kind_of_bad_output() {
    // The piles are 3, 4 and 5.
    for (output, why) in [
        ("''", "expected `lose`"),
        ("'LOSE'", "there is a winning move"),
        ("'0 2'", "no such pile"),
        ("'4 2'", "no such pile"),
        ("'1 0'", "at least one stone"),
        ("'2 -2'", "expected `lose`"),
        ("'1 4'", "fewer stones"),
        ("'1 1'", "the opponent can win"),
        ("'1 2 3'", "more output"),
        ("'1 2\\0'", "expected `lose`"),
        ("'1', 2**64 + 2", "too long"),
    ] {
        let (verdict, message) = on_first_sample("nim-move", &format!("print({output})"));
        assert!(
            verdict == "WA" && message.contains(why),
            "{output}: {verdict} {message}"
        );
    }
    assert_eq!(
        on_first_sample("nim-move", "print(' 1\\r\\n\\n2 ', end='')").0,
        "AC"
    );
}

#[test]
fn the_rope_interactor_rejects_every_kind_of_bad_play() {
    // The ropes are 25 and 7; the cuts 14, 4 and 3 win.
    for (output, why) in [
        ("''", "expected `first` or `second`"),
        ("'first'", "ended on your turn"),
        ("'first 0'", "can't cut off 0"),
        ("'first 8'", "can't cut off 8"),
        ("'first 28'", "can't cut off 28"),
        ("'first -7'", "expected a length"),
        ("'first', 2**64 + 14", "too long"),
        ("'second 7 3'", "the judge wins"),
        ("'first 14 4 3 1'", "more output"),
    ] {
        let (verdict, message) = on_first_sample("two-ropes", &format!("print({output})"));
        assert!(
            verdict == "WA" && message.contains(why),
            "{output}: {verdict} {message}"
        );
    }
    assert_eq!(
        on_first_sample("two-ropes", "print('First 14 4 3')").0,
        "AC"
    );
}
