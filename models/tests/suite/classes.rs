//! Each model's classes, against published counts and against the orbits of its listed solutions.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use quadrille_models::kings::Kings;
use quadrille_models::latin::Latin;
use quadrille_models::product_sum::ProductSum;
use quadrille_models::queens::Queens;
use quadrille_models::sudoku::Sudoku;
use quadrille_models::survo::Survo;
use quadrille_models::tiling::{Board, Piece, Tiling};
use quadrille_models::{BoxShape, Cell, Model, Runner, Table};

use crate::ask::{count, permutations, seeded, solutions, table};

fn counted(puzzle: &impl Model) -> usize {
    Runner::default().count_classes(puzzle).unwrap().exact().unwrap().try_into().unwrap()
}

/// The number of classes, counted and listed.
fn classes(puzzle: &impl Model) -> usize {
    let mut listed = 0;
    let visit = |_| {
        listed += 1;
        ControlFlow::Continue(())
    };
    assert_eq!(Runner::default().for_each_class(puzzle, visit).unwrap().stop(), None);
    assert_eq!(counted(puzzle), listed);
    listed
}

fn tiling(board: &str, pieces: &str) -> Tiling {
    let pieces = Piece::set(pieces).unwrap_or_else(|| Piece::read(pieces.as_bytes()).unwrap());
    let size: Result<Vec<usize>, _> = board.split('x').map(str::parse).collect();
    Tiling::new(
        size.map_or_else(
            |_| Board::read(board.as_bytes()).unwrap(),
            |size| Board::new(&size).unwrap(),
        ),
        pieces,
    )
    .unwrap()
}

fn sudoku(rows: usize, columns: usize, givens: &[u32]) -> Sudoku {
    Sudoku::new(BoxShape::new(rows, columns).unwrap(), table(rows * columns, givens)).unwrap()
}

/// From the OEIS: A002562, A040082, A107739 and A109741.
#[test]
fn classes_have_the_published_counts() {
    assert_eq!(
        Vec::from_iter((1..=10).map(|size| classes(&Queens::new(size).unwrap()))),
        [1, 0, 0, 1, 2, 1, 6, 12, 46, 92]
    );
    assert_eq!(
        Vec::from_iter((1..=6).map(|order| counted(&Latin::empty(order, order).unwrap()))),
        [1, 1, 1, 2, 2, 22]
    );
    assert_eq!((classes(&sudoku(2, 2, &[0; 16])), counted(&sudoku(2, 3, &[0; 36]))), (2, 49));
    assert_eq!(count(&sudoku(2, 3, &[0; 36])), 28_200_960);
    assert_eq!(count(&Kings::new(BoxShape::new(3, 3).unwrap(), 2).unwrap()), 838_501_632);
    assert_eq!(classes(&tiling("6x10", "pentominoes")), 2339);
    assert_eq!(classes(&tiling("2x3x10", "pentominoes")), 12);
    assert_eq!(classes(&tiling("3x3x3", "soma")), 240);
    assert_eq!(classes(&tiling("6x6", "D: any\n##")), 930);
}

#[test]
fn a_bound_on_copies_that_every_tiling_meets_changes_no_class() {
    assert_eq!(classes(&tiling("6x6", "D: 18\n##")), 930);
    let mixed = |squares| classes(&tiling("4x4", &format!("D: any\n##\n\nO: {squares}\n##\n##")));
    assert_eq!(mixed("0:1") + mixed("2") + mixed("3:4"), mixed("any"));
}

#[test]
fn a_reflection_counts_only_if_it_keeps_the_set_of_pieces() {
    let one_sided = |pieces| tiling("4x4", pieces).one_sided().unwrap();
    let (l, j) = ("L: any\n###\n#..\n\n", "J: any\n###\n..#\n\n");
    let (only_l, both, two_sided) = (one_sided(l), one_sided(&format!("{l}{j}")), tiling("4x4", l));
    assert_eq!((only_l.symmetries().unwrap().len(), classes(&both)), (2, classes(&two_sided)));
    // Turns alone: two stacks of blocks are one class, and the pinwheel is another.
    assert_eq!((count(&only_l), classes(&only_l)), (3, 2));

    // Two left-handed screws fill a cube. No reflection maps them to themselves.
    let screws = tiling("2x2x2", "A: 2\n##\n#.\n/\n.#\n..");
    assert_eq!(classes(&screws), 1);
}

