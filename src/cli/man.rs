//! `cairn man`.

use std::fs;
use std::path::PathBuf;

use super::app::Exit;
use crate::base::diagnostic::{IoContext, Result};

const EXAMPLES: &str = "\
Examples:
  cairn man --out ~/.local/share/man/man1";

/// Write the manual pages, one for each command
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to write them into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args, cli: clap::Command) -> Result<Exit> {
    fs::create_dir_all(&args.out)
        .and_then(|()| clap_mangen::generate_to(cli, &args.out))
        .or_input("write", &args.out)?;
    Ok(Exit::Done)
}
