//! Makes a program of a Python file whose functions are tested by calls.

use std::path::Path;

use super::source::{DRIVER_PREFIX, Source};

const DRIVER: &str = include_str!("drivers/calls.py");

/// `setup` is the teacher's code, which runs first and shares the file's names.
pub fn wrap(source: &Source, setup: &str) -> Source {
    let main = Path::new(source.main_name());
    let beside_main = |name: &str| main.with_file_name(name).to_string_lossy().into_owned();
    let setup_file = format!("{DRIVER_PREFIX}setup.py");
    // A JSON string is a Python string too.
    let [file, setup_name] = [&crate::base::files::name_of(main), &setup_file]
        .map(|name| serde_json::Value::from(name.as_str()));
    let mut wrapped = source.clone();
    wrapped.add_file(&beside_main(&setup_file), setup.into());
    wrapped.add_driver(
        &beside_main(&format!("{DRIVER_PREFIX}calls.py")),
        format!("{DRIVER}\n\nrun({file}, {setup_name})\n"),
    );
    wrapped
}
