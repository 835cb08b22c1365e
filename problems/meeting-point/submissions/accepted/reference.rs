fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<f64> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let (places, speeds) = numbers.split_at(numbers.len() / 2);
    let can_meet = |time: f64| {
        // The part of the trail that everyone can reach.
        let (mut left, mut right) = (f64::MIN, f64::MAX);
        for (place, speed) in places.iter().zip(speeds) {
            left = left.max(place - speed * time);
            right = right.min(place + speed * time);
        }
        left <= right
    };
    let (mut early, mut late) = (0.0, 5e5);
    while late - early > 1e-9 {
        let middle = (early + late) / 2.0;
        if can_meet(middle) {
            late = middle;
        } else {
            early = middle;
        }
    }
    println!("{early:.9}");
}
