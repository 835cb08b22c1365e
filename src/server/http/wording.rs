//! How numbers, times and verdicts read on a page.
//!
//! These are methods rather than functions because templates hold values behind
//! any number of references, which only a method call looks through.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::model::Verdict;
use crate::base::style;
use crate::base::text;
use crate::grade::deadline::policy;
use crate::server::contest::service::{ListedSubmission, ShownTest, SubmissionStatus};
use crate::server::contest::{Cell, clock};

pub trait Milliseconds {
    /// `1:05:09`.
    fn stopwatch(&self) -> String;
    /// `2 h 30 min`.
    fn length(&self) -> String;
    /// A moment, in a `<time>` element that the script rewrites in the viewer's own zone.
    fn moment(&self) -> askama::filters::Safe<String>;
}

impl Milliseconds for i64 {
    fn stopwatch(&self) -> String {
        clock::stopwatch(*self)
    }

    fn length(&self) -> String {
        let seconds = self / 1000;
        let parts = [
            (seconds / 86_400, "d"),
            (seconds / 3600 % 24, "h"),
            (seconds / 60 % 60, "min"),
            (seconds % 60, "s"),
        ];
        let parts: Vec<_> = parts
            .iter()
            .filter(|(amount, _)| *amount > 0)
            .map(|(amount, unit)| format!("{amount} {unit}"))
            .collect();
        if parts.is_empty() {
            "0 s".into()
        } else {
            parts.join(" ")
        }
    }

    fn moment(&self) -> askama::filters::Safe<String> {
        let moment = jiff::Timestamp::from_millisecond(*self).unwrap_or_default();
        askama::filters::Safe(format!(
            "<time datetime=\"{moment}\">{}</time>",
            moment.strftime("%F %R UTC")
        ))
    }
}

pub trait Fraction {
    fn points(&self) -> String;
    fn percent(&self) -> String;
    fn duration(&self) -> String;
}

impl Fraction for f64 {
    fn points(&self) -> String {
        text::number(*self, 2)
    }

    fn percent(&self) -> String {
        policy::percent(*self)
    }

    fn duration(&self) -> String {
        style::duration(*self)
    }
}

pub trait Amount {
    fn as_seconds(&self) -> String;
    fn as_size(&self) -> String;
    fn as_kib_size(&self) -> String;
}

impl Amount for u64 {
    fn as_seconds(&self) -> String {
        format!("{} s", text::number(*self as f64 / 1000.0, 3))
    }

    fn as_size(&self) -> String {
        text::size(*self)
    }

    fn as_kib_size(&self) -> String {
        text::size(self * 1024)
    }
}

pub trait Message {
    /// With what stands between backticks as code.
    fn with_code(&self) -> askama::filters::Safe<String>;
}

impl Message for str {
    fn with_code(&self) -> askama::filters::Safe<String> {
        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("`([^`\n]+)`").expect("the pattern is valid"));
        let Ok(escaped) = askama::filters::escape(self, askama::filters::Html);
        let escaped = escaped.to_string();
        askama::filters::Safe(QUOTED.replace_all(&escaped, "<code>$1</code>").into_owned())
    }
}

pub trait Counted {
    fn counted(&self, noun: &str) -> String;
}

impl Counted for usize {
    fn counted(&self, noun: &str) -> String {
        text::count(*self, noun)
    }
}

/// A colour, as the name of a class, and the words that say the same.
pub trait Toned {
    fn tone(&self) -> &'static str;
    fn title(&self) -> String;
}

impl Toned for Verdict {
    fn tone(&self) -> &'static str {
        match self {
            Self::Accepted => "good",
            Self::WrongAnswer | Self::RuntimeError => "bad",
            Self::JudgeError => "wait",
            _ => "warn",
        }
    }

    fn title(&self) -> String {
        let words = self.words();
        words[..1].to_uppercase() + &words[1..]
    }
}

impl Toned for ListedSubmission {
    fn tone(&self) -> &'static str {
        self.verdict.map_or("wait", |verdict| verdict.tone())
    }

    fn title(&self) -> String {
        self.verdict
            .map_or("Waiting".into(), |verdict| verdict.title())
    }
}

impl Toned for SubmissionStatus {
    fn tone(&self) -> &'static str {
        "wait"
    }

    fn title(&self) -> String {
        match self {
            Self::Waiting => "Waiting for its turn",
            Self::Preparing => "Preparing the tests",
            Self::Judging | Self::Shrinking | Self::Done => "Judging",
        }
        .into()
    }
}

impl Toned for ShownTest {
    fn tone(&self) -> &'static str {
        self.verdict.tone()
    }

    fn title(&self) -> String {
        let words = self.verdict.words();
        match &self.details {
            Some(details) => format!("Test {}: {words}", details.name),
            None => format!("Test {}: {words}", self.number),
        }
    }
}

impl Toned for Cell {
    fn tone(&self) -> &'static str {
        match self {
            Self { first: true, .. } => "first",
            Self { solved: true, .. } => "good",
            Self { pending: 1.., .. } => "wait",
            Self { score, .. } if *score > 0.0 => "warn",
            Self { tries: 1.., .. } => "bad",
            _ => "",
        }
    }

    fn title(&self) -> String {
        match (self.tries, self.pending) {
            (0, 0) => String::new(),
            (1, 0) => "1 try".into(),
            (tries, 0) => format!("{tries} tries"),
            (0, pending) => format!("{pending} pending"),
            (tries, pending) => format!("{tries} + {pending}"),
        }
    }
}
