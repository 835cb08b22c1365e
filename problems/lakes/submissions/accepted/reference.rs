/// Fills in the water joined to `start`. Gives its area, unless it is sea.
fn fill(map: &mut [Vec<u8>], start: (usize, usize)) -> Option<usize> {
    let mut area = 0;
    let mut is_lake = true;
    let mut pending = vec![start];
    while let Some((row, column)) = pending.pop() {
        match map.get_mut(row).and_then(|cells| cells.get_mut(column)) {
            None => is_lake = false,
            Some(b'#') => {}
            Some(cell) => {
                *cell = b'#';
                area += 1;
                // One step back from 0 wraps round to a place far off the map.
                pending.extend([(row.wrapping_sub(1), column), (row + 1, column)]);
                pending.extend([(row, column.wrapping_sub(1)), (row, column + 1)]);
            }
        }
    }
    is_lake.then_some(area)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut map: Vec<Vec<u8>> = text.lines().skip(1).map(Vec::from).collect();
    let mut lakes = Vec::new();
    for row in 0..map.len() {
        for column in 0..map[row].len() {
            if map[row][column] == b'.' {
                lakes.extend(fill(&mut map, (row, column)));
            }
        }
    }
    println!("{} {}", lakes.len(), lakes.iter().max().unwrap_or(&0));
}
