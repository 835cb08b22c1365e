fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles: Vec<i32> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let all = piles.iter().fold(0, |all, pile| all ^ pile);
    match piles.iter().position(|&pile| (pile ^ all) < pile) {
        Some(index) => println!("{} {}", index + 1, piles[index] - (piles[index] ^ all)),
        None => println!("lose"),
    }
}
