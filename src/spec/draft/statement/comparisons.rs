//! The bounds and other comparisons that a sentence makes, in formulas or in words.

use super::claims::{Claim, Reading};
use super::tokens::{COMPARISONS, DOTS, Kind, Token, is_among, text_at};
use super::{math, vocabulary};
use crate::spec::draft::formula::{Formula, Name, Relation};

impl Reading<'_> {
    fn compare(&mut self, left: &Formula, mark: &str, right: &Formula) {
        let (relation, is_reversed) = Relation::of(mark).unwrap_or((Relation::Unequal, false));
        let (left, right) = if is_reversed {
            (right, left)
        } else {
            (left, right)
        };
        let claim = between_items(left, relation, right);
        self.claims
            .push(claim.unwrap_or_else(|| Claim::Compare(left.clone(), relation, right.clone())));
    }

    /// Reads `1 <= a, b < c <= n`, and gives the first names in it.
    fn chain(&mut self, at: usize) -> Option<(Vec<Formula>, usize)> {
        let (first, mut end) = math::list(self.tokens, at)?;
        let (mut lists, mut marks, mut has_dots) = (vec![first], Vec::new(), false);
        while let Some(&mark) = COMPARISONS
            .iter()
            .find(|mark| **mark == text_at(self.tokens, end))
        {
            if text_at(self.tokens, end + 1) == DOTS {
                (has_dots, end) = (true, end + 2);
                continue;
            }
            let Some((mut list, mut after)) = math::list(self.tokens, end + 1) else {
                break;
            };
            // `x = 0 or 1` lists the values.
            let is_listed = |at: usize| {
                matches!(
                    self.tokens.get(at),
                    Some(Token {
                        kind: Kind::Number(_),
                        ..
                    })
                ) && !COMPARISONS.contains(&text_at(self.tokens, at + 1))
            };
            if mark == "=" && is_among(text_at(self.tokens, after), "or ,") && is_listed(after + 1)
            {
                break;
            }
            // In `1 <= a <= n, a != b` the comma starts another chain.
            if list.len() > 1
                && (marks.len() == 1
                    && lists[0][0].names().is_empty()
                    && list[0].names().iter().all(|name| name.index.is_empty())
                    && is_among(text_at(self.tokens, after), "!= =")
                    || !marks.is_empty() && text_at(self.tokens, after) == "!=")
            {
                let (only, only_end) = math::formula(self.tokens, end + 1)?;
                (list, after) = (vec![only], only_end);
            }
            lists.push(list);
            marks.push(mark);
            end = after;
        }
        if marks.is_empty() {
            return None;
        }
        for (pair, mark) in lists.windows(2).zip(marks) {
            for (left, right) in pair[0]
                .iter()
                .flat_map(|left| pair[1].iter().map(move |right| (left, right)))
                .take(40)
            {
                match (left, right) {
                    (Formula::Name(a), Formula::Name(b)) if has_dots && a.base == b.base => {
                        self.claims.extend(
                            order(mark).map(|order| Claim::List(vec![Name::plain(&a.base)], order)),
                        );
                    }
                    _ if has_dots => {
                        self.compare(&math::any_item(left), mark, &math::any_item(right))
                    }
                    _ => self.compare(left, mark, right),
                }
            }
        }
        Some((
            lists
                .into_iter()
                .find(|list| !list[0].names().is_empty())
                .unwrap_or_default(),
            end,
        ))
    }

    /// Reads `(x_i, y_i) != (x_j, y_j)`.
    fn distinct_rows(&mut self, at: usize) -> Option<usize> {
        let tuple = |at: usize| {
            let (items, end) =
                math::list(self.tokens, at + 1).filter(|_| text_at(self.tokens, at) == "(")?;
            let names: Vec<_> = items
                .iter()
                .flat_map(Formula::names)
                .map(|name| Name::plain(&name.base))
                .collect();
            (text_at(self.tokens, end) == ")" && names.len() > 1).then_some((names, end + 1))
        };
        let (left, next) = tuple(at)?;
        let (right, end) = tuple(next + 1).filter(|_| text_at(self.tokens, next) == "!=")?;
        if left == right {
            self.claims.push(Claim::DistinctRows(left));
        } else {
            left.iter()
                .eq(right.iter().rev())
                .then(|| self.claims.push(Claim::Graph(left, "simple")))?;
        }
        Some(end)
    }

    /// Reads a bound in words, such as `at most 100 characters`, or `between 1 and n`.
    fn worded_bound(&mut self, at: usize, subjects: &[Formula]) -> Option<usize> {
        let mut bounds = Vec::new();
        let end;
        if let Some(next) = self.phrase(at, "between|from|in the range from|in the range|in range")
        {
            let is_interval = text_at(self.tokens, next) == "[";
            let (low, next) = math::amount(self.tokens, next + usize::from(is_interval))?;
            let (high, after) =
                math::amount(self.tokens, self.phrase(next, "and|to|through|,|...")?)?;
            let is_open = self.tokens[after..]
                .iter()
                .take(3)
                .any(|token| token.text() == "exclusive");
            let is_worded_range = is_interval || low.names().is_empty();
            (is_worded_range && !is_open).then_some(())?;
            bounds.extend([(">=", low), ("<=", high)]);
            end = after;
        } else if let Some((length, next)) = self
            .phrase(at, "of")
            .and_then(|next| math::amount(self.tokens, next))
        {
            // "of three letters", "of 1 to 10 letters"
            let longest = self
                .phrase(next, "to")
                .and_then(|next| math::amount(self.tokens, next));
            end = longest.as_ref().map_or(next, |(_, after)| *after);
            self.unit(end)?;
            bounds.extend([
                (">=", length.clone()),
                ("<=", longest.map_or(length, |(longest, _)| longest)),
            ]);
        } else {
            let (mark, next) = vocabulary::BOUNDS
                .iter()
                .find_map(|(mark, phrases)| Some((*mark, self.phrase(at, phrases)?)))?;
            let (bound, after) = math::amount(self.tokens, next)?;
            let is_listing = is_among(text_at(self.tokens, after), "or , -")
                || COMPARISONS.contains(&text_at(self.tokens, after));
            let is_of_unnamed_value =
                subjects.is_empty() && !is_among(text_at(self.tokens, after), vocabulary::LETTERS);
            if mark == "="
                && (is_listing && text_at(self.tokens, at) != "exactly" || is_of_unnamed_value)
            {
                return None;
            }
            bounds.push((mark, bound));
            end = after;
        }
        let unit = self.unit(end);
        let is_absolute = self.phrase(end, "in absolute value|by absolute value");
        if self
            .phrase(end, "digits after|decimal|digit after")
            .is_some()
            || matches!(
                self.tokens.get(end),
                Some(Token {
                    kind: Kind::Quoted(_),
                    ..
                })
            )
        {
            return None;
        }
        let unnamed = [Formula::Name(Name::default())];
        for subject in if subjects.is_empty() {
            &unnamed
        } else {
            subjects
        } {
            let subject = match subject {
                Formula::Name(_) if unit.is_some() => Formula::call("len", subject.clone()),
                Formula::Name(_) if is_absolute.is_some() => Formula::call("abs", subject.clone()),
                _ => subject.clone(),
            };
            for (mark, bound) in &bounds {
                self.compare(&subject, mark, bound);
            }
        }
        Some(is_absolute.unwrap_or(end + usize::from(unit == Some(0))))
    }

    /// How many words after `at` a length's unit comes, as `letters` does in "at most 9 small letters".
    fn unit(&self, at: usize) -> Option<usize> {
        let words = (at..at + 4).map(|at| text_at(self.tokens, at));
        let mut words = words.take_while(|word| {
            word.starts_with(char::is_alphabetic) && !is_among(word, "and of or")
        });
        words.position(|word| is_among(word, vocabulary::LETTERS))
    }

    /// Reads `a, b and c`.
    fn subjects(&self, at: usize) -> Option<(Vec<Formula>, usize)> {
        let (mut subjects, mut end) =
            math::list(self.tokens, at).filter(|(list, _)| !list[0].names().is_empty())?;
        while let Some((more, after)) = self
            .phrase(end, "and|, and")
            .and_then(|next| math::list(self.tokens, next))
            && !more[0].names().is_empty()
            && !COMPARISONS.contains(&text_at(self.tokens, after))
        {
            subjects.extend(more);
            end = after;
        }
        Some((subjects, end))
    }

    /// Walks the sentence, and keeps in mind what it is about.
    fn comparisons(&mut self) {
        let (mut subjects, mut function, mut floor) = (Vec::new(), None, None);
        let mut at = 0;
        while at < self.tokens.len() {
            let word = text_at(self.tokens, at);
            let is_ordinal = (1..3).any(|ahead| text_at(self.tokens, at + ahead) == "th");
            let (mut named, claims_before) = (None, self.claims.len());
            let end = if is_ordinal && self.tokens[at].name().is_some() {
                at + 1
            } else if let Some(end) = self.distinct_rows(at) {
                end
            } else if let Some((found, end)) = self.chain(at) {
                // `a_i (1 <= i <= n) is odd` is still about `a`.
                let is_position = |subject: &Formula| matches!(subject, Formula::Name(name) if name.index.is_empty() && is_among(&name.base, "i j"));
                if subjects.is_empty() || !found.iter().all(is_position) {
                    (named, function) = (Some(found), None);
                }
                end
            } else if let Some(end) = self.worded_bound(at, &subjects) {
                function = None;
                end
            } else if let Some((name, end)) = vocabulary::FUNCTIONS
                .iter()
                .find_map(|(name, phrases)| Some((*name, self.phrase(at, phrases)?)))
            {
                let is_own = name == "len"
                    && (text_at(self.tokens, end - 1) != "of"
                        || text_at(self.tokens, at.wrapping_sub(1)) == "a");
                let owners = if is_own { subjects.clone() } else { Vec::new() };
                let owners = if owners.is_empty() {
                    vec![Formula::Name(Name::default())]
                } else {
                    owners
                };
                subjects = owners
                    .into_iter()
                    .map(|owner| Formula::call(name, owner))
                    .collect();
                let is_of_length = is_own && text_at(self.tokens, at.wrapping_sub(1)) == "of";
                match math::formula(self.tokens, end).filter(|_| is_of_length) {
                    Some((length, after)) => {
                        for subject in std::mem::take(&mut subjects) {
                            self.compare(&subject, "=", &length);
                        }
                        after
                    }
                    None => {
                        function = (!is_own).then_some(name);
                        end
                    }
                }
            } else if let Some((found, end)) = self.subjects(at) {
                if !is_among(text_at(self.tokens, end), vocabulary::COUNTED) {
                    named = Some(found);
                }
                end
            } else if let Some(end) = self.phrase(at, "positive|non negative|nonnegative") {
                floor = Some(if word == "positive" { ">" } else { ">=" });
                if self
                    .phrase(at.wrapping_sub(1), "is|are")
                    .or(self.phrase(at.wrapping_sub(2), "is a"))
                    .is_some()
                {
                    named = Some(subjects.clone());
                }
                end
            } else if let Some(test) = ["odd", "even", "prime"]
                .into_iter()
                .find(|test| *test == word)
                .filter(|_| !subjects.is_empty())
            {
                self.claims.extend(
                    subjects
                        .iter()
                        .map(|subject| Claim::Test(test, subject.clone())),
                );
                at + 1
            } else if let Some((divisor, end)) = self
                .phrase(at, "multiple of|multiples of|divisible by")
                .filter(|_| !subjects.is_empty())
                .and_then(|next| math::amount(self.tokens, next))
            {
                for subject in &subjects {
                    self.compare(
                        &Formula::binary('%', subject.clone(), divisor.clone()),
                        "=",
                        &Formula::Whole(0),
                    );
                }
                end
            } else if let (Some(end), [first, second]) = (
                self.phrase(at, "equal lengths|equal length|same length"),
                &subjects[..],
            ) {
                self.compare(
                    &Formula::call("len", first.clone()),
                    "=",
                    &Formula::call("len", second.clone()),
                );
                end
            } else if let Some(end) = self.phrase(at, "non empty|nonempty") {
                self.compare(
                    &Formula::call("len", Formula::Name(Name::default())),
                    ">=",
                    &Formula::Whole(1),
                );
                end
            } else {
                if matches!(self.tokens[at].kind, Kind::Word(_))
                    && !vocabulary::is_filler(word)
                    && !vocabulary::is_property(word)
                {
                    (subjects, function) = (Vec::new(), None);
                }
                at += 1;
                continue;
            };
            if let Some(found) = named {
                let function = function.take();
                subjects = found
                    .into_iter()
                    .map(|subject| match function {
                        Some(name) => Formula::call(name, subject),
                        None => subject,
                    })
                    .collect();
                if let Some(floor) = floor.take() {
                    for subject in &subjects {
                        self.compare(subject, floor, &Formula::Whole(0));
                    }
                }
            }
            self.used[at..end].fill(true);
            // What "not" denies is no claim. The bounds that hold a "not" have been read with it.
            if (1..3).any(|back| {
                at.checked_sub(back).is_some_and(|before| {
                    !self.used[before] && is_among(text_at(self.tokens, before), "not t never")
                })
            }) {
                self.claims.truncate(claims_before);
            }
            at = end;
        }
    }

    /// What holds only in some case is no rule, save that two different rows differ.
    fn drop_conditional_claims(&mut self) {
        let words: Vec<_> = self.tokens.iter().map(Token::text).collect();
        let has_alternatives = words.windows(2).enumerate().any(|(at, pair)| {
            let compares = |words: &[&str]| words.iter().any(|word| COMPARISONS.contains(word));
            pair[1] == "or"
                && compares(&words[at.saturating_sub(2)..=at])
                && compares(&words[at..(at + 5).min(words.len())])
        });
        let is_conditional = words
            .iter()
            .take(6)
            .any(|word| is_among(word, "if when unless whenever"));
        if !has_alternatives && !is_conditional {
            return;
        }
        let mut columns = Vec::new();
        let before = self.claims.len();
        let is_position = |at: usize| {
            self.tokens
                .get(at)
                .and_then(Token::name)
                .is_some_and(|name| is_among(&name.base, "i j"))
        };
        let is_of_two_rows = words[0] == "if"
            && is_position(1)
            && words.get(2) == Some(&"!=")
            && is_position(3)
            && !has_alternatives;
        self.claims.retain(|claim| match claim {
            Claim::List(names, "distinct") if has_alternatives => {
                columns.extend(names.clone());
                true
            }
            Claim::Compare(_, relation, _) => is_of_two_rows && *relation != Relation::Equal,
            _ => true,
        });
        if self.claims.len() < before {
            self.used.fill(false);
        }
        if !columns.is_empty() {
            self.claims = vec![Claim::DistinctRows(columns)];
        }
    }
}

