//! Sorts answers into the few kinds that a wrong solution could guess.
//!
//! An answer's *head* is its first token. A head that comes up again and again
//! (`true`, `-1`, `impossible`) is a class of its own, and all other answers
//! share one more. That covers both a yes-or-no problem and one whose answers
//! are all different but for a special case.

use std::collections::BTreeMap;

/// The first token of an answer, in lower case; `None` if it tells nothing of the whole.
pub type Head = Option<String>;

/// Bytes of an answer that decide its head.
pub const PEEK: u64 = 256;
const LONGEST_HEAD: usize = 24;
/// With no more heads than this, a problem has few answers.
const FEW: usize = 6;

pub fn head(start: &[u8]) -> Head {
    let start = String::from_utf8_lossy(start);
    let token = start
        .split_ascii_whitespace()
        .next()
        .filter(|token| token.len() <= LONGEST_HEAD)?;
    // Three lines or more answer many questions, and the first answer is only one of them.
    let many_answers = start.trim().lines().nth(2).is_some();
    (!many_answers).then(|| token.to_ascii_lowercase())
}

pub struct Classes {
    /// Heads that are classes of their own. Class `heads.len()` holds all the rest.
    heads: Vec<String>,
    /// The classes that some answer had.
    pub seen: Vec<usize>,
    /// Whether every answer seen had one of `heads`, so that a test tells little.
    pub few: bool,
}

impl Classes {
    /// Finds the classes among the answers to distinct inputs.
    pub fn of<'a>(answers: impl Iterator<Item = &'a Head>) -> Self {
        let mut counts: BTreeMap<Option<&str>, usize> = BTreeMap::new();
        answers.for_each(|head| *counts.entry(head.as_deref()).or_default() += 1);
        let few = counts.len() <= FEW && !counts.contains_key(&None);
        let special =
            |head: &str, count: usize| head == "-1" || (count > 1 && head.parse::<f64>().is_err());
        let mut heads: Vec<String> = counts
            .iter()
            .filter_map(|(head, &count)| {
                head.filter(|head| few || special(head, count))
                    .map(str::to_owned)
            })
            .collect();
        if heads.len() > FEW {
            heads.clear();
        }
        let seen = (0..heads.len() + usize::from(counts.len() > heads.len())).collect();
        Self { heads, seen, few }
    }

    pub fn class(&self, head: &Head) -> usize {
        self.heads
            .iter()
            .position(|known| Some(known) == head.as_ref())
            .unwrap_or(self.heads.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(answers: &[&str]) -> Classes {
        Classes::of(
            answers
                .iter()
                .map(|answer| head(answer.as_bytes()))
                .collect::<Vec<_>>()
                .iter(),
        )
    }

    #[test]
    fn each_of_few_answers_is_a_class() {
        let found = classes(&["true\n", "False\n", "false\n", "true"]);
        assert!(found.few);
        assert_eq!(found.heads, ["false", "true"]);
        assert_eq!(found.seen, [0, 1]);
    }

    #[test]
    fn a_special_case_stands_apart_from_diverse_answers() {
        let found = classes(&["1", "1", "2", "3", "4", "5", "6 2", "lose", "lose", "-1"]);
        assert!(!found.few);
        assert_eq!(found.heads, ["-1", "lose"]);
        assert_eq!(found.class(&head(b"77")), 2);
    }

    #[test]
    fn answers_to_many_queries_are_not_sorted_by_the_first() {
        assert_eq!(classes(&["yes\nno\nno\n", "no\nno\nyes\n"]).seen, [0]);
    }
}
