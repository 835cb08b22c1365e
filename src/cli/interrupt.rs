//! Leaves nothing behind on Ctrl-C.
//!
//! Programs need no attention here: each helper ends its own when this process goes.

use std::sync::atomic::Ordering;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::base::cache::Cache;

/// On an interrupt, removes the temporary files and then dies of the signal, as a shell expects.
pub fn clear_on_signal(cache: &Cache) {
    let folder = cache.private_dir().to_owned();
    let heeded = Vec::from_iter(
        [SIGINT, SIGTERM, SIGHUP]
            .into_iter()
            .filter(|&signal| !is_ignored(signal)),
    );
    // Without a handler the next run clears the folder, so a failure here is harmless.
    let Ok(mut signals) = Signals::new(&heeded) else {
        return;
    };
    for signal in heeded {
        _ = signal_hook::flag::register(signal, cache.closing());
    }
    let closing = cache.closing();
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else {
            return;
        };
        closing.store(true, Ordering::SeqCst);
        // Once this is held, no thread can report a failure caused by the clearing.
        let _silence = (std::io::stdout().lock(), std::io::stderr().lock());
        // Other threads may add a file while the folder is being emptied.
        for _ in 0..5 {
            if std::fs::remove_dir_all(&folder).is_ok() {
                break;
            }
        }
        _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

/// Whether the parent asked for a hang-up to be ignored, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    let ignored = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u64::from_str_radix(
            status
                .lines()
                .find_map(|line| line.strip_prefix("SigIgn:"))?
                .trim(),
            16,
        )
        .ok()
    };
    signal == SIGHUP && ignored().is_none_or(|mask| mask & (1 << (signal - 1)) != 0)
}
