//! Drafts a spec from a page's constraints, and tries it before it is handed out.

use std::collections::BTreeSet;

use super::constraint::Notation;
use super::interface::Interface;
use super::plan::Plan;
use super::{sentences, write};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::rng::Rng;
use crate::base::text;
use crate::spec::draft::notation::{self, LostPower};
use crate::spec::draft::spec_text::comment;
use crate::spec::parsed::Spec;
use crate::spec::request::{DrawRequest, Size};

const MAX_CONSTRAINTS: usize = 40;
const MAX_PAGE_CHARACTERS: usize = 1 << 16;
const TRIAL_SIZES: [Size; 4] = [
    Size::Smallest,
    Size::About(4),
    Size::About(30),
    Size::Largest,
];

/// The text of a spec. Each guess is a comment, and so is each constraint that it does not hold.
pub fn draft(interface: &Interface, page: &str) -> Result<String> {
    let page = tidied(page);
    let mut lines = constraints(&page);
    let surplus = lines.len().saturating_sub(MAX_CONSTRAINTS);
    lines.truncate(MAX_CONSTRAINTS);
    let drafter = Drafter {
        interface,
        page: &text::shorten(&page, MAX_PAGE_CHARACTERS),
        notation: Notation {
            lost_superscripts: !lines.iter().any(|line| notation::has_powers(line)),
        },
    };
    let mut used = lines.clone();
    if drafter.attempt(&used).is_err() {
        used = drafter.drawable_part(&lines);
    }
    let (mut spec, understood) = drafter.attempt(&used).map_err(|error| {
        Diagnostic::input("no spec could be drafted for these arguments")
            .cause(error.brief())
            .fix("give one with --input, or a generator with --gen")
    })?;

    let words = lines
        .iter()
        .flat_map(|line| line.split(|it: char| !it.is_alphanumeric()));
    let powers = words.filter_map(|word| drafter.notation.lost_power(word));
    let guesses: BTreeSet<_> = powers.map(LostPower::guess).collect();
    spec.insert_str(
        0,
        &String::from_iter(guesses.iter().map(|it| comment("guess", it))),
    );
    for line in lines.iter().filter(|line| !understood.contains(line)) {
        let why = match used.contains(line) {
            true => "not understood",
            false => "not used, since no input could be drawn with it",
        };
        spec += &comment(why, line);
    }
    if surplus > 0 {
        spec += &comment(
            "not read",
            &format!("the last {}", text::count(surplus, "line")),
        );
    }
    if ["binary search tree", "BST"]
        .iter()
        .any(|words| page.contains(words))
    {
        spec +=
            "# not understood: the page speaks of a search tree, and these trees are in no order\n";
    }
    Ok(spec)
}

struct Drafter<'a> {
    interface: &'a Interface,
    page: &'a str,
    notation: Notation,
}

impl Drafter<'_> {
    /// A spec that can be drawn from, and which of `lines` it holds.
    fn attempt<'l>(&self, lines: &[&'l str]) -> Result<(String, Vec<&'l str>)> {
        let mut plan = Plan::new(self.interface, self.page);
        let mut understood = Vec::new();
        let mut chains = Vec::new();
        for &line in lines {
            // `1 <= a[i] <= 9 for 1 <= i < n` is nearer the truth for all items than a guess is.
            let (claim, condition) = line.split_once(" for ").unwrap_or((line, ""));
            let parts: Option<Vec<_>> = claim
                .split(" and ")
                .map(|it| self.notation.chain(it))
                .collect();
            match parts {
                Some(parts) => chains.push((line, parts, condition.is_empty())),
                None if names_columns(line) => understood.push(line),
                None => understood
                    .extend(sentences::apply(&mut plan, line, self.notation).then_some(line)),
            }
        }
        for apply in [Plan::apply_equalities, Plan::apply_inequalities] {
            for (_, parts, holds) in &mut chains {
                for chain in parts {
                    *holds &= apply(&mut plan, chain);
                }
            }
        }
        understood.extend(
            chains
                .iter()
                .filter(|(.., holds)| *holds)
                .map(|(line, ..)| *line),
        );

        let text = write::write(&plan, self.interface, self.page);
        if text.contains("; tree(") {
            understood.extend(lines.iter().filter(|line| line.contains("valid tree")));
        }
        let spec = Spec::parse(&text, "the draft")?;
        for size in TRIAL_SIZES {
            let request = DrawRequest::random(size);
            let drawn = spec.draw(&request, &mut Rng::new(0, "draft of calls"))?;
            if size != Size::Largest {
                self.interface.to_json(&drawn.to_bytes())?;
            }
        }
        Ok((text, understood))
    }

    /// All but one of the lines if that will do, or else as many as can be added in turn.
    fn drawable_part<'l>(&self, lines: &[&'l str]) -> Vec<&'l str> {
        let mut without_one = (0..lines.len())
            .rev()
            .map(|at| [&lines[..at], &lines[at + 1..]].concat());
        if let Some(others) = without_one.find(|others| self.attempt(others).is_ok()) {
            return others;
        }
        let mut kept = Vec::new();
        for line in lines {
            kept.push(*line);
            if self.attempt(&kept).is_err() {
                kept.pop();
            }
        }
        kept
    }
}

/// `edges[i] = [ui, vi]`, which a plan has read from the page already.
fn names_columns(line: &str) -> bool {
    line.ends_with(']') && (line.contains("] = [") || line.contains("] == ["))
}

/// Without Markdown's marks, and with signs and powers in ASCII.
fn tidied(page: &str) -> String {
    let plain = page
        .replace("**", "")
        .replace("<sup>", "^")
        .replace("</sup>", "")
        .replace(['`', '$', '\\'], "")
        .replace(['‘', '’'], "'");
    notation::in_ascii(&plain)
}

fn constraints(page: &str) -> Vec<&str> {
    let lines = page.lines().map(|line| {
        let line = line.trim();
        let line = notation::list_item(line).unwrap_or(line);
        line.trim_start_matches(['#', ' ']).trim_end_matches('.')
    });
    let starts_with = |line: &str, word: &str| line.to_lowercase().starts_with(word);
    lines
        .skip_while(|line| !starts_with(line, "constraints"))
        .skip(1)
        .take_while(|line| {
            !["follow", "example", "input:", "seen this"]
                .iter()
                .any(|it| starts_with(line, it))
        })
        .filter(|line| !line.is_empty())
        .collect()
}
