//! Writes a plan as a spec. What no constraint has bounded is guessed from the examples, with a comment.

use serde_json::Value;

use super::interface::{Interface, Item, Node};
use super::plan::{Argument, Condition, Plan, Rank};
use super::sentences::alphabet;
use crate::spec::draft::formula::Formula;
use crate::spec::draft::spec_text;

pub fn write(plan: &Plan, interface: &Interface, page: &str) -> String {
    let mut writer = Writer {
        plan,
        page: page.to_lowercase(),
        guessed: Vec::new(),
    };
    let mut lines = Vec::new();
    for (call, own) in interface.calls.iter().enumerate() {
        let mut block = Vec::from_iter(interface.is_class.then(|| format!("\"{}()\"", own.name)));
        block.extend(writer.call(call));
        match (call, plan.call_count) {
            (0, None) => lines = block,
            (0, Some(count)) => {
                lines = block;
                lines.push(format!(
                    "repeat {} {{ one of {{",
                    plan.variables[count].name
                ));
            }
            (1, _) => lines.push(format!("    {}", block.join("; "))),
            _ => lines.push(format!("  | {}", block.join("; "))),
        }
    }
    lines.extend(plan.call_count.map(|_| "} }".into()));
    writer.guessed.dedup();
    if !writer.guessed.is_empty() {
        let names = writer.guessed.join(", ");
        lines.insert(
            0,
            format!("# guess, from the examples: the range of {names}"),
        );
    }
    lines.join("\n") + "\n"
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    /// In lower case.
    page: String,
    guessed: Vec<String>,
}

