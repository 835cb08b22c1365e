//! Runs cairn at a chosen level, as this user or, from root, as an ordinary one.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::common::{BINARY, Desk, Reply, repository};

pub const GUARDED: [&str; 2] = ["full", "reduced"];
pub const LEVELS: [&str; 3] = ["full", "reduced", "limits"];
const ORDINARY_ID: u32 = 64_321;

pub struct Rig {
    pub desk: Desk,
    /// The user that root's tests drop to.
    dropped_to: Option<u32>,
    /// That user may not be able to reach the binary by its name.
    binary: File,
}

impl Rig {
    pub fn new() -> Self {
        let rig = Self {
            desk: Desk::new(),
            dropped_to: None,
            binary: File::open(BINARY).unwrap(),
        };
        for name in ["reach.c", "strain.c"] {
            rig.desk.write(
                name,
                fs::read(repository("tests/fixtures/sandbox").join(name)).unwrap(),
            );
        }
        rig
    }

    /// One for this user and, if that is root, one for an ordinary user.
    pub fn for_each_user() -> Vec<Self> {
        let own = Self::new();
        let is_root = own.desk.path("").metadata().unwrap().uid() == 0;
        let ordinary = is_root.then(|| Self {
            dropped_to: Some(ORDINARY_ID),
            ..Self::new()
        });
        [own].into_iter().chain(ordinary).collect()
    }

    pub fn is_root(&self) -> bool {
        self.dropped_to.is_none() && self.desk.path("").metadata().unwrap().uid() == 0
    }

    /// Says which case an assertion is about.
    pub fn case(&self, level: &str, what: &str) -> String {
        format!(
            "`{what}` at `{level}` as {}",
            if self.is_root() {
                "root"
            } else {
                "an ordinary user"
            }
        )
    }

    pub fn absolute(&self, name: &str) -> String {
        self.desk
            .path(name)
            .canonicalize()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    }

    /// Shared between tests where the user can reach it, which spares them compiling.
    pub fn cache(&self) -> PathBuf {
        let Some(id) = self.dropped_to else {
            return self.desk.cache().into();
        };
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let reachable = shared
            .ancestors()
            .all(|folder| folder.metadata().unwrap().mode() & 1 != 0);
        let cache = if reachable {
            shared.join(format!("cache-{id}"))
        } else {
            self.desk.path(".cache")
        };
        fs::create_dir_all(&cache).unwrap();
        chown(&cache, Some(id), Some(id)).unwrap();
        cache
    }

    /// Any program, run as the rig's user, who is first given all that is on the desk.
    pub fn program(&self, program: &str) -> Command {
        let mut command = self.desk.program(program);
        command
            .env("CAIRN_CACHE", self.cache())
            .env("XDG_CONFIG_HOME", self.desk.path(".config"));
        command.env_remove("CAIRN_SANDBOX");
        if let Some(id) = self.dropped_to {
            give(&self.desk.path(""), id);
            command
                .uid(id)
                .gid(id)
                .env("HOME", self.desk.path(""))
                .env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    pub fn cairn(&self, level: &str, args: &[&str]) -> Command {
        let mut command = self.program(&format!("/proc/self/fd/{}", self.binary.as_raw_fd()));
        command.args(["--sandbox", level]).args(args);
        command
    }

    /// What `cairn ARGS --json` prints, checked to come from the level that was asked for.
    #[track_caller]
    pub fn json(&self, level: &str, args: &[&str]) -> Value {
        let reply = Reply::of(self.cairn(level, args).arg("--json"));
        let json = reply.json();
        assert!(
            json["sandbox"] == level || json["verdict"] == "CE",
            "{}\n{reply}",
            self.case(level, &args.join(" "))
        );
        json
    }

    /// Whether `reach.c` says that it could do `what` to `target`.
    #[track_caller]
    pub fn reaches(&self, level: &str, what: &str, target: &str) -> bool {
        let run = self.json(level, &["run", "reach.c", what, target]);
        assert_eq!(run["verdict"], "AC", "{}: {run}", self.case(level, what));
        run["stdout"] == "yes\n"
    }

    /// Checks that the attempt fails at both guarded levels, and works without them.
    #[track_caller]
    pub fn is_stopped(&self, what: &str, target: &str) {
        for level in LEVELS {
            let case = self.case(level, &format!("{what} {target}"));
            assert_eq!(
                self.reaches(level, what, target),
                level == "limits",
                "{case}"
            );
        }
    }

    /// Builds a fixture outside cairn, and gives its path.
    pub fn build(&self, name: &str) -> String {
        let source = repository(&format!("tests/fixtures/sandbox/{name}.c"));
        Reply::of(
            self.desk
                .program("cc")
                .args(["-w", "-pthread", "-o", name])
                .arg(source),
        )
        .exits(0);
        self.absolute(name)
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.desk.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
}

fn give(path: &Path, id: u32) {
    // A running cairn may be removing its temporary files.
    _ = lchown(path, Some(id), Some(id));
    if !path.is_symlink() {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            give(&entry.path(), id);
        }
    }
}
