//! Builds graphs in a shape, and repairs any list of edges into one that keeps its rules.

use crate::base::rng::Rng;
use crate::spec::graph::{Edge, GraphBuilder, GraphRules, topological_ranks};
use crate::spec::shape::Shape;

/// Draws `count` edges in `shape`, with labels, order and directions shuffled.
pub fn draw(
    rules: GraphRules,
    vertices: usize,
    count: usize,
    shape: Shape,
    rng: &mut Rng,
) -> Vec<Edge> {
    const TREES: [Shape; 6] = [
        Shape::Random,
        Shape::Sparse,
        Shape::Path,
        Shape::Star,
        Shape::Caterpillar,
        Shape::Binary,
    ];
    let backbone = match shape {
        Shape::Random | Shape::Sparse | Shape::Dense => rules.connected.then_some(shape),
        Shape::HeavyPath | Shape::Sorted => Some(Shape::Path),
        Shape::Broom | Shape::DoubleStar | Shape::Cycle | Shape::Disconnected => Some(shape),
        _ if TREES.contains(&shape) => Some(shape),
        // A shape of the weights is crossed with any tree.
        _ => (rules.connected || rng.chance(1, 2)).then(|| TREES[rng.index(TREES.len())]),
    };
    let groups = if shape == Shape::Disconnected && !rules.connected {
        2 + rng.index(3)
    } else {
        1
    };
    let mut slots: Vec<Option<Edge>> = backbone.map_or(Vec::new(), |shape| {
        (groups..vertices)
            .map(|child| {
                Some((
                    parent(shape, child, vertices, groups, rng) as u32,
                    child as u32,
                ))
            })
            .collect()
    });
    if shape == Shape::Cycle && !rules.acyclic && vertices > 0 {
        slots.push(Some((vertices as u32 - 1, 0)));
    }
    slots.resize(count, None);
    let mut edges = repair_edges(rules, vertices, slots, groups, &[], rng);
    // Sorted keeps the plain labels, since a solution may be wrong on just those.
    if shape != Shape::Sorted {
        let mut labels: Vec<u32> = (0..vertices as u32).collect();
        // Solutions start from the first vertex and end at the last, so those often stay the ends.
        let keeps_ends =
            vertices > 1 && (matches!(shape, Shape::Path | Shape::HeavyPath) || rng.chance(1, 2));
        rng.shuffle(if keeps_ends {
            &mut labels[1..vertices - 1]
        } else {
            &mut labels
        });
        for edge in &mut edges {
            let (from, to) = (labels[edge.0 as usize], labels[edge.1 as usize]);
            *edge = if !rules.directed && rng.chance(1, 2) {
                (to, from)
            } else {
                (from, to)
            };
        }
        rng.shuffle(&mut edges);
    }
    edges
}

fn parent(shape: Shape, child: usize, vertices: usize, groups: usize, rng: &mut Rng) -> usize {
    let spine = vertices.div_ceil(2);
    match shape {
        // With shuffled labels each tree is then as likely as any other (Aldous's construction).
        Shape::Random => rng.index(vertices).min(child - 1),
        Shape::Path | Shape::Cycle => child - 1,
        Shape::Star => 0,
        Shape::DoubleStar if child > 1 => child % 2,
        Shape::Binary => (child - 1) / 2,
        Shape::Caterpillar | Shape::Broom if child < spine => child - 1,
        Shape::Caterpillar => rng.index(spine),
        Shape::Broom => spine - 1,
        _ => child - groups * (1 + rng.index(child / groups)),
    }
}

/// Keeps each edge that the rules allow in its slot, and fills the other slots.
///
/// The caller has checked that this many edges can keep the rules. `spares`
/// offers edges for the same slots. New edges keep within the classes of
/// vertices modulo `groups` while there is room.
pub fn repair_edges(
    rules: GraphRules,
    vertices: usize,
    mut slots: Vec<Option<Edge>>,
    groups: usize,
    spares: &[Vec<Option<Edge>>],
    rng: &mut Rng,
) -> Vec<Edge> {
    let ranks = rules.is_dag().then(|| {
        topological_ranks(
            vertices,
            &slots.iter().flatten().copied().collect::<Vec<_>>(),
        )
    });
    let oriented = |(from, to): Edge| match &ranks {
        Some(ranks) if ranks[from as usize] > ranks[to as usize] => (to, from),
        _ => (from, to),
    };
    let mut graph = GraphBuilder::new(rules, vertices);
    let (mut empty, mut redundant) = (Vec::new(), Vec::new());
    let mut admit = |index: usize, edge: Option<Edge>| {
        let edge = oriented(edge?);
        let joins_parts = graph.add(edge).ok()?;
        if !joins_parts {
            redundant.push(index);
        }
        Some(edge)
    };
    for (index, slot) in slots.iter_mut().enumerate() {
        *slot = admit(index, *slot);
    }
    for (index, slot) in slots
        .iter_mut()
        .enumerate()
        .filter(|(_, slot)| slot.is_none())
        .rev()
    {
        *slot = spares
            .iter()
            .find_map(|spare| admit(index, *spare.get(index)?));
        if slot.is_none() {
            empty.push(index);
        }
    }
    let to_connect = if rules.connected { vertices as u32 } else { 0 };
    for vertex in 1..to_connect {
        if graph.parts.find(vertex) != vertex {
            continue;
        }
        let Some(index) = empty.pop().or_else(|| redundant.pop()) else {
            break;
        };
        let edge = oriented((vertex - 1, vertex));
        _ = graph.add(edge);
        if let Some(old) = slots[index].replace(edge) {
            graph.forget(old);
        }
    }
    let mut misses = 0;
    while let Some(&index) = empty.last() {
        // Guessing fails only near the limit, where few pairs are left and listing them is cheap.
        if (rules.simple || rules.is_forest()) && misses > 64 + 3 * slots.len() {
            let mut unused = unused_edges(rules, vertices, &mut graph, &oriented);
            rng.shuffle(&mut unused);
            for (&index, edge) in empty.iter().zip(unused) {
                slots[index] = Some(edge);
            }
            break;
        }
        let from = rng.index(vertices);
        let step = if misses < 32 + 2 * slots.len() {
            groups
        } else {
            1
        };
        let to = from % step + step * rng.index((vertices - from % step).div_ceil(step));
        let edge = oriented((from as u32, to as u32));
        if graph.add(edge).is_ok() {
            slots[index] = Some(edge);
            empty.pop();
        } else {
            misses += 1;
        }
    }
    slots.into_iter().flatten().collect()
}

fn unused_edges(
    rules: GraphRules,
    vertices: usize,
    graph: &mut GraphBuilder,
    oriented: &dyn Fn(Edge) -> Edge,
) -> Vec<Edge> {
    let vertices = vertices as u32;
    if rules.is_forest() {
        return (1..vertices)
            .filter(|&vertex| graph.parts.find(vertex) == vertex)
            .map(|root| (root - 1, root))
            .collect();
    }
    let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
    let one_way = !rules.directed || rules.acyclic;
    pairs
        .filter(|&(from, to)| from < to || (from > to && !one_way))
        .map(oriented)
        .filter(|&edge| !graph.has(edge))
        .collect()
}
