//! Speaks to a package's checker or interactor, by the convention of the ICPC, testlib or CMS.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::check_result::{FEEDBACK, NEXT_PASS, NextPass};
use super::runner::{Run, Runner, largest_test};
use super::testlib::{self, Credit, Earned, Reply};
use super::{CheckResult, Context, build_jury, cms_outcome};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Award, MIB, Verdict};
use crate::base::text;
use crate::language::Program;
use crate::problem::{self, Problem, Protocol, Test, TestlibArgs};
use crate::sandbox::{Ending, Sandbox};

const INPUT: &str = "judge.in";
const ANSWER: &str = "judge.ans";
const OUTPUT: &str = "team.out";
const MESSAGE_BYTES: u64 = 4096;
/// Room for tests that are made after the checker has started, as in stress testing.
const UNSEEN_TEST_BYTES: u64 = 256 * MIB;

/// One pass of one test.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub test: &'a Test,
    pub previous: Option<&'a NextPass>,
}

impl Pass<'_> {
    pub fn input(&self) -> PathBuf {
        self.previous
            .map_or_else(|| self.test.input.clone(), NextPass::input)
    }
}

/// What a checker or interactor finds in its working folder.
pub struct WorkingFolder {
    solution: Option<Program>,
}

impl WorkingFolder {
    pub fn fill(&self, pass: Pass, sandbox: &mut Sandbox) -> Result<()> {
        for (name, bytes) in self.solution.iter().flat_map(Program::sources) {
            // A submitted file must not pass for the test, or for the checker's own feedback.
            let top = name.split('/').next().unwrap_or_default();
            if ![INPUT, ANSWER, OUTPUT, FEEDBACK].contains(&top) {
                sandbox.put(name, &mut bytes.as_slice())?;
            }
        }
        put_file(sandbox, INPUT, &pass.input())?;
        match &pass.test.answer {
            Some(answer) => put_file(sandbox, ANSWER, answer)?,
            None => sandbox.put(ANSWER, &mut io::empty())?,
        }
        sandbox.make_dir(FEEDBACK)?;
        pass.previous.map_or(Ok(()), |previous| {
            sandbox.put_tree(FEEDBACK, &previous.feedback())
        })
    }
}

pub struct Checker {
    pub runner: Runner,
    pub folder: WorkingFolder,
    protocol: Protocol,
    credit: Credit,
    /// `checker` or `interactor`.
    role: &'static str,
    cache: Cache,
    scored: bool,
    must_score: bool,
}

impl Checker {
    pub fn new(
        cx: &Context,
        problem: &Problem,
        checker: &problem::Checker,
        role: &'static str,
        solution: Option<&Program>,
    ) -> Result<Self> {
        // Only the format's newer layout promises a checker the submitted files.
        let sees_solution = checker
            .program
            .path
            .ancestors()
            .take(2)
            .any(|path| path.ends_with("output_validator"));
        let program = build_jury(cx, problem, &checker.program)?;
        let room = largest_test(problem) + problem.limits.output_bytes + UNSEEN_TEST_BYTES;
        Ok(Self {
            runner: Runner::with_room(cx, &program, problem.jury_limits, room)?,
            folder: WorkingFolder {
                solution: solution.filter(|_| sees_solution).cloned(),
            },
            credit: Credit::of(problem),
            protocol: checker.protocol,
            role,
            cache: cx.cache.clone(),
            scored: problem.scored,
            must_score: problem.checker_scores && checker.protocol == Protocol::Icpc,
        })
    }

    pub fn arguments(&self, test: &Test) -> Vec<String> {
        match self.protocol {
            Protocol::Icpc => [INPUT.into(), ANSWER.into(), format!("{FEEDBACK}/")]
                .into_iter()
                .chain(test.checker_args.clone())
                .collect(),
            Protocol::Testlib => {
                let mut words = vec![INPUT.into(), OUTPUT.into(), ANSWER.into()];
                // An interactor would take the options for the name of its report.
                if self.role == "checker" {
                    words.extend(TestlibArgs::parse(&test.checker_args).options);
                }
                words
            }
            Protocol::Cms => vec![INPUT.into(), ANSWER.into(), OUTPUT.into()],
        }
    }

    pub fn check(&mut self, pass: Pass, output: &Path) -> Result<CheckResult> {
        let by_name = self.protocol != Protocol::Icpc;
        let run = self
            .runner
            .run_with(Some(output), &self.arguments(pass.test), &|sandbox| {
                self.folder.fill(pass, sandbox)?;
                if by_name {
                    put_file(sandbox, OUTPUT, output)
                } else {
                    Ok(())
                }
            })?;
        self.read_result(pass, &run)
    }

    /// The file in which a testlib interactor leaves something for the checker.
    pub fn interactor_output(&mut self) -> Result<Option<File>> {
        if self.protocol == Protocol::Testlib {
            self.runner.sandbox.open(OUTPUT)
        } else {
            Ok(None)
        }
    }

    /// Whether the run ended by rejecting the solution, or by failing itself.
    pub fn ended_badly(&self, run: &Run) -> bool {
        match (self.protocol, run.ending) {
            (Protocol::Icpc, Ending::Exited(42)) => false,
            (Protocol::Testlib, Ending::Exited(code)) => Reply::read(code, &run.stderr)
                .map_or(true, |reply| self.credit.earns_nothing(reply)),
            _ => true,
        }
    }

