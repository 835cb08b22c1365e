//! Finds the values that use up a range from turn to turn, as in `l: last + 1..n` with `last = r`.
//!
//! Drawn freely, each would take half of what is left, and no long input would be found.

use crate::spec::expr::Expr;
use crate::spec::grammar::{End, Grammar, Node, Role, Var, VarId};

fn bounds(var: &Var, end: End) -> impl Iterator<Item = &Expr> {
    let is_upper = end == End::High;
    let limits = var
        .limits
        .iter()
        .filter(move |limit| limit.is_upper == is_upper && !limit.on_length);
    limits
        .map(|limit| &limit.bound)
        .chain([if is_upper { &var.high } else { &var.low }])
}

/// For each variable, whether that end of its range moves with `state`.
fn followers(grammar: &Grammar, state: VarId, end: End) -> Vec<bool> {
    let mut follows = vec![false; grammar.vars.len()];
    follows[state] = true;
    for (id, var) in grammar.vars.iter().enumerate().skip(state + 1) {
        follows[id] = bounds(var, end)
            .flat_map(Expr::uses)
            .any(|used| follows[used.var]);
    }
    follows
}

pub fn mark(grammar: &mut Grammar) {
    let mut paced = Vec::new();
    for block in grammar
        .blocks
        .iter()
        .filter(|block| !block.assigns.is_empty())
    {
        for node in &block.nodes {
            let Node::Let(state, value) = node else {
                continue;
            };
            // What one branch spends, another may give back.
            let is_spent = value.reads(*state);
            if !block.assigns.contains(state) || is_spent && block.repeat.is_none() {
                continue;
            }
            let [low, high] = [End::Low, End::High].map(|end| followers(grammar, *state, end));
            let mut feeds: Vec<VarId> = value.uses().iter().map(|used| used.var).collect();
            for (id, var) in grammar.vars.iter().enumerate().rev() {
                if var.role != Role::Value || low[id] == high[id] || !feeds.contains(&id) {
                    continue;
                }
                let end = if low[id] { End::Low } else { End::High };
                feeds.extend(bounds(var, end).flat_map(Expr::uses).map(|used| used.var));
                paced.push((id, if is_spent { End::Low } else { end }));
            }
        }
    }
    for (id, end) in paced {
        grammar.vars[id].paced_from = Some(end);
    }
}
