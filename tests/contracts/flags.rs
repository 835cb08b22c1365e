//! Every command's flags and positional arguments, read from its help.

use super::snapshot::Snapshot;
use crate::common::Desk;

/// Each argument in a help text: how it is written, and its description on one line.
fn arguments(help: &str) -> Vec<(String, String)> {
    let mut arguments: Vec<(String, String)> = Vec::new();
    let reference = help.split("\nExample").next().unwrap();
    for line in reference.lines().filter(|line| line.starts_with("  ")) {
        let words = line.trim_start();
        let indent = line.len() - words.len();
        let is_argument = words.starts_with(['-', '<', '[']) && !words.starts_with("- ");
        if indent <= 6 && is_argument {
            let (syntax, description) = words.split_once("  ").unwrap_or((words, ""));
            arguments.push((syntax.into(), description.into()));
        } else if let Some((_, description)) = arguments.last_mut() {
            description.push(' ');
            description.push_str(words);
        }
    }
    arguments
}

/// What follows `label` in a note such as `[default: 4]`.
fn note<'a>(description: &'a str, label: &str) -> Option<&'a str> {
    let (_, rest) = description.split_once(&format!("[{label}: "))?;
    rest.split(']').next()
}

fn possible_values(description: &str) -> Vec<&str> {
    if let Some(list) = note(description, "possible values") {
        return list.split(", ").collect();
    }
    let list = description.split("Possible values:").nth(1);
    let items = list.unwrap_or_default().split(" - ").skip(1);
    items.filter_map(|it| it.split([':', ' ']).next()).collect()
}

fn add_notes(snapshot: &mut Snapshot, key: &str, description: &str) {
    // A default of several words is prose.
    if let Some(default) = note(description, "default").filter(|it| !it.contains(' ')) {
        snapshot.add_line(&format!("{key} default"), default);
    }
    if let Some(setting) = note(description, "env") {
        snapshot.add_line(&format!("{key} env"), setting.split('=').next().unwrap());
    }
    let aliases = note(description, "aliases").or(note(description, "alias"));
    for alias in aliases.iter().flat_map(|list| list.split(", ")) {
        snapshot.add_line(&format!("{key} alias {alias}"), "accepted");
    }
    for value in possible_values(description) {
        snapshot.add_line(&format!("{key} value {value}"), "accepted");
    }
}

/// Only being optional gets a line, since what is required may become optional.
fn add_command(snapshot: &mut Snapshot, desk: &Desk, command: &str) {
    let mut call: Vec<&str> = command.split(' ').skip(1).collect();
    call.push("--help");
    let help = desk.cairn(&call).exits(0).stdout.clone();
    let usage = help.lines().find(|it| it.starts_with("Usage:")).unwrap();
    let mut position = 0;
    for (syntax, description) in arguments(&help) {
        let (key, optional);
        if let Some(start) = syntax.find("--") {
            let (short, long) = syntax.split_at(start);
            let (name, value) = long.split_at(long.find([' ', '[']).unwrap_or(long.len()));
            key = format!("{command} {name}");
            optional = !usage.contains(&format!(" {name} "));
            let value = if value.is_empty() { "switch" } else { value };
            snapshot.add_line(&key, value.trim());
            if let Some(short) = short.strip_suffix(", ") {
                snapshot.add_line(&format!("{key} short"), short);
            }
        } else {
            position += 1;
            key = format!("{command} #{position}");
            optional = syntax.starts_with('[');
            snapshot.add_line(&key, &syntax.replace(['<', '>', '[', ']'], ""));
        }
        if optional {
            snapshot.add_line(&format!("{key} optional"), "true");
        }
        add_notes(snapshot, &key, &description);
    }
}

fn flags_of(commands: &str) -> Snapshot {
    let (desk, mut snapshot) = (Desk::new(), Snapshot::new());
    for command in commands.split_whitespace() {
        add_command(&mut snapshot, &desk, &format!("cairn {command}"));
    }
    snapshot
}

#[test]
fn commands_keep_their_flags() {
    let mut snapshot = flags_of(
        "judge run stress complexity list show new spec gen verify import export grade \
         doctor completions",
    );
    add_command(&mut snapshot, &Desk::new(), "cairn");
    snapshot.check("flags");
}

#[cfg(feature = "web")]
#[test]
fn web_commands_keep_their_flags() {
    flags_of("listen serve submit").check("flags_web");
}

#[cfg(feature = "queue")]
#[test]
fn the_worker_keeps_its_flags() {
    flags_of("worker").check("flags_queue");
}

/// `--help` comes last, so everything before it is parsed and nothing is run.
#[test]
fn forms_that_the_help_does_not_show_are_accepted() {
    let desk = Desk::new();
    for call in [
        "grade --autograder",
        "grade --starter a --starter b --late-penalty 10%",
        "judge --test a --test b -I a -I b --any-order --time-limit 1.5s",
        "verify --only a --only b --mutants --mutate a --mutate b",
    ] {
        let mut words: Vec<&str> = call.split(' ').collect();
        words.push("--help");
        desk.cairn(&words).exits(0);
    }
}
