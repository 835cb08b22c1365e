//! Copies a Polygon package's tests, and makes those that it lists only as commands.

use std::path::{Path, PathBuf};

use super::context::Import;
use super::scoring::Place;
use super::xml;
use crate::base::diagnostic::Result;
use crate::base::model::{Event, MIB};
use crate::base::{files, text};
use crate::problem::{self, GeneratorCommand, GeneratorOutput};
use crate::testset;

const MOST_TEST_BYTES: u64 = 1024 * MIB;

impl Import<'_> {
    pub fn tests(&self, places: &[Place]) -> Result<()> {
        let inputs = self.inputs()?;
        let width = inputs.len().to_string().len().max(2);
        self.cx.stage("importing tests", inputs.len());
        for (number, (input, place)) in (1_usize..).zip(inputs.iter().zip(places)) {
            let input = read_test(input)?;
            // Where there is no answer, the main solution gives one when the problem is judged.
            let answer = self.file(&numbered(&self.testset.answer_path_pattern, number));
            let answer = answer.ok().map(|path| read_test(&path)).transpose()?;
            for folder in &place.folders {
                let stem = format!("data/{folder}/{number:0width$}");
                self.staging.write(&format!("{stem}.in"), &input)?;
                if let Some(settings) = &place.settings {
                    self.staging.write(&format!("{stem}.yaml"), settings)?;
                }
                if let Some(answer) = &answer {
                    self.staging.write(&format!("{stem}.ans"), answer)?;
                }
            }
            self.cx.emit(Event::Step);
        }
        Ok(())
    }

    /// Only a "full" package holds its generated tests; otherwise the generators are run.
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let mut problem = problem::empty_problem("import");
        let mut inputs = Vec::new();
        for (test, number) in self.testset.tests.items.iter().zip(1..) {
            match self.file(&numbered(&self.testset.input_path_pattern, number)) {
                Ok(stored) => inputs.push(stored),
                Err(missing) if test.command.is_none() => return Err(missing),
                Err(missing) => {
                    let command = self.command(test)?.ok_or_else(|| {
                        missing.fix("download the package's \"full\" form, which holds every test")
                    })?;
                    let stand_in = PathBuf::from(number.to_string());
                    problem.commands.inputs.insert(stand_in.clone(), command);
                    inputs.push(stand_in);
                }
            }
        }
        let made = testset::make_inputs(self.cx, &problem)?;
        let real = |path: PathBuf| made.get(&path).map_or(path, |(input, _)| input.clone());
        Ok(inputs.into_iter().map(real).collect())
    }

    /// `None` if the package lacks the test's generator.
    fn command(&self, test: &xml::Test) -> Result<Option<GeneratorCommand>> {
        let words = shlex::split(test.command.as_deref().unwrap_or_default()).unwrap_or_default();
        let Some((name, args)) = words.split_first() else {
            return Ok(None);
        };
        let executables = self.problem.files.executables.items.iter();
        let mut sources = executables.map(|program| &program.source.path);
        let Some(source) = sources.find(|path| Path::new(path).file_stem() == Some(name.as_ref()))
        else {
            return Ok(None);
        };
        let mut command = GeneratorCommand::new(self.file(source)?, args.to_vec());
        if let Some(file) = &test.from_file {
            command.output = GeneratorOutput::File(files::name_of(Path::new(file)));
        }
        Ok(Some(command))
    }
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> String {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        Some(format!(
            "{before}{number:0width$}{after}",
            width = width.parse().unwrap_or(0).min(20)
        ))
    };
    fill().unwrap_or_else(|| pattern.to_owned())
}

/// Packages built for Windows end their lines with CRLF.
fn read_test(path: &Path) -> Result<Vec<u8>> {
    let bytes = text::read_bytes(path, MOST_TEST_BYTES)?;
    let mut clean = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(rest) => {
                clean.extend_from_slice(rest);
                clean.push(b'\n');
            }
            None => clean.extend_from_slice(line),
        }
    }
    Ok(clean)
}
