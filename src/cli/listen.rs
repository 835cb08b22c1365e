//! `cairn listen`.

use std::path::PathBuf;

use serde::Serialize;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::base::style;
use crate::base::text;
use crate::practice::inbox::{self, Starter};
use crate::server::http::companion;
use crate::setter::import::CompanionProblem;

const EXAMPLES: &str = "\
Examples:
  cairn listen                         then click the extension's button on a problem or contest page
  cairn listen --template ~/cp/a.py

Without --template, template.EXT in ~/.config/cairn is used if it is there.";

/// Take problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to make the problems' folders
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The loopback port [default: the first free one that the extension knows]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The file that each solution starts as
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The language of the starter file [default: that of your template, or cpp]
    #[arg(long, value_name = "L", conflicts_with = "template")]
    lang: Option<String>,
}

#[derive(Serialize)]
struct ListeningJson<'a> {
    url: &'a str,
}

#[derive(Serialize)]
struct ReceivedJson<'a> {
    name: &'a str,
    path: &'a str,
    samples: usize,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let toolchain = app.context_without_warning()?.toolchain;
    // Chosen afresh for each problem, so that an edit of the template counts.
    let (template, language) = (args.template.as_deref(), args.lang.as_deref());
    let starter = |interactive| Starter::choose(&toolchain, template, language, interactive);
    starter(false)?;
    let (port, tasks) = companion::listen(args.port)?;
    let url = format!("http://127.0.0.1:{port}");
    app.report(&ListeningJson { url: &url }, || {
        format!("listening on {url}\n")
    });
    let receive = |task: CompanionProblem| -> Result<()> {
        let starter = starter(task.interactive == Some(true))?;
        let folder = inbox::receive(&toolchain, &args.out, &task, &starter)?;
        for warning in task.warnings() {
            app.warn(&warning);
        }
        let folder = folder
            .strip_prefix(".")
            .unwrap_or(&folder)
            .to_string_lossy();
        let json = ReceivedJson {
            name: &task.name,
            path: &folder,
            samples: task.sample_count(),
        };
        app.report(&json, || {
            let next = format!("cd {} && cairn judge --watch", text::shell_quote(&folder));
            let samples = text::count(task.sample_count(), "sample");
            format!(
                "{}: {samples}\n{}",
                style::paint(style::BOLD, style::name(&task.name)),
                style::field("next", &style::name(next))
            )
        });
        Ok(())
    };
    for task in tasks {
        if let Err(error) = task.and_then(receive) {
            app.warn(&error.brief());
        }
    }
    Ok(Exit::Done)
}
