//! `cairn spec`.

use super::{App, Exit};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _app: &App) -> Result<Exit> {
    Err(Diagnostic::input("`cairn spec` is not built yet"))
}
