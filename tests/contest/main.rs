//! `cairn serve` and `cairn submit`, through the real binary on loopback.
#![cfg(feature = "web")]

#[path = "../common/browser.rs"]
mod browser;
#[path = "../common/mod.rs"]
mod common;

mod organising;
mod pages;
mod server;
mod submit;
mod trust;
