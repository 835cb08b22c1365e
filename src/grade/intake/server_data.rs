//! Takes in what students sent to `cairn serve`, where nothing has to be guessed: each program
//! comes with its account, its problem, its language and its time.

use jiff::Timestamp;

use crate::base::diagnostic::Result;
use crate::base::text;
use crate::grade::blob_store::BlobStore;
use crate::grade::sites::Site;
use crate::grade::student::{Class, KnownProgram, Student, SubmittedFile};

/// One account's work.
pub struct SentWork {
    pub name: String,
    pub login: String,
    /// At most one for each problem.
    pub programs: Vec<SentProgram>,
}

pub struct SentProgram {
    /// An index into the assignment's problems.
    pub problem: usize,
    pub language: String,
    pub at: Timestamp,
    /// Names and texts, the entry first.
    pub files: Vec<(String, String)>,
}

pub fn read(works: &[SentWork], blobs: &BlobStore) -> Result<Class> {
    let mut class = Class::empty(Site::Plain);
    for work in works {
        let mut student = Student {
            name: work.name.clone(),
            download_name: work.login.clone(),
            ..Student::default()
        };
        for program in &work.programs {
            let first = student.files.len();
            for (name, source) in &program.files {
                student.files.push(SubmittedFile {
                    path: text::escape_line(name.as_bytes()),
                    blob: blobs.put(source.as_bytes())?,
                    problem: Some(program.problem),
                    is_guessed_latest: false,
                    submitted: Some(program.at),
                });
            }
            student.sent.push(KnownProgram {
                problem: program.problem,
                language: program.language.clone(),
                files: (first..student.files.len()).collect(),
            });
        }
        class.students.push(student);
    }
    Ok(class)
}
