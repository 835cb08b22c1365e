//! `cairn completions`.

use clap_complete::Shell;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;

const EXAMPLES: &str = "\
Examples:
  cairn completions bash > ~/.local/share/bash-completion/completions/cairn
  cairn completions fish > ~/.config/fish/completions/cairn.fish";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, app: &App, mut cli: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "cairn", &mut script);
    app.print(&String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}
