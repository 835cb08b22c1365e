/// Whether the player to move wins.
fn wins(long: u64, short: u64) -> bool {
    short > 0 && (long / short > 1 || !wins(short, long % short))
}

fn winning_cut(long: u64, short: u64) -> u64 {
    let rest = long % short;
    if wins(short, rest) { long - rest - short } else { long - rest }
}

fn read() -> Vec<u64> {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn main() {
    let ordered = |a: u64, b: u64| (a.max(b), a.min(b));
    let ropes = read();
    let (mut long, mut short) = ordered(ropes[0], ropes[1]);
    let mut my_turn = wins(long, short);
    // Rust flushes standard output at each line break.
    println!("{}", if my_turn { "first" } else { "second" });
    while short > 0 {
        let cut = if my_turn { winning_cut(long, short) } else { read()[0] };
        if my_turn {
            println!("{cut}");
        }
        (long, short) = ordered(long - cut, short);
        my_turn = !my_turn;
    }
}
