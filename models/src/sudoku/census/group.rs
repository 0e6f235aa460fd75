//! The conjugacy classes of the maps that move cells, and of those that relabel numbers.

use std::collections::{BTreeSet, HashSet};

use quadrille_engine::BigUint;

use crate::BoxShape;
use crate::sudoku::maps::factorial;

/// Each point's image.
pub(super) type Images = Vec<usize>;

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) member: Images,
    pub(super) size: BigUint,
    /// Generators of maps that commute with the member.
    pub(super) commuting: Vec<Images>,
}

fn then(first: &[usize], second: &[usize]) -> Images {
    first.iter().map(|&point| second[point]).collect()
}

/// The permutation that moves a run of points on by a step, the last ones to its start.
fn rotation(points: usize, run: std::ops::Range<usize>, step: usize) -> Images {
    let mut images = Vec::from_iter(0..points);
    images[run].rotate_left(step);
    images
}

fn closure(points: usize, generators: &[Images]) -> BTreeSet<Images> {
    let (mut all, mut open) = (BTreeSet::new(), vec![Vec::from_iter(0..points)]);
    while let Some(element) = open.pop() {
        if all.insert(element.clone()) {
            open.extend(generators.iter().map(|generator| then(&element, generator)));
        }
    }
    all
}

/// The classes of the orders of lines that stand in bands of some size. The identity comes first.
fn line_classes(side: usize, size: usize) -> Vec<Class> {
    let runs = [(size.min(2), 1), (size, 1), (side.min(2 * size), size), (side, size)];
    let group = closure(side, &runs.map(|(length, step)| rotation(side, 0..length, step)));
    let (mut seen, mut classes) = (HashSet::new(), Vec::new());
    for member in &group {
        if seen.contains(member) {
            continue;
        }
        let (before, mut commuting, mut reached) = (seen.len(), Vec::new(), closure(side, &[]));
        for other in &group {
            let mut conjugate = vec![0; side];
            (0..side).for_each(|point| conjugate[other[point]] = other[member[point]]);
            if conjugate == *member && !reached.contains(other) {
                commuting.push(other.clone());
                reached = closure(side, &commuting);
            }
            seen.insert(conjugate);
        }
        classes.push(Class {
            member: member.clone(),
            size: (seen.len() - before).into(),
            commuting,
        });
    }
    classes
}

/// The classes of the maps of cells, by their places in reading order. The identity comes first.
///
/// A map that does not transpose is an order of the rows and one of the columns, and with square boxes
/// the two may be swapped. One that transposes is conjugate to one that then orders only the rows.
pub(super) fn cell_classes(shape: BoxShape) -> Vec<Class> {
    let (side, is_square) = (shape.side(), shape.rows() == shape.columns());
    let (rows, columns) = (line_classes(side, shape.rows()), line_classes(side, shape.columns()));
    let map = |rows: &[usize], columns: &[usize]| -> Images {
        shape.cells().map(|cell| rows[cell.row] * side + columns[cell.column]).collect()
    };
    let (still, mut classes) = (&rows[0].member, Vec::new());
    for (place, one) in rows.iter().enumerate() {
        for (offset, other) in columns[if is_square { place } else { 0 }..].iter().enumerate() {
            let commuting = one.commuting.iter().map(|it| map(it, still));
            classes.push(Class {
                member: map(&one.member, &other.member),
                size: &one.size * &other.size * (1 + u8::from(is_square && offset > 0)),
                commuting: commuting
                    .chain(other.commuting.iter().map(|it| map(still, it)))
                    .collect(),
            });
        }
    }
    let transpose: Images = shape.cells().map(|cell| cell.column * side + cell.row).collect();
    let orders: BigUint = rows.iter().map(|class| &class.size).sum();
    classes.extend(rows.iter().filter(|_| is_square).map(|class| Class {
        member: then(&transpose, &map(&class.member, still)),
        size: &class.size * &orders,
        commuting: class.commuting.iter().map(|it| map(it, it)).collect(),
    }));
    classes
}

/// The classes of all permutations of some numbers: one for each list of cycle lengths.
pub(super) fn number_classes(side: usize) -> Vec<Class> {
    let (mut classes, mut open) = (Vec::new(), vec![Vec::new()]);
    while let Some(lengths) = open.pop() {
        let left = side - lengths.iter().sum::<usize>();
        let longest = lengths.last().map_or(left, |&last| left.min(last));
        open.extend((1..=longest).rev().map(|next| [&lengths[..], &[next]].concat()));
        if left > 0 {
            continue;
        }
        let mut class =
            Class { member: Vec::from_iter(0..side), size: factorial(side), commuting: Vec::new() };
        let mut start = 0;
        for (place, &length) in lengths.iter().enumerate() {
            let (cycle, alike) = (
                start..start + length,
                lengths[..place].iter().filter(|&&it| it == length).count(),
            );
            class.member[cycle.clone()].rotate_left(1);
            class.size /= length * (alike + 1);
            class.commuting.push(rotation(side, cycle.clone(), 1));
            class
                .commuting
                .extend((alike > 0).then(|| rotation(side, start - length..cycle.end, length)));
            start = cycle.end;
        }
        classes.push(class);
    }
    classes
}
