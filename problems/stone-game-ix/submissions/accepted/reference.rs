//! Decides from the counts of remainders mod 3. O(n).

pub fn first_player_wins(stones: &[i64]) -> bool {
    let count = |remainder| stones.iter().filter(|&stone| stone % 3 == remainder).count();
    let (zeros, ones, twos) = (count(0), count(1), count(2));
    if zeros % 2 == 0 { ones > 0 && twos > 0 } else { ones.abs_diff(twos) > 2 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let stones: Vec<i64> = input.split_ascii_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", first_player_wins(&stones));
}
