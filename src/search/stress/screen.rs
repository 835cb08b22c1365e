//! Clears most inputs by batch runs, so that only the suspect ones cost an ordinary run.

use std::io::Cursor;
use std::time::Duration;

use super::Programs;
use crate::base::diagnostic::Result;
use crate::base::threads::map_in_parallel;
use crate::judge::Context;
use crate::judge::compare::{self, Rules};
use crate::language::Source;
use crate::search::probes::{self, Ending, Probed, Record};

pub struct Screen {
    solution: Probed,
    reference: Probed,
    /// `None` where a checker decides, and only the very same output is cleared.
    rules: Option<Rules>,
}

/// An input on which the two programs agreed.
pub struct Cleared {
    pub reference_time: Duration,
    pub output: Vec<u8>,
}

impl Screen {
    /// `None` if neither program can run in batches. `sources` are the solution's and the reference's.
    ///
    /// Each must do on `input` what an ordinary run does. A source that a driver imports prints
    /// nothing in a batch, and two of those would agree on every input.
    pub fn build(
        cx: &Context,
        programs: &Programs,
        sources: [&Source; 2],
        input: &[u8],
    ) -> Result<Option<Self>> {
        let problem = programs.problem;
        let mut built = map_in_parallel(cx.jobs, &sources, |source| {
            probes::build_plain(cx, problem, source)?.checked(cx, &[input])
        })?;
        if !built.iter().any(Probed::runs_in_batches) {
            return Ok(None);
        }
        let rules = problem
            .compares()
            .then(|| Rules::parse(&programs.checker_args));
        Ok(Some(Self {
            reference: built.remove(1),
            solution: built.remove(0),
            rules: rules.transpose()?,
        }))
    }

    /// Tries the first of `inputs`, one at least, and as many as run in about half a second.
    pub fn clear(&self, cx: &Context, inputs: &[&[u8]]) -> Result<Vec<Option<Cleared>>> {
        let answers = self.reference.first_outputs(cx, inputs)?;
        let outputs = self.solution.first_outputs(cx, &inputs[..answers.len()])?;
        let cleared = answers.into_iter().zip(outputs).map(|(answer, output)| {
            self.agree(&answer, &output).then_some(Cleared {
                reference_time: answer.cpu,
                output: output.output,
            })
        });
        Ok(cleared.collect())
    }

    fn agree(&self, answer: &Record, output: &Record) -> bool {
        let matches = |rules: &Rules| {
            let (mut output, mut answer) =
                (Cursor::new(&output.output), Cursor::new(&answer.output));
            matches!(compare::compare(&mut output, &mut answer, rules), Ok(None))
        };
        [answer.ending, output.ending] == [Ending::Finished; 2]
            && (answer.output == output.output || self.rules.as_ref().is_some_and(matches))
    }
}
