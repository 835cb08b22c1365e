//! A cheap chain of stations from station 1, and a dear direct line to each of them.
//!
//! Each station is reached at once, and its cost then falls again and again. That makes Bellman-Ford with
//! a queue (SPFA) quadratic, although it is quick on random networks.

const STATIONS: usize = 30_000;

fn main() {
    let mut state: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state >> 33) % bound as u64) as usize
    };
    let mut lines = Vec::new();
    for station in 2..=STATIONS {
        lines.push(format!("{} {station} {}", station - 1, 1 + below(10)));
        lines.push(format!("1 {station} {}", 1000 * station));
    }
    for last in (1..lines.len()).rev() {
        lines.swap(last, below(last + 1));
    }
    println!("{STATIONS} {}\n{}", lines.len(), lines.join("\n"));
}
