//! The library: the few things that other Rust programs may rely on.

mod results;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use self::results::{Counterexample, Error, Judgement, StressResult, TestResult};
use crate::base::cache::Cache;
use crate::base::diagnostic::Diagnostic;
use crate::base::model::{Event, Isolation};
use crate::base::threads::lock;
use crate::judge::{self, Context};
use crate::language::SourceOptions;
use crate::practice::stress_solution::{StressOutcome, StressRequest};
use crate::spec::Spec;
use crate::testset::prepare::{self, Overrides};
use crate::{problem, sandbox, testset};

/// The way in: it holds the cache, the compilers and the sandbox. Threads may share one.
pub struct Cairn {
    cx: Context,
    warnings: Arc<Mutex<Vec<String>>>,
}

/// A problem with all its tests and a time limit, ready to judge.
#[derive(Clone, Debug)]
pub struct Problem(problem::Problem);

impl Problem {
    /// The library id, or the name of its folder or zip.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The title that its package gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The CPU time that one test may take.
    pub fn time_limit(&self) -> Duration {
        self.0.limits.cpu()
    }

    /// The names of its tests, in the order that they are judged.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.0.tests.iter().map(|test| test.name.as_str())
    }
}

/// What [`Cairn::stress`] compares a solution with, and for how long.
/// Start from the default, and set at least a problem, or a reference and a spec.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StressOptions {
    /// The problem whose spec, reference, limits and checker to use, named as for [`Cairn::open`].
    pub problem: Option<String>,
    /// The source that gives the answers, in place of the problem's reference.
    pub reference: Option<PathBuf>,
    /// The text of an input spec, in place of the problem's.
    pub spec: Option<String>,
    /// By default, a fresh one.
    pub seed: Option<u64>,
    /// By default 10 seconds, or no limit if `iterations` is set.
    pub time: Option<Duration>,
    /// How many inputs to try at most.
    pub iterations: Option<u64>,
}

impl Cairn {
    /// Uses every core, the best sandbox that the machine has, and the cache and
    /// `config.toml` of the `cairn` command.
    ///
    /// Call it first thing in `main`. Programs run under a helper process, which is
    /// your own binary started again; there, this call takes over and never returns.
    pub fn new() -> Result<Self, Error> {
        sandbox::become_helper_if_asked();
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let collected = warnings.clone();
        let watcher = move |event: Event| {
            if let Event::Warning(words) = event {
                lock(&collected).push(words.to_owned());
            }
        };
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        let cx = Context::new(Cache::open_default()?, Isolation::Full, jobs, watcher)?;
        Ok(Self { cx, warnings })
    }

    /// Whether programs are kept from your files and the network. If not, judge only code that you trust.
    pub fn is_isolated(&self) -> bool {
        self.cx.sandbox.level() > Isolation::Limits
    }

    /// The warnings since the last call, such as of a setting that is not used.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// Opens a library id, a package (folder or zip), or a folder of `.in` and `.ans` files.
    /// Tests that have to be generated go to the cache.
    ///
    /// ```standalone_crate
    /// let cairn = cairn_judge::Cairn::new()?;
    /// let problem = cairn.open("a-plus-b")?;
    /// assert_eq!(problem.test_names().next(), Some("sample/1"));
    /// # Ok::<(), cairn_judge::Error>(())
    /// ```
    pub fn open(&self, problem: &str) -> Result<Problem, Error> {
        Ok(Problem(prepare::problem(
            &self.cx,
            problem,
            &Overrides::default(),
        )?))
    }

    /// Judges a source file, or a folder for a program of several files.
    /// A compile error and a failed checker are verdicts, not errors.
    ///
    /// ```standalone_crate
    /// use cairn_judge::{Cairn, Verdict};
    ///
    /// let cairn = Cairn::new()?;
    /// let problem = cairn.open("a-plus-b")?;
    /// let judgement = cairn.judge(&problem, "problems/a-plus-b/submissions/accepted/reference.rs")?;
    /// assert_eq!((judgement.verdict, judgement.score), (Verdict::Accepted, 100.0));
    /// # Ok::<(), cairn_judge::Error>(())
    /// ```
    pub fn judge(&self, problem: &Problem, source: impl AsRef<Path>) -> Result<Judgement, Error> {
        let source = self
            .cx
            .toolchain
            .read(source.as_ref(), &SourceOptions::default())?;
        let options = judge::Options::default();
        Ok(judge::judge(&self.cx, &problem.0, &source, &options)?.into())
    }

    /// Writes a problem's tests and their lockfile under `out`, as `cairn gen` does.
    /// The problem is named as for [`open`](Self::open); with no `seed`, its lockfile's is used.
    ///
    /// ```standalone_crate
    /// let cairn = cairn_judge::Cairn::new()?;
    /// let folder = tempfile::tempdir()?;
    /// cairn.generate("a-plus-b", folder.path(), Some(7))?;
    /// assert!(folder.path().join("sample/1.ans").is_file());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(
        &self,
        problem: &str,
        out: impl AsRef<Path>,
        seed: Option<u64>,
    ) -> Result<(), Error> {
        let overrides = Overrides {
            seed,
            ..Overrides::default()
        };
        let package = prepare::open(&self.cx, problem, &overrides)?;
        let request = testset::Request {
            out: Some(out.as_ref().to_owned()),
            seed,
            drawing: overrides.drawing,
            update: false,
            reference_check: overrides.reference_check.of(&package),
        };
        testset::publish(&self.cx, package.problem, &request)?;
        Ok(())
    }

    /// Looks for an input on which `source` fails, and shrinks it. Nothing is saved.
    /// A source that does not compile is an error.
    ///
    /// ```standalone_crate
    /// use cairn_judge::{Cairn, StressOptions};
    ///
    /// let cairn = Cairn::new()?;
    /// let folder = tempfile::tempdir()?;
    /// let source = folder.path().join("zero.py");
    /// std::fs::write(&source, "print(0)")?;
    ///
    /// let mut options = StressOptions::default();
    /// options.problem = Some("a-plus-b".into());
    /// options.spec = Some("a: 0..9, b: 0..0".into());
    /// let found = cairn.stress(&source, &options)?.counterexample.unwrap();
    /// assert_eq!(found.input, b"1 0\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stress(
        &self,
        source: impl AsRef<Path>,
        options: &StressOptions,
    ) -> Result<StressResult, Error> {
        let source = self
            .cx
            .toolchain
            .read(source.as_ref(), &SourceOptions::default())?;
        let spec = options
            .spec
            .as_deref()
            .map(|text| Spec::parse(text, "the spec"));
        let request = StressRequest {
            locator: options.problem.as_deref(),
            overrides: Overrides {
                seed: options.seed,
                reference: options.reference.clone(),
                ..Overrides::default()
            },
            source: &source,
            sanitize: false,
            spec: spec.transpose()?,
            is_spec_drafted: false,
            generator: None,
            source_options: SourceOptions::default(),
            time: options.time,
            iterations: options.iterations,
        };
        match request.run(&self.cx)? {
            StressOutcome::Searched { result, .. } => Ok((*result).into()),
            StressOutcome::CompileError { message, .. } => {
                let error = Diagnostic::input(format!("`{}` does not compile", source.name));
                Err(error.cause(message).into())
            }
        }
    }
}
