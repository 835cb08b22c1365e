//! `cairn new`.

use std::path::PathBuf;

use serde_json::json;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::base::style;
use crate::base::text;
use crate::setter::exchange;

/// Start a small problem that already verifies
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cairn new largest && cairn verify largest")]
pub struct Args {
    /// The folder to make
    name: PathBuf,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let files = exchange::scaffold(&args.name)?;
    let folder = args.name.to_string_lossy();
    app.report(&json!({ "path": folder, "files": files }), || {
        let next = format!("cairn verify {}", text::shell_quote(&folder));
        format!("made {}\n", style::name(&folder))
            + &style::field("files", &files.join("\n"))
            + &style::field("next", &style::name(next))
    });
    Ok(Exit::Done)
}
