//! The first two rows of a full 9x9 grid's least string.
//!
//! Every first row reads 123456789 in all 1,296 orders of the columns, so it rules none out. The second
//! then reads, for each column, the place of its *partner*: the column that has its number in the first
//! row. Two columns of a stack always have their partners in one other stack, so it starts with 45. That
//! leaves at most 18 orders for each pair of rows.

use super::lanes::IN_ORDER;
use super::partial::{Orientations, PartialMap};

const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Replaces `maps` with those of the least two rows.
pub(super) fn two_rows(orientations: &Orientations, maps: &mut Vec<PartialMap>) {
    let mut least = u64::MAX;
    maps.clear();
    for (orientation, first) in
        (0..2).flat_map(|orientation| (0..9).map(move |row| (orientation, row)))
    {
        let (rows, mut column_of) = (&orientations[usize::from(orientation)], [0; 16]);
        (0..9).for_each(|column| {
            column_of[usize::from(rows[first][usize::from(column)] & 15)] = column
        });
        for second in [1, 2].map(|step| first / 3 * 3 + (first + step) % 3) {
            let partners: [u8; 16] = rows[second].map(|number| column_of[usize::from(number & 15)]);
            let partner = |column: u8| partners[usize::from(column & 15)];
            for_each_order(partner, |columns| {
                let mut places = [0_u8; 16];
                (1..)
                    .zip(columns)
                    .for_each(|(place, column)| places[usize::from(column & 15)] = place);
                let own = columns.iter().fold(0, |key, &it| {
                    key << 4 | u64::from(places[usize::from(partner(it) & 15)])
                });
                if own <= least {
                    maps.truncate(if own < least { 0 } else { usize::MAX });
                    least = own;
                    let mut order = IN_ORDER;
                    order[..9].copy_from_slice(&columns);
                    let top = PartialMap::new(orientation).extended(0, first as u8, order);
                    let mut map = top.extended(1, second as u8, order);
                    (1..=9).for_each(|number| {
                        map.labels[number] = places[usize::from(column_of[number] & 15)]
                    });
                    maps.push(map);
                }
            });
        }
    }
}

/// Visits the orders of the columns that can give the least second row.
#[inline(always)]
fn for_each_order(partner: impl Fn(u8) -> u8, mut visit: impl FnMut([u8; 9])) {
    // The three columns of a stack sum to 3 more than three times its first.
    let third = |one: u8, other: u8| one / 3 * 9 + 3 - one - other;
    for start in [0, 3, 6] {
        let stacks = [0, 1, 2].map(|column| partner(start + column) / 3);
        if stacks == [stacks[0]; 3] {
            for first in ORDERS.map(|order| order.map(|column| start + column)) {
                let ([a, b, c], [d, e, f]) = (first, first.map(&partner));
                visit([a, b, c, d, e, f, partner(d), partner(e), partner(f)]);
            }
            continue;
        }
        let odd = 2 * u8::from(stacks[0] == stacks[1]) + u8::from(stacks[0] == stacks[2]);
        let (c, pair) = (start + odd, [start + (odd + 1) % 3, start + (odd + 2) % 3]);
        let g = partner(c);
        let (h, i) = (g / 3 * 3 + (g + 1) % 3, g / 3 * 3 + (g + 2) % 3);
        for [a, b] in [pair, [pair[1], pair[0]]] {
            let (d, e) = (partner(a), partner(b));
            let f = third(d, e);
            // One of the second stack has its partner in the first. The least order has it soonest.
            if partner(e) / 3 == start / 3 {
                continue;
            }
            // Of the two columns that are left, the one that is named first gets the lower place.
            let mut named = [d, e, f].into_iter().map(&partner);
            let (h, i) =
                if named.find(|&it| it == h || it == i) == Some(h) { (h, i) } else { (i, h) };
            visit([a, b, c, d, e, f, g, h, i]);
        }
    }
}