    /// What the run that just ended has decided. Its own failure is an error.
    pub fn read_result(&mut self, pass: Pass, run: &Run) -> Result<CheckResult> {
        let check = match (self.protocol, run.ending) {
            (Protocol::Icpc, Ending::Exited(code @ (42 | 43))) => {
                self.read_feedback(code == 42, run)?
            }
            (Protocol::Testlib, Ending::Exited(code)) => self.read_testlib(code, pass.test, run),
            (Protocol::Cms, Ending::Exited(0)) => {
                let printed = cms_outcome::reply(self.runner.output(), &run.stderr)?;
                cms_outcome::read(&printed, &self.credit, pass.test)
            }
            (Protocol::Icpc, Ending::Exited(code)) => {
                Err(format!("exit code {code}, where 42 accepts and 43 rejects"))
            }
            _ => Err(run
                .fault
                .clone()
                .map(|(_, cause)| cause)
                .unwrap_or_default()),
        };
        check.map_err(|cause| {
            Diagnostic::judge(format!(
                "the {} failed on test `{}`",
                self.role, pass.test.name
            ))
            .cause(format!("{cause}\n{}", run.stderr_tail()))
            .fix("this is the problem's fault, not the solution's: mend it, or tell whoever set it")
        })
    }

    /// The inner error is the checker's fault; the outer one is ours.
    fn read_feedback(&mut self, accepted: bool, run: &Run) -> Result<Result<CheckResult, String>> {
        let notes = [
            self.feedback("judgemessage.txt")?,
            self.feedback("teammessage.txt")?,
        ];
        let mut message = notes
            .into_iter()
            .flatten()
            .filter(|note| !note.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        let has_next = self
            .runner
            .sandbox
            .open(&format!("{FEEDBACK}/{NEXT_PASS}"))?
            .is_some();
        if !accepted {
            if message.is_empty() {
                message = run.stderr_tail();
            }
            return Ok(if has_next {
                Err(format!("it rejected, yet wrote {NEXT_PASS}"))
            } else {
                Ok(self.reject(message))
            });
        }
        let check = CheckResult {
            message,
            ..CheckResult::accepted()
        };
        if has_next {
            return Ok(Ok(CheckResult {
                next_pass: Some(self.keep_for_next_pass()?),
                ..check
            }));
        }
        let (points, share) = (
            self.feedback("score.txt")?,
            self.feedback("score_multiplier.txt")?,
        );
        Ok(self
            .award(points, share)
            .map(|award| CheckResult { award, ..check }))
    }

    fn award(
        &self,
        points: Option<String>,
        share: Option<String>,
    ) -> Result<Option<Award>, String> {
        let number = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
        match (points, share) {
            _ if !self.scored => Ok(None),
            (None, None) if self.must_score => Err("it accepted, but wrote no score.txt".into()),
            (None, None) => Ok(None),
            (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
            (Some(text), None) => number(&text)
                .map(|points| Some(Award::Points(points)))
                .ok_or(format!("score.txt holds `{text}`")),
            (None, Some(text)) => number(&text)
                .filter(|share| (0.0..=1.0).contains(share))
                .map(|share| Some(Award::Share(share)))
                .ok_or(format!(
                    "score_multiplier.txt holds `{text}`, not a number from 0 to 1"
                )),
        }
    }

    fn read_testlib(&self, code: i32, test: &Test, run: &Run) -> Result<CheckResult, String> {
        if code == 1
            && TestlibArgs::parse(&test.checker_args).crashes_fail
            && testlib::shows_uncaught_exception(&run.stderr)
        {
            return Err("it crashed; to reject an output, exit with 1 and no exception".into());
        }
        let message = text::shorten(
            text::escape(&run.stderr.head).trim(),
            MESSAGE_BYTES as usize,
        );
        Ok(
            match self.credit.earned(Reply::read(code, &run.stderr)?, test)? {
                Earned::Accepted(None) => CheckResult::accepted(),
                Earned::Accepted(award) => CheckResult {
                    award,
                    message,
                    ..CheckResult::accepted()
                },
                Earned::Rejected(None) => self.reject(message),
                Earned::Rejected(Some(why)) => self.reject(format!("{why}: {message}")),
            },
        )
    }

    fn reject(&self, message: String) -> CheckResult {
        let message = if message.is_empty() {
            format!("rejected by the {}", self.role)
        } else {
            message
        };
        CheckResult {
            verdict: Verdict::WrongAnswer,
            message,
            ..CheckResult::accepted()
        }
    }

    fn feedback(&mut self, name: &str) -> Result<Option<String>> {
        let Some(file) = self.runner.sandbox.open(&format!("{FEEDBACK}/{name}"))? else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        file.take(MESSAGE_BYTES)
            .read_to_end(&mut bytes)
            .or_judge("read", name)?;
        Ok(Some(text::escape(bytes.trim_ascii())))
    }

    fn keep_for_next_pass(&mut self) -> Result<NextPass> {
        let next = NextPass {
            folder: self.cache.temp_dir()?,
        };
        std::fs::create_dir(next.feedback()).or_judge("create", next.feedback())?;
        self.runner.sandbox.take_tree(FEEDBACK, &next.feedback())?;
        std::fs::rename(next.feedback().join(NEXT_PASS), next.input())
            .or_judge("move", next.input())?;
        Ok(next)
    }
}

fn put_file(sandbox: &mut Sandbox, name: &str, path: &Path) -> Result<()> {
    sandbox.put(name, &mut File::open(path).or_input("read", path)?)
}
