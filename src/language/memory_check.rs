//! Makes a C or C++ program end with a known exit code on a memory error or a leak.

use super::source::{DRIVER_PREFIX, Source};
use super::syntax::Syntax;

/// As in the driver.
pub const ERROR_CODE: i32 = 97;
pub const LEAK_CODE: i32 = 98;

const DRIVER: &str = include_str!("drivers/memory_check.c");
/// An optimiser would remove the very accesses and allocations that are at fault.
const FLAGS: [&str; 7] = [
    "-O0",
    "-g",
    "-w",
    "-fsanitize=address",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_SANITIZE_VECTOR",
    "-Wl,--wrap=exit",
];

/// Whether the language leaves memory to the program.
pub fn suits(source: &Source) -> bool {
    matches!(source.syntax(), Syntax::C | Syntax::Cpp)
}

pub fn attach(source: &mut Source) {
    let name = format!("{DRIVER_PREFIX}memory_check.c");
    source.set_debug(false);
    source.add_file(&name, DRIVER.into());
    source.units.insert(name);
}

/// The flags to build it with, given those of its ordinary build.
pub fn flags(ordinary: &[String]) -> Vec<String> {
    let kept = ordinary.iter().filter(|flag| !flag.starts_with("-static"));
    kept.cloned().chain(FLAGS.map(String::from)).collect()
}
