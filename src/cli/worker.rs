//! `cairn worker`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::base::style;
use crate::base::text;
use crate::queue::{Address, Worker};

const HELP: &str = "\
Examples:
  nats-server --jetstream                  on one machine
  cairn worker --queue nats://HOST:4222    on each machine
  cairn grade stone-row class.zip --out marks --queue nats://HOST:4222

To log in, set NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS.
For TLS, set NATS_CA, and NATS_CERT with NATS_KEY.";

/// Judge for other machines, which send their jobs through a NATS server
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The NATS server, which must have JetStream
    #[arg(long, value_name = "URL")]
    queue: String,
    /// What results call this worker [default: the host's name and the process id]
    #[arg(long)]
    name: Option<String>,
    /// Take only jobs in this language; may be repeated [default: all that are installed]
    #[arg(long, value_name = "L")]
    lang: Vec<String>,
    /// Work even where the submissions can't be isolated from this machine
    #[arg(long)]
    trusted: bool,
}

#[derive(Serialize)]
struct WorkerJson<'a> {
    jobs: usize,
    /// Each language's id, with its compiler.
    languages: &'a BTreeMap<&'a str, &'a str>,
    name: &'a str,
    queue: String,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let address = Address::parse(&args.queue)?;
    app.require_isolation(args.trusted)?;
    let cx = app.context()?;
    let worker = Worker::connect(&cx, &address, args.name.as_deref(), &args.lang)?;
    let name = worker.name();
    let languages = worker.languages();
    let json = WorkerJson {
        jobs: cx.jobs,
        languages: &languages,
        name,
        queue: address.to_string(),
    };
    app.report(&json, || {
        let fields: String = languages
            .iter()
            .map(|(id, compiler)| style::field(id, compiler))
            .collect();
        format!(
            "{name} takes {} at a time from {address}\n{fields}",
            text::count(cx.jobs, "job")
        )
    });
    worker.run(&|outcome| match outcome {
        Ok(it) => {
            let verdict = style::verdict(it.verdict);
            app.note(&format!(
                "{verdict}  {} in {}",
                style::name(&it.problem),
                it.language
            ));
        }
        Err(error) => app.note(&format!("not judged: {}", style::name(error.brief()))),
    })?;
    Ok(Exit::Done)
}
