//! The contest as the objects of the ICPC Contest API, version 2026-01.
//!
//! A caller gets no more here than from the pages: a team sees the scoreboard and its own
//! submissions, and only the jury sees everyone's.

mod collections;
mod configuration;
mod endpoints;
mod feed;
mod live_data;
mod results;
mod values;
mod view;

pub use self::endpoints::Collection;
pub use self::feed::Feed;
pub use self::values::CONTEST_ID;
pub use self::view::View;
