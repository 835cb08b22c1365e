//! A contestant's own folders: problems from the browser, the source at hand, and what is solved.

pub mod history;
#[cfg(feature = "web")]
pub mod inbox;
pub mod workspace;
