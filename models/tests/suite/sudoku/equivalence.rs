use quadrille_models::sudoku::{Generator, Rules, Sudoku};
use quadrille_models::{Cell, Table};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::read;
use super::setting::{blank, made};
use crate::ask::permutations;

/// Every order of lines that keeps bands of some size together.
fn line_orders(side: usize, size: usize) -> Vec<Vec<usize>> {
    let from_zero = |count: usize| {
        Vec::from_iter(
            permutations(count as u32)
                .iter()
                .map(|it| Vec::from_iter(it.iter().map(|&at| at as usize - 1))),
        )
    };
    let extend = |orders: Vec<Vec<usize>>, band: usize| {
        let longer = |start: &Vec<usize>| {
            Vec::from_iter(from_zero(size).iter().map(|lines| {
                start.iter().copied().chain(lines.iter().map(|line| band * size + line)).collect()
            }))
        };
        orders.iter().flat_map(longer).collect()
    };
    from_zero(side / size)
        .into_iter()
        .flat_map(|bands| bands.into_iter().fold(vec![vec![]], extend))
        .collect()
}

fn moved(grid: &Table<u32>, transposes: bool, rows: &[usize], columns: &[usize]) -> Table<u32> {
    grid.map(|cell, _| {
        let (row, column) = (rows[cell.row], columns[cell.column]);
        grid[if transposes { Cell { row: column, column: row } } else { Cell { row, column } }]
    })
}

pub fn scrambled(puzzle: &Sudoku, seed: u64) -> Sudoku {
    let (rng, shape) = (&mut ChaCha8Rng::seed_from_u64(seed), puzzle.shape());
    let [rows, columns] = [shape.rows(), shape.columns()]
        .map(|size| line_orders(shape.side(), size).choose(rng).unwrap().clone());
    let grid =
        moved(puzzle.givens(), shape.rows() == shape.columns() && rng.random(), &rows, &columns);
    let relabelled = |number: u32| {
        if number == 0 { 0 } else { (number + seed as u32) % shape.side() as u32 + 1 }
    };
    Sudoku::new(shape, grid.map(|_, &number| relabelled(number))).unwrap()
}

/// The least string over all maps of cells, and how many of them give it.
fn by_definition(puzzle: &Sudoku) -> (Vec<u32>, usize) {
    let (shape, side, grid) = (puzzle.shape(), puzzle.shape().side(), puzzle.givens().values());
    let (all_columns, mut least, mut ties) =
        (line_orders(side, shape.columns()), vec![u32::MAX; side * side], 0);
    let faces =
        if shape.rows() == shape.columns() { vec![(side, 1), (1, side)] } else { vec![(side, 1)] };
    for (rows, &(down, across)) in line_orders(side, shape.rows())
        .iter()
        .flat_map(|rows| faces.iter().map(move |face| (rows, face)))
    {
        for columns in &all_columns {
            let cells = rows.iter().flat_map(|row| {
                columns.iter().map(move |column| grid[row * down + column * across])
            });
            let string = cells.scan(([0; 10], 0), |(labels, last), number| {
                if number != 0 && labels[number as usize] == 0 {
                    *last += 1;
                    labels[number as usize] = *last;
                }
                Some(labels[number as usize])
            });
            match string.clone().cmp(least.iter().copied()) {
                std::cmp::Ordering::Less => (least, ties) = (string.collect(), 1),
                order => ties += usize::from(order.is_eq()),
            }
        }
    }
    (least, ties)
}

#[test]
fn canonical_forms_and_automorphisms_match_their_definitions() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let special =
        read("123456789456789123789123456231564897564897231897231564312645978645978312978312645");
    for (rows, columns, grids) in [(2, 2, 30), (2, 3, 30), (3, 2, 10), (1, 4, 10), (3, 3, 3)] {
        let grids = made(&Generator::new(&blank(rows, columns)).full(), grids, 1);
        for grid in grids.iter().chain((rows * columns == 9).then_some(&special)) {
            for share in [0.04, 0.15, 0.3, 0.9, 1.0] {
                let givens =
                    grid.givens().map(|_, &number| if rng.random_bool(share) { number } else { 0 });
                let puzzle = Sudoku::new(grid.shape(), givens).unwrap();
                let (least, ties) = by_definition(&puzzle);
                assert_eq!(puzzle.canonical().unwrap().givens().values(), least);
                let unused = rows * columns - *least.iter().max().unwrap() as usize;
                let count = ties * (1..=unused).product::<usize>();
                assert_eq!(puzzle.automorphisms().unwrap().count, count.into());
                // Pencil marks that change no symmetry send it to the method for any size and rules.
                let marked = puzzle
                    .clone()
                    .with_candidates(|cell, number| [0, number].contains(&puzzle.givens()[cell]));
                assert_eq!(marked.automorphisms().unwrap().count, count.into());
            }
        }
    }
    assert_eq!(special.automorphisms().unwrap().class_size, (1_218_998_108_160_u64 / 648).into());
}

#[test]
fn equivalent_puzzles_have_one_form_and_a_map_between_them() {
    for (rows, columns) in [(3, 3), (2, 3), (2, 4)] {
        let generator = Generator::new(&blank(rows, columns));
        let puzzles = [made(&generator, 100, 2), made(&generator.full(), 100, 2)].concat();
        for (seed, puzzle) in (0..).zip(&puzzles) {
            let other = scrambled(puzzle, seed);
            let map = puzzle.mapping_to(&other).unwrap().unwrap();
            let image = moved(puzzle.givens(), map.transposes, &map.rows, &map.columns);
            let relabelled = image
                .map(|_, &number| number.checked_sub(1).map_or(0, |it| map.numbers[it as usize]));
            assert_eq!(&relabelled, other.givens());
        }
        assert_eq!(puzzles[0].mapping_to(&puzzles[1]).unwrap(), None);
    }
}

#[test]
fn a_variant_has_its_own_group_and_no_canonical_form() {
    let puzzle = blank(3, 3).with_rules(Rules::new().diagonal()).unwrap();
    assert_eq!(puzzle.automorphisms().unwrap().count, (96 * 362_880_u32).into());
    assert!(puzzle.canonical().is_err() && read("1..1............").canonical().is_err());
}

#[test]
fn a_normal_grid_has_its_first_row_and_its_bands_in_order() {
    assert_eq!(read("3412123443212143").normalized().unwrap(), read("1234341221434321"));
    assert!(read("1...............").normalized().is_err());
}
