//! Reads the environment variables that turn something off.

use super::diagnostic::{Diagnostic, Result};

/// True unless the variable is `off` or `0`.
pub fn is_switched_on(name: &str) -> Result<bool> {
    match std::env::var_os(name).unwrap_or_default().to_str() {
        Some("" | "on" | "1") => Ok(true),
        Some("off" | "0") => Ok(false),
        _ => Err(
            Diagnostic::input(format!("{name} is neither `on` nor `off`"))
                .fix("set it to one of those, or unset it"),
        ),
    }
}
