//! What can be told only from a whole spec: which values are sizes, and whether it is too large.

use std::collections::BTreeSet;

use crate::base::diagnostic::Result;
use crate::spec::expr::{Expr, Int};
use crate::spec::grammar::{
    Cases, Count, Grammar, MAX_VALUES, Node, ROOT, Role, Span, Until, Var, VarId,
};

pub fn finish(mut grammar: Grammar) -> Result<Grammar> {
    if !grammar.nodes().any(|node| matches!(node, Node::EndLine(_))) {
        let error = grammar.error(Span::default(), "the spec describes no input");
        return Err(error.fix("write it as in `n: 1..100; a[n]: 1..1e9`"));
    }
    for var in 0..grammar.vars.len() {
        for block in grammar.chain(grammar.vars[var].block).collect::<Vec<_>>() {
            grammar.blocks[block].vars.push(var);
        }
    }
    mark_sizes(&mut grammar);
    check_lengths(&grammar)?;
    grammar.cases = cases(&grammar);
    grammar.is_ambiguous = is_ambiguous(&grammar);
    Ok(grammar)
}

/// Each expression that gives a length, with the variable that it gives it to.
fn lengths(grammar: &Grammar) -> impl Iterator<Item = (&Var, &Expr)> {
    let counts = grammar
        .vars
        .iter()
        .filter_map(|var| Some((var, var.count.as_ref()?)));
    let vertices = grammar
        .graphs()
        .map(|(repeat, graph)| (&grammar.vars[repeat.var], &graph.vertices));
    counts
        .flat_map(|(var, count)| [(var, count.least()), (var, count.most())])
        .chain(vertices)
}

/// The variables whose values, and not just whose lengths, `expr` depends on.
fn inputs(expr: &Expr) -> Vec<VarId> {
    let mut vars = Vec::new();
    expr.visit(&mut |part| match part {
        Expr::Value(var)
        | Expr::Aggregate(_, var)
        | Expr::Item(var, _)
        | Expr::Occurrences(var, _) => vars.push(*var),
        Expr::Property(_, lists) => vars.extend(lists),
        _ => {}
    });
    vars
}

fn mark_sizes(grammar: &mut Grammar) {
    let mut sizes: Vec<VarId> = lengths(grammar)
        .flat_map(|(_, length)| inputs(length))
        .collect();
    let mut structural = sizes.clone();
    for node in grammar.nodes() {
        if let Node::Choice(choice) = node {
            structural.extend(choice.condition.iter().flat_map(inputs));
        }
    }
    while let Some(id) = sizes.pop() {
        let var = &mut grammar.vars[id];
        if !var.is_size && var.role == Role::Derived {
            sizes.extend(inputs(&var.low));
        }
        var.is_size = true;
    }
    while let Some(id) = structural.pop() {
        let var = &mut grammar.vars[id];
        if !var.is_structural {
            var.is_structural = true;
            structural.extend(inputs(&var.low).into_iter().chain(inputs(&var.high)));
        }
    }
    for id in 0..grammar.vars.len() {
        let var = &grammar.vars[id];
        let mut sources = inputs(&var.high);
        var.high.visit(&mut |part| {
            if let Expr::Turn(repeat) = part {
                sources.extend(inputs(&grammar.vars[*repeat].high));
            }
        });
        let target = |source: VarId| match &grammar.vars[source] {
            var if var.role == Role::Derived => var.points_into,
            var => var.is_size.then_some(source),
        };
        grammar.vars[id].points_into = sources
            .into_iter()
            .find_map(target)
            .filter(|_| !var.is_size && var.role != Role::Turns);
    }
}

/// Refuses a length that may pass the limit when no rule could be holding it back.
fn check_lengths(grammar: &Grammar) -> Result<()> {
    let mut bound = vec![false; grammar.vars.len()];
    for node in grammar.nodes() {
        if let Node::Require(rule) = node
            && !rule.scope.is_hint
            && rule.scope.subtask.is_none()
        {
            for used in rule.condition.uses() {
                bound[used.var] = true;
            }
        }
    }
    let is_free = |expr: &Expr| {
        expr.uses().iter().all(|used| {
            let var = &grammar.vars[used.var];
            !bound[used.var]
                && var.count.is_none()
                && !used.as_list
                && var.high.constant().is_some()
        })
    };
    let has_totals = grammar.nodes().any(|node| matches!(node, Node::Spend(..)));
    for (var, length) in lengths(grammar) {
        let (least, most) = grammar.hull(length);
        let is_held =
            has_totals && var.block != ROOT || var.limits.iter().any(|limit| limit.on_length);
        if least > MAX_VALUES as Int || most > MAX_VALUES as Int && is_free(length) && !is_held {
            return Err(grammar
                .error(
                    var.at,
                    format!("`{}` may be {most} long", grammar.text(var.at)),
                )
                .cause(format!("an input holds at most {MAX_VALUES} values"))
                .fix("lower the bound of its length"));
        }
    }
    Ok(())
}

/// Test cases are a repeat that is all there is but its count, and whose turns have sizes of their own.
fn cases(grammar: &Grammar) -> Option<Cases> {
    let mut parts = grammar.blocks[ROOT]
        .nodes
        .iter()
        .filter(|node| matches!(node, Node::Repeat(_) | Node::Sequence(_)));
    let (Some(Node::Repeat(repeat)), None) = (parts.next(), parts.next()) else {
        return None;
    };
    let counter = match grammar.vars[repeat.var].count.as_ref()? {
        Count::Exact(Expr::Value(counter)) => *counter,
        Count::Exact(_) => return None,
        Count::Between(..) => repeat.var,
    };
    let mut inner = grammar.blocks[repeat.body]
        .vars
        .iter()
        .map(|&var| &grammar.vars[var]);
    let stands_alone = inner.clone().all(|var| !var.high.reads(counter));
    (stands_alone && inner.any(|var| var.is_size)).then_some(Cases {
        counter,
        body: repeat.body,
    })
}

fn is_ambiguous(grammar: &Grammar) -> bool {
    let first_literal = |&branch: &usize| match grammar.blocks[branch]
        .nodes
        .iter()
        .find(|node| !matches!(node, Node::Require(_)))
    {
        Some(Node::Literal(text, _)) if !text.contains(' ') => Some(text),
        _ => None,
    };
    grammar.nodes().any(|node| match node {
        Node::Repeat(repeat) => repeat.until != Until::Counted,
        Node::Choice(choice) if choice.condition.is_none() => {
            let literals: Option<BTreeSet<_>> = choice.branches.iter().map(first_literal).collect();
            literals.is_none_or(|literals| literals.len() < choice.branches.len())
        }
        Node::Sequence(id) => {
            let var = &grammar.vars[*id];
            let has_spaces = var
                .domain
                .symbols()
                .is_some_and(|symbols| symbols.iter().any(|symbol| symbol == " "));
            let may_be_empty = var
                .count
                .as_ref()
                .is_some_and(|count| grammar.hull(count.least()).0 < 1);
            var.sets_length() && (!var.is_text() || has_spaces || may_be_empty)
        }
        _ => false,
    })
}
