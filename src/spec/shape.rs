//! The named patterns that an input can be drawn in, and which of them suit a spec.

use super::grammar::{Domain, Grammar, Node, ROOT, Role, Var, VarId};

const BRANCH_NAMES: [&str; 8] = [
    "branch-1", "branch-2", "branch-3", "branch-4", "branch-5", "branch-6", "branch-7", "branch-8",
];

/// What a shape says nothing about is drawn at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Random,
    Minimum,
    Maximum,
    Extremes,
    Equal,
    Sorted,
    Reversed,
    Alternating,
    Peaked,
    Valley,
    Narrow,
    FewDistinct,
    Outlier,
    Periodic,
    NearlyPeriodic,
    Palindrome,
    Fibonacci,
    ThueMorse,
    Parities,
    Thirds,
    Residues,
    NearMaximum,
    Powers,
    Magnitudes,
    Scattered,
    Frame,
    Island,
    Maze,
    Snake,
    Path,
    HeavyPath,
    Star,
    DoubleStar,
    Caterpillar,
    Binary,
    Broom,
    Cycle,
    Sparse,
    Dense,
    Disconnected,
    WideRanges,
    NarrowRanges,
    Tall,
    Flat,
    ManyCases,
    FewCases,
    OneCase,
    /// Mostly this branch of each `one of`, from 0.
    Branch(u8),
}

impl Shape {
    /// Short, and safe in a file name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Minimum => "minimum",
            Self::Maximum => "maximum",
            Self::Extremes => "extremes",
            Self::Equal => "equal",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::Alternating => "alternating",
            Self::Peaked => "peaked",
            Self::Valley => "valley",
            Self::Narrow => "narrow",
            Self::FewDistinct => "few-distinct",
            Self::Outlier => "outlier",
            Self::Periodic => "periodic",
            Self::NearlyPeriodic => "nearly-periodic",
            Self::Fibonacci => "fibonacci",
            Self::ThueMorse => "thue-morse",
            Self::Island => "island",
            Self::Frame => "frame",
            Self::HeavyPath => "heavy-path",
            Self::DoubleStar => "double-star",
            Self::Palindrome => "palindrome",
            Self::Parities => "parities",
            Self::Thirds => "residues-3",
            Self::Residues => "residues",
            Self::NearMaximum => "near-maximum",
            Self::Powers => "powers",
            Self::Magnitudes => "magnitudes",
            Self::Scattered => "scattered",
            Self::Maze => "maze",
            Self::Snake => "snake",
            Self::Path => "path",
            Self::Star => "star",
            Self::Caterpillar => "caterpillar",
            Self::Binary => "binary",
            Self::Broom => "broom",
            Self::Cycle => "cycle",
            Self::Sparse => "sparse",
            Self::Dense => "dense",
            Self::Disconnected => "disconnected",
            Self::WideRanges => "wide-ranges",
            Self::NarrowRanges => "narrow-ranges",
            Self::Tall => "tall",
            Self::Flat => "flat",
            Self::ManyCases => "many-cases",
            Self::FewCases => "few-cases",
            Self::OneCase => "one-case",
            Self::Branch(index) => BRANCH_NAMES[usize::from(index) % BRANCH_NAMES.len()],
        }
    }
}

/// Whether `var` is a row of a grid or a matrix.
pub fn is_row(grammar: &Grammar, var: &Var) -> bool {
    let mut length_inputs = var.count.iter().flat_map(|count| count.most().uses());
    var.is_sequence()
        && !var.sets_length()
        && !var.is_structural
        && grammar.blocks[var.block].repeat.is_some()
        && length_inputs.all(|used| grammar.vars[used.var].block != var.block)
}

/// The pairs like `l: 1..n, r: l..n`, as the lower and the upper end.
pub fn ranges(grammar: &Grammar) -> Vec<(VarId, VarId)> {
    let is_end = |var: &Var| var.role == Role::Value && var.count.is_none() && !var.is_size;
    let mut pairs = Vec::new();
    for (second, var) in grammar
        .vars
        .iter()
        .enumerate()
        .filter(|(_, var)| is_end(var))
    {
        let limits = var
            .limits
            .iter()
            .filter(|limit| !limit.scope.is_hint)
            .map(|limit| (&limit.bound, limit.is_upper));
        for (bound, is_upper) in [(&var.low, false), (&var.high, true)]
            .into_iter()
            .chain(limits)
        {
            let firsts = bound.uses().into_iter().map(|used| used.var);
            let firsts = firsts.filter(|&first| {
                grammar.vars[first].block == var.block && is_end(&grammar.vars[first])
            });
            pairs.extend(firsts.map(|first| {
                if is_upper {
                    (second, first)
                } else {
                    (first, second)
                }
            }));
        }
    }
    pairs
}

