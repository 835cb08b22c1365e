//! What makes a list of edges a tree, or a simple, connected or acyclic graph.

use std::collections::HashSet;

use super::expr::{Expr, Int, MAX_VALUES, Op};

/// Two vertices, counted from 0.
pub type Edge = (u32, u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphRules {
    pub simple: bool,
    pub loopless: bool,
    /// With directions ignored.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Each edge has its lesser vertex first.
    pub ordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFault {
    Loop,
    Repeated,
    Cycle,
    Unordered,
    /// This vertex can't be reached from the first.
    Unreached(u32),
}

impl GraphRules {
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    pub fn is_tree(self) -> bool {
        self.is_forest() && self.connected
    }

    pub fn is_dag(self) -> bool {
        self.acyclic && self.directed
    }

    pub fn most_edges(self, vertices: &Expr) -> Expr {
        let others = vertices.clone().with(Op::Subtract, 1).with(Op::Max, 0);
        if self.is_forest() {
            others
        } else if self.simple {
            let pairs = others.with(Op::Multiply, vertices.clone());
            if self.directed && !self.acyclic {
                pairs
            } else {
                pairs.with(Op::Divide, 2)
            }
        } else {
            // Any number will do, once there is room for one.
            let room = if self.loopless {
                others
            } else {
                vertices.clone()
            };
            room.with(Op::Multiply, MAX_VALUES as Int)
        }
    }

    /// The first flaw, and the index of the edge that shows it.
    pub fn check(self, vertices: usize, edges: &[Edge]) -> Option<(usize, GraphFault)> {
        let mut builder = GraphBuilder::new(self, vertices);
        for (index, &edge) in edges.iter().enumerate() {
            if self.ordered && edge.0 > edge.1 {
                return Some((index, GraphFault::Unordered));
            }
            if let Err(fault) = builder.add(edge) {
                return Some((index, fault));
            }
        }
        if self.is_dag() {
            let ranks = topological_ranks(vertices, edges);
            let runs_backwards = |&(from, to): &Edge| ranks[from as usize] > ranks[to as usize];
            if let Some(index) = edges.iter().position(runs_backwards) {
                return Some((index, GraphFault::Cycle));
            }
        }
        if !self.connected {
            return None;
        }
        let unreached = (1..vertices as u32)
            .find(|&vertex| builder.parts.find(vertex) != builder.parts.find(0))?;
        Some((
            edges.len().saturating_sub(1),
            GraphFault::Unreached(unreached),
        ))
    }
}

/// Disjoint sets, each named by its least member.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    pub fn find(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// Whether the two were apart.
    pub fn join(&mut self, (from, to): Edge) -> bool {
        let (from, to) = (self.find(from), self.find(to));
        self.0[from.max(to) as usize] = from.min(to);
        from != to
    }
}

/// A graph that takes only edges that keep its rules. Directed cycles are not its concern.
pub struct GraphBuilder {
    rules: GraphRules,
    pub parts: DisjointSets,
    pairs: HashSet<u64>,
}

impl GraphBuilder {
    pub fn new(rules: GraphRules, vertices: usize) -> Self {
        Self {
            rules,
            parts: DisjointSets::new(vertices),
            pairs: HashSet::new(),
        }
    }

    fn key(&self, (from, to): Edge) -> u64 {
        let (from, to) = if self.rules.directed || from < to {
            (from, to)
        } else {
            (to, from)
        };
        u64::from(from) << 32 | u64::from(to)
    }

    pub fn has(&self, edge: Edge) -> bool {
        self.pairs.contains(&self.key(edge))
    }

    /// Takes back an edge that joined nothing.
    pub fn forget(&mut self, edge: Edge) {
        self.pairs.remove(&self.key(edge));
    }

    /// Adds `edge`, and tells whether it joined two parts.
    pub fn add(&mut self, edge: Edge) -> Result<bool, GraphFault> {
        if self.rules.loopless && edge.0 == edge.1 {
            return Err(GraphFault::Loop);
        }
        if self.rules.simple && !self.rules.is_forest() && !self.pairs.insert(self.key(edge)) {
            return Err(GraphFault::Repeated);
        }
        match self.parts.join(edge) {
            false if self.rules.is_forest() => Err(GraphFault::Cycle),
            joined => Ok(joined),
        }
    }
}

/// A rank for each vertex, such that an edge runs to a lower rank only if it closes a cycle.
pub fn topological_ranks(vertices: usize, edges: &[Edge]) -> Vec<u32> {
    const NONE: u32 = u32::MAX;
    let (mut first, mut next) = (vec![NONE; vertices], vec![NONE; edges.len()]);
    for (index, &(from, _)) in edges.iter().enumerate() {
        next[index] = std::mem::replace(&mut first[from as usize], index as u32);
    }
    let mut ranks = vec![0; vertices];
    let mut seen = vec![false; vertices];
    let mut rank = vertices as u32;
    let mut path = Vec::new();
    for root in (0..vertices).rev() {
        if !seen[root] {
            seen[root] = true;
            path.push(root);
        }
        while let Some(&vertex) = path.last() {
            if first[vertex] == NONE {
                rank -= 1;
                ranks[vertex] = rank;
                path.pop();
            } else {
                let edge = first[vertex] as usize;
                first[vertex] = next[edge];
                let to = edges[edge].1 as usize;
                if !seen[to] {
                    seen[to] = true;
                    path.push(to);
                }
            }
        }
    }
    ranks
}
