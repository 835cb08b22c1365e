//! Compares nested values whose lists may come in any order, within a tolerance.

use std::cmp::Ordering;
use std::mem;

use super::rules::{Order, Rules};

/// Items that sort differently for their rounding are matched one by one, up to this many.
const MAX_MATCHED: usize = 2000;

/// A JSON or Python value.
pub(super) trait Nested: Clone {
    /// `None` unless it is a list.
    fn items_mut(&mut self) -> Option<&mut Vec<Self>>;
    fn order(&self, other: &Self) -> Ordering;
    fn matches_in_order(&self, want: &Self, rules: &Rules) -> bool;
}

/// In how many levels of lists, from the outermost, the order is free.
pub(super) fn free_depth(rules: &Rules) -> usize {
    match rules.order {
        Order::Fixed => 0,
        Order::Any | Order::AnyLines => 1,
        Order::AnyTokens => usize::MAX,
    }
}

pub(super) fn matches<T: Nested>(got: &T, want: &T, free_depth: usize, rules: &Rules) -> bool {
    if free_depth == 0 {
        return got.matches_in_order(want, rules);
    }
    let [(got, got_items), (want, want_items)] = [got, want].map(|value| {
        let mut value = value.clone();
        sort(&mut value, free_depth);
        let items = value.items_mut().map(mem::take).unwrap_or_default();
        (value, items)
    });
    got.matches_in_order(&want, rules) && pair_up(&got_items, &want_items, rules)
}

/// Whether each item of one sorted list has a partner of its own in the other.
pub(super) fn pair_up<T: Nested>(got: &[T], want: &[T], rules: &Rules) -> bool {
    let pairs = got.iter().zip(want);
    let (mut extra, missing): (Vec<&T>, Vec<&T>) = pairs
        .filter(|(got, want)| !got.matches_in_order(want, rules))
        .unzip();
    let has_partner = |want: &T| {
        let partner = extra.iter().position(|it| it.matches_in_order(want, rules));
        partner.map(|at| extra.remove(at)).is_some()
    };
    got.len() == want.len() && missing.len() <= MAX_MATCHED && missing.into_iter().all(has_partner)
}

pub(super) fn all_match<T: Nested>(got: &[T], want: &[T], rules: &Rules) -> bool {
    let mut pairs = got.iter().zip(want);
    got.len() == want.len() && pairs.all(|(got, want)| got.matches_in_order(want, rules))
}

fn sort<T: Nested>(value: &mut T, depth: usize) {
    if let Some(items) = value.items_mut().filter(|_| depth > 0) {
        for item in items.iter_mut() {
            sort(item, depth - 1);
        }
        items.sort_by(T::order);
    }
}
