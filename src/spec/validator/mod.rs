//! Writes a spec out as a C++ program that accepts exactly what `read` does.
//!
//! Exported packages carry it, so that other judges need no cairn. Each block
//! becomes a function and each variable a column, over the fixed `runtime.hpp`.

use std::fmt::Write as _;

use super::expr::{Aggregate, Expr, Int, Op};
use super::grammar::{Domain, Grammar, Node, Repeat, Span, Until, VarId};
use super::property::Property;
use crate::base::text;

pub fn source(grammar: &Grammar) -> String {
    let mut out =
        String::from("// An input validator, written by cairn from this input spec:\n//\n");
    for line in grammar.source.lines() {
        // A backslash, or its trigraph, would carry the comment on into the next line.
        let line = text::escape_line(line.replace('\t', " ").as_bytes()).replace("{{", "{ {");
        _ = writeln!(out, "//     {}", line.trim_end_matches(['\\', '/', ' ']));
    }
    out += "//\n";
    out += include_str!("runtime.hpp");
    out += include_str!("properties.hpp");
    out.push('\n');
    for (id, var) in grammar.vars.iter().enumerate() {
        _ = writeln!(out, "Column v{id};");
        let quote_all = |symbols: &[String]| joined(symbols.iter().map(|symbol| quoted(symbol)));
        _ = match &var.domain {
            Domain::Number { .. } | Domain::Date { .. } => Ok(()),
            Domain::Listed(listed) => {
                writeln!(
                    out,
                    "const List set{id} = {{{}}};",
                    joined(listed.iter().map(|&n| number(n)))
                )
            }
            Domain::Letters(letters) if var.is_text() => {
                writeln!(
                    out,
                    "const Alphabet set{id}(Words{{{}}});",
                    quote_all(letters)
                )
            }
            Domain::Letters(words) | Domain::Words(words) => {
                writeln!(out, "const Words set{id}{{{}}};", quote_all(words))
            }
        };
    }
    for accumulator in 0..grammar.accumulators {
        _ = writeln!(out, "std::set<List> seen{accumulator};");
    }
    // A block comes after its parent, so this order defines each before its use.
    for (id, block) in grammar.blocks.iter().enumerate().rev() {
        _ = writeln!(out, "\nbool block{id}() {{");
        let lists = block
            .lists
            .iter()
            .map(|var| format!("v{var}.start = v{var}.values.size();"));
        let accumulators = block
            .accumulators
            .iter()
            .map(|accumulator| format!("seen{accumulator}.clear();"));
        for line in lists.chain(accumulators).chain(
            block
                .nodes
                .iter()
                .flat_map(|node| CppWriter(grammar).node(node)),
        ) {
            _ = writeln!(out, "    {line}");
        }
        out += "    return true;\n}\n";
    }
    out + "\n}  // namespace spec\n\nint main() { return spec::validate(spec::block0); }\n"
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// Braces are escaped too, since a package's `{{constants}}` are filled in all through its validators.
fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?{".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

fn number(value: Int) -> String {
    const BASE: Int = 10i128.pow(18);
    match value / BASE {
        0 => format!("Int({value})"),
        high if high.abs() < BASE => format!("big({high}, {})", value % BASE),
        high => format!("({} * big(1, 0) + {})", number(high), value % BASE),
    }
}

fn property_call(property: &Property, vars: &[VarId]) -> String {
    let list = |items: &Vec<Int>| format!("List{{{}}}", joined(items.iter().map(Int::to_string)));
    let spelled = |var: VarId, meanings| format!("spell(list_of(v{var}), {})", list(meanings));
    let lists = joined(vars.iter().map(|var| format!("list_of(v{var})")));
    match property {
        Property::Degree => format!("degree({lists})"),
        Property::Depth(root) => format!("depth({lists}, {root})"),
        Property::Balanced(brackets) => format!("balanced({})", spelled(vars[0], brackets)),
        Property::MadeOf(words) => {
            format!("made_of({lists}, {{{}}})", joined(words.iter().map(list)))
        }
        Property::Order { alphabets, literal } => {
            let strings = vars
                .iter()
                .zip(alphabets)
                .map(|(&var, letters)| spelled(var, letters));
            format!("order({})", joined(strings.chain([list(literal)]).take(2)))
        }
        Property::Symmetric => format!("symmetric({lists})"),
        Property::DistinctRows => format!("distinct_rows({{{lists}}})"),
        Property::SimplePolygon => format!("simple_polygon(Polygon({lists}))"),
        Property::ConvexPolygon => format!("convex_polygon(Polygon({lists}))"),
        Property::Clockwise => format!("clockwise(Polygon({lists}))"),
    }
}

struct CppWriter<'a>(&'a Grammar);

impl CppWriter<'_> {
    fn rule(&self, at: Span) -> String {
        quoted(&text::shorten(&self.0.text(at).replace('\n', " "), 100))
    }

    fn check(&self, test: &str, at: Span) -> String {
        format!(
            "if (!({test}) || undefined) return fail({});",
            self.rule(at)
        )
    }

    fn node(&self, node: &Node) -> Vec<String> {
        let at = |var: &VarId| self.0.vars[*var].at;
        vec![match node {
            Node::Literal(text, at) => {
                self.check(&format!("separator() && take_word({})", quoted(text)), *at)
            }
            Node::EndLine(_) => "if (!end_line()) return fail(\"the end of the line\");".into(),
            Node::Scalar(var) => self.check(&self.value(*var), at(var)),
            Node::Sequence(var) => self.check(&self.sequence(*var), at(var)),
            Node::Let(var, value) => self.check(
                &format!("v{var}.values.push_back({}), true", self.expr(value)),
                at(var),
            ),
            Node::Repeat(repeat) => return self.repeat(repeat),
            Node::Choice(choice) => match &choice.condition {
                Some(condition) => format!(
                    "{{ const bool holds = {} != 0; {} if (!(holds ? block{}() : block{}())) return false; }}",
                    self.expr(condition),
                    self.check("true", at(&choice.var)),
                    choice.branches[0],
                    choice.branches[1],
                ),
                None => {
                    let tries = choice.branches.iter().map(|&branch| {
                        let columns = joined(
                            self.0.blocks[branch]
                                .vars
                                .iter()
                                .chain(&self.0.blocks[branch].assigns)
                                .map(|var| format!("&v{var}")),
                        );
                        format!("!try_branch(block{branch}, {{{columns}}})")
                    });
                    format!(
                        "if ({}) return false;",
                        tries.collect::<Vec<_>>().join(" && ")
                    )
                }
            },
            Node::Require(rule) if rule.scope == Default::default() => {
                self.check(&format!("{} != 0", self.expr(&rule.condition)), rule.at)
            }
            Node::Remember(accumulator, vars) => {
                format!("seen{accumulator}.insert({});", self.row(vars))
            }
            Node::Require(_) | Node::Spend(..) => return Vec::new(),
        }]
    }

    fn value(&self, id: VarId) -> String {
        let var = &self.0.vars[id];
        let (low, high) = (self.expr(&var.low), self.expr(&var.high));
        match &var.domain {
            Domain::Number { decimals } => format!("read_number(v{id}, {low}, {high}, {decimals})"),
            Domain::Date { separator } => format!(
                "read_date(v{id}, {low}, {high}, '{}')",
                char::from(*separator)
            ),
            Domain::Listed(_) => format!("read_number(v{id}, {low}, {high}, 0, set{id})"),
            Domain::Letters(_) | Domain::Words(_) => format!("read_word(v{id}, set{id})"),
        }
    }

    fn lengths(&self, id: VarId) -> String {
        joined(
            self.0.vars[id]
                .count
                .iter()
                .flat_map(|count| [count.least(), count.most()])
                .map(|bound| self.expr(bound)),
        )
    }

    fn sequence(&self, id: VarId) -> String {
        let (var, lengths) = (&self.0.vars[id], self.lengths(id));
        let read = match var.is_text() {
            true => format!(
                "read_string(v{id}, {lengths}, {}, set{id})",
                var.sets_length()
            ),
            false => format!(
                "read_array(v{id}, {lengths}, [] {{ return {}; }})",
                self.value(id)
            ),
        };
        let traits = [
            var.traits.sorted.then(|| format!("rises(v{id})")),
            var.traits.descending.then(|| format!("falls(v{id})")),
            var.traits
                .distinct
                .then(|| format!("all_differ(last_values(v{id}, v{id}.length))")),
            var.trimmed_space()
                .map(|space| format!("trimmed(v{id}, {space})")),
        ];
        traits
            .into_iter()
            .flatten()
            .fold(read, |all, check| format!("{all} && {check}"))
    }

    fn repeat(&self, repeat: &Repeat) -> Vec<String> {
        let (id, at) = (repeat.var, self.0.vars[repeat.var].at);
        let ended = match &repeat.until {
            Until::Counted => "nullptr".into(),
            Until::EndOfLine => "line_ends".into(),
            Until::EndOfFile => "[] { return peek() == EOF; }".into(),
            Until::Line(line) => format!("[] {{ return sees({}); }}", quoted(&format!("{line}\n"))),
        };
        let (lengths, body, rule) = (self.lengths(id), repeat.body, self.rule(at));
        let mut lines = vec![format!(
            "if (!read_turns(v{id}, {lengths}, {ended}, block{body}, {rule})) return false;"
        )];
        if let Until::Line(line) = &repeat.until {
            lines.push(format!("at += {};", line.len() + 1));
        }
        if let Some(graph) = &repeat.graph {
            let rules = graph.rules;
            let flags = [
                (rules.simple, " | SIMPLE"),
                (rules.loopless, " | LOOPLESS"),
                (rules.connected, " | CONNECTED"),
                (rules.directed, " | DIRECTED"),
                (rules.acyclic, " | ACYCLIC"),
                (rules.ordered, " | ORDERED"),
            ];
            let flags: String = flags
                .into_iter()
                .filter(|(is_set, _)| *is_set)
                .map(|(_, flag)| flag)
                .collect();
            let ends = joined(
                graph
                    .ends
                    .iter()
                    .map(|end| format!("last_values(v{end}, v{id}.length)")),
            );
            let test = format!(
                "is_graph({}, {}, {ends}, 0{flags})",
                self.expr(&graph.vertices),
                graph.first
            );
            lines.push(self.check(&test, at));
        }
        lines
    }

    fn row(&self, vars: &[VarId]) -> String {
        let part = |&id: &VarId| match self.0.vars[id].is_sequence() {
            true => format!("last_values(v{id}, v{id}.length)"),
            false => format!("last_values(v{id}, 1)"),
        };
        format!("row({{{}}})", joined(vars.iter().map(part)))
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(value) => number(*value),
            Expr::Value(var) => format!("latest(v{var})"),
            Expr::Length(var) => format!("v{var}.length"),
            Expr::Turn(var) => format!("v{var}.turn"),
            Expr::Aggregate(fold, var) => {
                let name = match fold {
                    Aggregate::Sum => "sum_of",
                    Aggregate::Min => "min_of",
                    Aggregate::Max => "max_of",
                    Aggregate::Size => "size_of",
                    Aggregate::Distinct => "distinct",
                    Aggregate::Sorted => "sorted",
                    Aggregate::Xor => "xor_of",
                };
                format!("{name}(v{var})")
            }
            Expr::Item(var, index) => format!("item(v{var}, {})", self.expr(index)),
            Expr::Occurrences(var, value) => format!("occurrences(v{var}, {})", self.expr(value)),
            Expr::Property(property, vars) => property_call(property, vars),
            Expr::Prime(value) => format!("prime({})", self.expr(value)),
            Expr::Fresh(accumulator, vars) => {
                format!("Int(!seen{accumulator}.count({}))", self.row(vars))
            }
            // Only hints have shares, and a validator has no hints.
            Expr::Share(..) => "no_value()".into(),
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                let call = |name| format!("{name}({left}, {right})");
                let infix = |mark| format!("Int({left} {mark} {right})");
                match op {
                    Op::Add => call("add"),
                    Op::Subtract => call("subtract"),
                    Op::Multiply => call("multiply"),
                    Op::Divide => call("divide"),
                    Op::Remainder => call("modulo"),
                    Op::Power => call("power"),
                    Op::Min => call("lesser"),
                    Op::Max => call("greater"),
                    Op::Gcd => call("common_divisor"),
                    Op::Xor => infix("^"),
                    Op::Equal => infix("=="),
                    Op::Unequal => infix("!="),
                    Op::Less => infix("<"),
                    Op::AtMost => infix("<="),
                    Op::And => infix("&&"),
                    Op::Or => infix("||"),
                }
            }
        }
    }
}
