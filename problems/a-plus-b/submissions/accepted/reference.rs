fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    let a = numbers.next().unwrap();
    let b = numbers.next().unwrap();
    println!("{}", a + b);
}
