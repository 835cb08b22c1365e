//! Gathers close pairs into rings: three or more programs that are all alike.
//!
//! Two groups join only if they are close on the whole, so a chain of borderline
//! pairs does not put strangers in one ring.

use crate::base::diagnostic::Result;

/// How many members speak for a group.
const COMPARED_MEMBERS: usize = 4;

/// `close` are the pairs at or above `threshold`, the strongest first. Each ring is in order.
pub fn find(
    programs: usize,
    close: impl Iterator<Item = [usize; 2]>,
    threshold: f64,
    strength: impl Fn([usize; 2]) -> Result<f64>,
) -> Result<Vec<Vec<usize>>> {
    let mut groups: Vec<Vec<usize>> = (0..programs).map(|program| vec![program]).collect();
    let mut group_of: Vec<usize> = (0..programs).collect();
    for pair in close {
        let mut sides = pair.map(|program| group_of[program]);
        sides.sort_by_key(|&group| groups[group].len());
        let [small, large] = sides;
        if small == large || mean_strength(&groups[small], &groups[large], &strength)? < threshold {
            continue;
        }
        for program in std::mem::take(&mut groups[small]) {
            group_of[program] = large;
            groups[large].push(program);
        }
    }
    groups.retain(|group| group.len() > 2);
    for group in &mut groups {
        group.sort_unstable();
    }
    Ok(groups)
}

fn mean_strength(
    first: &[usize],
    second: &[usize],
    strength: impl Fn([usize; 2]) -> Result<f64>,
) -> Result<f64> {
    let (mut sum, mut count) = (0.0, 0.0);
    for &a in first.iter().take(COMPARED_MEMBERS) {
        for &b in second.iter().take(COMPARED_MEMBERS) {
            sum += strength([a, b])?;
            count += 1.0;
        }
    }
    Ok(sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_borderline_pairs_is_no_ring() {
        let chain = [[0, 1], [1, 2], [2, 3], [3, 4]];
        let by_distance = |[a, b]: [usize; 2]| Ok(0.5 / a.abs_diff(b) as f64);
        assert!(
            find(5, chain.into_iter(), 0.45, by_distance)
                .unwrap()
                .is_empty()
        );
        let rings = find(6, chain.into_iter(), 0.45, |_| Ok(0.5)).unwrap();
        assert_eq!(rings, [[0, 1, 2, 3, 4]]);
    }
}
