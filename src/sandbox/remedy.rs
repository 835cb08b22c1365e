//! Tells the user how to get a better isolation level on this machine.

use std::path::{Path, PathBuf};

use crate::base::model::Isolation;

/// What would raise the level, going by the usual reasons why user namespaces are closed.
pub fn remedy(level: Isolation) -> String {
    if !cfg!(target_os = "linux") {
        return "to run other people's code, use cairn on Linux or in a Linux virtual machine"
            .into();
    }
    let is = |setting: &str, value: &str| {
        std::fs::read_to_string(Path::new("/proc/sys").join(setting))
            .is_ok_and(|text| text.trim() == value)
    };
    let for_full = if ["/.dockerenv", "/run/.containerenv"]
        .iter()
        .any(|mark| Path::new(mark).exists())
    {
        "run cairn outside the container, or let the container create user namespaces and mount /proc".into()
    } else if is("kernel/apparmor_restrict_unprivileged_userns", "1") {
        let binary = std::env::current_exe().unwrap_or_else(|_| PathBuf::from("/path/to/cairn"));
        format!(
            "as root, put this in /etc/apparmor.d/cairn, then run `apparmor_parser -r /etc/apparmor.d/cairn`:\n  \
             abi <abi/4.0>,\n  profile cairn \"{}\" flags=(unconfined) {{ userns, }}",
            binary.display()
        )
    } else if is("kernel/unprivileged_userns_clone", "0") {
        "as root, run `sysctl kernel.unprivileged_userns_clone=1`".into()
    } else if is("user/max_user_namespaces", "0") {
        "as root, run `sysctl user.max_user_namespaces=10000`".into()
    } else {
        "use Linux 5.14 or later, with user namespaces allowed".to_owned()
    };
    let for_reduced = "\nfor `reduced`: use Linux 5.13 or later, with `landlock` in the `lsm=` boot option if there is one";
    if level == Isolation::Limits {
        format!("for `full`: {for_full}{for_reduced}")
    } else {
        format!("for `full`: {for_full}")
    }
}
