//! Sums that follow from the others. They change no answer, but show much that no rule does by itself.

use std::collections::BTreeSet;

use super::{Places, Sum};
use crate::bits::members;

/// The most cells of an equation between innies and outies. With 6 or 11, killers took a tenth longer.
const MAX_CELLS: u32 = 8;
/// The most cages that are looked at. No puzzle needs more, and the time grows with their square.
const MAX_CAGES: usize = 100;
/// A cage must have the first [strain](Sum::strain) to start a surrogate, which needs the second to be kept.
const LEAST_STRAINS: [f64; 2] = [0.1, 0.3];
const MAX_PARTS: usize = 8;

/// Any cells with a total.
type Cage = (Places, i64);

/// `houses` starts with the rows and the columns.
pub(super) fn sums(side: usize, houses: &[Places], cages: &[Cage], peers: &[Places]) -> Vec<Sum> {
    let cages = &cages[..cages.len().min(MAX_CAGES)];
    let equations =
        areas(side, houses).into_iter().filter_map(|area| innies_and_outies(side, area, cages));
    let sum = |(plus, minus, total): (Places, Places, i64)| {
        let terms = members(plus | minus).map(|cell| (cell as u8, minus >> cell & 1 == 1));
        Sum::new(terms.collect(), total, peers)
    };
    BTreeSet::from_iter(equations)
        .into_iter()
        .map(sum)
        .chain(surrogates(side, cages, peers))
        .collect()
}

/// Each house, each run of rows or of columns, and the unions of boxes or regions.
fn areas(side: usize, houses: &[Places]) -> BTreeSet<Places> {
    let mut areas = BTreeSet::from_iter(houses.iter().copied());
    for lines in houses[..2 * side].chunks(side) {
        let runs = (2..=side).flat_map(|length| lines.windows(length));
        areas.extend(runs.map(|run| run.iter().fold(0, |all, own| all | own)));
    }
    let mut unions = vec![0];
    for &house in houses[2 * side..].iter().take(side) {
        unions.extend(Vec::from_iter(
            unions.iter().filter(|&it| it & house == 0).map(|it| it | house),
        ));
    }
    areas.extend(unions);
    areas
}

/// Houses that do not overlap have a known total. Taking away the cages that lie mostly within them leaves
/// an equation between the cells that those miss, the *innies*, and those that stick out, the *outies*.
/// This gives the cells that are added, those that are subtracted, and the result.
fn innies_and_outies(side: usize, area: Places, cages: &[Cage]) -> Option<(Places, Places, i64)> {
    let excess = |cells: Places| cells.count_ones() as i32 - 2 * (cells & area).count_ones() as i32;
    let mut within = Vec::from_iter(
        cages.iter().map(|&(cells, sum)| (excess(cells), cells, sum)).filter(|it| it.0 < 0),
    );
    within.sort_unstable();
    let (mut covered, mut total) = (0, i64::from(area.count_ones()) * (side as i64 + 1) / 2);
    for (_, cells, sum) in within {
        if cells & covered == 0 {
            (covered, total) = (covered | cells, total - sum);
        }
    }
    let (innies, outies) = (area & !covered, covered & !area);
    let is_useful = covered != 0 && (innies | outies).count_ones() <= MAX_CELLS;
    is_useful.then(|| (innies, outies, total).max((outies, innies, -total)))
}

/// Surrogate constraints: sums of several cages that are all high or all low, and so compete for the same
/// digits where they meet. Each grows greedily from one whose digits may repeat, such as a little killer.
fn surrogates(side: usize, cages: &[Cage], peers: &[Places]) -> Vec<Sum> {
    let sum_of = |chosen: &BTreeSet<usize>| {
        let terms =
            chosen.iter().flat_map(|&it| members(cages[it].0)).map(|cell| (cell as u8, false));
        Sum::new(terms.collect(), chosen.iter().map(|&it| cages[it].1).sum(), peers)
    };
    let is_clique = |cells: Places| members(cells).all(|it| cells & !peers[it as usize] == 1 << it);
    // Long ones would be slow to part into cliques, and are never tight.
    let strain = |it: usize| {
        if cages[it].0.count_ones() <= 16 { sum_of(&[it].into()).strain(side) } else { 0.0 }
    };
    let (alone, mut found) = (Vec::from_iter((0..cages.len()).map(strain)), BTreeSet::new());
    for first in
        (0..cages.len()).filter(|&it| alone[it].abs() > LEAST_STRAINS[0] && !is_clique(cages[it].0))
    {
        let (mut chosen, mut strain) = (BTreeSet::from([first]), alone[first].abs());
        while chosen.len() < MAX_PARTS {
            let others = (0..cages.len())
                .filter(|it| !chosen.contains(it) && alone[*it] * alone[first] > 0.0);
            let grown = others
                .map(|it| &chosen | &[it].into())
                .map(|it| (sum_of(&it).strain(side).abs(), it));
            let Some(best) = grown.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 > strain)
            else {
                break;
            };
            (strain, chosen) = best;
            if strain > LEAST_STRAINS[1] && !found.insert(chosen.clone()) {
                break;
            }
        }
    }
    found.iter().map(sum_of).collect()
}
