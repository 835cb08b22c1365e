/// A Fenwick tree: cell `i` sums the `lowest_bit(i)` counters that end at gate `i`.
struct Sums(Vec<i64>);

fn lowest_bit(index: usize) -> usize {
    index & index.wrapping_neg()
}

impl Sums {
    fn add(&mut self, mut gate: usize, change: i64) {
        while gate < self.0.len() {
            self.0[gate] += change;
            gate += lowest_bit(gate);
        }
    }

    fn up_to(&self, gate: usize) -> i64 {
        if gate == 0 { 0 } else { self.0[gate] + self.up_to(gate - lowest_bit(gate)) }
    }

    fn between(&self, first: usize, last: usize) -> i64 {
        self.up_to(last) - self.up_to(first - 1)
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let mut sums = Sums(vec![0; next() + 1]);
    let mut answers = Vec::new();
    for _ in 0..next() {
        match (next(), next(), next()) {
            (1, gate, shown) => sums.add(gate, shown as i64 - sums.between(gate, gate)),
            (_, first, last) => answers.push(sums.between(first, last).to_string()),
        }
    }
    println!("{}", answers.join("\n"));
}
