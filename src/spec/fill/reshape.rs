//! Moves edges until a graph keeps the bounds on its degree and its depth.

use std::collections::VecDeque;

use super::{Filler, topology};
use crate::base::rng::Rng;
use crate::spec::expr::{Expr, Int, Op};
use crate::spec::grammar::{Node, VarId};
use crate::spec::graph::{Edge, GraphBuilder, GraphRules, topological_ranks};
use crate::spec::property::Property;
use crate::spec::shape::Shape;

/// What is tried in turn. `None` is the graph as it stands.
const STARTS: [Option<Shape>; 8] = [
    None,
    Some(Shape::Random),
    Some(Shape::Caterpillar),
    Some(Shape::Broom),
    Some(Shape::Path),
    Some(Shape::Star),
    Some(Shape::Binary),
    Some(Shape::DoubleStar),
];

#[derive(Clone, Copy)]
struct Caps {
    degree: Int,
    depth: Int,
}

impl Filler<'_> {
    /// Offers other edges for the graph whose ends are `vars`.
    pub(super) fn reshape(&mut self, vars: &[VarId], lists: &mut [Vec<Int>], attempt: usize) {
        let Some((_, graph)) = self.grammar.graphs().find(|(_, graph)| graph.ends == vars) else {
            return;
        };
        let Some(vertices @ 1..) = self.state.eval(&graph.vertices).map(|count| count as usize)
        else {
            return;
        };
        let vertex = |label: &Int| (label - graph.first) as u32;
        let mut edges = match STARTS[attempt % STARTS.len()] {
            Some(shape) => topology::draw(graph.rules, vertices, lists[0].len(), shape, self.rng),
            None => lists[0]
                .iter()
                .map(vertex)
                .zip(lists[1].iter().map(vertex))
                .collect(),
        };
        self.state.spend_steps(4 * vertices);
        if cap(graph.rules, vertices, &mut edges, self.caps(vars), self.rng).is_some() {
            let label = |vertex| Int::from(vertex) + graph.first;
            (lists[0], lists[1]) = edges
                .into_iter()
                .map(|(from, to)| (label(from), label(to)))
                .unzip();
        }
    }

    /// The upper bounds that all the rules on this graph set, so that meeting one upsets no other.
    fn caps(&self, ends: &[VarId]) -> Caps {
        let mut caps = Caps {
            degree: Int::MAX,
            depth: Int::MAX,
        };
        for node in self.grammar.nodes() {
            if let Node::Require(rule) = node
                && self.applies(rule.scope)
                && let Expr::Binary(op @ (Op::AtMost | Op::Less | Op::Equal), left, right) =
                    &rule.condition
                && let Expr::Property(property, lists) = &**left
                && lists == ends
                && let Some(bound) = self.state.eval(right)
            {
                let cap = if **property == Property::Degree {
                    &mut caps.degree
                } else {
                    &mut caps.depth
                };
                *cap = bound.saturating_sub(Int::from(*op == Op::Less)).min(*cap);
            }
        }
        caps
    }
}

/// The edges of a spanning forest, breadth first: each as its index, its parent and its child.
fn spanning_forest(vertices: usize, edges: &[Edge]) -> Vec<(usize, usize, usize)> {
    let mut around = vec![Vec::new(); vertices];
    for (index, &(from, to)) in edges.iter().enumerate() {
        around[from as usize].push((index, to as usize));
        around[to as usize].push((index, from as usize));
    }
    let (mut forest, mut seen) = (Vec::new(), vec![false; vertices]);
    for root in 0..vertices {
        let is_new = !std::mem::replace(&mut seen[root], true);
        let mut queue = VecDeque::from_iter(is_new.then_some(root));
        while let Some(parent) = queue.pop_front() {
            for &(index, child) in &around[parent] {
                if !std::mem::replace(&mut seen[child], true) {
                    forest.push((index, parent, child));
                    queue.push_back(child);
                }
            }
        }
    }
    forest
}

/// Any of `open` that `has_room`. Those found full are dropped.
fn pick(open: &mut Vec<usize>, has_room: impl Fn(usize) -> bool, rng: &mut Rng) -> Option<usize> {
    while !open.is_empty() {
        let index = rng.index(open.len());
        if has_room(open[index]) {
            return Some(open[index]);
        }
        open.swap_remove(index);
    }
    None
}

/// Hangs each vertex whose parent has no room under one that has, then moves the other edges that don't fit.
fn cap(
    rules: GraphRules,
    vertices: usize,
    edges: &mut [Edge],
    caps: Caps,
    rng: &mut Rng,
) -> Option<()> {
    let ranks = rules.is_dag().then(|| topological_ranks(vertices, edges));
    let oriented = |from: usize, to: usize| match &ranks {
        Some(ranks) if ranks[from] > ranks[to] => (to as u32, from as u32),
        _ => (from as u32, to as u32),
    };
    let mut graph = GraphBuilder::new(rules, vertices);
    let (mut degrees, mut depths) = (vec![0; vertices], vec![0; vertices]);
    let (mut open, mut is_placed) = (Vec::new(), vec![false; edges.len()]);
    for (index, mut parent, child) in spanning_forest(vertices, edges) {
        if degrees[parent] == 0 {
            open = vec![parent];
        }
        let has_room = |vertex: usize| degrees[vertex] < caps.degree && depths[vertex] < caps.depth;
        if !has_room(parent) {
            parent = pick(&mut open, has_room, rng)?;
            edges[index] = oriented(parent, child);
        }
        graph.add(edges[index]).ok()?;
        degrees[parent] += 1;
        (degrees[child], depths[child], is_placed[index]) = (1, depths[parent] + 1, true);
        open.push(child);
    }
    let mut open: Vec<usize> = (0..vertices).collect();
    let mut guesses = 0..64 + 8 * edges.len();
    for (edge, _) in edges
        .iter_mut()
        .zip(is_placed)
        .filter(|(_, is_placed)| !is_placed)
    {
        let fits = |(from, to): Edge| {
            degrees[from as usize].max(degrees[to as usize]) + Int::from(from == to) < caps.degree
        };
        while !fits(*edge) || graph.add(*edge).is_err() {
            guesses.next()?;
            let has_room = |vertex: usize| degrees[vertex] < caps.degree;
            *edge = oriented(
                pick(&mut open, has_room, rng)?,
                pick(&mut open, has_room, rng)?,
            );
        }
        degrees[edge.0 as usize] += 1;
        degrees[edge.1 as usize] += 1;
    }
    Some(())
}
