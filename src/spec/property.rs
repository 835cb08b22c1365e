//! What is worked out from whole lists at once: the shape of a graph, a string or a polygon.

use std::collections::HashSet;

use super::number::Int;
use super::polygon::{self, Point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// The most ends of edges at one vertex.
    Degree,
    /// The most edges between the vertex with this label and one that it reaches.
    Depth(Int),
    /// For each letter: k if it opens the k-th kind of bracket, −k if it closes it, else 0.
    Balanced(Vec<Int>),
    /// The string is a row of these words, whose letters are indices.
    MadeOf(Vec<Vec<Int>>),
    /// −1, 0 or 1, as the first string is before, equal to or after the second.
    Order {
        /// For each string, the code point of each of its letters.
        alphabets: Vec<Vec<Int>>,
        /// The code points that stand in for a second string, if there is none.
        literal: Vec<Int>,
    },
    Symmetric,
    /// No two positions agree in all the lists.
    DistinctRows,
    SimplePolygon,
    ConvexPolygon,
    Clockwise,
}

impl Property {
    /// `None` if lists that belong together differ in length.
    pub fn of(&self, lists: &[&[Int]]) -> Option<Int> {
        let first = lists[0];
        let is_ragged = lists.iter().any(|list| list.len() != first.len());
        Some(match self {
            Self::Order { alphabets, literal } => {
                let spelled = |which: usize| spell(lists[which], &alphabets[which]);
                let second = (lists.len() > 1).then(|| spelled(1));
                spelled(0).cmp(second.as_ref().unwrap_or(literal)) as Int
            }
            _ if is_ragged => return None,
            Self::Degree => neighbours(lists).iter().map(Vec::len).max().unwrap_or(0) as Int,
            Self::Depth(root) => depth(&neighbours(lists), *root as usize),
            Self::Balanced(brackets) => is_balanced(&spell(first, brackets)).into(),
            Self::MadeOf(words) => is_made_of(first, words).into(),
            Self::Symmetric => {
                let side = first.len().isqrt();
                let mirror = |index| first[index % side * side + index / side];
                (0..side * side)
                    .all(|index| first[index] == mirror(index))
                    .into()
            }
            Self::DistinctRows => {
                let mut seen = HashSet::new();
                let row = |index: usize| lists.iter().map(|list| list[index]).collect::<Vec<_>>();
                (0..first.len()).all(|index| seen.insert(row(index))).into()
            }
            Self::SimplePolygon => polygon::is_simple(&points(lists)).into(),
            Self::ConvexPolygon => polygon::is_convex(&points(lists)).into(),
            Self::Clockwise => polygon::is_clockwise(&points(lists)).into(),
        })
    }

    pub fn hull(&self) -> (Int, Int) {
        match self {
            Self::Degree | Self::Depth(_) => (0, u32::MAX.into()),
            Self::Order { .. } => (-1, 1),
            _ => (0, 1),
        }
    }
}

pub fn points(lists: &[&[Int]]) -> Vec<Point> {
    lists[0]
        .iter()
        .copied()
        .zip(lists[1].iter().copied())
        .collect()
}

/// What each of `letters` stands for.
pub fn spell(letters: &[Int], meanings: &[Int]) -> Vec<Int> {
    letters
        .iter()
        .map(|&letter| meanings[letter as usize])
        .collect()
}

/// By label, with directions ignored.
fn neighbours(ends: &[&[Int]]) -> Vec<Vec<usize>> {
    let last = ends.iter().copied().flatten().copied().fold(1, Int::max);
    let mut neighbours = vec![Vec::new(); last as usize + 1];
    for (from, to) in points(ends) {
        neighbours[from as usize].push(to as usize);
        neighbours[to as usize].push(from as usize);
    }
    neighbours
}

fn depth(neighbours: &[Vec<usize>], root: usize) -> Int {
    let mut seen = vec![false; neighbours.len()];
    seen[root] = true;
    let (mut level, mut depth) = (vec![root], -1);
    while !level.is_empty() {
        let mut next = Vec::new();
        for &vertex in level.iter().flat_map(|&vertex| &neighbours[vertex]) {
            if !std::mem::replace(&mut seen[vertex], true) {
                next.push(vertex);
            }
        }
        (level, depth) = (next, depth + 1);
    }
    depth
}

fn is_balanced(brackets: &[Int]) -> bool {
    let mut open = Vec::new();
    for &bracket in brackets {
        if bracket > 0 {
            open.push(bracket);
        } else if bracket < 0 && open.pop() != Some(-bracket) {
            return false;
        }
    }
    open.is_empty()
}

fn is_made_of(letters: &[Int], words: &[Vec<Int>]) -> bool {
    let mut ends_word = vec![true];
    for end in 1..=letters.len() {
        let fits = |word: &Vec<Int>| letters[..end].ends_with(word) && ends_word[end - word.len()];
        ends_word.push(words.iter().any(fits));
    }
    ends_word[letters.len()]
}
