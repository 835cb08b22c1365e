//! Trees and graphs, as repeats with a rule on top.

use super::Parser;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::spec::expr::{Aggregate, Expr, Op};
use crate::spec::grammar::{Choice, Count, Graph, Node, Repeat, Role, Rule, Scope, Until, VarId};
use crate::spec::graph::GraphRules;

const GRAPH_OPTIONS: [&str; 7] = [
    "simple",
    "loopless",
    "connected",
    "directed",
    "acyclic",
    "ordered",
    "from",
];

impl Parser {
    /// Gives the variable that counts the edges.
    pub(super) fn graph(&mut self) -> Result<VarId> {
        let (start, is_tree) = (self.here(), self.sees("tree"));
        let example = if is_tree {
            "tree(n)"
        } else {
            "graph(n, m, simple, connected)"
        };
        self.next += 2;
        let vertices = self.whole_number()?;
        let spanning = vertices.clone().with(Op::Subtract, 1);
        let edges = match is_tree {
            true => spanning.clone(),
            false => self
                .expect(",", example)
                .and_then(|()| self.whole_number())?,
        };
        let mut rules = GraphRules {
            connected: is_tree,
            acyclic: is_tree,
            ..GraphRules::default()
        };
        let mut first = 1;
        while self.eat(",") {
            let option = self.peek_name().unwrap_or_default().to_owned();
            match option.as_str() {
                "from" => {
                    first = self.first_label()?;
                    continue;
                }
                "ordered" => rules.ordered = true,
                "simple" if !is_tree => rules.simple = true,
                "loopless" if !is_tree => rules.loopless = true,
                "connected" if !is_tree => rules.connected = true,
                "directed" if !is_tree => rules.directed = true,
                "acyclic" if !is_tree => rules.acyclic = true,
                _ => {
                    let fix = match text::closest(&option, GRAPH_OPTIONS) {
                        _ if is_tree => "a tree's options are `ordered` and `from 0`".into(),
                        Some(known) => format!("did you mean `{known}`?"),
                        None => format!("use {} 0", GRAPH_OPTIONS.join(", ")),
                    };
                    return Err(self.unexpected("an option").fix(fix));
                }
            }
            self.advance();
        }
        self.expect(")", example)?;
        rules.loopless |= rules.simple || rules.acyclic || rules.ordered;
        // Edges that all run upwards close no cycle, and none is the reverse of another.
        if rules.ordered && rules.directed {
            (rules.directed, rules.acyclic) = (false, false);
        }
        let at = self.since(start);
        self.hint(
            Expr::Const(rules.connected.into()).with(Op::AtMost, vertices.clone()),
            None,
            at,
        );
        if !is_tree {
            self.hint(
                edges.clone().with(Op::AtMost, rules.most_edges(&vertices)),
                None,
                at,
            );
            self.hint(
                if rules.connected { spanning } else { 0.into() }.with(Op::AtMost, edges.clone()),
                None,
                at,
            );
        }
        let labels = (
            Expr::Const(first),
            vertices.clone().with(Op::Add, first - 1),
        );
        let mut ends = [0; 2];
        let (var, body) = self.turns(Count::Exact(edges), None, at, false, |parser| {
            for end in &mut ends {
                *end = parser.new_var("vertex", at, Role::Vertex, labels.clone())?;
                parser.push(Node::Scalar(*end));
            }
            let mut more = parser.eat("with");
            while more {
                parser.item(true)?;
                more = parser.eat(",");
            }
            parser.end_line(start);
            Ok(())
        })?;
        let graph = Some(Graph {
            vertices,
            first,
            ends,
            rules,
        });
        self.push(Node::Repeat(Repeat {
            var,
            body,
            until: Until::Counted,
            graph,
        }));
        Ok(var)
    }

    /// A binary tree as a row of slots. A `null` needs a free slot after it, and is never last.
    pub(super) fn level_order(&mut self) -> Result<()> {
        const EXAMPLE: &str = "level_order(k) with w: 1..100";
        let (start, home) = (self.here(), self.block);
        self.next += 2;
        let slots = self.whole_number()?;
        self.expect(")", EXAMPLE)?;
        let at = self.since(start);
        self.expect("with", EXAMPLE)?;
        let (var, body) = self.turns(Count::Exact(slots.clone()), None, at, true, |parser| {
            let turn = Expr::Turn(parser.grammar.vars.len() - 1);
            let node = parser.nested(None, true, |parser| parser.item(true).map(drop))?;
            let values = &parser.grammar.blocks[node].nodes;
            let mut scalars = values.iter().filter_map(Node::scalar);
            let Some(value) = scalars.next() else {
                return Err(parser
                    .grammar
                    .error(at, "a node holds one value")
                    .fix(format!("write it as in `{EXAMPLE}`")));
            };
            parser.grammar.blocks[home].lists.push(value);
            let has_room = turn.clone().with(
                Op::Less,
                Expr::Aggregate(Aggregate::Size, value).with(Op::Multiply, 2),
            );
            let condition = has_room.with(Op::And, turn.with(Op::Add, 1).with(Op::Less, slots));
            let null = parser.nested(None, true, |parser| {
                parser.push(Node::Literal("null".into(), at));
                parser.push(Node::Require(Rule {
                    condition,
                    scope: Scope::default(),
                    at,
                }));
                Ok(())
            })?;
            let var = parser.new_var("branch", at, Role::Branch, (0.into(), 1.into()))?;
            parser.push(Node::Choice(Choice {
                var,
                branches: vec![node, null],
                condition: None,
                is_slot: true,
            }));
            Ok(())
        })?;
        self.push(Node::Repeat(Repeat {
            var,
            body,
            until: Until::Counted,
            graph: None,
        }));
        Ok(())
    }
}