pub fn read(reading: &mut Reading) {
    reading.comparisons();
    reading.drop_conditional_claims();
}

fn order(mark: &str) -> Option<&'static str> {
    match mark {
        "<" => Some("increasing"),
        "<=" => Some("sorted"),
        ">" => Some("decreasing"),
        ">=" => Some("descending"),
        _ => None,
    }
}

/// `a_i < a_{i+1}` and `a_i != a_j` speak of a whole list.
fn between_items(left: &Formula, relation: Relation, right: &Formula) -> Option<Claim> {
    let (Formula::Name(a), Formula::Name(b)) = (left, right) else {
        return None;
    };
    let is_next = |a: &Name, b: &Name| {
        b.index == format!("{}+1", a.index) || a.index == format!("{}-1", b.index)
    };
    let is_letter = |name: &Name| is_among(&name.index, "i j k");
    let property = match relation {
        _ if a.base != b.base => None,
        Relation::Unequal if is_letter(a) && is_letter(b) => Some("distinct"),
        Relation::Less if is_next(a, b) => order("<"),
        Relation::Less if is_next(b, a) => order(">"),
        Relation::AtMost if is_next(a, b) => order("<="),
        Relation::AtMost if is_next(b, a) => order(">="),
        _ => None,
    };
    Some(Claim::List(vec![Name::plain(&a.base)], property?))
}
