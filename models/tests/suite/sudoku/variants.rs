use proptest::prelude::*;
use quadrille_models::engine::{Backend, Settings};
use quadrille_models::sudoku::{Cage, Rules, Sudoku};
use quadrille_models::{BoxShape, Cell, Model, Runner, Table};

use super::small;
use crate::ask::{count, seeded, solutions, table};

/// The 576 Latin squares of order 4.
fn squares() -> Vec<Table<u32>> {
    let rows = crate::ask::permutations(4);
    let mut squares: Vec<Vec<u32>> = vec![Vec::new()];
    for _ in 0..4 {
        let fits = |square: &[u32], row: &[u32]| {
            square.iter().zip(row.iter().cycle()).all(|(a, b)| a != b)
        };
        let longer = squares.iter().flat_map(|square| {
            rows.iter()
                .filter(move |row| fits(square, row))
                .map(move |row| [&square[..], row].concat())
        });
        squares = longer.collect();
    }
    squares.iter().map(|square| table(4, square)).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_combination_of_rules_counts_the_squares_that_keep_them(
        switches in prop::array::uniform4(prop::bool::weighted(0.25)),
        regions in prop::sample::select(&["", "aaabcabbccdbcddd", "aaaabbbbccccdddd", "abbbaaabcdddcccd"][..]),
        cages in prop::collection::vec((prop::sample::subsequence(Vec::from_iter(Cell::all(4, 4)), 1..4), 0..2_u32), 0..3),
        planted in 0..576_usize,
        given in 0..32_usize,
    ) {
        let ([diagonal, windoku, knight, king], squares) = (switches, squares());
        let total = |grid: &Table<u32>, cells: &[Cell]| cells.iter().map(|&cell| grid[cell]).sum::<u32>();
        let cages: Vec<_> = cages.into_iter().map(|(cells, more)| (total(&squares[planted], &cells) + more, cells)).collect();
        let letters: Vec<char> = if regions.is_empty() { "aabbaabbccddccdd" } else { regions }.chars().collect();
        let must_differ = |a: Cell, b: Cell| {
            let both = |has: &dyn Fn(Cell) -> bool| has(a) && has(b);
            let (down, across) = (a.row.abs_diff(b.row), a.column.abs_diff(b.column));
            letters[4 * a.row + a.column] == letters[4 * b.row + b.column]
                || diagonal && (both(&|c| c.row == c.column) || both(&|c| c.row + c.column == 3))
                || windoku && both(&|c| c.row % 3 != 0 && c.column % 3 != 0)
                || knight && down * down + across * across == 5
                || king && down.max(across) == 1
                || cages.iter().any(|(_, cells)| both(&|c| cells.contains(&c)))
        };
        let givens: Vec<u32> = (0..16).map(|cell| u32::from(cell == given)).collect();
        let mut expected = squares.clone();
        expected.retain(|grid| {
            grid.values().get(given).is_none_or(|&number| number == 1)
                && cages.iter().all(|(sum, cells)| total(grid, cells) == *sum)
                && grid.iter().all(|(a, x)| grid.iter().all(|(b, y)| a == b || x != y || !must_differ(a, b)))
        });

        let adders: [fn(Rules) -> Rules; 4] = [Rules::diagonal, Rules::windoku, Rules::anti_knight, Rules::anti_king];
        let mut rules = adders.iter().zip(switches).fold(Rules::new(), |rules, (add, on)| if on { add(rules) } else { rules });
        if !regions.is_empty() {
            rules = rules.regions(Table::from_fn(4, 4, |cell| letters[4 * cell.row + cell.column]));
        }
        let rules = rules.cages(cages.iter().map(|(sum, cells)| Cage::new(*sum, cells.clone())));
        let puzzle = small(&givens).with_rules(rules.clone()).unwrap();
        let mut found = solutions(&puzzle);
        found.sort();
        expected.sort();
        prop_assert_eq!(&found, &expected);
        prop_assert_eq!(squares.iter().filter(|grid| puzzle.check(grid).is_ok()).count(), expected.len());

        // The engine checks each symmetry against the encoding.
        let classes = Runner::new(Settings::new().backend(Backend::Bits)).count_classes(&puzzle).unwrap();
        let classes = usize::try_from(classes.found()).unwrap();
        prop_assert!(classes <= expected.len() && (classes == 0) == expected.is_empty());
    }
}

#[test]
fn the_windows_of_a_9x9_lie_one_cell_from_the_edge_and_from_each_other() {
    let clashes = |one: usize, other: usize| {
        let givens: Vec<u32> =
            (0..81).map(|cell| u32::from(cell == one || cell == other)).collect();
        let puzzle = Sudoku::new(BoxShape::new(3, 3).unwrap(), table(9, &givens)).unwrap();
        puzzle.with_rules(Rules::new().windoku()).unwrap().contradiction()
    };
    assert!(clashes(10, 30).unwrap().contains("window 1"));
    assert!(clashes(50, 70).unwrap().contains("window 4"));
    assert_eq!(
        [clashes(0, 30), clashes(10, 40), clashes(40, 70), clashes(50, 80)],
        [None, None, None, None]
    );
}

#[test]
fn files_of_rules_are_read_or_refused_with_the_place() {
    let regions =
        Rules::read_regions("# jigsaw\na a a b\nc a b b\nc c d b\nc d d d\n".as_bytes()).unwrap();
    assert_eq!(count(&small(&[0; 16]).with_rules(Rules::new().regions(regions)).unwrap()), 96);
    let cages =
        Rules::read_cages("3 r1c1 r1c2 # top\r\n\r\n7,R2C2,r2c3,r3c3,,".as_bytes()).unwrap();
    assert_eq!(count(&small(&[0; 16]).with_rules(Rules::new().cages(cages)).unwrap()), 12);

    let uneven = Rules::read_regions("aaab\naabb\nccdb\ncddd\n".as_bytes()).unwrap_err();
    assert!(uneven.to_string().contains("region `a`, at r1c1, has 5 cells"), "{uneven}");
    for (text, cause) in [
        ("3 r1c1\n4 r1c0", "`r1c0` is not a cell"),
        ("3 r1c1\n4 r1c2 r1c2", "r1c2 twice"),
        ("3 r1c1\n9", "no cell"),
    ] {
        let error = Rules::read_cages(text.as_bytes()).unwrap_err();
        assert!(error.line() == Some(2) && error.cause().contains(cause), "{error}");
    }
    let outside = Rules::new().cages([Cage::new(3, [Cell { row: 4, column: 0 }])]);
    assert!(small(&[0; 16]).with_rules(outside).unwrap_err().to_string().contains("r5c1"));
}
