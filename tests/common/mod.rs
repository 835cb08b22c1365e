//! Runs the real binary in an empty folder.

pub mod browser;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cairn");

/// A path in the checkout.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty working folder with its own config and data folders.
pub struct Desk {
    folder: TempDir,
    private: TempDir,
    cache: PathBuf,
}

impl Desk {
    /// Shares one cache with the other tests, which spares them compiling.
    pub fn new() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Self {
            folder: TempDir::new().unwrap(),
            private: TempDir::new().unwrap(),
            cache,
        }
    }

    pub fn with_empty_cache() -> Self {
        let desk = Self::new();
        Self {
            cache: desk.private.path().join("cache"),
            ..desk
        }
    }

    pub fn with_cache(cache: PathBuf) -> Self {
        Self {
            cache,
            ..Self::new()
        }
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// The folder that holds `config.toml`.
    pub fn config_dir(&self) -> PathBuf {
        self.private.path().join("config/cairn")
    }

    pub fn data_dir(&self) -> PathBuf {
        self.private.path().join("data/cairn")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and any folders above it.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.path(name);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Adds a test to the plain folder `tests`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("tests/{name}.in"), input)
            .write(format!("tests/{name}.ans"), answer)
    }

    /// Any program, set up to run here.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("CAIRN_CACHE", &self.cache)
            .env("XDG_CONFIG_HOME", self.private.path().join("config"))
            .env("XDG_DATA_HOME", self.private.path().join("data"))
            .env("NO_COLOR", "1")
            // What a test reads must not depend on the machine's load.
            .env("CAIRN_PROGRESS_SECONDS", "0")
            // No process may outlive its test.
            .env("CAIRN_BACKGROUND", "0")
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn cairn(&self, args: &[&str]) -> Reply {
        Reply::of(&mut self.command(args))
    }

    pub fn cairn_with_input(&self, args: &[&str], input: &str) -> Reply {
        let mut command = self.command(args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// `cairn judge --json`, checked to give `verdict` and the matching exit code.
    #[track_caller]
    pub fn expect(&self, verdict: &str, args: &[&str]) -> Value {
        let reply = self.cairn(&[&["judge", "--json"], args].concat());
        let json = reply.json();
        assert_eq!(json["verdict"], verdict, "{reply}");
        reply.exits(match verdict {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        });
        json
    }
}

pub struct Reply {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Reply {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Checks that stdout or stderr holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(
            !self.stdout.contains(words) && !self.stderr.contains(words),
            "{words:?} in\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let json: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"));
        assert_eq!(json["schema"], 1, "{self}");
        json
    }
}

impl From<std::process::Output> for Reply {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl std::fmt::Display for Reply {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "exit {:?}\n--- stdout\n{}\n--- stderr\n{}",
            self.code, self.stdout, self.stderr
        )
    }
}
