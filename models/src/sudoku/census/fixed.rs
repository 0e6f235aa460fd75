//! The grids that a map of cells and a relabelling, together, leave as they are.
//!
//! Such a grid is a union of the map's orbits on placements. So it is an exact cover whose options are
//! the orbits that do not clash with themselves, and whose items are the orbits of the Sudoku's items.

use std::collections::{BTreeSet, HashMap};

use quadrille_engine::{Builder, Count, Problem, Settings, Solver, Stats, Symmetries};

use super::group::Class;
use crate::sudoku::Move;

/// Counts them. `sudoku` is the empty grid's problem.
pub(super) fn count(
    sudoku: &Problem<Move>,
    cells: &Class,
    numbers: &Class,
    settings: Settings,
) -> (Count, Stats) {
    let side = numbers.member.len();
    let image = |cells: &[usize], numbers: &[usize], option: usize| {
        cells[option / side] * side + numbers[option % side]
    };
    let orbit = |first: usize| {
        let next = move |&option: &usize| {
            Some(image(&cells.member, &numbers.member, option)).filter(|&it| it != first)
        };
        std::iter::successors(Some(first), next)
    };
    let leader = |option: usize| orbit(option).min().unwrap_or(option);
    let items: Vec<Vec<usize>> =
        sudoku.options().map(|it| sudoku.items_of(it).map(|item| item.index()).collect()).collect();

    // Items are in one orbit exactly when their options are in the same orbits.
    let mut leaders: Vec<BTreeSet<usize>> = vec![BTreeSet::new(); sudoku.item_count()];
    for (option, own) in items.iter().enumerate() {
        let covered: Vec<usize> = orbit(option).flat_map(|it| items[it].iter().copied()).collect();
        if BTreeSet::from_iter(&covered).len() == covered.len() {
            own.iter().for_each(|&item| _ = leaders[item].insert(leader(option)));
        }
    }
    let (mut builder, mut options) = (Builder::new(), HashMap::<usize, Vec<_>>::new());
    for (name, own) in BTreeSet::from_iter(leaders).into_iter().enumerate() {
        let item = builder.primary(name.to_string()).expect("the names differ");
        own.into_iter().for_each(|option| options.entry(option).or_default().push(item));
    }
    for (option, own) in (0..items.len()).filter_map(|option| options.remove_entry(&option)) {
        builder.option(option, own).expect("an orbit has each item once");
    }
    let problem = builder.build();

    let (same_cells, same_numbers) = (Vec::from_iter(0..side * side), Vec::from_iter(0..side));
    let relabellings = numbers.commuting.iter().map(|numbers| (&same_cells, numbers));
    let maps = relabellings.chain(cells.commuting.iter().map(|cells| (cells, &same_numbers)));
    let maps =
        maps.map(|(cells, numbers)| move |&option: &usize| leader(image(cells, numbers, option)));
    let mut solver = Solver::with_settings(&problem, settings);
    (solver.count_with(|| Symmetries::from_maps(&problem, maps).ok()), solver.stats())
}
