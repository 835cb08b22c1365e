//! The one error type: what happened, where, why, and what to do about it.
//!
//! A diagnostic also says whose fault it is, which decides the exit code. A
//! submission's failure is never a diagnostic; that is a verdict.

use std::fmt;
use std::io;
use std::path::Path;

use super::terminal_text::{escape_line, width};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Who has to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A wrong call, or a problem or file that can't be used.
    Input,
    /// The checker, the reference or cairn itself failed.
    Judge,
}

/// A spot in a file. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The text of that line, shown with a caret under the column.
    pub excerpt: Option<String>,
}

impl Place {
    /// Where a byte of `text` lies, in a file that is yet to be named.
    pub fn of_offset(text: impl AsRef<[u8]>, offset: usize) -> Self {
        let text = text.as_ref();
        let (before, after) = text.split_at(offset.min(text.len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len()).min(400);
        Self {
            file: String::new(),
            line: Some(memchr::memchr_iter(b'\n', before).count() + 1),
            column: Some(String::from_utf8_lossy(&before[start..]).chars().count() + 1),
            excerpt: Some(String::from_utf8_lossy(&text[start..end]).into_owned()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub fault: Fault,
    pub message: String,
    pub place: Option<Place>,
    pub cause: Option<String>,
    pub fix: Option<String>,
    pub kind: Option<ErrorKind>,
}

/// The failures that some caller recovers from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Programs outside a spec refuse whatever is drawn from it.
    DrawsRefused,
}

/// Boxed, so that results stay small on the path that succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

impl Diagnostic {
    /// The user's call, problem or file can't be used.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Fault::Input, message.into())
    }

    /// The checker, the reference or cairn itself failed.
    pub fn judge(message: impl Into<String>) -> Self {
        Self::new(Fault::Judge, message.into())
    }

    /// An error in `text`, which is that of the TOML file at `path`.
    pub fn in_toml(error: &toml::de::Error, text: &str, path: &Path) -> Self {
        let place = error.span().map(|span| Place::of_offset(text, span.start));
        Self::input(error.message())
            .at(place.unwrap_or_default())
            .in_file(path)
    }

    /// For what this binary was built without.
    pub fn missing_feature(feature: &str) -> Self {
        Self::input(format!(
            "this cairn was built without the `{feature}` feature"
        ))
        .fix("build or install it with its default features")
    }

    fn new(fault: Fault, message: String) -> Self {
        Self(Box::new(Details {
            fault,
            message,
            place: None,
            cause: None,
            fix: None,
            kind: None,
        }))
    }

    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = Some(kind);
        self
    }

    pub fn cause(mut self, cause: impl fmt::Display) -> Self {
        self.0.cause = Some(cause.to_string());
        self
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Names the file, keeping any line and column already known.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.place.get_or_insert_default().file = path.as_ref().display().to_string();
        self
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.0.place.get_or_insert_default().line = Some(line);
        self
    }

    /// Says on which other machine it happened.
    #[cfg(feature = "queue")]
    pub fn on_behalf_of(mut self, who: &str) -> Self {
        self.0.message = format!("{who}: {}", self.0.message);
        self
    }

    pub fn details(&self) -> &Details {
        &self.0
    }

    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    /// Place, message and cause on one line, for a table cell or a warning.
    pub fn brief(&self) -> String {
        let place = self.0.place.as_ref().map(|place| format!("{place}: "));
        let cause = self
            .0
            .cause
            .as_deref()
            .and_then(|cause| cause.lines().next());
        let cause = cause.map(|cause| format!(": {cause}"));
        format!(
            "{}{}{}",
            place.unwrap_or_default(),
            self.0.message,
            cause.unwrap_or_default()
        )
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file)?;
        [self.line, self.column]
            .into_iter()
            .flatten()
            .try_for_each(|number| write!(out, ":{number}"))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0.message)?;
        if let Some(place) = &self.0.place {
            write!(out, "\n  at:    {place}")?;
            if let Some(excerpt) = &place.excerpt {
                write_excerpt(out, excerpt, place.column)?;
            }
        }
        for (label, words) in [("cause:", &self.0.cause), ("fix:", &self.0.fix)] {
            if let Some(words) = words {
                write!(
                    out,
                    "\n  {label:<6} {}",
                    words.trim_end().replace('\n', "\n         ")
                )?;
            }
        }
        Ok(())
    }
}

/// Shows a window of a line, since the line may be megabytes long.
fn write_excerpt(out: &mut fmt::Formatter<'_>, line: &str, column: Option<usize>) -> fmt::Result {
    const REACH: usize = 50;
    let index = column.unwrap_or(1).saturating_sub(1);
    let start = index.saturating_sub(REACH);
    let piece = |from: usize, count: usize| {
        let piece: String = line.chars().skip(from).take(count).collect();
        escape_line(piece.replace('\t', " ").as_bytes())
    };
    let before = format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        piece(start, index - start)
    );
    write!(out, "\n         {before}{}", piece(index, REACH + 20))?;
    if column.is_some() {
        write!(out, "\n         {}^", " ".repeat(width(&before)))?;
    }
    Ok(())
}

impl std::error::Error for Diagnostic {}

/// Turns an I/O error into a diagnostic that names the action and the file.
pub trait IoContext<T> {
    /// For a file that the user named: "can't {action} `{path}`", exit code 2.
    fn or_input(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
    /// For cairn's own files: the same words, exit code 3.
    fn or_judge(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn or_input(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| from_io(Fault::Input, action, path.as_ref(), &error))
    }

    fn or_judge(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| from_io(Fault::Judge, action, path.as_ref(), &error))
    }
}

fn from_io(fault: Fault, action: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let words = error.to_string();
    let words = words.split(" (os error").next().unwrap_or_default();
    let diagnostic =
        Diagnostic::new(fault, format!("can't {action} `{}`", path.display())).cause(words);
    match error.kind() {
        io::ErrorKind::NotFound => diagnostic.fix("check the path"),
        io::ErrorKind::PermissionDenied => {
            diagnostic.fix("check the permissions of the file and its folder")
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            diagnostic.fix("free some disk space, then run the command again")
        }
        _ => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagnostic_shows_place_cause_and_fix() {
        let place = Place {
            file: "a.spec".into(),
            line: Some(2),
            column: Some(4),
            excerpt: Some("n: x..5".into()),
        };
        let shown = Diagnostic::input("unknown name")
            .at(place)
            .cause("no `x`")
            .fix("define it")
            .to_string();
        assert_eq!(
            shown,
            "unknown name\n  at:    a.spec:2:4\n         n: x..5\n            ^\n  cause: no `x`\n  fix:   define it"
        );
    }
}
