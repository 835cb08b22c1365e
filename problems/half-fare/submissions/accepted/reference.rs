use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let n = next();
    let mut lines = vec![Vec::new(); n];
    for _ in 0..next() {
        let (u, v, fare) = (next() - 1, next() - 1, next() as i64);
        lines[u].push((v, fare));
        lines[v].push((u, fare));
    }

    // Dijkstra's algorithm, on pairs of a station and whether the voucher is still unused.
    let (mut with_voucher, mut without) = (vec![None; n], vec![None; n]);
    let mut pending = BinaryHeap::from([(Reverse(0), 0, true)]);
    while let Some((Reverse(cost), station, has_voucher)) = pending.pop() {
        let least = if has_voucher { &mut with_voucher[station] } else { &mut without[station] };
        if least.is_some() {
            continue;
        }
        *least = Some(cost);
        for &(to, fare) in &lines[station] {
            pending.push((Reverse(cost + fare), to, has_voucher));
            if has_voucher {
                pending.push((Reverse(cost + fare / 2), to, false));
            }
        }
    }

    let least = |station: usize| with_voucher[station].into_iter().chain(without[station]).min();
    let answers: Vec<String> = (0..n).map(|station| least(station).unwrap_or(-1).to_string()).collect();
    println!("{}", answers.join("\n"));
}
