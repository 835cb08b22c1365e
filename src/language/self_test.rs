//! Builds and runs a language's trivial program, to tell a broken runtime from a wrong solution.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::time::Duration;

use super::builder::BuildOptions;
use super::compile::{self, DEFAULT_COMPILE_LIMITS};
use super::definition::Language;
use super::program::Build;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::model::{Limits, MIB, Verdict};
use crate::base::text;
use crate::sandbox::{Ending, Sandbox, View};

const LIMITS: Limits = Limits {
    cpu_ms: 20_000,
    memory_bytes: 256 * MIB,
    output_bytes: MIB,
};

impl Toolchain {
    /// Builds the language's self-test and runs it in the sandbox.
    pub fn self_test(&self, language: &str) -> Result<()> {
        let language = self.language(language)?;
        self.tool(language)?;
        let failed = |cause: String| {
            Diagnostic::input(format!("{} fails its self-test", language.name))
                .cause(cause)
                .fix(&language.install_hint)
        };
        if language.self_test.is_empty() {
            return Err(failed("it has none".into())
                .fix("give it a `self_test` that prints ok, in config.toml"));
        }
        self.run_self_test(language, LIMITS.memory_bytes, false, &[])?
            .map(drop)
            .map_err(failed)
    }

    /// Refuses a course's flags if a trivial program fails under them, and works without.
    pub fn check_flags(&self, language: &Language, flags: &[String]) -> Result<()> {
        let mut words = language.compile.iter().chain(&language.run);
        if !words.any(|word| word == "{flags}") {
            return Err(Diagnostic::input(format!(
                "{} takes no flags",
                language.name
            )));
        }
        // With a queue, only the workers need the language.
        if language.self_test.is_empty() || self.tool(language).is_err() {
            return Ok(());
        }
        let cause = match self.run_self_test(language, LIMITS.memory_bytes, false, flags) {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(cause)) => cause,
            Err(error) if error.fault() == Fault::Judge => return Err(error),
            Err(error) => error.details().cause.clone().unwrap_or(error.brief()),
        };
        self.self_test(&language.id)?;
        let message = format!("no {} program works with these flags", language.name);
        Err(Diagnostic::input(message)
            .cause(cause)
            .fix("give flags alone, with no compiler, source file or `-o`"))
    }

    /// A judge error if even a trivial program fails under the settings that gave `verdict`.
    pub fn check_runtime(
        &self,
        language: &str,
        limits: Limits,
        sanitize: bool,
        verdict: Verdict,
    ) -> Result<()> {
        let language = self.language(language)?;
        if language.self_test.is_empty() {
            return Ok(());
        }
        let key = self
            .builder(language, &*self.tool(language)?)
            .key()
            .with(limits.memory_bytes.to_le_bytes())
            .with([u8::from(sanitize)])
            .with(self.sandbox.level().name());
        let memo = self.cache.root().join(format!("tools/{key}-self-test"));
        let is_too_slow = |cpu: Duration| verdict == Verdict::TimeLimit && cpu > limits.cpu();
        let remembered = fs::read_to_string(&memo)
            .ok()
            .and_then(|micros| micros.parse().ok())
            .map(Duration::from_micros);
        // A runtime that has broken since it passed shows as a crash, so a crash always asks again.
        if verdict != Verdict::RuntimeError && remembered.is_some_and(|cpu| !is_too_slow(cpu)) {
            return Ok(());
        }
        let failed = |cause: String| {
            let message = format!("{} can't run even a trivial program here", language.name);
            Diagnostic::judge(message).cause(cause).fix(format!(
                "raise the problem's limits if `cairn doctor {}` passes; else mend what it names",
                language.id
            ))
        };
        let memory = text::size(limits.memory_bytes);
        let cpu = self
            .run_self_test(language, limits.memory_bytes, sanitize, &[])?
            .map_err(|cause| failed(format!("with a memory limit of {memory}, {cause}")))?;
        if is_too_slow(cpu) {
            return Err(failed(format!(
                "starting it takes {} ms, and the time limit is {} ms",
                cpu.as_millis(),
                limits.cpu_ms
            )));
        }
        if remembered.is_none_or(is_too_slow) {
            // Failing to remember only means running it again.
            _ = write_atomically(&memo, cpu.as_micros().to_string().as_bytes());
        }
        Ok(())
    }

    /// The CPU time that it took, or how it failed.
    fn run_self_test(
        &self,
        language: &Language,
        memory_bytes: u64,
        sanitize: bool,
        flags: &[String],
    ) -> Result<Result<Duration, String>> {
        let options = BuildOptions {
            limits: DEFAULT_COMPILE_LIMITS,
            sanitize,
        };
        let program = match self.build_with_flags(&Source::self_test(language), &options, flags)? {
            Build::Built(program) => program,
            Build::Failed(message) => {
                return Ok(Err(format!("it does not compile:\n{message}")));
            }
        };
        let folder = self.cache.temp_dir()?;
        let path = folder.path().join("output");
        let output = File::create(&path).or_judge("create", &path)?;
        let nothing = File::open("/dev/null").or_judge("open", "/dev/null")?;
        let limits = Limits {
            memory_bytes,
            ..LIMITS
        };
        let view = View {
            readable: program.readable(),
            scratch_bytes: 64 * MIB,
        };
        let mut sandbox = Sandbox::new(&self.sandbox, &view)?;
        let command = program.command(limits, &[]);
        let outcome = sandbox.run(&command, nothing.as_fd(), output.as_fd())?;
        let printed = fs::read(&path).or_judge("read", &path)?;
        Ok(match outcome.ending {
            Ending::Exited(0) if printed.trim_ascii() == b"ok" => Ok(outcome.usage.cpu),
            Ending::MemoryLimit => Err("it runs out of memory".into()),
            _ => Err(format!(
                "the program did not print `ok` and exit; it said:\n{}",
                compile::cut_short(&text::escape(&[printed, outcome.stderr.head].concat()))
            )),
        })
    }
}
