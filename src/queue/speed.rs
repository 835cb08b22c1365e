//! Times a fixed piece of work, so that workers can be compared.

use std::hint::black_box;
use std::time::Instant;

const STEPS: u32 = 1_000_000;
/// The best of many short tries is the machine's own speed, however busy it is.
const TRIES: usize = 25;

pub fn probe_ms() -> f64 {
    let lap = |_| {
        let started = Instant::now();
        let mut state = black_box(1_u64);
        for _ in 0..STEPS {
            state = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        black_box(state);
        started.elapsed()
    };
    (0..TRIES).map(lap).min().unwrap_or_default().as_micros() as f64 / 1000.0
}
