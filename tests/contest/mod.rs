//! `cairn serve` and `cairn submit`, through the real binary on loopback.

mod assignment;
mod organising;
mod pages;
pub mod server;
mod submit;
mod trust;
