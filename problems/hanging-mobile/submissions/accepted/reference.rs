fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = text.split_whitespace().skip(1).collect();
    let ornaments: Vec<(usize, i64)> =
        words.iter().enumerate().filter_map(|(place, word)| Some((place, word.parse().ok()?))).collect();
    // The weight that hangs at each word. The arms of the j-th ornament are words 2j + 1 and 2j + 2.
    let mut load = vec![0; 2 * ornaments.len() + 1];
    let mut leaning = 0;
    for (j, &(place, weight)) in ornaments.iter().enumerate().rev() {
        let (left, right) = (load[2 * j + 1], load[2 * j + 2]);
        load[place] = weight + left + right;
        leaning += usize::from(left > right);
    }
    println!("{leaning}");
}
