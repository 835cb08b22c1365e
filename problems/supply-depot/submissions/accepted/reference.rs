/// A hut, its parent, and the length of the path between them.
type Step = (usize, usize, i64);

/// Lists the steps below `hut`, parents first, and notes the size of each subtree.
fn explore(paths: &[Vec<(usize, i64)>], hut: usize, steps: &mut Vec<Step>, size: &mut [i64]) {
    size[hut] = 1;
    for &(next, length) in &paths[hut] {
        if size[next] == 0 {
            steps.push((next, hut, length));
            explore(paths, next, steps, size);
            size[hut] += size[next];
        }
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let n = next();
    let mut paths = vec![Vec::new(); n];
    for _ in 1..n {
        let (u, v, length) = (next() - 1, next() - 1, next() as i64);
        paths[u].push((v, length));
        paths[v].push((u, length));
    }

    let (mut steps, mut size) = (Vec::new(), vec![0; n]);
    explore(&paths, 0, &mut steps, &mut size);
    let root_cost: i64 = steps.iter().map(|&(hut, _, length)| length * size[hut]).sum();
    let mut cost = vec![root_cost; n];
    for (hut, parent, length) in steps {
        cost[hut] = cost[parent] + length * (n as i64 - 2 * size[hut]);
    }
    let best = (0..n).min_by_key(|&hut| cost[hut]).unwrap();
    println!("{} {}", best + 1, cost[best]);
}
