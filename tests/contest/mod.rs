//! `cairn serve` and `cairn submit`, through the real binary on loopback.

mod assignment;
mod editor;
mod live;
mod organising;
mod pages;
pub mod server;
mod submit;
mod trials;
mod trust;
