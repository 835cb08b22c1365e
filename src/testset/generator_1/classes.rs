//! Sorts answers into the few kinds that a wrong solution could guess.
//!
//! An answer's *head* is its first token. A head that comes up again and again
//! (`true`, `-1`, `impossible`) is a class of its own, and all other answers
//! share one more. That covers both a yes-or-no problem and one whose answers
//! are all different but for a special case.

use std::collections::BTreeMap;

use crate::testset::answer_head::Head;

/// With no more heads than this, a problem has few answers.
const FEW: usize = 6;

pub struct AnswerClasses {
    /// Heads that are classes of their own. Class `heads.len()` holds all the rest.
    heads: Vec<String>,
    /// The classes that some answer had.
    pub seen: Vec<usize>,
    /// Whether every answer seen had one of `heads`, so that a test tells little.
    pub few: bool,
}

impl AnswerClasses {
    /// Finds the classes among the answers to distinct inputs.
    pub fn of<'a>(answers: impl Iterator<Item = &'a Head>) -> Self {
        let mut counts: BTreeMap<Option<&str>, usize> = BTreeMap::new();
        for head in answers {
            *counts.entry(head.as_deref()).or_default() += 1;
        }
        let few = counts.len() <= FEW && !counts.contains_key(&None);
        let special =
            |head: &str, count: usize| head == "-1" || (count > 1 && head.parse::<f64>().is_err());
        let mut heads = Vec::new();
        for (&head, &count) in &counts {
            if let Some(head) = head
                && (few || special(head, count))
            {
                heads.push(head.to_owned());
            }
        }
        if heads.len() > FEW {
            heads.clear();
        }
        let has_others = counts.len() > heads.len();
        let seen = (0..heads.len() + usize::from(has_others)).collect();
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
    use crate::testset::answer_head::head;

    fn classes(answers: &[&str]) -> AnswerClasses {
        AnswerClasses::of(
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
