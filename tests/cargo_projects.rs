//! Sources inside a Cargo project, and crates that the config file provides. All are path crates.

use crate::common::Desk;

const READ: &str = "let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); let n: u8 = s.trim().parse().unwrap();";

pub fn package(desk: &Desk, folder: &str, name: &str, rest: &str) {
    let head = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    desk.write(format!("{folder}/Cargo.toml"), head + rest);
}

fn printing(expression: &str) -> String {
    format!("fn main() {{ {READ} println!(\"{{}}\", {expression}); }}")
}

/// A project at the desk's top that depends on `twice`, whose package has another name.
fn project() -> Desk {
    let desk = Desk::new();
    package(&desk, "lib", "twice-rs", "[lib]\nname = \"twice\"\n");
    desk.write("lib/src/lib.rs", "pub fn of(n: u8) -> u8 { n * 2 }");
    let rest = "[dependencies]\ntwice-rs = { path = \"lib\" }\n[profile.release]\npanic = \"abort\"\nlto = true\n";
    package(&desk, ".", "round", rest);
    desk.write("src/bin/b.rs", "fn main() { broken")
        .test("b/1", "1\n", "7\n")
        .test("a/1", "4\n", "8\n")
        .write("src/bin/a.rs", printing("twice::of(n)"));
    desk
}

/// A build script that shows that it ran.
fn marking_script(desk: &Desk) -> String {
    format!(
        "fn main() {{ _ = std::fs::write({:?}, \"\"); }}",
        desk.path("ran")
    )
}

#[test]
fn a_bare_judge_finds_the_program_its_tests_and_its_crates() {
    let desk = project();
    let earlier = std::time::SystemTime::UNIX_EPOCH;
    let neighbour = std::fs::File::open(desk.path("src/bin/b.rs")).unwrap();
    neighbour.set_modified(earlier).unwrap();
    assert_eq!(desk.expect("AC", &[])["problem"], "a");
    desk.expect("CE", &["tests/b"]);
    assert!(!desk.path("target").exists());

    desk.write("lib/src/lib.rs", "pub fn of(n: u8) -> u8 { n * 3 }");
    desk.expect("WA", &["src/bin/a.rs"]);
    desk.write("lib/src/lib.rs", "pub fn of(n: u8) -> u8 { m }");
    desk.cairn(&["judge"]).exits(1).says("lib/src/lib.rs:1");

    desk.write("src/bin/c.rs", "fn main() {}");
    desk.cairn(&["judge", "src/bin/c.rs"])
        .exits(2)
        .says("no tests for `src/bin/c.rs`");
}

#[test]
fn a_member_of_a_workspace_gets_its_edition_and_its_crates() {
    let desk = Desk::new();
    let workspace = "[workspace]\nmembers = ['round']\nresolver = '3'\npackage.edition = '2024'\n\
                     dependencies.twice.path = 'lib'\n";
    let member = "[package]\nname = 'round'\nedition.workspace = true\n\
                  [dependencies]\ntwice.workspace = true\n";
    // Before edition 2024, this iterator gives references.
    let by_value = "Box::<[u8]>::from([n]).into_iter().map(twice::of).sum::<u8>()";
    package(&desk, "lib", "twice", "");
    desk.write("lib/src/lib.rs", "pub fn of(n: u8) -> u8 { n * 2 }")
        .write("Cargo.toml", workspace)
        .write("round/Cargo.toml", member)
        .write("round/src/main.rs", printing(by_value))
        .test("1", "4\n", "8\n");
    desk.expect("AC", &["tests", "round/src/main.rs"]);
}

#[test]
fn stress_finds_an_overflow_inside_a_crate() {
    let desk = project();
    desk.write(
        "src/bin/brute.rs",
        printing("twice::of(1) as u32 * n as u32"),
    );
    let args = ["stress", "tests/a", "--input=n: 1..200"];
    let reply = desk.cairn(&[&args[..], &["--debug", "--json", "--seed=1"]].concat());
    let json = reply.exits(1).json();
    assert_eq!(json["verdict"], "RTE");
    assert_eq!(json["input"], "128\n");
}

#[test]
fn an_unresolved_crate_says_what_to_do() {
    let desk = project();
    desk.write("src/bin/a.rs", "use proconio::input;\nfn main() {}");
    desk.cairn(&["judge", "src/bin/a.rs"])
        .exits(1)
        .says("`proconio` is no dependency in")
        .says("`cargo add`");
    desk.cairn(&["judge", "src/bin/a.rs", "--no-cargo"])
        .exits(1)
        .says("keep the source in a Cargo project");
    desk.write("Cargo.toml", "[package");
    desk.cairn(&["judge", "src/bin/a.rs"])
        .exits(2)
        .says("Cargo.toml:1");
}

#[test]
#[cfg(feature = "grade")]
fn a_class_gets_the_provided_crates_and_never_its_own_build_scripts() {
    let desk = Desk::new();
    desk.test("1", "4\n", "8\n");
    package(&desk, "course", "course", "");
    desk.write("course/src/lib.rs", "pub fn double(n: u8) -> u8 { n * 2 }");
    let config = format!(
        "version = 1\n[languages.rust]\ncrates = {:?}\n",
        desk.path("course")
    );
    desk.write(desk.config_dir().join("config.toml"), config)
        .write("class/ann/main.rs", printing("course::double(n)"));
    package(&desk, "class/bob", "own", "");
    desk.write("class/bob/build.rs", marking_script(&desk))
        .write("class/bob/src/main.rs", printing("own::double(n)"))
        .write(
            "class/bob/src/lib.rs",
            "pub fn double(n: u8) -> u8 { n * 2 }",
        );
    let verdicts = || {
        desk.cairn(&["grade", "tests", "class", "--out", "marks"]);
        let table = desk.read("marks/grades.csv");
        let verdict = |row: &str| row.split(',').nth(3).unwrap().to_owned();
        table.lines().skip(1).map(verdict).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(), ["AC", "CE"]);
    let source = "class/bob/src/main.rs";
    desk.cairn(&["judge", "tests", source, "--format=gradescope"])
        .says("not provided here; these are: course");
    desk.write("week.yaml", "problems: [tests]\n");
    desk.expect("CE", &["week.yaml", source]);
    assert!(!desk.path("ran").exists());

    desk.write("course/src/lib.rs", "pub fn double(n: u8) -> u8 { n * 3 }");
    assert_eq!(verdicts()[0], "WA");
    desk.write("course/src/lib.rs", "broken");
    desk.cairn(&["judge", "tests", "class/ann/main.rs"])
        .exits(2)
        .says("Cargo can't build the crates");

    // The same script does run for its own author.
    desk.expect("AC", &["tests", source]);
    assert!(desk.path("ran").exists());
}
