//! The reference's slow twin: the margin of every interval, straight from the rules. O(n^2).

pub fn first_player_wins(piles: &[i64]) -> bool {
    // margin[last] is that of piles[first..=last].
    let mut margin = piles.to_vec();
    for first in (0..piles.len()).rev() {
        for last in first + 1..piles.len() {
            margin[last] = (piles[first] - margin[last]).max(piles[last] - margin[last - 1]);
        }
    }
    margin[piles.len() - 1] > 0
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles: Vec<i64> = input.split_ascii_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", first_player_wins(&piles));
}
