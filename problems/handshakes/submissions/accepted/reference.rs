fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let clubs = text.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    let mut present: i64 = 0;
    let mut handshakes: i64 = 0;
    for members in clubs {
        handshakes += present * members;
        present += members;
    }
    println!("{handshakes}");
}
