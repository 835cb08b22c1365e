//! Looks for inputs that make a program do something new, steered by probes inside it.
//!
//! Generating and hunting share this search, and differ in what they count as a
//! find. Its work is bounded by counts and goes in rounds of a fixed size, so a
//! seed gives the same inputs on any machine and with any number of threads.

mod explore;
mod features;
mod input;
mod mutants;
mod proposals;

pub use self::explore::{Budget, Explorer, Options, Tried};
pub use self::features::{Feature, FeatureCounts, FeatureKind, Worth};
pub use self::input::{Bisection, Input, Origin, PairMemo, Route, Start, Step};
pub use self::mutants::{Evidence, find_killers};