#[test]
fn holes_and_cells_that_may_stay_empty_narrow_the_symmetries() {
    assert_eq!(classes(&tiling("....\n.##.\n.##.\n....\n....", "D: 2\n##")), 1);
    assert_eq!(classes(&tiling("###", "M: any\n#\n\nD: any\n##")), 2);
    assert_eq!(classes(&tiling("##?", "M: any\n#\n\nD: any\n##")), 5);
    assert_eq!(classes(&tiling("3x3", "M:\n#").with_spare_cells(8)), 3);
}

/// The classes of some grids under the maps that keep the givens. The maps are a group.
fn orbits(
    grids: &[Table<u32>],
    givens: &Table<u32>,
    maps: &[impl Fn(&Table<u32>) -> Table<u32>],
) -> usize {
    let keeping: Vec<_> = maps.iter().filter(|map| map(givens) == *givens).collect();
    grids
        .iter()
        .map(|grid| keeping.iter().map(|map| map(grid)).min())
        .collect::<BTreeSet<_>>()
        .len()
}

/// Each way to take rows, columns and numbers in some orders, with and without transposing.
fn relabellings(
    lines: &[Vec<u32>],
    numbers: &[Vec<u32>],
    transposes: &[bool],
) -> Vec<impl Fn(&Table<u32>) -> Table<u32> + use<>> {
    let mut maps = Vec::new();
    for (rows, columns) in
        lines.iter().flat_map(|rows| lines.iter().map(move |columns| (rows, columns)))
    {
        for (numbers, &transposes) in
            numbers.iter().flat_map(|numbers| transposes.iter().map(move |flag| (numbers, flag)))
        {
            let (rows, columns, numbers) =
                (rows.clone(), columns.clone(), [&[0], &numbers[..]].concat());
            maps.push(move |grid: &Table<u32>| {
                grid.map(|cell, _| {
                    let (row, column) =
                        (rows[cell.row] as usize - 1, columns[cell.column] as usize - 1);
                    numbers[grid[if transposes {
                        Cell { row: column, column: row }
                    } else {
                        Cell { row, column }
                    }] as usize]
                })
            });
        }
    }
    maps
}

fn motions(side: u32, most: u32) -> Vec<impl Fn(&Table<u32>) -> Table<u32>> {
    relabellings(
        &[(1..=side).collect(), (1..=side).rev().collect()],
        &[(1..=most).collect()],
        &[false, true],
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn givens_leave_the_symmetries_that_keep_them(kept in prop::collection::vec(0..16_usize, 1..5), pick in 0..288_usize) {
        let full = &solutions(&sudoku(2, 2, &[0; 16]))[pick];
        let givens = full.map(|cell, &number| if kept.contains(&(4 * cell.row + cell.column)) { number } else { 0 });
        let mut in_bands = permutations(4);
        in_bands.retain(|order| order[0].div_ceil(2) == order[1].div_ceil(2));
        let puzzle = sudoku(2, 2, givens.values());
        prop_assert_eq!(classes(&puzzle), orbits(&solutions(&puzzle), &givens, &relabellings(&in_bands, &permutations(4), &[false, true])));
        let square = Latin::new(givens.clone()).unwrap();
        prop_assert_eq!(classes(&square), orbits(&solutions(&square), &givens, &relabellings(&permutations(4), &permutations(4), &[false])));
        let kings = givens.map(|_, &layer| if layer <= 2 { layer } else { 0 });
        let board = Kings::new(BoxShape::new(2, 2).unwrap(), 2).unwrap().with_clues(kings.clone(), &[]).unwrap();
        prop_assert_eq!(classes(&board), orbits(&solutions(&board), &kings, &motions(4, 2)));
    }
}

#[test]
fn arrangements_of_distinct_numbers_have_classes_of_full_size() {
    assert_eq!(classes(&ProductSum::new(2, 3).unwrap()), 720 / 4);
    assert_eq!(counted(&ProductSum::new(3, 3).unwrap()), 362_880 / 8);
    let semimagic = Survo::open(vec![34; 4], vec![34; 4]).unwrap();
    assert_eq!((count(&semimagic), classes(&semimagic)), (549_504, 549_504 / (24 * 24 * 2)));
    let with_given = Survo::open(vec![15; 3], vec![15; 3])
        .unwrap()
        .with_givens(table(3, &[0, 5, 0, 0, 0, 0, 0, 0, 0]))
        .unwrap();
    assert_eq!((count(&with_given), classes(&with_given)), (8, 1));
}

#[test]
fn oblong_boxes_allow_no_quarter_turn() {
    let board = Kings::new(BoxShape::new(2, 3).unwrap(), 1).unwrap();
    let flips = relabellings(&[(1..=6).collect(), (1..=6).rev().collect()], &[vec![1]], &[false]);
    assert_eq!(classes(&board), orbits(&solutions(&board), &table(6, &[0; 36]), &flips));
}
