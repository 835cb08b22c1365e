fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let song = text.lines().last().unwrap().as_bytes();
    // For the opening of each length: the longest echo that ends with it, and how many do.
    let mut longest = vec![0, 0];
    let mut ending: Vec<u64> = vec![0, 0];
    let mut matched = 0;
    for &note in &song[1..] {
        while matched > 0 && song[matched] != note {
            matched = longest[matched];
        }
        if song[matched] == note {
            matched += 1;
        }
        longest.push(matched);
        ending.push(if matched == 0 { 0 } else { ending[matched] + 1 });
    }
    println!("{} {}", ending.iter().sum::<u64>(), longest.iter().max().unwrap());
}