/// The sizes that `Tall` and `Flat` set against one another: all but counts of cases and of edges.
pub fn sides(grammar: &Grammar) -> Vec<VarId> {
    let is_side = |&id: &VarId| {
        grammar.vars[id].sets_length()
            && grammar.cases.is_none_or(|cases| cases.counter != id)
            && !grammar.graphs().any(|(repeat, graph)| {
                grammar.vars[repeat.var].high.reads(id) && !graph.vertices.reads(id)
            })
    };
    (0..grammar.vars.len()).filter(is_side).collect()
}

/// The shapes that make a difference to `grammar`, `Random` first.
pub fn suited(grammar: &Grammar) -> Vec<Shape> {
    use Shape::*;
    let free = || {
        grammar
            .vars
            .iter()
            .filter(|var| var.role == Role::Value && !var.is_size && var.hull.0 < var.hull.1)
    };
    let lists = || {
        free()
            .filter(|var| var.is_sequence() || !grammar.repeats_between(var.block, ROOT).is_empty())
    };
    let is_wide = |var: &Var, width| {
        matches!(var.domain, Domain::Number { .. }) && var.hull.1 - var.hull.0 >= width
    };
    let unordered = || lists().filter(|var| !var.traits.sorted && !var.traits.descending);
    let repeating = || lists().filter(|var| !var.traits.distinct);
    let graphs = || grammar.graphs().map(|(_, graph)| graph.rules);
    let has_slots = grammar
        .nodes()
        .any(|node| matches!(node, Node::Choice(choice) if choice.is_slot));
    let groups: [(bool, &[Shape]); 21] = [
        (true, &[Random]),
        (free().next().is_some(), &[Minimum, Maximum]),
        (free().any(|var| var.hull.1 - var.hull.0 > 1), &[Extremes]),
        (
            repeating().any(|var| var.hull.1 - var.hull.0 > 1),
            &[Equal, FewDistinct],
        ),
        (
            unordered().next().is_some(),
            &[Sorted, Reversed, Alternating, Peaked, Valley],
        ),
        (repeating().next().is_some(), &[Outlier]),
        (
            unordered().any(|var| !var.traits.distinct),
            &[Periodic, Palindrome],
        ),
        (
            repeating().any(|var| is_wide(var, 5)),
            &[Narrow, Parities, Thirds, Residues],
        ),
        (
            free().any(|var| is_wide(var, 100) && var.high.constant().is_some()),
            &[NearMaximum, Powers, Magnitudes],
        ),
        (
            repeating().any(|var| var.hull.1 - var.hull.0 < 5),
            &[Scattered],
        ),
        (
            free().any(|var| is_row(grammar, var) && var.hull.1 - var.hull.0 < 5),
            &[Frame, Island, Maze, Snake],
        ),
        (
            graphs().next().is_some(),
            &[Path, Star, DoubleStar, Caterpillar, Binary, Broom],
        ),
        (
            grammar
                .graphs()
                .any(|(repeat, _)| grammar.blocks[repeat.body].vars.len() > 2),
            &[HeavyPath],
        ),
        (has_slots, &[Path, Snake, Caterpillar, Binary]),
        (
            unordered().any(Var::is_text),
            &[NearlyPeriodic, Fibonacci, ThueMorse],
        ),
        (graphs().any(|rules| !rules.acyclic), &[Cycle]),
        (graphs().any(|rules| !rules.is_tree()), &[Sparse, Dense]),
        (graphs().any(|rules| !rules.connected), &[Disconnected]),
        (!ranges(grammar).is_empty(), &[WideRanges, NarrowRanges]),
        (sides(grammar).len() > 1, &[Tall, Flat]),
        (grammar.cases.is_some(), &[ManyCases, FewCases, OneCase]),
    ];
    let branches = grammar.nodes().filter_map(|node| match node {
        Node::Choice(choice) if choice.condition.is_none() && choice.branches.len() > 1 => {
            Some(choice.branches.len())
        }
        _ => None,
    });
    let branches =
        (0..branches.max().unwrap_or(0).min(BRANCH_NAMES.len())).map(|index| Branch(index as u8));
    let mut suited = Vec::new();
    for shape in groups
        .into_iter()
        .filter(|(suits, _)| *suits)
        .flat_map(|(_, shapes)| shapes)
        .copied()
        .chain(branches)
    {
        if !suited.contains(&shape) {
            suited.push(shape);
        }
    }
    suited
}
