//! Files with a set in each column, as GMX and many spreadsheets have them.

use itertools::Itertools;

use super::cells::{could_be_gene, is_header, shape};
use crate::Record;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Fit {
    None,
    Possible,
    /// The lines could be sets too, but they are short and many, and are named like genes.
    Likely,
    Sure,
}

/// Whether the second row describes the sets, as in GMX.
pub(super) fn is_described(rows: &[Record]) -> bool {
    rows.get(1)
        .is_some_and(|row| !row.iter().any(could_be_gene))
}

pub(super) fn fit(all: &[Record]) -> Fit {
    let [first, _, _, ..] = all else {
        return Fit::None;
    };
    let (width, body) = (first.extent(), &all[1 + usize::from(is_described(all))..]);
    let column = |at: usize| body.iter().map(move |row| row.get(at));
    let genes = |at: usize| column(at).take_while(|cell| !cell.is_empty());
    let is_set = |at: usize| {
        let count = column(at).filter(|cell| !cell.is_empty()).count();
        let distinct = genes(at)
            .filter(|cell| could_be_gene(cell))
            .unique()
            .count();
        count > 0 && 10 * distinct >= 9 * count
    };
    if width < 2
        || first.filled() < width
        || is_header(first)
        || body.iter().any(|row| row.extent() > width)
        || !(0..width).all(is_set)
    {
        return Fit::None;
    }
    // The names are what looks unlike the genes: the first row, or else the first column.
    let shapes = (1..width).flat_map(genes).map(shape).counts();
    let total: usize = shapes.values().sum();
    let is_odd = |cell: &&str| {
        shapes
            .get(&shape(cell))
            .is_none_or(|count| 10 * count < total)
    };
    let has_names_above = 2 * first.iter().take(width).skip(1).filter(is_odd).count() >= width - 1;
    let has_names_beside = 5 * genes(0).filter(is_odd).count() > body.len();
    let is_short = |at: usize| genes(at).count() < body.len();
    match () {
        _ if is_described(all) || is_short(0) => Fit::Sure,
        _ if has_names_beside => Fit::Possible,
        _ if has_names_above || width == 2 && is_short(1) => Fit::Sure,
        _ if body.len() > 2 * width => Fit::Likely,
        _ => Fit::Possible,
    }
}
