fn round_trips(log: &str) -> u64 {
    let mut total: u64 = 0;
    // How many round trips end at the latest move, and before each bracket that is still open.
    let mut ending_here = 0;
    let mut before_open = Vec::new();
    for step in log.chars() {
        if step == '(' {
            before_open.push(ending_here);
            ending_here = 0;
        } else {
            ending_here = before_open.pop().map_or(0, |before| before + 1);
            total += ending_here;
        }
    }
    total
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let answers: Vec<String> =
        text.lines().skip(2).step_by(2).map(|log| round_trips(log).to_string()).collect();
    println!("{}", answers.join("\n"));
}
