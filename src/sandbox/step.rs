//! Names the step of a set-up that failed.

use std::io;

/// Puts the name of the step that failed before the system's words.
pub trait StepContext<T> {
    fn step(self, doing: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> StepContext<T> for Result<T, E> {
    fn step(self, doing: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| {
            let words = error.into().to_string();
            io::Error::other(format!(
                "can't {doing} ({})",
                words.split(" (os error").next().unwrap_or_default()
            ))
        })
    }
}
