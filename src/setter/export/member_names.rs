//! Names the tests and groups inside a group's folder.

use super::context::Export;
use crate::problem::{Group, Member};
use crate::setter::package_text::safe_name;

/// Judges go by the order of names, so members are numbered unless theirs sort rightly already.
pub fn member_names(export: &Export, group: &Group) -> Vec<String> {
    let name = |member: &Member| {
        let full = match member {
            Member::Group(inner) => &inner.name,
            &Member::Test(index) => &export.problem.tests[index].name,
        };
        let own = full.strip_prefix(&format!("{}/", group.name));
        safe_name(own.or(full.rsplit('/').next()).unwrap_or(full))
    };
    let names: Vec<String> = group.members.iter().map(name).collect();
    if names.is_sorted_by(|a, b| a < b) {
        return names;
    }
    let width = names.len().to_string().len();
    names
        .iter()
        .enumerate()
        .map(|(index, name)| format!("{:0width$}-{name}", index + 1))
        .collect()
}