impl Writer<'_> {
    fn call(&mut self, call: usize) -> Vec<String> {
        let plan = self.plan;
        let mut singles = Vec::from_iter((0..plan.variables.len()).filter(|&id| {
            let variable = &plan.variables[id];
            variable.call == call
                && variable.rank != Rank::Repeated
                && variable.definition.is_none()
        }));
        singles.sort_by_key(|&id| plan.variables[id].rank);
        let mut lines = Vec::new();
        for id in singles {
            let variable = &plan.variables[id];
            let argument = variable.argument.filter(|_| !variable.is_length);
            let label = argument.map_or(&variable.name, |at| &plan.arguments[at].parameter.name);
            lines.push(format!(
                "\"{label} =\", {}: {}",
                variable.name,
                self.range(id)
            ));
        }
        for argument in plan.arguments.iter().filter(|it| it.call == call) {
            lines.extend(self.argument(argument));
        }
        let is_here = |condition: &&Condition| {
            let calls = condition
                .variables
                .iter()
                .map(|&id| plan.variables[id].call);
            let mut records = plan.arguments.iter().filter(|it| it.values.len() > 1);
            calls.max() == Some(call) && !records.any(|it| speaks_of(condition, &it.values))
        };
        lines.extend(plan.conditions.iter().filter(is_here).map(requirement));
        lines
    }

    fn range(&mut self, id: usize) -> String {
        let argument = self.plan.variables[id]
            .argument
            .map(|at| &self.plan.arguments[at]);
        let is_decimal =
            argument.is_some_and(|it| it.parameter.item == Item::Decimal && it.values == [id]);
        let [low, high] = self.ends(id);
        format!(
            "{low}..{high}{}",
            if is_decimal { " decimals 2" } else { "" }
        )
    }

    fn ends(&mut self, id: usize) -> [String; 2] {
        let variable = &self.plan.variables[id];
        let constants =
            |ends: &[Formula]| Vec::from_iter(ends.iter().filter_map(Formula::constant));
        let mut low = constants(&variable.lows).into_iter().max();
        let mut high = constants(&variable.highs).into_iter().min();
        if variable.lows.is_empty() || variable.highs.is_empty() {
            self.guessed.push(variable.name.clone());
        }
        let seen = || variable.seen.iter().copied();
        let reach = seen()
            .chain(low)
            .map(i128::saturating_abs)
            .max()
            .unwrap_or(0);
        let round = (1..30)
            .map(|zeros| 10i128.pow(zeros))
            .find(|&it| it >= reach)
            .unwrap_or(reach);
        if variable.highs.is_empty() {
            high = Some(round);
        }
        if variable.lows.is_empty() {
            let least = seen().min().unwrap_or(1);
            low = Some(if least < 0 { -round } else { least.min(1) });
        }
        let argument = variable.argument.map(|at| &self.plan.arguments[at]);
        if let Some(argument) = argument.filter(|_| variable.is_length) {
            let is_of_word = argument.lengths.len() > argument.parameter.depth.max(1)
                && argument.lengths.last() == Some(&id);
            low = match argument.parameter.node {
                // A spec can't write an empty word.
                _ if is_of_word => low.max(Some(1)),
                // The length counts each `null` too.
                Some(Node::Tree) => low.map(|nodes| nodes.max(nodes.saturating_mul(2) - 2)),
                _ => low,
            };
        }
        let end = |constant: Option<i128>, ends: &[Formula], choice| {
            let varying = ends.iter().filter(|it| it.constant().is_none()).cloned();
            let mut all = Vec::from_iter(varying.chain(constant.map(Formula::Whole)));
            all.dedup();
            let tightest = all
                .into_iter()
                .reduce(|a, b| Formula::Call(choice, vec![a, b]));
            tightest.map(|it| self.plan.show(&it)).unwrap_or_default()
        };
        [
            end(low, &variable.lows, "max"),
            end(high, &variable.highs, "min"),
        ]
    }

    /// One for the whole argument, or a range for each row or word to pick from.
    fn length(&mut self, id: usize) -> String {
        let variable = &self.plan.variables[id];
        match variable.rank == Rank::Repeated && variable.definition.is_none() {
            true => self.range(id),
            false => self.plan.show(&self.plan.formula_of(id)),
        }
    }

    /// `None` for a single number, which has its line already.
    fn argument(&mut self, argument: &Argument) -> Option<String> {
        let (parameter, name) = (argument.parameter, &argument.name);
        let label = format!("\"{} =\"", parameter.name);
        if argument.values.len() > 1 {
            return Some(format!("{label}; {}", self.records(argument)));
        }
        let mut lengths = Vec::from_iter(argument.lengths.iter().map(|&id| self.length(id)));
        let domain = match parameter.item {
            Item::Integer | Item::Decimal if parameter.depth == 0 => return None,
            Item::Integer | Item::Decimal => {
                let is_strict = matches!(argument.order, Some("increasing" | "decreasing"));
                let distinct = (argument.is_distinct && !is_strict).then_some("distinct");
                let range = self.range(*argument.values.first()?);
                let words = [Some(range.as_str()), distinct, argument.order];
                Vec::from_iter(words.into_iter().flatten()).join(" ")
            }
            Item::Boolean => "{\"false\", \"true\"}".into(),
            Item::Text | Item::Character => {
                let alphabet = self.alphabet(argument);
                let kind = if alphabet.contains(' ') {
                    "text"
                } else {
                    "string"
                };
                format!(
                    "{kind}({}, {})",
                    lengths.pop()?,
                    spec_text::alphabet(&alphabet)
                )
            }
        };
        let line = match (&lengths[..], parameter.item, parameter.node) {
            ([length], _, Some(Node::Tree)) => {
                let range = domain.trim_end_matches(" distinct");
                format!("{label}, level_order({length}) with {name}: {range}")
            }
            ([], ..) => format!("{label}, {name}: {domain}"),
            ([rows], Item::Character, _) => {
                format!("{label}; repeat {rows} {{ {name}: {domain} }}")
            }
            ([length], ..) => format!("{label}, {name}[{length}]: {domain}"),
            ([rows, columns], ..) if !columns.contains("..") => {
                format!("{label}; {name}[{rows}][{columns}]: {domain}")
            }
            ([rows, columns, ..], ..) => {
                format!("{label}; repeat {rows} {{ {name}[{columns}]: {domain} }}")
            }
        };
        let needs_condition = parameter.item == Item::Text || parameter.node == Some(Node::Tree);
        Some(match argument.is_distinct && needs_condition {
            true => format!("{line}; require distinct({name})"),
            false => line,
        })
    }

    fn alphabet(&mut self, argument: &Argument) -> String {
        let parameter = argument.parameter;
        let mut letters = argument.alphabet.clone().unwrap_or_else(|| {
            self.guessed.push(argument.name.clone());
            let seen = parameter.seen_at(parameter.depth).into_iter();
            alphabet(&String::from_iter(seen.filter_map(Value::as_str)))
        });
        // Spaces part the items of a list.
        letters.retain(|each| each != ' ' || parameter.depth == 0);
        if letters.trim().is_empty() {
            ('a'..='z').collect()
        } else {
            letters
        }
    }

    fn records(&mut self, argument: &Argument) -> String {
        let plan = self.plan;
        let rows = self.length(argument.lengths[0]);
        let graph = self.graph(argument, &rows);
        let own = &argument.values[if graph.is_some() { 2 } else { 0 }..];
        let column = |&id: &usize| format!("{}: {}", plan.variables[id].name, self.range(id));
        let columns = Vec::from_iter(own.iter().map(column)).join(", ");
        match graph {
            Some(graph) if own.is_empty() => return graph,
            Some(graph) => return format!("{graph} with {columns}"),
            None => {}
        }
        let conditions = plan.conditions.iter().filter(|it| speaks_of(it, own));
        let conditions: String = conditions
            .map(|it| format!("; {}", requirement(it)))
            .collect();
        let block = format!("repeat {rows} {{ {columns}{conditions} }}");
        if !argument.is_distinct {
            return block;
        }
        let names = Vec::from_iter(own.iter().map(|&id| plan.variables[id].name.as_str()));
        format!("{block}; require distinct({})", names.join(", "))
    }

    /// If the page speaks of a graph and the rows start with two vertices. A simple graph suits every page.
    fn graph(&self, argument: &Argument, rows: &str) -> Option<String> {
        let says = |words: &[&str]| words.iter().any(|it| self.page.contains(it));
        let name = argument.parameter.name.to_lowercase();
        let is_edges = ["edge", "road", "connection"]
            .iter()
            .any(|it| name.contains(it));
        let [first, second] = [0, 1].map(|at| &self.plan.variables[argument.values[at]]);
        let high = second
            .highs
            .iter()
            .find(|it| it.constant().is_none() && !it.fields().contains(&argument.values[0]))?;
        let count = Formula::Field(*high.fields().first()?);
        let (vertices, one_less) = (self.plan.show(&count), count.clone().plus(-1));
        let mut options = match first.lows.iter().find_map(Formula::constant)? {
            0 if *high == one_less => vec!["from 0"],
            1 if *high == count => Vec::new(),
            _ => return None,
        };
        let is_tree = rows == self.plan.show(&one_less) && says(&["tree"]);
        let forbids_loops =
            |it: &Condition| it.variables == argument.values[..2] && it.text.contains("!=");
        if !is_tree && !is_edges && !self.plan.conditions.iter().any(forbids_loops) {
            return None;
        }
        if second
            .lows
            .iter()
            .any(|it| it.fields().contains(&argument.values[0]))
        {
            options.push("ordered");
        }
        if is_tree {
            return Some(format!(
                "tree({})",
                [&[vertices.as_str()], &options[..]].concat().join(", ")
            ));
        }
        options.push("simple");
        if says(&[
            "is connected.",
            " connected graph",
            " connected, ",
            " connected undirected",
        ]) {
            options.push("connected");
        }
        if says(&[" directed acyclic"]) {
            options.extend(["directed", "acyclic"]);
        } else if says(&[" directed"]) {
            options.push("directed");
        }
        Some(format!("graph({vertices}, {rows}, {})", options.join(", ")))
    }
}

fn speaks_of(condition: &Condition, ids: &[usize]) -> bool {
    condition.variables.iter().any(|id| ids.contains(id))
}

fn requirement(condition: &Condition) -> String {
    format!("require {}", condition.text)
}
