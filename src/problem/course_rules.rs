//! What a course asks of a program beyond right answers.
//!
//! An assignment file puts these on a problem, and they travel with it to workers and
//! autograders. They bind submissions only: the jury's own solutions are exempt.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CourseRules {
    /// The ids of the languages that may be used. Empty allows all.
    pub languages: Vec<String>,
    /// Added to the compiler's flags, by language id.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Functions, types, modules and headers.
    pub banned: Vec<String>,
    pub required: Vec<String>,
    /// The share of the score that a memory error costs, from 0 to 1.
    pub memory_errors: f64,
    /// The same for a leak.
    pub memory_leaks: f64,
    /// Whether a program may end with any exit code, short of a crash.
    pub any_exit_code: bool,
    /// Set if the tests are Python calls and their values.
    pub calls: Option<Calls>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calls {
    /// The teacher's code, which runs before the student's file and shares its names.
    pub setup: String,
}

impl CourseRules {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether any of them is about the source, and not only about how a program runs.
    pub fn reads_source(&self) -> bool {
        let of_runs_alone = Self {
            any_exit_code: self.any_exit_code,
            ..Self::default()
        };
        *self != of_runs_alone
    }

    pub fn checks_memory(&self) -> bool {
        self.memory_errors > 0.0 || self.memory_leaks > 0.0
    }

    /// A phrase for each rule, for reports.
    #[cfg(feature = "grade")]
    pub fn describe(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        for (label, names) in [
            ("languages", &self.languages),
            ("banned", &self.banned),
            ("required", &self.required),
        ] {
            if !names.is_empty() {
                phrases.push(format!("{label}: {}", names.join(", ")));
            }
        }
        for (language, flags) in &self.flags {
            phrases.push(format!("flags for {language}: {}", flags.join(" ")));
        }
        for (fault, share) in [
            ("a memory error", self.memory_errors),
            ("a memory leak", self.memory_leaks),
        ] {
            if share > 0.0 {
                phrases.push(format!(
                    "{fault} costs {}%",
                    crate::base::text::number(share * 100.0, 2)
                ));
            }
        }
        if self.any_exit_code {
            phrases.push("any exit code".into());
        }
        phrases
    }
}
