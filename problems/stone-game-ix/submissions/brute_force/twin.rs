//! The reference's slow twin: searches the game over the counts of each remainder.

use std::collections::HashMap;

/// The stones left of each remainder, and the sum removed so far, mod 3.
type Position = ([usize; 3], usize);

fn mover_wins((left, sum): Position, first_moves: bool, known: &mut HashMap<Position, bool>) -> bool {
    if left == [0; 3] {
        return !first_moves;
    }
    if let Some(&wins) = known.get(&(left, sum)) {
        return wins;
    }
    let mut wins = false;
    for remainder in (0..3).filter(|&remainder| left[remainder] > 0 && (sum + remainder) % 3 != 0) {
        let mut rest = left;
        rest[remainder] -= 1;
        wins |= !mover_wins((rest, (sum + remainder) % 3), !first_moves, known);
    }
    known.insert((left, sum), wins);
    wins
}

pub fn first_player_wins(stones: &[i64]) -> bool {
    let counts = [0, 1, 2].map(|remainder| stones.iter().filter(|&stone| stone % 3 == remainder).count());
    mover_wins((counts, 0), true, &mut HashMap::new())
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let stones: Vec<i64> = input.split_ascii_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", first_player_wins(&stones));
}
