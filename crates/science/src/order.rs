//! Putting things in order, with ties left as they came.
//!
//! Each closure given to a standard sort compiles another copy of that sort. These share two copies
//! among all their callers, so use them everywhere but in inner loops.

use std::cmp::Ordering;

pub trait Ordered: IntoIterator + Sized {
    /// Items whose value is NaN come last.
    fn lowest_first(self, value: impl Fn(&Self::Item) -> f64) -> Vec<Self::Item> {
        let items = Vec::from_iter(self);
        let order = by_value(items.len(), &|at| value(&items[at]));
        rearranged(items, order)
    }

    /// Items whose value is NaN come last.
    fn highest_first(self, value: impl Fn(&Self::Item) -> f64) -> Vec<Self::Item> {
        self.lowest_first(|item| -value(item))
    }

    fn ordered_by(self, compare: impl Fn(&Self::Item, &Self::Item) -> Ordering) -> Vec<Self::Item> {
        let items = Vec::from_iter(self);
        let order = by_comparison(items.len(), &|a, b| compare(&items[a], &items[b]));
        rearranged(items, order)
    }
}

impl<I: IntoIterator> Ordered for I {}

/// Every position, from the highest value down and NaN last.
pub fn descending(values: &[f64]) -> Vec<u32> {
    by_value(values.len(), &|at| -values[at])
}

/// The values that are present, from the lowest up.
pub fn sorted<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Vec<f64> {
    let present = values
        .into_iter()
        .map(Into::into)
        .filter(|value| !value.is_nan());
    let mut values: Vec<f64> = present.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

#[inline(never)]
fn by_value(count: usize, value: &dyn Fn(usize) -> f64) -> Vec<u32> {
    // Adding zero makes −0 and 0 one value, and a NaN without its sign is above every number.
    let key = |value: f64| {
        if value.is_nan() {
            value.abs()
        } else {
            value + 0.0
        }
    };
    let keys: Vec<f64> = (0..count).map(|at| key(value(at))).collect();
    let mut order: Vec<u32> = (0..count as u32).collect();
    order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
    order
}

#[inline(never)]
fn by_comparison(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut order: Vec<u32> = (0..count as u32).collect();
    order.sort_by(|&a, &b| compare(a as usize, b as usize));
    order
}

fn rearranged<T>(mut items: Vec<T>, mut order: Vec<u32>) -> Vec<T> {
    // Each cycle of the permutation is followed once, and marked as in place on the way.
    for start in 0..order.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at], at as u32) as usize;
            if from == start {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn ties_keep_their_order_and_nan_comes_last_either_way() {
        let values = [0.0, -f64::NAN, 2.0, -0.0, f64::NEG_INFINITY, 2.0];
        assert_eq!(descending(&values), [2, 5, 0, 3, 4, 1]);
        assert_eq!((0..6).lowest_first(|&at| values[at]), [4, 0, 3, 2, 5, 1]);
        assert_eq!(sorted(values), [f64::NEG_INFINITY, 0.0, 0.0, 2.0, 2.0]);
    }

    #[test]
    fn orders_are_those_of_the_standard_stable_sort() {
        for count in 0..60 {
            let mut random = stream(1, count);
            let items = Vec::from_iter((0..count).map(|at| (random.random_range(0..9_u32), at)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| std::cmp::Reverse(item.0));
            assert_eq!(items.clone().highest_first(|item| item.0.into()), expected);
            assert_eq!(items.ordered_by(|a, b| b.0.cmp(&a.0)), expected);
        }
    }
}
