//! `counts SEED ZEROS ONES TWOS`: so many stones of each remainder mod 3, shuffled.
//!
//! Among many stones, two counts are seldom within three of each other by chance.

fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let mut state = numbers[0];
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    let mut stones = Vec::new();
    for (least, &count) in [3, 1, 2].into_iter().zip(&numbers[1..]) {
        stones.extend((0..count).map(|_| (least + 3 * below(3333)).to_string()));
    }
    for last in 1..stones.len() {
        stones.swap(last, below(last as u64 + 1) as usize);
    }
    println!("{}\n{}", stones.len(), stones.join(" "));
}
