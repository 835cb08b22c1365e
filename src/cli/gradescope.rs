//! The flags and output for Gradescope that `judge`, `export` and `grade` share.

use std::path::{Path, PathBuf};

use super::assignment::Task;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Judgement;
#[cfg(feature = "grade")]
use crate::grade::{Reveal, Settings, gradescope};
use crate::judge::Context;
use crate::problem::Problem;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RevealArg {
    /// Scores only
    Score,
    /// Each hidden test's name and verdict, and none of its data
    Verdicts,
    /// Also the input and the difference of the first hidden test that failed
    First,
    /// Also those of every test that failed
    All,
}

#[cfg(feature = "grade")]
impl From<RevealArg> for Reveal {
    fn from(arg: RevealArg) -> Self {
        match arg {
            RevealArg::Score => Self::Score,
            RevealArg::Verdicts => Self::Verdicts,
            RevealArg::First => Self::First,
            RevealArg::All => Self::All,
        }
    }
}

pub fn points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=1e6).contains(points))
        .ok_or("give a number from 0 to 1000000")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gradescope")]
pub struct AutograderArgs {
    /// How much of the hidden tests students see
    #[arg(long, value_name = "LEVEL")]
    reveal: Option<RevealArg>,
    /// What full marks are worth
    #[arg(long, value_name = "N", value_parser = points)]
    points: Option<f64>,
    /// The cairn to put in the zip [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl AutograderArgs {
    /// For the formats that have no use for these flags.
    pub fn refuse_any(&self) -> Result<()> {
        if self.reveal.is_none() && self.points.is_none() && self.binary.is_none() {
            return Ok(());
        }
        Err(
            Diagnostic::input("--reveal, --points and --binary are only for Gradescope")
                .fix("leave them out, or use --format gradescope"),
        )
    }

    #[cfg(feature = "grade")]
    pub fn write(
        &self,
        cx: &Context,
        problem: &Problem,
        task: &Task,
        locator: &str,
        out: &Path,
    ) -> Result<()> {
        let own_max = crate::judge::max_score(problem);
        if !task.rubric.headings.is_empty() {
            cx.warn("the autograder gives only the tests' points; add the rubric's headings on the site, for manual grading");
        }
        let options = gradescope::ResultOptions {
            reveal: self
                .reveal
                .map(Reveal::from)
                .or(task.reveal)
                .unwrap_or_default(),
            points: self
                .points
                .or(task.rubric.points_for_tests(task.points, own_max)),
            per_test: task.per_test,
        };
        let deadline = gradescope::deadline_to_store(&Settings::of(locator)?)?;
        gradescope::write_autograder(cx, problem, options, deadline, self.binary.as_deref(), out)
    }

    #[cfg(not(feature = "grade"))]
    pub fn write(&self, _: &Context, _: &Problem, _: &Task, _: &str, _: &Path) -> Result<()> {
        Err(Diagnostic::missing_feature("grade"))
    }
}

#[cfg(feature = "grade")]
pub fn render_results(
    judgement: &Judgement,
    reveal: Option<RevealArg>,
    task: &Task,
) -> Result<String> {
    let reveal = reveal.map(Reveal::from).or(task.reveal).unwrap_or_default();
    Ok(gradescope::render_results(judgement, reveal))
}

#[cfg(not(feature = "grade"))]
pub fn render_results(_: &Judgement, _: Option<RevealArg>, _: &Task) -> Result<String> {
    Err(Diagnostic::missing_feature("grade"))
}
