//! Checks that the cairn in an autograder will start on Gradescope's image, Ubuntu 22.04.

use elf::endian::AnyEndian;
use elf::{ElfBytes, ParseError, abi};

use crate::base::diagnostic::{Diagnostic, Result};

const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
/// The image has glibc 2.35.
const NEWEST_GLIBC_MINOR: u32 = 35;

pub fn check(binary: &[u8]) -> Result<()> {
    // What a script starts is its author's business.
    if !binary.contains(&0) {
        return Ok(());
    }
    let cause = match obstacle(binary) {
        Ok(None) => return Ok(()),
        Ok(Some(cause)) => cause,
        Err(_) => "it is not a Linux program".into(),
    };
    Err(
        Diagnostic::input("this cairn can't run on Gradescope's Ubuntu 22.04")
            .cause(cause)
            .fix("give --binary a static build for x86-64, which `scripts/dist` makes"),
    )
}

fn obstacle(binary: &[u8]) -> Result<Option<String>, ParseError> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(binary)?;
    if file.ehdr.e_machine != abi::EM_X86_64 {
        return Ok(Some("it is not built for x86-64".into()));
    }
    for segment in file.segments().into_iter().flatten() {
        if segment.p_type == abi::PT_INTERP && file.segment_data(&segment)? != LOADER {
            return Ok(Some("it needs a loader that the image lacks".into()));
        }
    }
    let (Some((symbols, _)), Some(versions)) =
        (file.dynamic_symbol_table()?, file.symbol_version_table()?)
    else {
        return Ok(None);
    };
    for index in 0..symbols.len() {
        let minor = versions
            .get_requirement(index)?
            .and_then(|needed| needed.name.strip_prefix("GLIBC_2."))
            .and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        if let Some(minor) = minor.filter(|&minor| minor > NEWEST_GLIBC_MINOR) {
            return Ok(Some(format!(
                "it needs glibc 2.{minor}, and the image has 2.{NEWEST_GLIBC_MINOR}"
            )));
        }
    }
    Ok(None)
}
