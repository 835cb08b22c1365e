//! Fuses each peak x <= M >= y into one pile x - M + y, then plays greedily. O(n).

use std::collections::VecDeque;

pub fn first_player_wins(piles: &[i64]) -> bool {
    let mut row = Vec::new();
    for &pile in piles {
        let mut last = pile;
        while let [.., before, peak] = row[..] {
            if before > peak || peak < last {
                break;
            }
            row.truncate(row.len() - 2);
            last += before - peak;
        }
        row.push(last);
    }

    // The row now falls and then rises, so the larger end is the best move.
    let mut row = VecDeque::from(row);
    let mut margin = 0;
    let mut sign = 1;
    while let Some(pile) = if row.front() > row.back() { row.pop_front() } else { row.pop_back() } {
        margin += sign * pile;
        sign = -sign;
    }
    margin > 0
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles: Vec<i64> = input.split_ascii_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", first_player_wins(&piles));
}
