//! `cairn serve` and `cairn submit`, through the real binary on loopback.

mod assignment;
mod clics;
mod clock;
mod editor;
mod ghosts;
mod live;
mod organiser_pages;
mod organising;
mod pages;
mod rejudging;
pub mod server;
mod submit;
mod teams;
mod trials;
mod trust;
