// The oracle: every generated test gets its answer from this program.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut largest = i64::MIN;
    for word in input.split_whitespace().skip(1) {
        let value: i64 = word.parse().unwrap();
        largest = largest.max(value);
    }
    println!("{largest}");
}
