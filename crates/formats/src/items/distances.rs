//! Distance matrices: square, half filled, or the ragged lower triangle that R and PHYLIP print.

use heatweave_science::{
    Matrix,
    distance::DistanceMatrix,
    require,
    text::{counted, significant},
};
use itertools::Itertools;

use super::{Items, Traits};
use crate::{
    Dataset, Lookup, MatrixOptions, ReadOptions, Record, Result, Sheet, is_word,
    matrix::EVERY_BLOCK, quoted, read_matrix,
};

/// The share by which the two halves may differ, as rounding makes them.
const ROUNDING: f32 = 0.011;

pub(super) fn read(sheet: Sheet, bytes: &[u8], options: &ReadOptions) -> Result<Items> {
    let head = sheet.head();
    let last_rows = head
        .iter()
        .skip(1)
        .rev()
        .take(20)
        .map(Record::extent)
        .collect_vec();
    let is_triangle = last_rows.len() > 1
        && last_rows
            .iter()
            .tuple_windows()
            .all(|(&later, &earlier)| later == earlier + 1);
    let (names, values, notices) = if is_triangle {
        read_triangle(sheet)?
    } else {
        // One item may be far from all the others, so its column is not judged by its values.
        let meaning = MatrixOptions {
            block: Some(EVERY_BLOCK.to_owned()),
            ..MatrixOptions::default()
        };
        let read = read_matrix(bytes, bytes.len() as u64, options, &meaning)?;
        let values = in_order_of_rows(&read.dataset)?;
        (read.dataset.genes.names, values, read.notices)
    };
    to_distances(names, &values, notices)
}

fn read_triangle(mut sheet: Sheet) -> Result<(Vec<String>, Matrix, Vec<String>)> {
    let mark = sheet.decimal(&[1, 2, 3])?;
    let mut rows: Vec<Record> = sheet.by_ref().collect::<Result<_>>()?;
    let rising = rows
        .iter()
        .rev()
        .tuple_windows()
        .take_while(|(later, earlier)| later.extent() == earlier.extent() + 1);
    let body = rows.split_off(rows.len() - 1 - rising.count());
    if body[0].extent() > 2 {
        return Err(body[0].error(0, "", "starts a row that is not one value longer than the row above, as in the rest of this triangle."));
    }
    let named = usize::from(body[0].extent() == 2 || body.iter().any(|row| is_word(row.get(0))));
    let numbers = |row: &Record| {
        (named..row.extent())
            .map(|column| Ok(row.number(column, "", mark)? as f32))
            .collect()
    };
    let mut triangle: Vec<Vec<f32>> = body.iter().map(numbers).collect::<Result<_>>()?;
    let mut names = body.iter().map(|row| row.get(0).to_owned()).collect_vec();
    let ends = || triangle.iter().map(|row| row.last().copied());
    let has_diagonal = matches!(ends().all_equal_value(), Ok(Some(0.0 | 1.0)));
    if !has_diagonal && !triangle[0].is_empty() {
        // Without a diagonal the first item has no row, and only the header names it.
        let first = rows
            .last()
            .filter(|header| header.filled() > 1)
            .and_then(|header| header.iter().find(|cell| !cell.is_empty()));
        names.insert(0, first.unwrap_or("item 1").to_owned());
        triangle.insert(0, Vec::new());
    }
    if named == 0 {
        names = (1..=names.len())
            .map(|item| format!("item {item}"))
            .collect();
    }
    let cell =
        |(row, column): (usize, usize)| triangle[row].get(column).copied().unwrap_or(f32::NAN);
    Ok((
        names,
        Matrix::from_shape_fn((triangle.len(), triangle.len()), cell),
        sheet.notices,
    ))
}

/// The columns rearranged to match the rows, if both name the same items.
fn in_order_of_rows(table: &Dataset) -> Result<Matrix> {
    let (rows, columns) = table.values.dim();
    require!(
        rows == columns,
        "A table of distances is square, and this one has {} and {}. If its numbers are codes, read it as categories.",
        counted(rows, "row"),
        counted(columns, "column"),
    );
    let order = Lookup::of_names(&table.samples.names)
        .find_all(&table.genes.names)
        .rows;
    if order.len() != columns || !table.genes.names.iter().all_unique() {
        return Ok(table.values.clone());
    }
    Ok(Matrix::from_shape_fn((rows, rows), |(row, column)| {
        table.values[(row, order[column])]
    }))
}

fn to_distances(names: Vec<String>, values: &Matrix, mut notices: Vec<String>) -> Result<Items> {
    let diagonal_is = |wanted: f32| {
        values
            .diag()
            .iter()
            .all(|value| (value - wanted).abs() < 1e-4)
    };
    let is_similarity = diagonal_is(1.0) && !values.iter().any(|value| value.abs() > 1.0001);
    if is_similarity {
        notices.push(
            "The diagonal is 1, so the values are taken as correlations, at distance 1 − r."
                .to_owned(),
        );
    }
    let distance = |row: usize, column: usize| {
        if is_similarity {
            1.0 - values[(row, column)]
        } else {
            values[(row, column)]
        }
    };
    let shown = |row: usize, column: usize| {
        let value = significant(values[(row, column)].into(), 6);
        format!(
            "{} to {} is {value}",
            quoted(&names[row]),
            quoted(&names[column])
        )
    };
    // Some programs fill the half that they do not use with zeros.
    let half_is_zero = |upper: bool| {
        values
            .indexed_iter()
            .all(|((row, column), &value)| row == column || (column > row) != upper || value == 0.0)
    };
    let (no_upper, no_lower) = (half_is_zero(true), half_is_zero(false));
    for row in 0..names.len() {
        let own = distance(row, row);
        require!(
            own.is_nan() || own.abs() < 1e-4,
            "The distance from {}, and must be 0. Check that this is a table of distances.",
            shown(row, row)
        );
        for column in 0..names.len() {
            let (there, back) = (distance(row, column), distance(column, row));
            require!(
                there.is_nan() || there > -1e-4,
                "The distance from {}. A distance cannot be negative.",
                shown(row, column)
            );
            let differ = (there - back).abs() > ROUNDING * there.max(back).max(1e-4);
            require!(
                !differ || no_upper || no_lower,
                "The distance from {}, but from {}. Make them equal, or leave one half empty.",
                shown(row, column),
                shown(column, row),
            );
        }
    }
    let distances = DistanceMatrix::from_fn(names.len(), |row, column| {
        let below = distance(row, column);
        let chosen = if below.is_nan() || no_lower {
            distance(column, row)
        } else {
            below
        };
        chosen.clamp(0.0, f32::MAX)
    });
    Ok(Items {
        names,
        traits: Traits::Distances(distances),
        notices,
    })
}
