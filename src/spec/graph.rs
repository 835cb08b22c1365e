//! What makes a list of edges a tree, or a simple, connected or acyclic graph.

use std::collections::HashSet;

use super::expr::{Expr, Int, Op};
use super::grammar::MAX_VALUES;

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Loop,
    Repeated,
    Cycle,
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
            if self.loopless {
                others
            } else {
                vertices.clone()
            }
            .with(Op::Multiply, MAX_VALUES as Int)
        }
    }

    /// The first flaw, and the index of the edge that shows it.
    pub fn check(self, vertices: usize, edges: &[Edge]) -> Option<(usize, Flaw)> {
        let mut growing = Growing::new(self, vertices);
        let flaw = edges
            .iter()
            .enumerate()
            .find_map(|(index, &edge)| Some((index, growing.add(edge).err()?)));
        let cycle = || {
            let ranks = self.is_dag().then(|| topological_ranks(vertices, edges))?;
            let backwards = edges
                .iter()
                .position(|&(from, to)| ranks[from as usize] > ranks[to as usize]);
            Some((backwards?, Flaw::Cycle))
        };
        flaw.or_else(cycle).or_else(|| {
            let mut others = 1..if self.connected { vertices as u32 } else { 0 };
            let unreached =
                others.find(|&vertex| growing.parts.find(vertex) != growing.parts.find(0))?;
            Some((edges.len().saturating_sub(1), Flaw::Unreached(unreached)))
        })
    }
}

/// Disjoint sets, each named by its least member.
pub struct Parts(Vec<u32>);

impl Parts {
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
pub struct Growing {
    rules: GraphRules,
    pub parts: Parts,
    pairs: HashSet<u64>,
}

impl Growing {
    pub fn new(rules: GraphRules, vertices: usize) -> Self {
        Self {
            rules,
            parts: Parts::new(vertices),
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
    pub fn add(&mut self, edge: Edge) -> Result<bool, Flaw> {
        if self.rules.loopless && edge.0 == edge.1 {
            return Err(Flaw::Loop);
        }
        if self.rules.simple && !self.rules.is_forest() && !self.pairs.insert(self.key(edge)) {
            return Err(Flaw::Repeated);
        }
        match self.parts.join(edge) {
            false if self.rules.is_forest() => Err(Flaw::Cycle),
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
    let (mut ranks, mut seen, mut rank) =
        (vec![0; vertices], vec![false; vertices], vertices as u32);
    let mut path = Vec::new();
    for root in (0..vertices).rev() {
        path.extend((!std::mem::replace(&mut seen[root], true)).then_some(root));
        while let Some(&vertex) = path.last() {
            if first[vertex] == NONE {
                rank -= 1;
                ranks[vertex] = rank;
                path.pop();
            } else {
                let edge = first[vertex] as usize;
                first[vertex] = next[edge];
                let to = edges[edge].1 as usize;
                path.extend((!std::mem::replace(&mut seen[to], true)).then_some(to));
            }
        }
    }
    ranks
}
