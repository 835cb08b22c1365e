//! `cairn doctor`, and falling to the next level.

use super::rig::{GUARDED, Rig};
use crate::common::{BINARY, Reply};

#[test]
fn real_toolchains_pass_their_self_tests_at_both_levels() {
    for level in GUARDED {
        let json = Rig::new().json(
            level,
            &["doctor", "c", "cpp", "rust", "python", "java", "javascript"],
        );
        assert_eq!(json["ok"], true, "{json}");
        assert_eq!(json["languages"].as_array().unwrap().len(), 6);
        assert!(json["sandbox_cause"].is_null(), "{json}");
    }
}

#[test]
fn a_missing_or_broken_language_comes_with_its_fix() {
    let rig = Rig::new();
    let config = "version = 1
        [languages.absent]
        name = 'Absent'
        extensions = ['absent']
        tools = ['no-such-compiler']
        run = ['{tool}', '{entry}']
        install_hint = 'install the absent compiler'
        [languages.c]
        self_test = 'int main(void) { return 1; }'";
    rig.desk.write(".config/cairn/config.toml", config);
    let doctor = |args: &[&str]| Reply::of(&mut rig.cairn("full", &[&["doctor"], args].concat()));
    doctor(&["absent"])
        .exits(1)
        .says("missing")
        .says("install the absent compiler");
    doctor(&["c"])
        .exits(1)
        .says("broken")
        .says("self-test")
        .says("fix");
    let json = doctor(&["absent", "c", "--json"]).json();
    assert_eq!(
        [
            &json["languages"][0]["status"],
            &json["languages"][1]["status"]
        ],
        ["missing", "broken"]
    );
    doctor(&["cobol"]).exits(2).says("cobol");
}

#[test]
fn a_level_that_cannot_be_had_falls_to_the_next_and_says_so_once() {
    let rig = Rig::new();
    let host = rig.build("host");
    rig.desk
        .test("1", "nothing 0", "done")
        .test("2", "nothing 0", "done");
    let no_namespaces: &[&str] = &["no-namespaces"];
    for (hindrances, level) in [
        (no_namespaces, "reduced"),
        (&["no-namespaces", &host, "no-landlock"], "limits"),
    ] {
        let cairn =
            |args: &[&str]| Reply::of(rig.program(&host).args(hindrances).arg(BINARY).args(args));
        let reply = cairn(&["judge", "tests", "strain.c", "--json"]);
        assert_eq!(reply.exits(0).json()["sandbox"], level);
        assert_eq!(reply.stderr.matches("user namespace").count(), 1, "{reply}");
        let doctor = cairn(&["doctor", "c"]);
        doctor
            .exits(0)
            .says(&format!("sandbox  {level}"))
            .says("can't create a user namespace")
            .says("for `full`:");
        assert_eq!(
            doctor.stdout.contains("for `reduced`:"),
            level == "limits",
            "{doctor}"
        );
    }
}

#[test]
fn programs_run_on_a_kernel_that_gives_the_auxiliary_vector_only_in_proc() {
    for rig in Rig::for_each_user() {
        let host = rig.build("host");
        rig.desk.test("1", "nothing 0", "done");
        for level in GUARDED {
            // An ordinary user may not be able to reach the binary by its name.
            let binary = std::fs::File::open(BINARY).unwrap();
            let mut command = rig.program(&host);
            command.args(["no-auxv", "/dev/stdin", "--sandbox", level]);
            command.args(["judge", "tests", "strain.c"]);
            Reply::of(command.stdin(binary)).exits(0);
        }
    }
}
