//! The command line: the only layer that prints, and the one that picks exit codes.

mod add;
mod app;
mod assignment;
#[cfg(feature = "web")]
mod booklet;
mod bundle;
mod call;
mod completions;
mod complexity;
mod doctor;
mod drafts;
mod executor;
mod export;
mod generate;
#[cfg(feature = "grade")]
mod grade;
mod gradescope;
mod import;
mod interrupt;
mod judge;
mod list;
#[cfg(feature = "web")]
mod listen;
mod man;
mod new;
mod precompile;
mod problem_args;
mod progress;
mod run;
#[cfg(feature = "web")]
mod serve;
mod show;
mod spec;
mod stress;
#[cfg(feature = "web")]
mod submit;
mod verify;
mod watch;
#[cfg(feature = "queue")]
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::app::{App, Exit, GlobalArgs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::language::HeaderTiming;

const EXAMPLES: &str = "\
Examples:
  cairn list                            the practice library
  cairn judge stone-row sol.cpp         judge a solution
  cairn judge tests/ sol.py             ... on a folder of .in and .ans files
  cairn stress sol.cpp --ref brute.py --input 'n: 1..100; a[n]: 1..1e9'
  cairn grade stone-row class.zip --out marks

Exit codes: 0 accepted or done, 1 rejected, 2 wrong call or file, 3 judge error.";

/// Judge, stress-test and grade competitive-programming solutions
#[derive(Parser)]
#[command(name = "cairn", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Judge(judge::Args),
    Run(run::Args),
    Add(add::Args),
    Bundle(bundle::Args),
    Stress(stress::Args),
    Complexity(complexity::Args),
    List(list::Args),
    Show(show::Args),
    #[cfg(feature = "web")]
    Listen(listen::Args),
    New(new::Args),
    Spec(spec::Args),
    Gen(generate::Args),
    Verify(verify::Args),
    Import(import::Args),
    Export(export::Args),
    #[cfg(feature = "grade")]
    Grade(grade::Args),
    #[cfg(feature = "web")]
    Serve(serve::Args),
    #[cfg(feature = "web")]
    Submit(submit::Args),
    #[cfg(feature = "queue")]
    Worker(worker::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(hide = true)]
    Precompile(precompile::Args),
}

impl Command {
    fn run(self, app: &App) -> Result<Exit> {
        match self {
            Self::Judge(args) => judge::run(args, app),
            Self::Run(args) => run::run(args, app),
            Self::Add(args) => add::run(args, app),
            Self::Bundle(args) => bundle::run(args, app),
            Self::Stress(args) => stress::run(args, app),
            Self::Complexity(args) => complexity::run(args, app),
            Self::List(args) => list::run(args, app),
            Self::Show(args) => show::run(args, app),
            #[cfg(feature = "web")]
            Self::Listen(args) => listen::run(args, app),
            Self::New(args) => new::run(args, app),
            Self::Spec(args) => spec::run(args, app),
            Self::Gen(args) => generate::run(args, app),
            Self::Verify(args) => verify::run(args, app),
            Self::Import(args) => import::run(args, app),
            Self::Export(args) => export::run(args, app),
            #[cfg(feature = "grade")]
            Self::Grade(args) => grade::run(args, app),
            #[cfg(feature = "web")]
            Self::Serve(args) => serve::run(args, app),
            #[cfg(feature = "web")]
            Self::Submit(args) => submit::run(args, app),
            #[cfg(feature = "queue")]
            Self::Worker(args) => worker::run(args, app),
            Self::Doctor(args) => doctor::run(args, app),
            Self::Completions(args) => completions::run(args, app, Cli::command()),
            Self::Man(args) => man::run(args, Cli::command()),
            Self::Precompile(args) => precompile::run(args, app),
        }
    }

    /// A contestant's commands build a source or two, and are waited for.
    fn header_timing(&self) -> HeaderTiming {
        match self {
            Self::Judge(_)
            | Self::Run(_)
            | Self::Stress(_)
            | Self::Complexity(_)
            | Self::Bundle(_) => HeaderTiming::Afterwards,
            _ => HeaderTiming::default(),
        }
    }

    /// Not those that run until they are stopped, nor `run`, whose stderr is the program's.
    fn logs_progress(&self) -> bool {
        match self {
            Self::Run(_) => false,
            #[cfg(feature = "web")]
            Self::Serve(_) | Self::Listen(_) => false,
            #[cfg(feature = "queue")]
            Self::Worker(_) => false,
            _ => true,
        }
    }

    /// An autograder's container, for one, never builds a second source.
    fn is_run_after_each_edit(&self) -> bool {
        matches!(
            self,
            Self::Judge(_)
                | Self::Run(_)
                | Self::Stress(_)
                | Self::Complexity(_)
                | Self::Gen(_)
                | Self::Verify(_)
        )
    }
}

/// Runs the `cairn` command with this process's arguments.
///
/// Call it first thing in `main`: cairn starts its own binary again as the
/// helper that runs programs.
pub fn main() -> ExitCode {
    crate::sandbox::become_helper_if_asked();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return app::unless_output_was_lost(refuse(&error)).into(),
    };
    let app = App::new(cli.global, cli.command.header_timing());
    let will_build_again = cli.command.is_run_after_each_edit();
    let exit = (cli.command.logs_progress().then(|| app.log_progress()))
        .transpose()
        .and_then(|_| cli.command.run(&app))
        .unwrap_or_else(|error| app.fail(&error));
    if will_build_again {
        precompile::start_in_background(&app);
    }
    app::unless_output_was_lost(exit).into()
}

/// Shows help, or a wrong call; the latter as JSON too, if that was asked for.
fn refuse(error: &clap::Error) -> Exit {
    let printed = error.print();
    if !error.use_stderr() {
        app::note_write(printed);
        return Exit::Done;
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let words = error.to_string();
        let words = words
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        app::print_json_error(&Diagnostic::input(words));
    }
    Exit::Unusable
}
