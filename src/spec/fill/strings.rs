//! Rebuilds a string so that it is balanced, made of given words, or in order with another.

use super::Filler;
use super::patterns::between;
use crate::spec::expr::Int;
use crate::spec::grammar::{MAX_VALUES, VarId};
use crate::spec::property::spell;

impl Filler<'_> {
    /// The lengths that the string `id`, now `length` long, may have.
    fn length_room(&self, id: VarId, length: usize) -> (usize, usize) {
        let held = |bound: Int| bound.min(MAX_VALUES as Int) as usize;
        self.length_bounds(id)
            .map_or((length, length), |(least, most)| (held(least), held(most)))
    }

    /// Keeps each bracket that can still be part of a balanced string, and turns the others round.
    pub(super) fn balance(&mut self, id: VarId, letters: &mut Vec<Int>, brackets: &[Int]) {
        let letter_for = |bracket: Int| {
            brackets
                .iter()
                .position(|&known| known == bracket)
                .map(|index| index as Int)
        };
        let (least, most) = self.length_room(id, letters.len());
        if letter_for(0).is_none() && letters.len() % 2 == 1 {
            if letters.len() > least {
                letters.pop();
            } else if letters.len() < most {
                letters.push(0);
            }
        }
        let (mut open, length): (Vec<Int>, _) = (Vec::new(), letters.len());
        for (index, letter) in letters.iter_mut().enumerate() {
            let (wanted, left) = (brackets[*letter as usize], length - index);
            let can_open = open.len() + 2 <= left;
            let bracket = match open.last() {
                _ if wanted == 0 && open.len() < left => continue,
                Some(&last) if wanted < 0 || !can_open => -last,
                _ if can_open => wanted.abs(),
                _ => 0,
            };
            if bracket > 0 {
                open.push(bracket);
            } else {
                open.pop();
            }
            *letter = letter_for(bracket).unwrap_or(*letter);
        }
    }

    /// Writes words over the string, keeping those that already stand in it.
    pub(super) fn respell(&mut self, id: VarId, letters: &mut Vec<Int>, words: &[Vec<Int>]) {
        let (least, most) = self.length_room(id, letters.len());
        let longest = words.iter().map(Vec::len).max().unwrap_or(0);
        let most = most.min(letters.len() + longest);
        let mut can_fill = vec![true];
        for length in 1..=most {
            can_fill.push(
                words
                    .iter()
                    .any(|word| word.len() <= length && can_fill[length - word.len()]),
            );
        }
        self.state.spend_steps(most * words.len() / 4);
        let lengths = (least..=most).filter(|&length| can_fill[length]);
        let Some(length) =
            lengths.min_by_key(|&length| (length > letters.len(), length.abs_diff(letters.len())))
        else {
            return;
        };
        let mut spelled = Vec::with_capacity(length);
        let mut rest = letters.as_slice();
        while spelled.len() < length {
            let left = length - spelled.len();
            let fitting: Vec<_> = words
                .iter()
                .filter(|word| word.len() <= left && can_fill[left - word.len()])
                .collect();
            // A cut may have left the end of a word in front of the next whole one.
            let reach = if self.plan.request.is_some() {
                1
            } else {
                longest
            };
            let standing = (0..reach.min(rest.len())).find_map(|skip| {
                let found = fitting.iter().filter(|word| rest[skip..].starts_with(word));
                Some((skip, *found.max_by_key(|word| word.len())?))
            });
            let (skip, word) =
                standing.unwrap_or_else(|| (0, fitting[self.rng.index(fitting.len())]));
            spelled.extend(word);
            rest = rest.get(skip + word.len()..).unwrap_or_default();
        }
        *letters = spelled;
    }

    /// Tries one change to how two strings compare: a new letter, or a copy with or without one.
    pub(super) fn reorder(
        &mut self,
        vars: &[VarId],
        lists: &mut [Vec<Int>],
        alphabets: &[Vec<Int>],
        literal: &[Int],
        attempt: usize,
    ) {
        // The later string goes first, since others may have been compared with the earlier.
        let later = usize::from(vars.last() > vars.first());
        let changed = if attempt < 24 {
            later
        } else {
            self.rng.index(vars.len())
        };
        let other = match vars.len() {
            1 => literal.to_vec(),
            _ => spell(&lists[1 - changed], &alphabets[1 - changed]),
        };
        let (alphabet, list) = (&alphabets[changed], &mut lists[changed]);
        if attempt % 4 > 1 {
            let (least, most) = self.length_room(vars[changed], list.len());
            let extra = if attempt % 4 == 2 {
                0
            } else {
                self.rng.index(2)
            };
            list.resize((other.len() + extra).clamp(least, most), 0);
            for (letter, wanted) in list.iter_mut().zip(other) {
                let index = alphabet.iter().position(|&known| known == wanted);
                *letter = index.map_or(*letter, |index| index as Int);
            }
        }
        if attempt % 4 != 2 && !list.is_empty() {
            let index = if attempt.is_multiple_of(4) {
                0
            } else {
                self.rng.index(list.len())
            };
            list[index] = between(self.rng, 0, alphabet.len() as Int - 1);
        }
    }
}
