//! Takes inputs from outside the spec: generator programs, and files kept for good.

use std::path::Path;

use super::candidate::{Candidate, GenerationContext};
use super::commands::printed_nothing;
use super::recipe::{Generator, MAX_INPUT_BYTES, Recipe};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Limits;
use crate::base::rng::Rng;
use crate::base::text;
use crate::judge::{self, Context, Runner};
use crate::language::{JuryProgram, Program};
use crate::problem::Problem;
use crate::search::stress;

/// Starts the name of a generator program's random stream. Locked tests depend on it.
const SEED_STREAM: &str = "generator";

/// One run of a generator program.
pub struct Call {
    program: Program,
    label: String,
    /// The program's name, then its seed and arguments.
    words: Vec<String>,
}

impl Call {
    pub fn command(&self) -> String {
        self.words
            .iter()
            .map(|word| text::shell_quote(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn run(&self, cx: &Context, problem: &Problem) -> Result<Vec<u8>> {
        let limits = Limits {
            output_bytes: MAX_INPUT_BYTES,
            ..problem.jury_limits
        };
        let mut runner = Runner::new(cx, &self.program, limits)?;
        runner
            .run(None, &self.words[1..])?
            .or_blame("the generator", &format!("`{}`", self.command()))?;
        let input = text::read_bytes(runner.output(), MAX_INPUT_BYTES)?;
        if input.is_empty() {
            return Err(printed_nothing(&self.command()));
        }
        Ok(input)
    }
}

/// Builds the generators. A seed derives from the command alone, so editing one leaves the others' tests.
pub fn calls(cx: &Context, problem: &Problem, recipe: &Recipe, seed: u64) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    for Generator {
        program: name,
        args,
        count,
        name: label,
    } in &recipe.generators
    {
        let jury = JuryProgram {
            path: recipe.folder.join(name),
            ..JuryProgram::default()
        };
        let program = judge::build_jury(cx, problem, &jury)?;
        let label = label
            .as_deref()
            .map_or_else(|| label_of(&jury.path), file_safe);
        let mut rng = Rng::new(seed, &format!("{SEED_STREAM}/{name}\n{}", args.join("\n")));
        for _ in 0..*count {
            let mut words = vec![name.clone(), rng.below(1 << 31).to_string()];
            words.extend_from_slice(args);
            calls.push(Call {
                program: program.clone(),
                label: label.clone(),
                words,
            });
        }
    }
    Ok(calls)
}

pub fn run_generators(
    generation: &GenerationContext,
    recipe: &Recipe,
    seed: u64,
) -> Result<Vec<Candidate>> {
    let calls = calls(generation.cx, generation.problem, recipe, seed)?;
    generation.run_stage("running generators", &calls, |oracle, call| {
        let input = call.run(generation.cx, generation.problem)?;
        oracle.keep_bytes(&call.label, &input, |error| {
            let cause = match stress::keep(&generation.cx.cache, &input) {
                Ok(path) => error.in_file(path).brief(),
                Err(_) => error.brief(),
            };
            Diagnostic::judge(format!(
                "the generator `{}` printed an input that is not valid",
                call.command()
            ))
            .cause(cause)
            .fix("correct the generator, or the spec")
        })
    })
}

pub fn read_kept_inputs(generation: &GenerationContext, recipe: &Recipe) -> Result<Vec<Candidate>> {
    generation.run_stage(
        "answering kept inputs",
        &recipe.kept_inputs,
        |oracle, path| {
            let mut input = text::read(path, MAX_INPUT_BYTES)?;
            if recipe.spec.is_some() {
                // The spec is strict about blanks that an editor adds or drops unseen.
                input = input
                    .lines()
                    .flat_map(|line| [line.trim_end_matches([' ', '\t']), "\n"])
                    .collect();
            }
            oracle.keep_bytes(&label_of(path), input.as_bytes(), |error| {
                error.in_file(path)
            })
        },
    )
}

fn label_of(path: &Path) -> String {
    file_safe(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Keeps to the letters that the package format allows in a name.
pub fn file_safe(words: &str) -> String {
    let safe = |letter: char| {
        if letter.is_ascii_alphanumeric() || letter == '_' {
            letter
        } else {
            '-'
        }
    };
    words.chars().take(80).map(safe).collect()
}
