//! Builds the precompiled header behind a command's results, in a process that outlives it.
//!
//! That process is announced, runs one compiler under the usual compile limits, and ends.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::style;
use crate::language::HeaderRecipe;

/// Precompile <bits/stdc++.h>; cairn starts this itself
#[derive(clap::Args)]
pub struct Args {
    language: String,
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let recipe = HeaderRecipe {
        language: args.language,
        flags: args.flags,
    };
    if app
        .context_without_warning()?
        .toolchain
        .build_header(&recipe)?
    {
        return Ok(Exit::Done);
    }
    Err(Diagnostic::judge("the header could not be precompiled"))
}

/// Starts a process for each header that the command went without. A failure costs only time.
pub fn start_in_background(app: &App) {
    let (Some(cx), Ok(cairn)) = (app.context_if_made(), std::env::current_exe()) else {
        return;
    };
    for recipe in cx.toolchain.missing_headers() {
        let started = Command::new(&cairn)
            .args(["precompile", "--sandbox", cx.sandbox.level().name()])
            .args([&recipe.language, "--"])
            .args(&recipe.flags)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C at the next command is not meant for it.
            .process_group(0)
            .spawn();
        if let Ok(child) = started {
            let note = format!(
                "precompiling <bits/stdc++.h> for later builds: process {} ends in a few seconds",
                child.id()
            );
            app.note(&style::paint(style::DIM, note));
        }
    }
}
