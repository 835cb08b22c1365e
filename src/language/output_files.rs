//! The submission to an output-only task, as a source and a program that are nothing but files.

use std::collections::BTreeSet;
use std::path::Path;

use super::content::Content;
use super::program::{Outputs, Program, ProgramData};
use super::source::{self, LocalBuild, MAX_FILES, Source, SourceKind};
use super::syntax::Syntax;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::Entry;
use crate::base::hash::Key;
use crate::base::model::MIB;
use crate::base::text;

/// What a judgement gives as its language.
const ID: &str = "outputs";
/// They are held in memory.
const MAX_BYTES: u64 = 512 * MIB;

/// Reads `entries`, of which there is at least one, as the submission `name`.
pub fn source(name: &str, entries: &[Entry]) -> Result<Source> {
    if entries.len() > MAX_FILES {
        return Err(source::too_large(name));
    }
    if entries.iter().map(Entry::size).sum::<u64>() > MAX_BYTES {
        let limit = text::size(MAX_BYTES);
        return Err(
            Diagnostic::input(format!("the outputs in `{name}` have more than {limit}"))
                .fix("judge some of them at a time"),
        );
    }
    let read = |entry: &Entry| {
        let bytes = text::read_bytes(&entry.path, MAX_BYTES)?;
        Ok((entry.name.clone(), Content::Data(bytes)))
    };
    Ok(Source {
        name: name.into(),
        language: ID.into(),
        syntax: Syntax::Other,
        files: entries.iter().map(read).collect::<Result<_>>()?,
        units: BTreeSet::new(),
        main: entries[0].name.clone(),
        entry: entries[0].name.clone(),
        class: None,
        is_jurys: false,
        local: LocalBuild {
            kind: SourceKind::Outputs,
            ..LocalBuild::default()
        },
    })
}

pub fn program(cache: &Cache, outputs: Outputs) -> Result<Program> {
    let nothing = |_: &Path| -> Result<()> { Ok(()) };
    Ok(Program::new(ProgramData {
        language: ID.into(),
        folder: cache.get_or_fill(ID, &Key::new().with(ID), nothing)?,
        outputs: Some(outputs),
        ..ProgramData::default()
    }))
}
