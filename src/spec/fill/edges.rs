//! Gives a graph its edges: drawn in a shape, or the draft's, cut and repaired.

use std::ops::Range;

use super::{FillError, FillResult, Filler, Revision, topology};
use crate::spec::expr::{Expr, Int};
use crate::spec::grammar::{Graph, MAX_VALUES, Repeat};
use crate::spec::graph::{DisjointSets, Edge};

impl Filler<'_> {
    /// The `count` edges of `graph`. `kept` marks the draft's lines that stay, and a cut of vertices sets it.
    pub(super) fn edges(
        &mut self,
        repeat: &Repeat,
        graph: &Graph,
        kept: &mut [bool],
        count: usize,
    ) -> FillResult<Vec<Edge>> {
        let at = self.grammar.vars[repeat.var].at;
        let vertices = self.eval(&graph.vertices, at)?;
        if !(0..=MAX_VALUES as Int).contains(&vertices) {
            return Err(if vertices < 0 {
                FillError::Unmet(at)
            } else {
                FillError::TooLarge(at)
            });
        }
        let least = if graph.rules.connected {
            vertices - 1
        } else {
            0
        };
        let most = self.eval(&graph.rules.most_edges(&vertices.into()), at)?;
        let mut drafted = self.playback.as_ref().map_or(Vec::new(), |playback| {
            let [from, to] = graph.ends.map(|end| playback.upcoming(end, kept.len()));
            from.iter()
                .zip(to)
                .map(|(from, to)| [from - graph.first, to - graph.first])
                .collect()
        });
        if let Some((cut, before)) = self
            .plan
            .cut
            .zip(self.cutting)
            .filter(|(cut, _)| graph.vertices == Expr::Value(cut.var))
        {
            let start = (cut.items.start as Int).min(vertices);
            let merges = graph.rules.is_tree() || cut.renumbers;
            remove_vertices(
                &mut drafted,
                kept,
                before as usize,
                start..start + (before - vertices).max(0),
                merges,
            );
            let left = kept.iter().filter(|&&kept| kept).count() as Int;
            self.revise_count(repeat, graph, left.min(most).max(least));
        }
        if !(least..=most).contains(&(count as Int)) {
            return Err(FillError::Unmet(at));
        }
        self.state.spend_steps(4 * (count + vertices as usize));
        if let Some(shape) = self.shape() {
            return Ok(topology::draw(
                graph.rules,
                vertices as usize,
                count,
                shape,
                self.rng,
            ));
        }
        let edge = |ends: [Int; 2]| {
            let [from, to] = ends.map(|end| end.clamp(0, (vertices - 1).max(0)) as u32);
            Some((from, to))
        };
        let mut slots: Vec<_> = drafted
            .into_iter()
            .zip(&*kept)
            .filter(|(_, kept)| **kept)
            .map(|(ends, _)| edge(ends))
            .collect();
        slots.resize(count, None);
        let start = self.state.columns[graph.ends[0]].values.len();
        let spares = self.plan.stay_between.into_iter().flatten().map(|columns| {
            let [from, to] = graph
                .ends
                .map(|end| columns[end].values.iter().skip(start).take(count));
            from.zip(to)
                .map(|(from, to)| edge([from - graph.first, to - graph.first]))
                .collect()
        });
        Ok(topology::repair_edges(
            graph.rules,
            vertices as usize,
            slots,
            1,
            &spares.collect::<Vec<_>>(),
            self.rng,
        ))
    }

    /// The count of edges was written before the cut got here, so the walk has to start again with it.
    fn revise_count(&mut self, repeat: &Repeat, graph: &Graph, value: Int) {
        let (Expr::Value(var), Some(playback)) =
            (&self.grammar.vars[repeat.var].high, &self.playback)
        else {
            return;
        };
        let (var, occurrence) = (*var, playback.passed(*var).wrapping_sub(1));
        let is_known = self
            .revisions
            .iter()
            .any(|revision| (revision.var, revision.occurrence) == (var, occurrence));
        if !is_known && !graph.vertices.reads(var) && self.revisions.len() < 256 {
            self.revisions.push(Revision {
                var,
                occurrence,
                value,
            });
        }
    }
}

/// Drops the vertices in `gone` with their edges, or merges each into a neighbour, and closes the gap in labels.
fn remove_vertices(
    edges: &mut [[Int; 2]],
    kept: &mut [bool],
    vertices: usize,
    gone: Range<Int>,
    merges: bool,
) {
    let last = vertices.saturating_sub(1) as Int;
    let mut parts = DisjointSets::new(last as usize + 1);
    // For each part, the vertex in it that stays.
    let mut survivors: Vec<Option<Int>> = (0..=last)
        .map(|vertex| (!gone.contains(&vertex)).then_some(vertex))
        .collect();
    kept.fill(true);
    for (ends, kept) in edges.iter().zip(kept.iter_mut()).filter(|_| merges) {
        let [from, to] = ends.map(|end| parts.find(end.clamp(0, last) as u32));
        let (left, right) = (survivors[from as usize], survivors[to as usize]);
        if (left.is_none() || right.is_none()) && parts.join((from, to)) {
            survivors[from.min(to) as usize] = left.or(right);
            *kept = false;
        }
    }
    for (ends, kept) in edges.iter_mut().zip(kept) {
        let was_loop = ends[0] == ends[1];
        for end in ends.iter_mut() {
            match survivors[parts.find((*end).clamp(0, last) as u32) as usize] {
                Some(vertex) => {
                    *end = if vertex >= gone.end {
                        vertex - (gone.end - gone.start)
                    } else {
                        vertex
                    }
                }
                None => *kept = false,
            }
        }
        *kept &= was_loop || ends[0] != ends[1];
    }
}
