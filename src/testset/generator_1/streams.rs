//! The names of generator 1's random streams.
//!
//! A name seeds its stream, so changing one changes locked tests. They are never
//! shown, even those that read like a progress label.

pub const PROBE: &str = "probe";
pub const UNIFORM: &str = "uniform";
pub const CHOOSE_PLANNED: &str = "plan";
pub const DRAW_PLANNED: &str = "drawing tests";
pub const CHOOSE_TOP_UP: &str = "top up";
pub const DRAW_TOP_UP: &str = "drawing more tests";
pub const CHOOSE_SMALL: &str = "small";
pub const DRAW_SMALL: &str = "drawing small tests";
pub const MISSING_ANSWERS: &str = "seeking each answer";
pub const BOUNDARY_STARTS: &str = "starts";
pub const BOUNDARIES: &str = "seeking boundaries";
